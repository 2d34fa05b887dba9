"""Japanese text as the words that can name a preference."""

import re

from oboete_memory.lang.ja import morphology
from oboete_memory.lang.phrasebook import Names, Role, Word, listed
from oboete_memory.text import folded

# Words are listed as Sudachi normalises them.
_GRAMMAR_PARTS = ("助詞", "助動詞", "接頭辞", "補助記号", "空白", "感動詞")
_GRAMMAR = listed("め, こと, 事, 為る, 見る, 聞く, 聴く, 食べる, 飲む, 遣る, さん, ちゃん")
_FRAME = listed(
    """好き, すき, 大好き, 好み, 好物, 大好物, 趣味, 興味, 関心, ファン, 夢中, 推し, 気, 入り,
    お気に入り, 設定, 記憶, 記録, 情報, データ, メモ, メモリ, メモリー, 登録, 保存, 項目, 内容,
    リスト, 一覧, プロフィール, 覚え書き, 覚え, 頭, 中, 話, 話題, 件, 方, ほう, 奴, やつ, 物, もの,
    分, 部分, 所, 食べ物, 返事, 返答, 答え, 口調, 話し方, 電話, 通話, 時間, 時間帯, 帯, 前, 以前,
    先, さっき, 此の間, 間, 今, 今後, 全部, 本当, まじ, 一旦, 一応, 早く, 完全, 綺麗, 願い, 方向,
    削除, 消去, 自分, 家, うち, 毎, 共, 一, 回, 度, 一度, 一回, 奇麗, 奇麗さっぱり, きれいさっぱり,
    嗜好, 嘘, 無し, 発言, 認識, 名前, 呼び名, 予定, 嫌い, 苦手"""
)

_SPOKEN = str.maketrans({"#": "シャープ", "+": "プラス", "「": "", "」": "", "・": ""})
_BREAK = re.compile(
    r"[、。,.!?…]+|(?<=[^a-z0-9])\s+|\s+(?=[^a-z0-9])"
    r"|(?:(?<=[いただるすうやじ]から)|(?<=けど)|(?<=ので)|(?<=[たいるな]んで)|(?<=さかい)|(?<=[たす]が))"
)


def _plain(text: str) -> str:
    """The comma after a て form stays, since a full stop there would make it a request."""
    clauses = _BREAK.split(re.sub("(?<=て)[、,]", "\0,", folded(text).translate(_SPOKEN)))
    return "|".join(filter(None, clauses)).replace("\0", "、")


def _word(token: morphology.Token) -> Word:
    lemma = token.normalised.casefold()
    lemmas = {lemma, morphology.in_katakana(token.surface)}
    role: Role = "other"
    if token.pos[0] in _GRAMMAR_PARTS or lemma in _GRAMMAR or token.surface == "|":
        role = "grammar"
    elif lemma in _FRAME or token.surface in _FRAME or token.pos[0] in ("代名詞", "連体詞"):
        role = "frame"
    elif token.pos[0] in ("名詞", "接尾辞") and token.pos[2] != "副詞可能":
        role = "noun"
    return Word(token.surface, role, frozenset(lemmas), frozenset({token.reading}))


def _words(plain: str) -> list[Word]:
    # The dictionary has 猫好き as one word.
    pieces = re.split("(大?好き|すき(?=[っなだ]))", plain)
    return [_word(token) for piece in pieces for token in morphology.tokens(piece)]


NAMES = Names(
    plain=_plain,
    words=_words,
    links=frozenset({"の"}),
)
