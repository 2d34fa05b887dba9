"""The shape of a language's wording.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

Script = Literal[
    # These read a candidate out.
    "offer",
    "offer_briefly",
    "hint",
    "ask_again",
    "once_more",
    # These answer a decision.
    "saved",
    "save_failed",
    "still_unsaved",
    "left_unsaved",
    "nothing_to_save",
    "rejected",
    "too_late",
    "undone",
    "restored",
    "cannot_undo",
    # These answer a request.
    "listing",
    "listing_on",
    "listing_off",
    "nothing_saved",
    "which",
    "this_one",
    "outgrown",
    "dropped",
    "also_which",
    "also_this",
    "forgotten",
    "talk_forgotten",
    "really_everything",
    "really_for_good",
    "all_forgotten",
    "all_kept",
    "erase_failed",
    "too_private",
    "no_errands",
    "already_saved",
    "which_day",
    "one_moment",
    "nothing_new",
    "paused",
]


@dataclass(frozen=True)
class Phrases:
    """The only words that decide."""

    accept: list[str]
    reject: list[str]
    erase_all: str
    erase_for_good: str  # Asked for when the request itself was made in the words above.


@dataclass(frozen=True)
class KindWording:
    named: str  # A pattern for the kind in place of a value, as in "forget my call time".
    says: str = ""  # For free text: "you like {}".
    # For each choice, what it `says`, and a pattern for the word that is its `cue`.
    choices: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Wording:
    """A script is spoken part by part. A part is left out if a field in it is empty.

    A read-out names the preference in its first part, alone, and never ends on a phrase:
    the end of a sentence is what a room echoes back most clearly.
    """

    space: str  # between sentences
    item: str
    counts: list[str]  # of one, and of several
    list_joints: list[str]  # between items, and before the last
    scope: str  # What can be kept, in a breath: a list of every kind is too long to hear.
    phrases: Phrases
    # Patterns for where a quote may be cut: `anywhere`, or only `before_value` or `after_value`.
    quote_joints: dict[str, str]
    kinds: dict[str, KindWording]
    scripts: dict[Script, list[str]]

    @classmethod
    def read(cls, file: Path) -> Self:
        fields = tomllib.loads(file.read_text(encoding="utf-8"))
        kinds = {key: KindWording(**each) for key, each in fields.pop("kinds").items()}
        return cls(phrases=Phrases(**fields.pop("phrases")), kinds=kinds, **fields)
