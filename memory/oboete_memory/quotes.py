"""Keeping an item's evidence to the words that are its own. A quote is cut, and never masked."""

import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from oboete_memory.kinds import Kind
from oboete_memory.lang import LANGUAGES
from oboete_memory.text import folded

Span = tuple[int, int]

_PUNCTUATION = r"[,;!?、。，；！？&＆]|\.(?=\s)"


class Quoted(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def value(self) -> str: ...

    @property
    def evidence(self) -> str: ...


def own_quote(item: Quoted, companions: Iterable[Quoted] = ()) -> str:
    """The part of the evidence that names the item, with the parts beside it that name
    `companions`. Other parts may name things that the user is never asked about.
    """
    quote = item.evidence
    if not (own := _find(item, quote)):
        return quote
    named = {span: each for each in (*companions, item) if (span := _find(each, quote))}
    parts = list(_parts(quote, named))
    kept = [any(start <= at < end for at, _ in named) for start, end in parts]
    first = last = next(n for n, (start, end) in enumerate(parts) if start <= own[0] < end)
    while first and kept[first - 1]:
        first -= 1
    while last + 1 < len(parts) and kept[last + 1]:
        last += 1
    return quote[parts[first][0] : parts[last][1]]


def quote_without(item: Quoted, erased: Quoted) -> str:
    """The item's evidence, cut down as far as it takes to hold nothing of `erased`."""
    quote = item.evidence
    if not _holds(quote, item, erased):
        return quote
    if own := _find(item, quote):
        shorter = [own_quote(item)]
    else:
        shorter = sorted((quote[slice(*part)] for part in _parts(quote, {})), key=len, reverse=True)
    least = quote[slice(*own)] if own else item.value
    return next((part for part in shorter if part and not _holds(part, item, erased)), least)


def _holds(quote: str, item: Quoted, erased: Quoted) -> bool:
    """Whether the quote speaks of `erased`, other than in the item's own value."""
    text, value = _folded(quote), _folded(erased.value)
    free = _is_free_text(erased)
    # With its policy gone, a choice looks like free text, but may have been said in other words.
    if (free and not erased.kind.is_own) or _find(erased, erased.evidence):
        pattern = re.escape(value) + "(?:e?s)?" if free else _cue(erased)
        if not (mentions := [match.span() for match in _word(pattern).finditer(text)]):
            return False
        own = [match.span() for match in re.finditer(re.escape(_folded(item.value)), text)]
        return not all(
            any(start <= first and last <= end for start, end in own) for first, last in mentions
        )
    # Nobody knows which of its words made the wish, so every part but the item's own may have.
    theirs = _folded(erased.evidence)
    return (text in theirs or theirs in text) and len(list(_parts(quote, {}))) > 1


def _find(item: Quoted, quote: str) -> Span | None:
    if not _is_free_text(item):
        match = _word(_cue(item)).search(quote)
    else:
        pattern = re.escape(item.value)
        match = _word(pattern).search(quote) or re.search(pattern, quote)
    return match.span() if match else None


def _parts(quote: str, named: dict[Span, Quoted]) -> Iterator[Span]:
    joint = re.compile(rf"(?:\s*(?:{_PUNCTUATION}|{_joints('anywhere')})\s*)+", re.IGNORECASE)
    before = re.compile(rf"(?:{_joints('before_value')})\s*$")
    after = re.compile(rf"\s*(?:{_joints('after_value')})")
    joints = [match.span() for match in joint.finditer(quote)]
    for (start, end), item in named.items():
        if _is_free_text(item):  # Particles occur inside words too, so they count only here.
            beside = before.search(quote, 0, start), after.match(quote, end)
            joints += [match.span() for match in beside if match]
    position = 0
    for start, end in sorted(joints):
        if not any(start < last and first < end for first, last in named):  # "Guns and Roses"
            if start > position:
                yield position, start
            position = max(position, end)
    yield position, len(quote)


def _word(pattern: str) -> re.Pattern[str]:
    """Whole words in Latin script, so that "instead" holds no tea. Japanese has no spaces."""
    inside_a_word = "(?<=[a-z])[a-z]"
    return re.compile(f"(?!{inside_a_word})(?:{pattern})(?!{inside_a_word})", re.IGNORECASE)


def _folded(text: str) -> str:
    return " ".join(folded(text).split())


def _is_free_text(item: Quoted) -> bool:
    return item.value not in item.kind.values


# Every language's words are looked for, since people mix languages.


def _cue(item: Quoted) -> str:
    """A choice is seldom said in its own name."""
    kinds = (each.wording.of(item.kind) for each in LANGUAGES.values())
    return "|".join(kind.choices[item.value]["cue"] for kind in kinds)


def _joints(where: str) -> str:
    patterns = (each.wording.quote_joints.get(where) for each in LANGUAGES.values())
    return "|".join(filter(None, patterns))
