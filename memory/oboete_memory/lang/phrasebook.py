"""The shape of a language's phrasebook: the words that people use to talk to memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Answers:
    """Answers to a confirmation, in the letters that `sounds` writes, without spaces."""

    sounds: Callable[[str], str]
    first_word: Callable[[str], str]
    respellings: dict[str, str]  # Each pattern is one rule for what a recogniser writes.
    negated: Callable[[str], Iterable[str]]  # An accept phrase turned round rejects.
    # Plain orders, which accept only straight after a read-out:
    orders: frozenset[str]  # these after a yes,
    bare_orders: frozenset[str]  # and these with or without one.
    quoted_orders: frozenset[str]  # The bare ones that an echo of a read-out could be taken for.
    dont_save: frozenset[str]  # The page's other button.
    fillers: frozenset[str]
    yes: frozenset[str]
    no: frozenset[str]
    # Stronger kinds of no. A bare "stop" or "hold on" is none of them.
    second_thoughts: frozenset[str]  # "No, wait"
    retractions: frozenset[str]  # "Don't save that"
    undo: frozenset[str]
    protests: frozenset[str]  # "Don't forget it"
    endings: frozenset[str]
    asking_endings: frozenset[str]  # These make a polite request of a question.
    # What a policy's own phrases must be like. These patterns see them as written, in lower case.
    saving: re.Pattern[str]  # An order to save, whose group `verb` is its verb,
    dropping: re.Pattern[str]  # or to drop something,
    what_is_kept: re.Pattern[str]  # needs one of these words too.
    refusing: re.Pattern[str]  # "Don't keep that" is enough as it is.
    negation: re.Pattern[str]

    @property
    def refusals(self) -> frozenset[str]:
        return self.no | self.second_thoughts | self.retractions | self.undo | self.protests


@dataclass(frozen=True)
class Requests:
    """Patterns over lower-case words without punctuation, joined by `space`."""

    space: str
    opening: re.Pattern[str]  # Courtesies, taken off before the rest is matched in full.
    closing: re.Pattern[str]
    listing: re.Pattern[str]
    go_on: re.Pattern[str]  # with a list
    again: re.Pattern[str]
    forget_that: re.Pattern[str]
    forget_all: re.Pattern[str]
    save_it: re.Pattern[str]
    remember: re.Pattern[str]
    # These are searched for.
    asks_nicely: re.Pattern[str]  # A request, although it ends in a question mark.
    errand: re.Pattern[str]  # "Remember to buy milk"


Role = Literal["grammar", "frame", "noun", "other"]
"""Grammar is left out of names. A frame, such as "saved" or "favourite", is talk about memory."""


@dataclass(frozen=True)
class Word:
    text: str
    role: Role
    lemmas: frozenset[str]  # What it is.
    variants: frozenset[str]  # What it may be a form of.

    def matches(self, other: "Word") -> bool:
        return bool(self.lemmas & (other.lemmas | other.variants) or self.variants & other.lemmas)


@dataclass(frozen=True)
class Names:
    """How one preference is picked out from the others."""

    plain: Callable[[str], str]  # Lower case, with a | between clauses and no other punctuation.
    words: Callable[[str], list[Word]]  # Of plain text.
    links: frozenset[str]  # These join two nouns into one name.


Domain = Literal["mind", "records", "things"]
"""What a verb is usually done to: "forget", "delete", "remove"."""


@dataclass(frozen=True)
class Order:
    """A verb of erasing, said as a request to the listener."""

    object: str
    verb: str
    domain: Domain
    after: str  # What follows the verb, to the end of the turn.


@dataclass(frozen=True)
class Forgetting:
    """The patterns are searched for, in plain text."""

    orders: Callable[[str], Iterator[Order]]
    insincere: re.Pattern[str]  # Supposed, reported, or taken back.
    keeping: re.Pattern[str]  # Something is to be kept, and it may be the thing named.
    denial: re.Pattern[str]  # After the verb, this may take the order back.
    elsewhere: re.Pattern[str]  # "…from my playlist", "…everything else"
    someone_else: re.Pattern[str]  # "…that my son likes"
    place: re.Pattern[str]  # "…from your memory"
    kept: re.Pattern[str]  # "…you saved", which could as well be said of photographs.
    said: re.Pattern[str]  # "…what I said about my sister"
    all_about: re.Pattern[str]  # "…about jazz", when the turn has nothing else in it.
    some_list: re.Pattern[str]  # "…off my list", which may be for shopping.
    taste: re.Pattern[str]  # "…that I like"
    recalled: re.Pattern[str]  # "You saved that…", "I told you I like…"
    own: re.Pattern[str]  # "…my dog", "…that I play the cello"
    aversion: re.Pattern[str]  # "…that I hate"
    outgrown: re.Pattern[str]  # "I've gone off…"
    # These are matched in full by an answer to "Which one?": what is left of it without the name,
    choice: re.Pattern[str]
    position: re.Pattern[str]  # or one of the groups both, all, first, second, third and last.


@dataclass(frozen=True)
class Changes:
    """Saying that what is kept is wrong, without asking for anything."""

    # These match a plain clause of the user's own in full, and their group `what` names
    gone_off: tuple[re.Pattern[str], ...]  # a taste,
    ended: tuple[re.Pattern[str], ...]  # a fact,
    called_off: tuple[re.Pattern[str], ...]  # or a plan.
    # These two are searched for in the plain turn.
    unsure: re.Pattern[str]
    death: re.Pattern[str]
    assent: re.Pattern[str]  # "Yes" or "yes, forget it" but not "okay", written as for `Requests`.
    mended: Callable[[str, str], str | None]  # What a turn makes of a name that was misheard.


@dataclass(frozen=True)
class Phrasebook:
    answers: Answers
    requests: Requests
    names: Names
    forgetting: Forgetting
    changes: Changes


def any_of(entries: str) -> str:
    """A pattern for one of the patterns between commas. A line break counts as a space."""
    return "(?:" + "|".join(" ".join(entries.split()).split(", ")) + ")"


def listed(entries: str) -> frozenset[str]:
    """The entries between commas, without their spaces."""
    return frozenset("".join(entries.split()).split(","))
