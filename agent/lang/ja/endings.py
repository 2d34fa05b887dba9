"""Japanese endings, read from the part of speech and conjugation of the last morphemes."""

import re

from agent.lang.matching import Completeness, is_made_of, words
from oboete_memory.lang.ja.morphology import Token, reading, tokens

_SENTENCE_BREAK = re.compile(r"[。!?]+\s*(?=\w)")
_CLOSING_MARKS = re.compile(r"[\W_ー]+$")
_FILLER = re.compile(
    r"(?:[えエ][えーっッ]*[とト][おー]*|あの[うお]?|その[うお]?|なんか|何か|(?<!ま[あぁ])ま[あぁ]|[うん]ーん"
    r"|(?:なん|何)(?:て|と)(?:いう|言う)か|というか|ていうか|なんだろう|ほら|確か|たしか|それか|とか)$"
)
# Whole, although they end like the middle of a sentence.
_CLOSING_PHRASE = re.compile(
    r"(?:(?<!し)かも(?:です)?ね?|こんにち[はわ]|こんばん[はわ]|[初は]じ?めまして|どういたしまして|確かに|たしかに"
    r"|(?:あなた|君|きみ|そっち|そちら)は|こちらこそ|お大事に|お元気で|ごゆっくり|ないで|また(?:明日|今度|あとで|後で)|もう一[度回]"
    r"|おやすみ|お休み|お疲れ|お願い|ただいま|おかえり|久しぶり|楽しみ|別に|もちろん|よろしく"
    r"|どうぞ|どうも|なるほど|ほうほう|(?:もう少し|もっと).{1,5}[くに]|[短長]めに"
    r"|^(?:本当に|ほんとに|(?:そう)+|まだ|全然)|どうして|なんで)$"
)
# Whisper takes the rising tone before a pause for a question.
_RISING_PAUSE = re.compile(r"(?:[はがをにも]|けど|ので|たら)$")
# ね and さ also mark time inside a sentence: 実はですね, 昨日さ.
_MARKING_TIME = re.compile(
    r"(?:(?<=[はがをにも])|(?<=あの|れで|っと|ーと|昨日|最近))(?:です)?ね$|さあ?$"
)
# What would follow these is understood.
_LEFT_UNSAID = re.compile(
    r"(?:なきゃ|なくちゃ|ないと|いいのに|ってば|うっと|かな[あぁ]?と|のではと|すぎ|気が|まして|ありがたや"
    r"|(?:私|僕|俺|わたし)も|(?:あなた|君|きみ)の.{1,6}は)$"
)
# The sentence was over before this: おいしかったよ、高かったけど.
_AFTERTHOUGHT = re.compile(r"(?<!そうです)(?<!そうだ)(?:[たるいだす][よね]|大丈夫)[、,][^、,]+$")

# In the て form, these verbs are most often a request to a listener.
_REQUESTS = words(
    """教える 話す 聞く 言う 答える 待つ 止める 止まる 続ける 見せる 助ける 手伝う 覚える 忘れる
    消す 読む 歌う 考える 調べる 選ぶ 黙る 喋る 繰り返す 変える 褒める 励ます 頑張る 任せる 辞める
    保存 削除 記憶 説明 紹介 提案 翻訳 登録 取り消す キャンセル ストップ"""
)
_CAUSATIVES_AND_HELPERS = words("せる させる おく 見る とく")
# With one of these about, a て form tells a story instead.
_NARRATIVE = words("昨日 先週 先日 今朝 最近 友達 去年")
_CONCEDING = ("かかわらず", "関わらず", "とはいえ", "ものの")
_PREDICATE_NOUNS = words("感じ 予定 つもり 積もり 筈 所 気分 趣味 最高 最悪 派 中 次第 物 訳 事")


def ending(text: str) -> Completeness:
    sentence = _SENTENCE_BREAK.split(text)[-1]
    said = _CLOSING_MARKS.sub("", sentence)
    core = _MARKING_TIME.sub("", said)
    if _FILLER.search(core) or core.endswith(_CONCEDING):
        return "unfinished"
    is_question = sentence.endswith("?") and not _RISING_PAUSE.search(said)
    if is_question or _CLOSING_PHRASE.search(said):
        return "finished"
    morphemes = [t for t in tokens(core) if t.pos[0] != "空白"]
    if not (morphemes and _dangles(morphemes)):
        return "finished"
    return "unclear" if _may_stop_there(core, morphemes) else "unfinished"


