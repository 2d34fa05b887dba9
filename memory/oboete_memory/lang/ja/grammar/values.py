"""Makes a Japanese value whole, parts a list, and judges whether each can stand alone."""

import re
from itertools import dropwhile, takewhile

from oboete_memory.kinds import AVOIDED, NAME, TOPIC
from oboete_memory.lang.grammar import Clause
from oboete_memory.lang.ja.grammar.words import LEXICON, is_spoken, split_words
from oboete_memory.lang.ja.morphology import Token
from oboete_memory.lang.lexicon import Span
from oboete_memory.text import letters

_BOUND, _THEME = ("助詞", "助動詞"), ("は", "助詞")
_HIRAGANA = re.compile("[ぁ-ゖー]{1,4}")


def values(clause: Clause, key: str, at: Span) -> list[Span]:
    text = clause.text
    if key in (TOPIC.key, AVOIDED.key):
        return _topics(clause, at)
    if key == NAME.key:  # Sudachi cuts a nickname in hiragana to pieces.
        opening = LEXICON.find("before_a_name", text[: at.start])
        start = opening[-1].end if opening else 0
        at = Span(start, at.end) if _HIRAGANA.fullmatch(text, start, at.start + 1) else at
        name = text[slice(*at)]
        return [at] if letters(name) and not LEXICON.lists("vague", name) else []
    return _whole_clause(text, at)


def _whole_clause(text: str, at: Span) -> list[Span]:
    """To its predicate, and any negation of that. Only 犬のポチ may do without one."""
    words = [word for word in split_words(text) if word.end > at.start and is_spoken(word)]
    for n, word in enumerate(words):
        has_copula = LEXICON["copula"].match(text, word.end)
        is_predicate = has_copula or _inflects(word) or word.pos[0] == "助動詞"
        is_named = n > 1 and words[n - 1].surface == "の" and _is_nominal(word)
        is_enough = is_named and word.end == at.end
        is_enough = is_enough and not LEXICON["attribute"].match(text, word.start)
        if word.end >= at.end and (is_predicate or is_enough or 0 < n == len(words) - 1):
            negation = LEXICON["negation"].match(text, word.end)
            end = negation.end() if negation else word.end
            return [Span(at.start, end - text.endswith("な", 0, end))]  # of なんです
    return []


def _topics(clause: Clause, at: Span) -> list[Span]:
    text, found = clause.text, []
    if (instead := LEXICON["set_right"].match(text, at.end)) and instead.end() < len(text):
        at = Span(instead.end(), instead.end() + 1)
    if among := LEXICON["among"].search(text, *at):
        at = Span(min(among.end(), at.end - 1), at.end)
    if wrapping := LEXICON["wrapping"].search(text, at.start + 1, at.end):
        at = Span(at.start, wrapping.start())
    words = _trimmed(_whole_phrase(split_words(text), at))
    if not (words and _names_a_thing(words[-1], text)):
        return []
    start, at = words[0].start, Span(words[0].start, words[-1].end)
    # 「なすと茗荷の汁」 is one thing or two. Kept whole, it is right either way.
    is_simple = all(_is_nominal(word) or LEXICON.lists("joins", word.surface) for word in words)
    for word in words if is_simple and text[at.start - 1 : at.start] not in ("「", "『") else ():
        if LEXICON.lists("joins", word.surface):
            found.append(Span(start, word.start))
            start = word.end
    return [
        span
        for span in (*found, Span(start, at.end))
        if span.start < span.end
        and not LEXICON["leans_back"].search(text, 0, span.start)
        and not LEXICON.lists("vague", text[slice(*span)])
    ]


def _trimmed(words: list[Token]) -> list[Token]:
    """Without particles or the speaker at either end, or a theme before it."""
    while words and (words[-1].pos[0] in _BOUND or LEXICON.lists("self", words[-1].surface)):
        words.pop()
    words = list(dropwhile(lambda word: not is_spoken(word) or word.pos[0] == "助詞", words))
    themes = (n for n, word in enumerate(words[:-1]) if (word.surface, word.pos[0]) == _THEME)
    return words[max(themes, default=-1) + 1 :]


def _names_a_thing(last: Token, text: str) -> bool:
    is_activity = last.form[:2] in ("連体", "終止") and LEXICON["nominaliser"].match(text, last.end)
    return bool(is_activity) or _is_nominal(last) or last.pos[0] in ("記号", "形状詞", "補助記号")


def _whole_phrase(words: list[Token], at: Span) -> list[Token]:
    """With all of its compound, and all that modifies it: 自然な風景のある映画."""
    inside = [n for n, word in enumerate(words) if at.start < word.end and word.start < at.end]
    first, last = inside[0], inside[-1]
    while first and _is_content(words[first]) and (step := _modifier_before(words[:first])):
        first -= step
    while _is_nominal(words[last]) and (after := words[last + 1 : last + 3]):
        step = 2 if after[0].surface == "の" and len(after) == 2 else 1
        if not (_is_nominal(after[step - 1]) and _is_content(after[step - 1])):
            break
        last += step
    return words[first : last + 1]


def _modifier_before(words: list[Token]) -> int:
    """How many of the last words belong with the noun that follows them."""
    *_, before, word = [words[0], *words]
    if not _is_content(word):
        links = word.surface in ("の", "な") and before is not word and _is_content(before)
        return 2 if links else 0
    if not word.form.startswith("連体形"):
        return int(_is_nominal(word))
    verb = len(list(takewhile(_inflects, reversed(words))))
    rest = words[:-verb]
    has_complement = len(rest) > 1 and rest[-1].surface in "がのをに" and _is_content(rest[-2])
    return verb + 2 * has_complement


def _inflects(word: Token) -> bool:
    return word.pos[0] in ("動詞", "形容詞") or word.surface == "て"


def _is_nominal(word: Token) -> bool:
    return word.pos[0] in ("名詞", "接頭辞", "接尾辞")


def _is_content(word: Token) -> bool:
    is_open = _is_nominal(word) or word.pos[0] in ("動詞", "形容詞", "形状詞")
    return is_open and word.pos[2] != "副詞可能" and not LEXICON.lists("frame", word.surface)
