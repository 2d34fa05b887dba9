"""The grammar that the listener needs: telling a question, and saying a statement back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.lang import folder_of
from agent.lang.listening import Listening, Script
from agent.toml_file import read_toml
from oboete_memory.lang.ja.morphology import Token, tokens

_SHORTEST, _LONGEST = 5, 26  # characters that are worth saying back, and fit in a breath

_SENTENCE = re.compile(r"[^。!?]+[。!?]*")
_QUESTION = re.compile(
    r"(?:\?|(?:ます|ました|ません|でしょう|(?<!そう)(?<!そうなん)です)か[ねな]?|っけ|かしら"
    r"|(?:何|なに|ど[うこれのち]|どんな|誰|いつ|いくつ).{0,20}(?:の|かな|思う|でしょう))\W*$"
)
_OPENING = re.compile(r"^(?:(?:あのね|あのさ|あのー|えっと|えーと|そういえば|ちなみに)\W*)+")

_NOUNISH = ("名詞", "接頭辞", "接尾辞")
_VAGUE = re.compile(
    "事|物|方|為|訳|所|時|人|奴|感じ|気|話|自分|本当|一番|最初|最後|最近|最高|普通|普段|一緒"
    "|結構|以外|以上|程度|辺|他|後|前|中|上|下|風|笑|色々|種類|気持ち|場合|確か|逆|系|派|部分"
    "|内|是非|貴方|皆|皆さん|名前|意味|理由|多く|度|筈|積もり|振り|通り|違い|一杯|好き|大好き"
    "|趣味|存知|御存じ|存じ|基本|世界|世の中|御免|御勧め|お勧め"
)
_FIRST_PERSON = ("私", "僕", "俺", "自分", "あたし", "わたし", "うち")
_TRAILERS = ("けど", "けれど", "けれども", "が", "し", "から", "もの")

# For each ending of a godan verb: its past, and the stem of its negative.
_GODAN = {
    "う": ("った", "わ"),
    "く": ("いた", "か"),
    "ぐ": ("いだ", "が"),
    "す": ("した", "さ"),
    "つ": ("った", "た"),
    "ぬ": ("んだ", "な"),
    "ぶ": ("んだ", "ば"),
    "む": ("んだ", "ま"),
    "る": ("った", "ら"),
}
# Said back, these would mean something else: they point at the speaker or the listener.
_UNREPEATABLE = re.compile(
    r"あなた|君|ください|ござい|いただ|お願い|すみま|失礼|[こそあ][うれの]|なん[でて]|かも|よう|と思"
)


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(text))


def clause(text: str) -> str | None:
    sentence = max(reversed(_SENTENCE.findall(text)), key=len, default="")
    return None if is_question(sentence) else _restatement(tokens(sentence))


def retold(text: str) -> str:
    """For quoting, so only its frame comes off: あのね、犬を飼ったんだよ gives 犬を飼った."""
    words = _without_trailers(tokens(_OPENING.sub("", text)))
    if len(words) > 2 and words[-2].pos[1] == "準体助詞" and words[-1].lemma in ("だ", "です"):
        is_after_noun = words[-3].surface == "な"
        words = words[: -3 if is_after_noun else -2]
    # 買いまして and 前な can't stand before と.
    is_whole = words and words[-1].surface not in ("て", "な")
    return _text(words) if is_whole else text.rstrip("。")


def keywords(text: str) -> set[str]:
    return {token.normalised for token in tokens(text) if _is_telling(token)}


def _restatement(sentence: Sequence[Token]) -> str | None:
    """The last clause in plain form, ready for んですね: 映画を見ました gives 映画を見た."""
    words, ending = _plain_ending(_without_trailers(sentence))
    if not words or ending is None:
        return None
    last = _last_clause(words)
    text = _text(last) + ending
    has_content = any(_is_telling(t) or t.pos[:2] == ("動詞", "一般") for t in last)
    has_content |= any(t.pos[:2] in (("形容詞", "一般"), ("形状詞", "一般")) for t in last)
    is_whole = len(text) >= _SHORTEST and not text.endswith("ん")  # as in やってん
    return text if has_content and is_whole and not _UNREPEATABLE.search(text) else None


def _text(words: Sequence[Token]) -> str:
    return "".join(token.surface for token in words)


def _is_telling(token: Token) -> bool:
    return (
        token.pos[0] == "名詞"
        and token.pos[1] in ("普通名詞", "固有名詞")
        and token.pos[2] not in ("副詞可能", "形状詞可能")
        and (token.pos[2] != "助数詞可能" or len(token.surface) > 1)
        and not _VAGUE.fullmatch(token.normalised)
        and not re.fullmatch(r"[ぁ-んァ-ヶー]|[a-zA-Z]|w+", token.surface)
    )


def _without_trailers(sentence: Sequence[Token]) -> list[Token]:
    words = list(sentence)
    while words and (words[-1].pos[0] in ("補助記号", "空白") or _is_trailer(words[-1])):
        words.pop()
    return words


def _is_trailer(token: Token) -> bool:
    is_final = token.pos[1] == "終助詞" and token.normalised not in ("か", "かしら", "け")
    return is_final or (token.pos[1] == "接続助詞" and token.surface in _TRAILERS)


def _plain_ending(words: list[Token]) -> tuple[list[Token], str | None]:
    """Take off the polite ending. Returns what is left, and what must follow it in plain form."""
    if words and words[-1].surface in ("です", "だ") and words[-1].lemma in ("です", "だ"):
        words = words[:-1]
        if words and words[-1].pos[1] == "準体助詞":
            words = words[:-1]
        elif words and words[-1].pos[0] in (*_NOUNISH, "形状詞") and words[-1].pos[1] != "形容詞的":
            return words, "な"
    elif len(words) > 1 and words[-1].pos[1] == "準体助詞":  # 行ったの
        words = words[:-1]
    if _text(words[-2:]) == "でした" and not _text(words).endswith("ませんでした"):
        return words[:-2], "だった"
    for count, polite in ((1, "ます"), (2, "ました"), (2, "ません"), (4, "ませんでした")):
        if len(words) > count and _text(words[-count:]) == polite:
            verb = words[-count - 1]
            plain = _conjugate(verb, past=polite.endswith("た"), negative="せん" in polite)
            restated = replace(verb, surface=plain)
            return [*words[: -count - 1], restated], "" if plain else None
    if not words:
        return words, None
    last = words[-1]
    if last.surface == "て" and len(words) > 1 and words[-2].surface.endswith("く"):  # 寒くて
        return [*words[:-2], replace(words[-2], surface=words[-2].surface[:-1] + "い")], ""
    if last.pos[0] == "形状詞" and last.pos[1] == "一般":
        return words, "な"
    is_final = last.form.startswith(("終止形", "連体形")) and last.lemma not in (
        "です",
        "ます",
        "ぬ",
    )
    return words, "" if is_final else None


def _conjugate(verb: Token, past: bool, negative: bool) -> str:
    """The plain form of a verb that stood before ます, or nothing if it is not understood."""
    stem, lemma = verb.surface, verb.lemma
    if not (past or negative):
        return lemma
    not_ = "なかった" if past else "ない"
    if lemma in ("くる", "来る") and negative:
        return ("こ" if lemma == "くる" else "来") + not_
    if lemma in (f"{stem}る", "くる") or lemma.endswith("する"):
        return stem + (not_ if negative else "た")
    if lemma[-1] not in _GODAN:
        return ""
    past_ending, negative_stem = _GODAN[lemma[-1]]
    if negative:
        return not_ if verb.normalised == "有る" else lemma[:-1] + negative_stem + not_
    return lemma[:-1] + ("った" if verb.normalised == "行く" else past_ending)


def _last_clause(words: list[Token]) -> list[Token]:
    """As many whole phrases from the end as can be said back in a breath."""
    start = len(words)
    for index in range(len(words) - 1, -1, -1):
        token = words[index]
        if _ends_a_clause(words, index) or len(_text(words[index:])) > _LONGEST:
            break
        before = words[index - 1] if index else None
        opens = token.pos[0] not in ("助詞", "助動詞", "接尾辞") and not _VAGUE.fullmatch(
            token.normalised
        )
        opens &= token.pos[1] != "非自立可能" or token.pos[0] == "形容詞"
        is_free = not before or _ends_a_clause(words, index - 1) or before.pos[0] == "副詞"
        is_marked = before and before.pos[1] in ("格助詞", "係助詞") and before.surface != "の"
        if (opens or token.normalised in ("好き", "大好き", "最近")) and (is_free or is_marked):
            start = index
    return words[start:]


def _ends_a_clause(words: list[Token], index: int) -> bool:
    token = words[index]
    if token.pos[1] == "接続助詞":  # but not the て of 飼っている
        return index + 1 == len(words) or words[index + 1].pos[1] != "非自立可能"
    return (
        token.pos[0] in ("補助記号", "空白", "感動詞", "接続詞")
        or token.pos[1] == "終助詞"
        or token.lemma in ("です", "ます")
        or (token.surface == "で" and words[index - 1].pos[1] == "準体助詞")
        or token.surface in _FIRST_PERSON
    )


LISTENING = Listening(
    script=read_toml(folder_of("ja") / "listener.toml", Script),
    is_question=is_question,
    clause=clause,
    retold=retold,
    keywords=keywords,
)