def _may_stop_there(core: str, morphemes: list[Token]) -> bool:
    last = morphemes[-1]
    if last.pos[0] in ("名詞", "接尾辞"):  # 最近 sets a scene. Any other may be an answer.
        return "副詞可能" not in last.pos
    if last.surface in ("くらい", "ぐらい", "だけ", "って"):  # 三年くらい, 来るんだって
        return True
    return bool(_LEFT_UNSAID.search(core) or _AFTERTHOUGHT.search(core))


def _dangles(morphemes: list[Token]) -> bool:
    last = morphemes[-1]
    match last.pos:
        case ("助詞", "接続助詞", *_) if last.surface in ("て", "で"):
            return not _is_request(morphemes[:-1])
        case ("助詞", kind, *_):
            return kind not in ("終助詞", "準体助詞") and last.surface != "か"
        case ("接続詞" | "連体詞" | "副詞" | "接頭辞" | "代名詞", *_) | ("感動詞", "フィラー", *_):
            return True
        case ("形状詞", *_):  # そんな, 同じ; but 好き is a whole predicate
            return last.surface.endswith(("んな", "同じ"))
        case ("動詞" | "形容詞" | "助動詞", *_):
            is_attributive = last.surface == "な" or _places_something(morphemes)
            return is_attributive or last.form.startswith(("連用", "仮定", "未然"))
        case ("名詞", _, "副詞可能", _):
            return True
        case ("名詞" | "接尾辞", *_):
            return _noun_dangles(morphemes)
    return False


def _is_request(morphemes: list[Token]) -> bool:
    if not morphemes or any(
        token.normalised in _NARRATIVE or (token.surface == "が" and token.pos[1] == "格助詞")
        for token in morphemes[-4:] + morphemes[:1]
    ):
        return False
    *rest, verb = morphemes
    if verb.normalised == "為る" and rest:  # 保存して, 短くして, 静かにして, 話をして
        return (
            rest[-1].normalised in _REQUESTS
            or rest[-1].pos[0] in ("形容詞", "助動詞")
            or rest[-1].surface in ("に", "話")
            or [token.surface for token in rest[-2:]] == ["話", "を"]
        )
    is_helper = verb.normalised in _CAUSATIVES_AND_HELPERS and bool(rest)
    return verb.normalised in _REQUESTS or (is_helper and rest[-1].surface != "を")


def _places_something(morphemes: list[Token]) -> bool:
    """A plain verb looks the same before a noun as at the end. These few mostly precede one."""
    ending = "".join(token.surface for token in morphemes[-3:])
    return ending.endswith(
        ("にある", "という", "っていう", "ういう", "ああいう", "といった", "に関する")
    )


def _noun_dangles(morphemes: list[Token]) -> bool:
    """A noun can answer a question (東京), but few can close a longer sentence."""
    last = morphemes[-1]
    if last.normalised in _PREDICATE_NOUNS or "形状詞" in last.pos[1] + last.pos[2]:
        return False
    return any(token.pos[0] in ("助詞", "助動詞", "連体詞", "動詞") for token in morphemes)


def _squeeze(text: str) -> str:
    """Spelling evened out: へえ, へー, ヘェ〜 and へぇー come to the same."""
    kana = reading(re.sub(r"[\W_]", "", text)).translate(str.maketrans("ァィゥェォ", "アイウエオ"))
    return re.sub(r"(.)\1+", r"\1", re.sub("[ーッ]", "", kana))


_BACKCHANNELS = words(
    """ウン ン ハイ エ ア オ ヘ ヘエ ホ ホウ ホオ フ フン フウン フム ウム ハ ハア ワ ワア ウワ ウフ
    ソウ ソカ ソウカ ソウダ ソウデス ソウデスカ ソウナノ ソウナンダ ソウナンデス ソウナンデスカ
    ソウダネ ソウネ ソダネ ソウダヨネ ソウデスネ ソウデスヨネ ソウナンダネ ソウナンデスネ ダヨネ
    デスヨネ デスネ ソレナ ナルホド ナルホドネ ナルホドデスネ タシカニ ホント ホントウ ホントニ
    ホントウニ マジ マジデ スゴイ スゴイネ スゴイデスネ イネ イデスネ ワカル リョウカイ オケ オケイ
    ワライ ワラ ワライゴエ オウ アラ ヤパリ"""
)
_OTHER_KANJI = re.compile(r"(?![成程確本当凄良分了解笑声])[一-龥]")  # 母 is not laughter
# These ask for the floor, or for a repeat, in the same few sounds.
_OBJECTION = re.compile(r"^[えエはハんンあ][っッぁぇ]?\?|ううん|いいえ|いえ|^[えエ][っッ]\W*$")


def is_backchannel(text: str) -> bool:
    if _OBJECTION.search(text) or _OTHER_KANJI.search(text):
        return False
    return is_made_of(_squeeze(text), _BACKCHANNELS)
