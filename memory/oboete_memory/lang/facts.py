"""The shape of what a language knows of the user's own clauses."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal

Room = Literal["one", "few", "many"]
"""How many answers a person has: one job, a few dogs' names, many skills. Another answer
contradicts always, only with a word of change, or never."""

HAS = "has"
"""The aspect of a claim that its subject merely exists: "I have a dog"."""

SEVERAL = -1
"""The count of a bare plural."""


@dataclass(frozen=True)
class Claim:
    """A fact without its phrasing. The examples are for "my old dog is called Rex"."""

    subject: tuple[str, ...]  # ("old", "dog"), with the noun last; empty for the user
    aspect: str  # "name"
    words: frozenset[str]  # {"rex"}
    room: Room = "many"
    count: int | None = None  # of the subject
    denied: bool = False


def aspects(*rows: tuple[str, str, Room]) -> list[tuple[re.Pattern[str], str, Room]]:
    """Each row is a pattern for a whole predicate, the aspect that it tells of, and its room."""
    return [(re.compile(pattern), aspect, room) for pattern, aspect, room in rows]


@dataclass(frozen=True)
class Facts:
    telltale: re.Pattern[str]  # The language with the most matches is the text's own.

    # These say the user's words back to them.
    fact: Callable[[str], str]
    topic: Callable[[str], str]
    plan: Callable[[str, date | None], str]  # with this date, or none, for its own words for days

    claim: Callable[[str], Claim]
    event: Callable[[str], frozenset[str]]  # the words that tell one plan from another
    change: re.Pattern[str]  # "now", "instead"
    addition: re.Pattern[str]  # "also", "another"
