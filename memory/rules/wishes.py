"""Reads a turn clause by clause, and settles what the speaker finally wished."""

from dataclasses import dataclass

from memory.extraction import MAX_EVIDENCE, MAX_VALUE
from memory.preferences import Key, rivals
from memory.rules.choices import read_choices
from memory.rules.clauses import split_clauses
from memory.rules.grammar import Clause, Grammar


@dataclass(frozen=True)
class Wish:
    key: Key
    value: str
    evidence: str
    lasting: bool


def read_wishes(transcript: str, grammar: Grammar) -> list[Wish]:
    settled: list[Wish] = []
    latest: list[Wish] = []  # from the previous clause, and so still open to correction
    previous: Clause | None = None
    corrects = retracts = False
    for clause in split_clauses(transcript, grammar):
        marker = grammar.corrects.match(clause.text)
        corrects |= marker is not None
        retracts |= grammar.retracts.match(clause.text) is not None
        if marker and not any(map(str.isalnum, clause.text[marker.end() :])):
            continue  # The correction itself is in the next clause.

        choices = list(read_choices(clause, previous, corrects, grammar))
        topics = [] if choices else list(grammar.topics(clause))
        alone = clause.written
        joined = _joined(transcript, previous, clause)
        found = [
            Wish(c.key, c.value, joined if c.leans_on_previous else alone, c.lasting)
            for c in choices
        ]
        if corrects and not (choices or topics) and _has_topic(latest):
            topics, alone = list(grammar.bare_topics(clause)), joined
        found += [
            Wish("favorite_topic", clause.written[start:end], alone, lasting=True)
            for start, end in topics
            if end - start <= MAX_VALUE
        ]

        if not retracts:
            replaced = {wish.key for wish in found if corrects}
            settled += [wish for wish in latest if wish.key not in replaced]
        latest, previous, corrects, retracts = found, clause, False, False
    return _consistent(settled if retracts else settled + latest)


def _has_topic(wishes: list[Wish]) -> bool:
    return any(wish.key == "favorite_topic" for wish in wishes)


def _joined(transcript: str, previous: Clause | None, clause: Clause) -> str:
    """Both clauses as one quote, if that is short enough."""
    if previous and clause.end - previous.start <= MAX_EVIDENCE:
        return transcript[previous.start : clause.end]
    return clause.written


def _consistent(wishes: list[Wish]) -> list[Wish]:
    """Each wish once, and neither of two that contradict each other with no correction."""
    unique: dict[tuple[Key, str], Wish] = {}
    for wish in sorted(wishes, key=lambda wish: not wish.lasting):
        unique.setdefault((wish.key, wish.value.casefold()), wish)
    stated = {(wish.key, wish.value, wish.lasting) for wish in unique.values()}
    return [
        wish
        for wish in unique.values()
        if not any((wish.key, rival, wish.lasting) in stated for rival in rivals(wish.key, wish.value))
    ]
