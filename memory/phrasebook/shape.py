"""What a language has to provide."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from memory.preferences import Key


@dataclass(frozen=True)
class Answers:
    """Answers to a confirmation, in the letters that `sounds` writes, without spaces."""

    sounds: Callable[[str], str]
    first_word: Callable[[str], str]
    respellings: dict[str, str]  # Each pattern is one rule for what a recogniser writes.
    negated: frozenset[str]  # An accept phrase turned round rejects.
    fillers: frozenset[str]
    yes: frozenset[str]
    no: frozenset[str]
    endings: frozenset[str]


@dataclass(frozen=True)
class Requests:
    """Patterns over lower-case words without punctuation, joined by `space`."""

    space: str
    opening: re.Pattern[str]  # Courtesies, taken off before the rest is matched in full.
    closing: re.Pattern[str]
    listing: re.Pattern[str]
    forget_that: re.Pattern[str]
    forget_all: re.Pattern[str]
    all_of_them: re.Pattern[str]  # In answer to "Which one?"
    forget: re.Pattern[str]  # The group `what` may name a preference.
    save_it: re.Pattern[str]
    remember: re.Pattern[str]
    # These are searched for.
    asks_nicely: re.Pattern[str]  # A request, although it ends in a question mark.
    taste: re.Pattern[str]  # Might be something that Oboete can keep.
    own_taste: re.Pattern[str]  # Surely means a preference, saved or not.


@dataclass(frozen=True)
class Names:
    """How one preference is picked out from the others."""

    words: Callable[[str], list[str]]
    framing: frozenset[str]  # Words that say nothing about which one is meant.
    synonyms: dict[str, str]
    keys: dict[Key, re.Pattern[str]]


@dataclass(frozen=True)
class Phrasebook:
    answers: Answers
    requests: Requests
    names: Names


def listed(entries: str) -> frozenset[str]:
    """The entries between commas, without their spaces."""
    return frozenset("".join(entries.split()).split(","))
