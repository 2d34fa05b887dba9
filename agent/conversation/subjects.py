"""Subjects that are not to come up, with any model: closed in this call, or saved as avoided."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agent.conversation.history import Exchange
from agent.conversation.saved.groups import standing_for
from agent.conversation.sense import Interpreter, topical
from agent.lang import language
from agent.lang.talk import Term
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor

_MOST_TERMS = 8
_SAME_THING = 0.75  # the cosine between two words, such as dad and father


@dataclass(eq=False)
class Subject:
    terms: tuple[Term, ...]
    meanings: Tensor | None  # a row for each
    # If it was saved. Then it is meant as a whole: "horror films" says nothing against films.
    topic: str = ""
    stand_ins: tuple[frozenset[str], ...] = ()  # of a topic: the stems that name each of its terms

    @property
    def name(self) -> str:
        return self.topic or ", ".join(term.text for term in self.terms)

    def named_in(self, terms: Sequence[Term]) -> bool:
        return not {term.stem for term in self.terms}.isdisjoint(term.stem for term in terms)

    def is_in(self, text: str, stems: Collection[str], meanings: Tensor | None = None) -> bool:
        """`stems` and `meanings` are those of the text's terms."""
        if not self.terms:  # "IT", or "The Who"
            return bool(re.search(rf"(?<![A-Za-z]){re.escape(self.topic)}(?![A-Za-z])", text))
        wanted = self.stand_ins or [frozenset([term.stem]) for term in self.terms]
        named = [not each.isdisjoint(stems) for each in wanted]
        if meanings is not None and self.meanings is not None:
            near = (self.meanings @ meanings.T).max(axis=1) >= _SAME_THING
            named = list(near | named)
        return all(named) if self.topic else any(named)


async def subject_closed_by(
    text: str, statements: Sequence[Exchange], lang: Lang, interpreter: Interpreter
) -> Subject | None:
    terms = topical(language(lang).terms(text), lang)
    if pronoun := language(lang).talk.points_back.search(text):
        terms = [term for term in terms if term.end <= pronoun.start()]
    if statements and len(terms) < (2 if pronoun else 1):
        terms += topical(statements[-1].terms, lang)
    terms = [term for term in terms if term.sort in (None, "name", "place")][:_MOST_TERMS]
    if not terms:
        return None
    return Subject(tuple(terms), await interpreter.embed([term.text for term in terms]))


def avoided_subject(topic: str, lang: Lang) -> Subject:
    known = language(lang)
    terms = known.terms(known.life.topic_frame.sub("", topic))
    return Subject(
        tuple(terms), None, topic, tuple(standing_for(term.stem, lang) for term in terms)
    )


async def touched(
    text: str, subjects: Sequence[Subject], lang: Lang, interpreter: Interpreter
) -> list[Subject]:
    """Those that the text names, in the user's words or in others."""
    terms = language(lang).terms(text) if subjects else []
    stems = {term.stem for term in terms}
    is_plain = all(subject.is_in(text, stems) for subject in subjects)
    words = [] if is_plain else [term.text for term in terms]
    meanings = await interpreter.embed(words) if words else None
    return [subject for subject in subjects if subject.is_in(text, stems, meanings)]
