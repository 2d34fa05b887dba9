"""Questions about the user's own life, and which saved facts or words of this call answer one.

A wrong answer from code is worse than none: in doubt, the chat model gets the turn and the fact.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from agent.conversation.history import Exchange, stems_of
from agent.conversation.saved.areas import Areas
from agent.conversation.saved.groups import is_listed, standing_for
from agent.conversation.saved.index import Entry
from agent.conversation.sense import topical
from agent.lang import language
from agent.lang.life import Detail
from agent.lang.talk import Term
from oboete_memory.dates import day_named
from oboete_memory.kinds import FACT, NAME, PLAN, Kind
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.learned.embedder import Tensor
from oboete_memory.learned.features import plain

_MOST_ANSWERS = 3  # to a question that does not ask for all


@dataclass(frozen=True)
class Question:
    lang: Lang
    keys: tuple[str, ...] = (FACT.key, PLAN.key)
    subject: tuple[frozenset[str], ...] = ()  # An answer has one stem of each.
    detail: Detail | None = None
    area: str = ""
    day: date | None = None
    wants_all: bool = False

    def answers(self, entries: Sequence[Entry], areas: Areas | None, today: date) -> list[Entry]:
        found = [each for each in entries if self._is_answered_by(each, areas)]
        if ahead := [each for each in found if (each.saved.day or today) >= today]:
            found = ahead
        elif self.keys == (PLAN.key,) and not self.day:
            return []
        found.sort(key=lambda each: each.saved.day or date.min)
        if self.wants_all:
            return found
        # Of "my sister is Ann" and "my sister's dog is Rex", the one that is about nothing else.
        fewest = min(map(self._strays, found), default=0)
        return [each for each in found if self._strays(each) == fewest][:_MOST_ANSWERS]

    def answer_in(self, exchanges: Sequence[Exchange], areas: Areas | None) -> Exchange | None:
        """The last statement of this call that answers it."""
        for at in reversed(range(len(exchanges))):
            said = exchanges[at]
            if said.terms and not said.is_question:
                before = exchanges[at - 1].terms if at else []
                if self._is_answered_in(said, before, areas):
                    return said
        return None

    def _is_answered_by(self, entry: Entry, areas: Areas | None) -> bool:
        saved = entry.saved
        if saved.key not in self.keys or (self.day and saved.day != self.day):
            return False
        if self.area:
            return self._is_of_area(saved.value, entry.gist, areas)
        is_dated = saved.day and self.detail is language(self.lang).life.details["time"]
        return self._is_about(entry.stems) and bool(
            is_dated or self._has_detail(saved.value, entry.terms)
        )

    def _is_answered_in(self, said: Exchange, before: list[Term], areas: Areas | None) -> bool:
        life = language(self.lang).life
        if self.keys == (NAME.key,):
            return bool(life.gives_name.search(plain(said.heard)))
        if self.area:
            gist = areas.gist(said.meaning) if areas and said.meaning is not None else None
            return self._is_of_area(said.heard, gist, areas)
        stems = said.stems
        if self.detail and not _plain_terms(topical(said.terms, self.lang), self.detail):
            stems |= stems_of(before)  # "No, he's called Rex now."
        return self._is_about(stems) and self._has_detail(said.heard, said.terms)

    def _is_of_area(self, text: str, gist: Tensor | None, areas: Areas | None) -> bool:
        area, words = language(self.lang).life.areas[self.area], plain(text)
        if area.told and area.told.search(words):
            return True
        is_hinted = area.hinted and area.hinted.search(words)
        return bool(is_hinted and areas and gist is not None and areas.of_fact(gist) == self.area)

    def _is_about(self, stems: set[str]) -> bool:
        return not any(word.isdisjoint(stems) for word in self.subject)

    def _has_detail(self, text: str, terms: list[Term]) -> bool:
        if not (detail := self.detail):
            return True
        is_told = detail.told and detail.told.search(plain(text))
        return bool(is_told) or any(term.sort in detail.sorts for term in self._news(terms))

    def _news(self, terms: list[Term]) -> list[Term]:
        return [term for term in terms if not any(term.stem in word for word in self.subject)]

    def _strays(self, entry: Entry) -> bool:
        """Whether it tells of someone or something else as well."""
        news = self._news(entry.terms) if self.subject else []
        return any(is_listed(term.stem, self.lang) for term in news)


def question_in(text: str, lang: Lang, now: datetime) -> Question | None:
    life, words = language(lang).life, plain(text)
    if life.asks_name.fullmatch(words):
        return Question(lang, keys=(NAME.key,))
    if not life.asks_own.search(words):
        return None
    if life.asks_plans.search(words):
        rest = life.asks_plans.sub(" ", plain(LANGUAGES[lang].dates.marked(words)))
        if not (_subject(rest, lang) or life.asks_advice.search(rest)):
            return Question(lang, (PLAN.key,), day=day_named(text, lang, now), wants_all=True)
    if life.asks_advice.search(words):
        return None
    wants_all = bool(life.asks_all.search(words))
    if area := area_asked_in(words, lang):
        return Question(lang, (FACT.key,), area=area, wants_all=wants_all)
    detail = next((each for each in life.details.values() if each.asks.search(words)), None)
    subject = _subject(detail.asks.sub(" ", words) if detail else words, lang)
    # "What does my dog eat?" and "what pets do I have?", but not "what's wrong with my dog?"
    is_clear = detail or wants_all or len(subject) > 1 or any(len(word) > 1 for word in subject)
    if not (subject and is_clear):
        return None
    return Question(lang, subject=subject, detail=detail, wants_all=wants_all or not detail)


def asks_about(kind: Kind, text: str, lang: Lang) -> bool:
    """Whether it asks what is saved under one of a policy's own kinds, and nothing else."""
    life, words = language(lang).life, plain(text)
    rest, times_named = re.subn(kind.wordings[lang].named, " ", words)
    return bool(times_named and life.asks_which.fullmatch(" ".join(rest.split())))


def area_asked_in(words: str, lang: Lang) -> str | None:
    """The side of the user's own life that a `plain` question is about, and about nothing else."""
    for name, area in language(lang).life.areas.items():
        if area.asks and area.asks.search(words) and not _subject(area.asks.sub(" ", words), lang):
            return name
    return None


def _subject(words: str, lang: Lang) -> tuple[frozenset[str], ...]:
    terms = language(lang).terms(language(lang).life.frame.sub(" ", words))
    return tuple(standing_for(term.stem, lang) for term in terms)


def _plain_terms(terms: list[Term], detail: Detail) -> list[Term]:
    """Those that are neither the detail nor the words for giving it."""
    return [term for term in terms if not (term.sort or detail.asks.search(plain(term.text)))]
