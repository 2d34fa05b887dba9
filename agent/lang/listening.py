"""What the listener needs of a language: its lines, and the grammar to say things back.

In a line, `{name}` is a value, and `[usual|casual|polite]` is wording that follows the saved
tone; the polite wording may be left out. A line is not chosen if one of its values is missing,
so an empty value is a condition: `{low}` is there in or just after sad news, and `{light}`
otherwise.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict


class Move(BaseModel):
    """One way to answer: a line of `say`, one of `more` if detailed, and at times one of `then`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    say: tuple[str, ...]
    more: tuple[str, ...] = ()
    then: tuple[str, ...] = ()


class Script(BaseModel):
    """The shape of a language's listener.toml."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    clock: str
    date: str
    conjunction: str
    and_then: str  # between two statements that are told back
    space: str  # between sentences
    weekdays: tuple[str, ...]
    moves: dict[str, Move]


@dataclass(frozen=True)
class Listening:
    script: Script
    # These take text in NFKC.
    is_question: Callable[[str], bool]  # by its form alone
    clause: Callable[[str], str | None]  # a turn's main clause, if it can safely be said back
    retold: Callable[[str], str]  # a whole statement, as it is reported to the one who made it
    keywords: Callable[[str], set[str]]  # the words that say what a text is about
