"""What the rules need to know about a language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

Pattern = re.Pattern[str]


def either(alternatives: str) -> str:
    """A regular expression from a list, with ` | ` or line breaks between entries and # comments."""
    lines = (line.strip() for line in alternatives.splitlines())
    entries = (line.replace(" | ", "|") for line in lines if line and not line.startswith("#"))
    return f"(?:{'|'.join(entries)})"


class Span(NamedTuple):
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
class Cues:
    """The words that choose among a key's fixed values, and what is said around them."""

    values: dict[str, Pattern]  # "brief" names the value short
    contrasted: tuple[Pattern, Pattern]  # before and after a value set aside: "rather than brief"
    waived: tuple[Pattern, Pattern]  # before and after one whose opposite is wanted: "less brief"
    prefers: Pattern  # states a taste: "I like"
    requests: Pattern  # asks: "please be"
    dislikes: Pattern  # "I can't stand"
    talk: Pattern  # shows that the subject is talking with the agent
    generic: Pattern  # speaks of replies or calls as a kind: "your answers"
    refers_back: Pattern  # stands for a value in the previous clause: "that's when"
    lasting: Pattern  # "from now on"
    for_now: Pattern  # "this time"
    nudges: Pattern  # adjusts the last reply, unless it is said to last: "a bit"


@dataclass(frozen=True)
class Grammar:
    filler: Pattern
    sentence_end: Pattern
    corrects: Pattern  # opens a clause that replaces the previous one: "I mean"
    retracts: Pattern  # opens one that cancels it, with or without a replacement: "no, wait"
    likes_previous: Pattern  # praises what the last clause named: "that's my thing"
    likes_next: Pattern  # announces what the next one will: "guess what I love"
    cues: Cues

    clause_starts: Callable[[str], Iterable[int]]
    is_sincere: Callable[[Clause, Span], bool]
    """Whether the predicate at this span is the speaker's own, present, and meant."""
    topics: Callable[[Clause], Iterable[Span]]
    """What the clause sincerely says that the speaker likes."""
    bare_topics: Callable[[Clause], Iterable[Span]]
    """The topics in a clause that says nothing about them itself: "I mean geology"."""
    strangers: Callable[[Clause], list[Span] | None]
    """The words that have no place in a wish about talking; None if it is about other people."""
