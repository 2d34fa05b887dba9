"""What following a conversation needs of a language: its terms, and the shape of its talk.toml."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from agent.lang.care import Rule
from oboete_memory.learned.features import plain
from oboete_memory.text import folded

Sort = Literal["day", "month", "number", "name", "place", "colour"]
Control = Literal[
    "again", "slower", "faster", "louder", "quieter", "later", "sooner", "stop", "wait", "goodbye"
]


@dataclass(frozen=True)
class Term:
    """A word that carries meaning, and where it stands in its text."""

    text: str
    stem: str  # the same for all its forms
    start: int
    end: int
    sort: Sort | None = None
    inflected: bool = False  # It could not take another word's place as it stands.
    counter: str = ""  # the 階 of 七階, which a question about it also has


class TalkWords(BaseModel):
    """The rules see `plain` text, unless it says otherwise."""

    controls: dict[Control, Rule]  # plain orders, matched whole, which need no threshold
    courtesies: Rule  # what may stand around one
    closes: Rule
    corrects: Rule
    reports: Rule  # someone's words or habits, or a courtesy, which close nothing
    reopens: Rule
    hints: dict[str, Rule]  # A word without which the head needs more evidence for that cue.
    question: Rule  # or a request, even with no question mark
    asks_back: Rule  # the words that make it a question about what was said
    refers_back: Rule | None = None  # as "she" does, to something that the user has told
    wants: dict[Sort, Rule]  # a question that asks for such a thing
    # These six see the text as it was written.
    points_back: Rule  # "it", in "let's drop it"
    pivots: Rule  # where a turn that has closed one subject may go on to another
    retracts: Rule  # ends or begins where the wrong word stands, which the empty group marks
    leads_up: Rule  # ends what comes before the point of a correction
    mends: Rule  # between a slip and its repair: "June, sorry, August"
    asks_to_keep: Rule  # the "remember that" around a statement
    about_talk: str  # words for talking and correcting, which are no subject
    unsayable: Rule | None = None  # a small model's false claims, and its empty phrases
    small_talk: Rule | None = None  # its questions that follow from nothing
    of_oneself: Rule | None = None  # with which most of those claims begin
    question_words: list[str] = []  # with which a question begins, in a language that has such
    asks_time: Rule
    invites: Rule  # the companion to choose a subject
    thinking: str  # keeps a platform waiting while the embedded model is slow
    go_on: str  # stands for a reaction that the embedded model is not shown
    lines: dict[str, list[str]]  # what code says

    def is_question(self, text: str) -> bool:
        """Or a request, which wants an answer just the same. It takes the text as written."""
        words = plain(text)
        return "?" in folded(text) or any(
            rule.search(words) for rule in (self.question, self.asks_back)
        )
