"""Wishes for the kinds that a policy adds, found by its cues and phrasings.

The policy says only which words to look for. Whether they are meant is the grammar's to say.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from oboete_memory.extract.rules.choices import Stance, stance_of
from oboete_memory.extract.rules.clauses import joined, sentence_around
from oboete_memory.extract.rules.own_patterns import Patterns, patterns_of
from oboete_memory.extract.rules.wishes import Wish
from oboete_memory.kinds import MAX_EVIDENCE, TOPIC, Kind
from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.grammar import Clause
from oboete_memory.lang.lexicon import Span
from oboete_memory.reading import Reading
from oboete_memory.text import folded

_STRANGERS_BESIDE_A_NAME = 3  # "On long flights I prefer the aisle seat"


class _Phrased(NamedTuple):
    """A phrasing that was said and meant."""

    clause: Clause  # or two, if the phrasing began in the one before
    value: Span
    rest: Clause  # with the phrasing's own words blanked


def own_wishes(turn: Reading, clause: Clause, previous: Clause | None) -> list[Wish]:
    """Words that two kinds could claim are neither's."""
    kinds = (kind for kind in turn.policy.in_use.values() if kind.is_own)
    found = [wish for kind in kinds for wish in _of_kind(kind, turn, clause, previous)]
    chosen = [wish for wish in found if wish.kind.choices]
    free = [
        wish
        for wish in found
        if not wish.kind.choices and not any(_only_names(wish, each, turn) for each in chosen)
    ]
    return [*_uncontested(free), *_uncontested(chosen)]


def _uncontested(wishes: list[Wish]) -> list[Wish]:
    claims = Counter(wish.at for wish in wishes)
    return [wish for wish in wishes if claims[wish.at] == 1]


def _only_names(free: Wish, choice: Wish, turn: Reading) -> bool:
    """Whether free text says no more than a closed value does: "oat milk", but no "oat latte"."""
    patterns, names = patterns_of(choice.kind, turn.lang), LANGUAGES[turn.lang].phrasebook.names
    rest, cues = dict(patterns.cues)[choice.value].subn(" ", folded(free.value))
    # "Black coffee" is about milk, unless it is said to be one's usual order.
    is_named = patterns_of(free.kind, turn.lang).name.search(folded(free.evidence))
    words = names.words(
        names.plain((patterns.name if is_named else patterns.context).sub(" ", rest))
    )
    return cues > 0 and not any(word.role == "noun" for word in words)


def own_wishes_in(turn: Reading) -> list[Wish]:
    """Those of a whole turn, corrected or not."""
    pairs = pairwise([None, *turn.clauses])
    return [
        wish for previous, clause in pairs if clause for wish in own_wishes(turn, clause, previous)
    ]


def own_correction(turn: Reading, clause: Clause, old: Wish) -> list[Wish]:
    """The choice in a bare correction: "no wait, the aisle"."""
    lexicon = turn.grammar.lexicon
    marker = lexicon["corrects"].match(clause.text)
    rest = _blanked(clause, [Span(*marker.span())] if marker else [])
    return [
        Wish(old.kind, value, clause.written, clause.start + at.start, old.lasting)
        for value, at in _choices(patterns_of(old.kind, turn.lang), rest, turn, 0)
        if turn.grammar.is_sincere(clause, at)
    ]


def _of_kind(kind: Kind, turn: Reading, clause: Clause, previous: Clause | None) -> list[Wish]:
    patterns, lexicon = patterns_of(kind, turn.lang), turn.grammar.lexicon
    if phrased := _phrased(kind, turn, clause, previous):
        said, lasting = phrased.clause, _lasts(clause, "prefers", turn)
        if kind.choices:
            found = _choices(patterns, phrased.rest, turn, _STRANGERS_BESIDE_A_NAME)
        else:
            found = _free_text(kind, phrased, turn)
    elif stance := _stance(patterns, clause, turn):
        said, lasting = clause, _lasts(clause, stance, turn)
        is_named = patterns.name.search(clause.text) and lexicon["oneself"].search(clause.text)
        found = _choices(patterns, clause, turn, _STRANGERS_BESIDE_A_NAME if is_named else 0)
    else:
        return []
    return [Wish(kind, value, said.written, said.start + at.start, lasting) for value, at in found]


def _lasts(clause: Clause, stance: Stance, turn: Reading) -> bool:
    """A bare request is about this flight: "a window seat, please"."""
    lexicon = turn.grammar.lexicon
    for scope in (clause.text, sentence_around(clause, turn.grammar)):
        if lexicon["for_now"].search(scope):
            return False
        if lexicon["lasting"].search(scope):
            return True
    return stance == "prefers" or turn.asked


