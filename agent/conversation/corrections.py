"""Corrections win: the wrong word is replaced where it was said, so that no model can repeat it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from agent.conversation.history import Exchange
from agent.conversation.sense import topical
from agent.lang import language
from agent.lang.talk import Term
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor

REACH = 6  # statements back

# A pair's score is the cosine between the two words, plus these.
_SAME_SORT, _RETRACTED, _SHARED_WORD, _FURTHER_BACK = 0.5, 0.6, 0.1, -0.04
_LAST = 0.05  # A statement's news stands at its end.
_ENOUGH, _ENOUGH_AMID_TALK = 0.4, 0.65
_CLEAR_LEAD = 0.03  # over any other word
_MOST_TERMS = 16  # of each statement


@dataclass(frozen=True)
class Correction:
    statements: list[Exchange]  # the likeliest, then those beside it that have the word too
    wrong: str
    right: str
    is_explicit: bool  # The user named the wrong word.
    is_plain: bool  # The turn holds little but the right one, which fits one place best.

    def apply(self, text: str) -> str:
        whole_word = rf"(?i)(?<![a-z0-9]){re.escape(self.wrong)}(?![a-z0-9])"
        return re.sub(whole_word, lambda _: self.right, text)


def without_slips(text: str, lang: Lang) -> str:
    """As the speaker mended it in the same breath: "in June, sorry, August"."""
    mends = language(lang).talk.mends
    sorted_terms = [term for term in language(lang).terms(text) if term.sort]
    for slip, repair in reversed(list(pairwise(sorted_terms))):
        repeated = slip.stem == repair.stem  # "June, sorry, not June, August"
        between = text[slip.end : repair.start]
        if slip.sort == repair.sort and len(between) < 40 and not repeated:
            first = next(term for term in sorted_terms if term.stem == slip.stem)
            for start in (first, slip):
                if mends.fullmatch(text, start.end, min(repair.start, start.end + 60)):
                    return text[: start.start] + text[repair.start :]
    return text


def find_correction(
    text: str,
    statements: Sequence[Exchange],
    lang: Lang,
    embed: Callable[[list[str]], Tensor | None],
) -> Correction | None:
    """Which earlier word a new one takes the place of. This blocks."""
    terms = topical(language(lang).terms(text), lang)[-_MOST_TERMS:]
    marks = {
        match.end(match.lastindex or 0) for match in language(lang).talk.retracts.finditer(text)
    }
    retracted = {term.stem for term in terms if term.start in marks or term.end in marks}
    kept = {term.stem for term in terms} - retracted
    # "Oh, she's just texted. Change of plan, the museum instead": the point comes last.
    breaks = [match.end() for match in language(lang).talk.leads_up.finditer(text)]
    last_break = max((at for at in breaks if any(term.start >= at for term in terms)), default=0)
    point = {term.stem for term in terms if term.start >= last_break} & kept
    pairs: list[tuple[float, Exchange, Term, Term]] = []
    for distance, statement in enumerate(reversed(statements[-REACH:])):
        old = [t for t in statement.terms[-_MOST_TERMS:] if t.stem not in kept and not t.inflected]
        new = [t for t in terms if t.stem in point - statement.stems and not t.inflected]
        context = _SHARED_WORD * len(kept & statement.stems) + _FURTHER_BACK * distance
        for wrong, right in product(old, new):
            score = context + _RETRACTED * (wrong.stem in retracted) + _LAST * (wrong is old[-1])
            if wrong.sort and wrong.sort == right.sort:
                score += _SAME_SORT
            elif {wrong.sort, right.sort} - {None, "name", "place"}:  # Only these go unrecognised.
                continue
            pairs.append((score, statement, wrong, right))
    if not pairs:
        return None
    words = list({term.text for *_, wrong, right in pairs for term in (wrong, right)})
    vectors = embed(words)
    meaning = {} if vectors is None else dict(zip(words, vectors, strict=True))

    def fit(pair: tuple[float, Exchange, Term, Term]) -> float:
        score, _, wrong, right = pair
        return score + (float(meaning[wrong.text] @ meaning[right.text]) if meaning else 0)

    _, statement, wrong, right = best = max(pairs, key=fit)
    rivals = (fit(pair) for pair in pairs if pair[2].stem != wrong.stem)
    is_clear = fit(best) - max(rivals, default=0) >= _CLEAR_LEAD
    at = statements.index(statement)
    beside = [each for each in statements[max(0, at - 1) : at + 2] if each is not statement]
    found = Correction(
        [statement, *(each for each in beside if wrong.stem in each.stems)],
        wrong.text,
        right.text,
        is_explicit=wrong.stem in retracted,
        is_plain=len(point - statement.stems) <= (3 if right.sort else 1) and is_clear,
    )
    return found if fit(best) >= (_ENOUGH if found.is_plain else _ENOUGH_AMID_TALK) else None
