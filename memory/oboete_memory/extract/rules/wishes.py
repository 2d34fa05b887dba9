"""Reads a turn clause by clause, and settles what the speaker finally wished."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from oboete_memory.extract.rules.choices import keys_named, read_choices
from oboete_memory.kinds import BUILT_IN, MAX_EVIDENCE, Kind
from oboete_memory.lang.grammar import Clause, Grammar


@dataclass(frozen=True)
class Wish:
    kind: Kind
    value: str
    evidence: str
    at: int  # in the transcript
    lasting: bool = True

    @property
    def key(self) -> str:
        return self.kind.key


def read_wishes(
    transcript: str,
    clauses: Sequence[Clause],
    grammar: Grammar,
    guesses: Sequence[Wish] = (),
    instead: Callable[[Clause, Wish], Iterable[Wish]] = lambda clause, old: (),
    own: Callable[[Clause, Clause | None], list[Wish]] = lambda clause, previous: [],
) -> list[Wish]:
    """The choices that the rules find, and the `guesses` that no correction withdraws.

    `instead` gives the value of a kind that a bare correction holds: "no wait, squash".
    `own` finds a policy's own kinds, and a clause that holds one is nothing else.
    """
    settled: list[Wish] = []
    latest: list[Wish] = []  # from the previous clause, and so still open to correction
    previous: Clause | None = None
    corrects = retracts = False
    for clause in clauses:
        marker = grammar.lexicon["corrects"].match(clause.text)
        corrects |= marker is not None
        retracts |= grammar.lexicon["retracts"].match(clause.text) is not None
        if marker and not any(map(str.isalnum, clause.text[marker.end() :])):
            continue  # The correction itself is in the next clause.

        both = _quote_both(transcript, previous, clause)
        found = own(clause, previous) or [
            Wish(BUILT_IN[key], value, both if leans else clause.written, clause.start, lasting)
            for key, value, lasting, leans in read_choices(clause, previous, corrects, grammar)
        ]
        guessed = [each for each in guesses if clause.start <= each.at < clause.end]
        if corrects and not found and latest and (latest[-1].kind.is_own or not guessed):
            found = list(instead(clause, latest[-1]))
        found = found or guessed

        if not retracts:
            # A correction that is not understood still withdraws what it corrects.
            replaced = {w.key for w in found} | keys_named(clause, grammar) if corrects else set()
            settled += [wish for wish in latest if wish.key not in replaced]
        latest, previous, corrects, retracts = found, clause, False, False
    return _consistent(settled if retracts else settled + latest)


def _quote_both(transcript: str, previous: Clause | None, clause: Clause) -> str:
    """Both clauses as one quote, or the second alone if that would be too long."""
    if previous and clause.end - previous.start <= MAX_EVIDENCE:
        return transcript[previous.start : clause.end]
    return clause.written


def _consistent(wishes: list[Wish]) -> list[Wish]:
    """Each wish once, and neither of two that contradict each other with no correction."""
    unique: dict[tuple[str, str], Wish] = {}
    for wish in sorted(wishes, key=lambda wish: not wish.lasting):
        unique.setdefault((wish.key, wish.value.casefold()), wish)
    ruled_out = {
        (wish.key, rival.casefold(), wish.lasting)
        for wish in unique.values()
        for rival in wish.kind.rivals(wish.value)
    } | {(wish.kind.opposite, value, True) for (_, value), wish in unique.items()}
    return [wish for named, wish in unique.items() if (*named, wish.lasting) not in ruled_out]
