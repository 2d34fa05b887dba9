"""Japanese."""

import re

from agent.lang import Greetings, Language, folder_of
from agent.lang.care import CareWords
from agent.lang.ja.endings import ending, is_backchannel
from agent.lang.ja.grammar import LISTENING
from agent.lang.ja.seams import join, leans_back
from agent.lang.ja.sounds import sounds
from agent.lang.ja.terms import terms
from agent.lang.life import LifeWords
from agent.lang.talk import TalkWords
from agent.toml_file import read_toml

_TITLED = re.compile(
    "(?:さん|ちゃん|チャン|くん|クン|君|様|さま|殿|氏|先生|先輩|師匠|博士|[社部課店]長|っち|ぴょん"
    "|(?<!ぼ)たん|-(?:san|chan|kun|sama))$"
)

LANGUAGE = Language(
    ending=ending,
    is_backchannel=is_backchannel,
    leans_back=leans_back,
    join=join,
    sounds=sounds,
    says_save=re.compile("(?!.*ない).*(?:保存|ほぞん|ホゾン|[覚憶]え|おぼえ)"),
    greetings=Greetings(
        hello={
            "morning": ("おはようございます。", "おはよう。"),
            "afternoon": ("こんにちは。", "やあ。"),
            "evening": ("こんばんは。", "こんばんは。"),
            "night": ("こんばんは。", "こんばんは。"),
        },
        by_name=lambda hello, name: f"{name}{'' if _TITLED.search(name) else 'さん'}、{hello}",
        looking_back=str,
        introduction=("{name}です。", "{name}だよ。"),
        about_topic=("{topic}の話でもしましょうか？", "{topic}の話でもする？"),
        on_time=("お好きな{time}の時間ですね。", "好きな{time}の時間だね。"),
        off_time=("{time}でなくても、歓迎ですよ。", "{time}じゃなくても、歓迎だよ。"),
        times={
            "morning": "朝",
            "afternoon": "午後",
            "evening": "夕方",
            "night": "夜",
            "weekend": "週末",
        },
        sayable=re.compile(r"(?!.*[a-z]{4}).{1,14}"),
    ),
    care=read_toml(folder_of("ja") / "care.toml", CareWords),
    listening=LISTENING,
    life=read_toml(folder_of("ja") / "life.toml", LifeWords),
    talk=read_toml(folder_of("ja") / "talk.toml", TalkWords),
    terms=terms,
    apologies={
        "again": "すみません、うまく返事ができませんでした。もう一度お願いします。",
        "later": "すみません、今は会話モデルが使えません。少し待ってからお願いします。",
        "settings": "すみません、会話モデルが使えません。設定を確認してください。",
        "blocked": "すみません、それにはお答えできません。",
    },
    instruction="Always speak Japanese (自然な話し言葉の日本語で話してください).",
    sample="私は音楽が大好きです。",
    chat_model="Qwen2.5-1.5B-Instruct",
)
