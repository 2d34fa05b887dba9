"""Subjects that the user has closed. They stay closed for the conversation, with any model."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.conversation.history import Exchange
from agent.conversation.sense import Interpreter, topical
from agent.lang import language
from agent.lang.talk import Term
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor

_MOST_TERMS = 8
_SAME_THING = 0.75  # the cosine between two words, such as dad and father


@dataclass(frozen=True, eq=False)
class Subject:
    terms: tuple[Term, ...]
    meanings: Tensor | None  # a row for each

    @property
    def name(self) -> str:
        return ", ".join(term.text for term in self.terms)

    def named_in(self, terms: Sequence[Term]) -> bool:
        return not {term.stem for term in self.terms}.isdisjoint(term.stem for term in terms)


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


async def touches(
    text: str, subjects: Sequence[Subject], lang: Lang, interpreter: Interpreter
) -> bool:
    """Whether the text names one of them, in the user's words or in others."""
    terms = language(lang).terms(text) if subjects else []
    if any(subject.named_in(terms) for subject in subjects):
        return True
    meanings = await interpreter.embed([term.text for term in terms]) if terms else None
    return meanings is not None and any(
        (meanings @ subject.meanings.T).max() >= _SAME_THING
        for subject in subjects
        if subject.meanings is not None
    )
