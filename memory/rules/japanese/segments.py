"""Where Japanese clauses begin, with or without punctuation."""

import re
from collections.abc import Iterator

from memory.morphology import Token, tokens
from memory.rules.grammar import either
from memory.rules.japanese.words import is_predicate

FILLER = re.compile(
    r"(?:え[ーえ]*っと|え[ーえ]+と|えー+|あの[ーう]+|そのー+|うーん+と?|んー+と?|あー+)ー*、?"
)
SENTENCE_END = re.compile(r"[。!?]")

_RETRACTION = either("""
    (?:いや|ううん)[、 ]*(?:違う|ちがう|ちゃう|待って|やっぱり?|ごめん|そうでもな|どうだろう?|どうかな)
    (?:あっ?[、 ]*)?(?:違う|ちがう|違った|間違えた|まちがえた|間違えました)(?:わ|な)? | あっ?[、 ]*ちゃう(?:わ|ちゃう)?
    やっぱり?(?:なし|やめ|違う|今のなし) | 今の(?:は)?(?:なし|嘘|うそ) | 嘘(?:です)? | うそ | 訂正
""")
_CORRECTION = either(f"""
    {_RETRACTION} | (?:あっ?[、 ]*)?(?:いや|(?<![とて])いえ|ごめん(?:なさい)?|すみません) | やっぱり? | というより | っていうか | というか
    ていうか | もとい | (?<![^、。 …])(?:じゃ|では)なくて?
""")
RETRACTS = re.compile(rf"(?:{_CORRECTION}[、 ….]*){{0,2}}{_RETRACTION}")
CORRECTS = re.compile(rf"(?:{_CORRECTION}[、 ….]*){{1,4}}")

_ALSO_ORDINARY = ("やっぱ", "違", "ちが", "嘘", "うそ")
_CONNECTIVE = re.compile(
    r"それと|それから|あとは?|ほんで|そんで|ちなみに|ところで|でも|だから|なので|ただ"
)
_CLOSING_PARTICLES = {
    "けど",
    "けれど",
    "けれども",
    "から",
    "し",
    "が",
    "さかい",
    "けん",
    "ばってん",
}
_CONTINUES = re.compile(r"って|と[言い思お書聞か]|[^、。 ]{0,4}(?:でも|ても)(?:でき|話せ)")
_STATE = re.compile(
    r"(?:(?:好き|すき|趣味|苦手|夢中|ファン|[なるいた][のん])で|[たな]のに|[まマっ]ってて|ていて|でして|まして)$"
)


def clause_starts(text: str) -> Iterator[int]:
    yield from (end.end() for end in SENTENCE_END.finditer(text))
    words = [word for word in tokens(text) if word.pos[0] not in ("補助記号", "空白")]
    marker_end = 0
    for index, word in enumerate(words[1:], start=1):
        if word.start < marker_end:
            continue
        if (marker := CORRECTS.match(text, word.start)) and _may_correct(words[index - 1], marker):
            marker_end = marker.end()
            yield word.start
        elif _opens(word) and _closes(text, words[max(0, index - 2) : index], word):
            yield word.start


def _may_correct(last: Token, marker: re.Match[str]) -> bool:
    """In 「趣味はやっぱり釣り」 and 「味が違う」 nothing is being corrected."""
    if marker[0].startswith(("じゃ", "では")):
        return last.pos[0] != "名詞"  # 「サッカー、じゃなくてラグビー」 reads well as one clause.
    return not (
        (last.pos[1] in ("係助詞", "格助詞") or last.form.startswith("仮定形"))
        and marker[0].startswith(_ALSO_ORDINARY)
    )


def _opens(word: Token) -> bool:
    return word.pos[0] not in ("助詞", "助動詞", "接尾辞")


def _closes(text: str, spoken: list[Token], following: Token) -> bool:
    """Whether these tokens finish a clause, so that the following word begins another."""
    if _CONTINUES.match(text, following.start):
        return False
    last = spoken[-1]
    paused = last.end < following.start
    connective = _CONNECTIVE.fullmatch(following.surface) or text.startswith(
        "それと", following.start
    )
    if last.pos[1] == "終助詞":
        return len(spoken) > 1 and (
            is_predicate(spoken[-2])
            or spoken[-2].pos[0] == "形状詞"
            or spoken[-2].pos[1] == "終助詞"
        )
    if last.pos[1] == "接続助詞" and last.surface in _CLOSING_PARTICLES:
        return not text.endswith(("おとん", "おかん"), 0, last.start)  # Misread as verbs.
    if _STATE.search(text[max(0, last.end - 5) : last.end]):
        return following.pos[1] != "非自立可能" and not following.surface.startswith(
            ("たまら", "仕方", "しょうが")
        )
    if (
        last.pos[0] == "助動詞"
        and last.form.startswith("終止形")
        and last.lemma in ("です", "ます", "だ", "や")
    ):
        return True
    finished = is_predicate(last) or last.surface in ("て", "好き", "大好き", "お願い")
    return finished and bool(
        connective
        or (
            paused
            and not last.form.startswith(("仮定形", "連体形", "連用形-一般"))
            and last.surface != "な"
        )
    )
