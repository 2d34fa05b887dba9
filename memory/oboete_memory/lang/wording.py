"""The shape of a language's wording.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from oboete_memory.kinds import Kind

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
    "save_uncertain",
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
    """The only words that decide. A policy may have others to accept and to reject."""

    accept: list[str]
    reject: list[str]
    erase_all: str
    erase_for_good: str  # Asked for when the request itself was made in the words above.


@dataclass(frozen=True)
class KindWording:
    named: str  # A pattern for the kind in place of a value, as in "forget my call time".
    scope: str  # The kind in a list of what can be kept.
    says: str = ""  # For free text: "you like {}".
    # For each choice, what it `says`, and a pattern for the word that is its `cue`.
    choices: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class OwnWording(KindWording):
    """Made from a policy's `Words`, and the language's `Templates`."""

    label: str  # on the page
    names: tuple[str, ...]
    short_name: str  # "order", of `usual_order`. It may mean another thing, so it only ever asks.
    partly_named: str  # as `named`, by the short name
    cues: dict[str, tuple[str, ...]]  # the words for each choice
    phrasings: tuple[str, ...]


@dataclass(frozen=True)
class Templates:
    """For any kind of one's own, whose name goes in the place of {name}."""

    named: str  # Its group `kept` shows that what is saved is meant, and not the thing itself.
    scope: str
    says: list[str]  # of the one value that is kept, and of one among many
    phrasings: list[str]  # In these, {head} is the name's last word.
    first_person: dict[str, str]  # turns what is said to the user into what they would say
    too_general: str  # Such a phrasing would take any free text: "I like {}".


@dataclass(frozen=True)
class Wording:
    """A script is spoken part by part. A part is left out if a field in it is empty.

    A read-out names the preference in its first part, alone, and never ends on a phrase:
    the end of a sentence is what a room echoes back most clearly.
    """

    code: str
    space: str  # between sentences
    item: str
    counts: list[str]  # of one, and of several
    list_joints: list[str]  # between items, and before the last
    scope: str  # The built-in kinds in a breath, since a list of them all is too long to hear.
    phrases: Phrases
    # Patterns for where a quote may be cut: `anywhere`, or only `before_value` or `after_value`.
    quote_joints: dict[str, str]
    kinds: dict[str, KindWording]  # the built-in ones
    own_kinds: Templates
    scripts: dict[Script, list[str]]

    @classmethod
    def read(cls, file: Path) -> Self:
        fields = tomllib.loads(file.read_text(encoding="utf-8"))
        kinds = {key: KindWording(**each) for key, each in fields.pop("kinds").items()}
        phrases, own = Phrases(**fields.pop("phrases")), Templates(**fields.pop("own_kinds"))
        return cls(file.parent.name, phrases=phrases, kinds=kinds, own_kinds=own, **fields)

    def of(self, kind: Kind) -> KindWording:
        return kind.wordings[self.code] if kind.is_own else self.kinds[kind.key]
