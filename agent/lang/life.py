"""The shape of a language's life.toml: how people ask about their own lives, and tell of them."""

from typing import Literal

from pydantic import BaseModel

from agent.lang.care import Rule
from agent.lang.talk import Sort


class Detail(BaseModel):
    """What a question can ask for. An answer has a term of one of the `sorts`, or fits `told`."""

    asks: Rule
    sorts: frozenset[Sort]
    told: Rule | None = None


class Area(BaseModel):
    """A side of life, by example. "What shall I cook?" is nothing like "I'm vegan" without it."""

    facts: list[str]
    occasions: list[str] = []  # on which such a fact matters
    asks: Rule | None = None  # for the fact itself
    told: Rule | None = None  # words that answer that
    hinted: Rule | None = None  # words that do so only in a fact that is like the examples


class LifeWords(BaseModel):
    """The rules see `plain` text."""

    asks_own: Rule  # a question about the user's own life
    asks_advice: Rule  # or anything else that no saved fact answers by itself
    asks_all: Rule  # for everything on a subject
    asks_plans: Rule
    asks_name: Rule  # the user's own; matched whole
    gives_name: Rule
    asks_which: Rule  # what is left of a question without a kind's name; matched whole
    introduces: Rule  # a turn that may give a name, and says nothing else; matched whole
    asks_tastes: Rule  # matched whole
    gives_taste: Rule
    asks_avoided: Rule  # matched whole
    asks_more: Rule  # of a list; matched whole
    hello: Rule  # matched whole
    names_a_thing: Rule  # a statement that says whose name it gives
    frame: Rule  # words of a question that its answer need not have
    topic_frame: Rule  # likewise, of an avoided topic
    groups: dict[str, str]  # words that a question may use, and the words that they stand for
    details: dict[Literal["name", "time", "place", "number"], Detail]
    areas: dict[str, Area]
    answer: tuple[str, str]  # (usual, casual), as are the rest
    more: tuple[str, str]
    follow_up: tuple[str, str]
    tastes: tuple[str, str]  # before all of them, whichever sort was asked for
    avoided: tuple[str, str]  # how many
    none_avoided: tuple[str, str]
    no_plans: tuple[str, str]
    no_plans_then: tuple[str, str]
