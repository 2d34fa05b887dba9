"""What the rules need from a language."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from oboete_memory.kinds import CALL_TIME, STYLE
from oboete_memory.lang.lexicon import Lexicon, Span

KEY_OF = {value: kind.key for kind in (STYLE, CALL_TIME) for value in kind.values}
"""Each choice that the rules look for, which is also the name of its entry in every lexicon."""


class Word(NamedTuple):
    """A word or a punctuation mark."""

    text: str
    tag: str  # its part of speech, or failing that its shape
    start: int
    end: int


@dataclass(frozen=True)
class Clause:
    """A stretch of speech with one predicate. Spans count from the start of its text."""

    text: str  # in lower case and ordinary width, with fillers blanked
    written: str  # as the transcript has it, and of the same length
    start: int  # in the transcript
    before: str  # a little of what precedes it
    after: str  # and of what follows

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Grammar:
    lexicon: Lexicon

    clause_starts: Callable[[str], Iterable[int]]

    is_sincere: Callable[[Clause, Span], bool]
    """Whether the predicate at this span is the speaker's own, present, and meant."""

    is_meant: Callable[[Clause, str, Span], bool]
    """Whether a clause that seems to hold a value of this kind, at this span, really states it."""

    words: Callable[[Clause], list[Word]]

    values: Callable[[Clause, str, Span], list[Span]]
    """The whole value, or list of values, of this kind at this span, if it makes sense alone."""

    strangers: Callable[[Clause], list[Span] | None]
    """The words with no place in a wish about talking; None if they show other business."""

    loosely: Callable[[str], str]
    """A pattern for a policy's words, which are in lower case, in the forms that people say."""