def _stance(patterns: Patterns, clause: Clause, turn: Reading) -> Stance | None:
    """Turning one value down asks for no other."""
    grammar = turn.grammar
    if not any(cue.search(clause.text) for _, cue in patterns.cues):
        return None
    stance = stance_of(clause, grammar)
    habit = grammar.lexicon.find("chooses", clause.text)
    if not habit and grammar.lexicon["as_a_habit"].match(clause.after):
        habit = [Span(len(clause.text), len(clause.text))]
    if stance != "dislikes" and habit:
        return "prefers" if grammar.is_sincere(clause, habit[0]) else None
    return None if stance == "dislikes" else stance


def _choices(
    patterns: Patterns, clause: Clause, turn: Reading, most_strangers: int
) -> list[tuple[str, Span]]:
    """The values whose cues stand for themselves: not "window shopping", nor "not the window"."""
    lexicon, cues = turn.grammar.lexicon, _cues(patterns, clause.text)
    rest = _blanked(clause, [*_spans(patterns.context, clause.text), *(at for _, at in cues)])
    strangers = _strangers(rest, turn)
    if strangers is None or strangers > most_strangers:
        return []

    def is_found(treated: str, at: Span, around: Clause) -> bool:
        return bool(lexicon[treated].search(f"{around.text[: at.start]}@{around.text[at.end :]}"))

    return [
        (value, at)
        for value, at in cues
        if is_found("stands_alone", at, rest)
        and not (is_found("set_aside", at, clause) or is_found("turned_down", at, rest))
    ]


def _cues(patterns: Patterns, text: str) -> list[tuple[str, Span]]:
    """The longest wins: "no sugar" is not sugar."""
    named = [(value, at) for value, cue in patterns.cues for at in _spans(cue, text)]
    cues: list[tuple[str, Span]] = []
    for value, at in sorted(named, key=lambda cue: (cue[1].start, -cue[1].end)):
        if not cues or at.start >= cues[-1][1].end:
            cues.append((value, at))
    return cues


def _free_text(kind: Kind, phrased: _Phrased, turn: Reading) -> list[tuple[str, Span]]:
    clause, slot, grammar = phrased.clause, phrased.value, turn.grammar
    strangers = _strangers(_blanked(phrased.rest, [slot]), turn)
    if strangers is None or grammar.lexicon["no_value"].match(clause.text[slice(*slot)]):
        return []
    # A list is parted as a list of topics is.
    parts = grammar.values(clause, TOPIC.key, slot) if not kind.only_one else [slot]
    spans = (Span(max(start, slot.start), min(end, slot.end)) for start, end in parts)
    return [(clause.written[slice(*at)], at) for at in spans if at.start < at.end]


def _phrased(kind: Kind, turn: Reading, clause: Clause, previous: Clause | None) -> _Phrased | None:
    """A phrasing may begin in the clause before: "when I fly, I like {}"."""
    lexicon, holders = turn.grammar.lexicon, [clause]
    if previous and clause.end - previous.start <= MAX_EVIDENCE:
        holders.append(joined([previous, clause], turn.text))
    # One free text runs on over commas: "a latte, extra hot".
    end = lexicon["after_a_value" if kind.only_one and not kind.choices else "after_a_list"]
    for before, after in patterns_of(kind, turn.lang).phrasings:
        for holder in holders:
            text, first = holder.text, clause.start - holder.start
            opening = (before or lexicon["before_a_value"]).search(text, 0 if before else first)
            if not opening or opening.end() < first:
                continue
            closing = (after or end).search(text, opening.end() + 1)
            if not closing or not (value := _trimmed(text, opening.end(), closing.start())):
                continue
            predicate = Span((opening if before else closing).start(), closing.end())
            if not turn.grammar.is_sincere(holder, predicate):
                return None
            return _Phrased(
                holder, value, _blanked(holder, [Span(*opening.span()), Span(*closing.span())])
            )
    return None


def _trimmed(text: str, start: int, end: int) -> Span | None:
    words = re.search(r"\w(?:.*[\w+#%])?", text[start:end])
    return Span(start + words.start(), start + words.end()) if words else None


def _strangers(rest: Clause, turn: Reading) -> int | None:
    """How many words have no place in a wish. None if they show someone else's business."""
    choosing = turn.grammar.lexicon.find("choosing", rest.text)
    strangers = turn.grammar.strangers(_blanked(rest, choosing))
    return None if strangers is None else len(strangers)


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [Span(*match.span()) for match in pattern.finditer(text)]


def _blanked(clause: Clause, spans: Iterable[Span]) -> Clause:
    text = clause.text
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return replace(clause, text=text)
