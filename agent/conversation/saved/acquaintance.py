"""What one conversation makes of all that is saved: a greeting, answers, and notes for a model."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakKeyDictionary

from agent.chat.persona import Persona, greeting, hello
from agent.conversation.history import Exchange
from agent.conversation.saved.aboutness import Aboutness
from agent.conversation.saved.index import Entry, Index
from agent.conversation.saved.questions import asks_about, question_in
from agent.conversation.saved.relevance import relevant
from agent.conversation.sense import Interpreter
from agent.conversation.subjects import Subject, touched
from agent.conversation.thread import Thread
from agent.lang import language
from audio.lang import LANGUAGES
from oboete_memory.consent.wording import LONGEST_LIST, describe
from oboete_memory.dates import day_named
from oboete_memory.dialogue import Turn
from oboete_memory.extract.rules.own_kinds import own_wishes_in
from oboete_memory.facts import supersedes, without_day
from oboete_memory.kinds import FACT, NAME, PLAN, TOPIC, Kind
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain
from oboete_memory.preferences import Preference, Proposal
from oboete_memory.profile import Profile
from oboete_memory.text import letters

_LATEST = 20  # statements, that may have outdated a fact


@dataclass(frozen=True)
class Line:
    """What code says from the store, in a model's place."""

    text: str
    question: str = ""  # the part that must be heard for these two to count
    follows_up: Preference | None = None
    unsaid: tuple[Preference, ...] = ()  # the rest of a list


@dataclass(frozen=True)
class Notes:
    saved: tuple[Preference, ...] = ()  # the closest first
    newer: tuple[str, ...] = ()  # what was said in this call, and answers in place of the store


class Acquaintance:
    def __init__(self, lang: Lang, interpreter: Interpreter, now: Callable[[], datetime]) -> None:
        self.index = Index(lang, interpreter)
        self._lang: Lang = lang
        self._words = language(lang).life
        self._interpreter = interpreter
        self._now = now
        self._last: Line | None = None  # if it was the last thing heard
        self._has_followed_up = False
        self._reopened: set[str] = set()
        self._raised: WeakKeyDictionary[Turn, set[str]] = WeakKeyDictionary()

    # Avoided topics

    async def avoided(self, turn: Turn | None) -> list[Subject]:
        """One that the user brings up themselves may be answered, in that turn alone."""
        subjects = self._still_avoided()
        if turn and subjects and turn not in self._raised:
            await self.index.ready()
            raised = await touched(turn.text, subjects, self._lang, self._interpreter)
            self._raised[turn] = {subject.name for subject in raised}
        allowed = self._raised.get(turn, ()) if turn else ()
        return [subject for subject in subjects if subject.name not in allowed]

    async def is_unwelcome(self, text: str, turn: Turn | None) -> bool:
        return bool(await touched(text, await self.avoided(turn), self._lang, self._interpreter))

    async def take_in(self, turn: Turn) -> None:
        if language(self._lang).talk.reopens.search(plain(turn.text)):
            await self.avoided(turn)
            self._reopened |= self._raised.get(turn, set())

    def welcome(self, profile: Profile) -> Profile:
        """Without whatever names an avoided topic."""
        if not (avoided := self._still_avoided()):
            return profile
        entries = self.index.entries(FACT.key, PLAN.key, TOPIC.key)
        unwelcome = set(entries).difference(_clear_of(avoided, entries))
        return profile.without([each.saved for each in unwelcome])

    def _still_avoided(self) -> list[Subject]:
        return [each for name, each in self.index.avoided.items() if name not in self._reopened]

    # What code says

    async def greeting(self, persona: Persona, profile: Profile) -> Line:
        """The most personal one that touches no avoided topic."""
        if self.index.avoided:
            await self.index.ready()
        if line := await self._follow_up(persona, profile):
            return line
        for known in (
            profile,
            profile.without([each.saved for each in self.index.entries(TOPIC.key)]),
        ):
            text = greeting(persona, self._lang, known, self._now())
            if not await self.is_unwelcome(text, None):
                return Line(text)
        return Line(hello(self._lang, profile, self._now()))

    async def answer(
        self, turn: Turn, profile: Profile, exchanges: Sequence[Exchange]
    ) -> Line | None:
        """None unless the store answers the turn, and nothing in this call has outdated that."""
        if turn.meaning.intent == "remember":  # "Can you remember that…?" asks for no answer.
            return None
        if self._last and self._last.unsaid and self._words.asks_more.fullmatch(plain(turn.text)):
            own = (kind.key for kind in self.index.own_kinds())
            kept = {each.saved for each in self.index.entries(FACT.key, PLAN.key, TOPIC.key, *own)}
            return self._told([each for each in self._last.unsaid if each in kept], profile)
        if self._words.asks_avoided.fullmatch(plain(turn.text)):
            return self._count_avoided(profile)
        for kind in self.index.own_kinds():
            if asks_about(kind, turn.text, self._lang):
                return await self._of_own_kind(kind, profile, exchanges)
        if self._words.asks_tastes.fullmatch(plain(turn.text)):
            return await self._tastes(turn, profile, exchanges)
        found, newer = await self._look_up(turn, exchanges)
        if newer:
            return None
        return self._told(found, profile) or self._no_plans(turn, profile, exchanges)

    async def hello_back(self, turn: Turn, persona: Persona, profile: Profile) -> Line | None:
        """Where the user speaks first, a plan is asked about in answer to their hello."""
        if not self._words.hello.fullmatch(plain(turn.text)):
            return None
        return await self._follow_up(persona, profile)

    def heard(self, line: Line | None, text: str) -> Preference | None:
        """Gives the plan that the user has now been asked about."""
        self._last = line if line and letters(line.question) in letters(text) else None
        plan = self._last.follows_up if self._last else None
        self._has_followed_up |= bool(plan)
        return plan

    def forget_talk(self) -> None:
        self._last, self._reopened = None, set()
        self._raised.clear()

    async def _follow_up(self, persona: Persona, profile: Profile) -> Line | None:
        """One a call, the latest first."""
        today, known = self._now().date(), language(self._lang)
        plans = [] if self._has_followed_up else self.index.entries(PLAN.key)
        past = [
            (plan.day, plan)
            for plan in (entry.saved for entry in plans)
            if plan.day and plan.day < today and not plan.followed_up
        ]
        for _, plan in sorted(past, key=lambda each: each[0], reverse=True):
            said = known.greetings.looking_back(without_day(plan.value))
            question = self._words.follow_up["casual" in profile.styles].format(said)
            text = greeting(persona, self._lang, profile, self._now(), question)
            if not await self.is_unwelcome(f"{text} {plan.value}", None):
                return Line(text, question, follows_up=plan)
        return None

    def _count_avoided(self, profile: Profile) -> Line:
        """To name them would be to bring them up."""
        count = len(self.index.avoided)
        wordings = self._words.avoided if count else self._words.none_avoided
        return Line(wordings["casual" in profile.styles].format(count))

    async def _tastes(
        self, turn: Turn, profile: Profile, exchanges: Sequence[Exchange]
    ) -> Line | None:
        """None if this call has told of one that is not saved, which may be the one meant."""
        entries = _clear_of(await self.avoided(turn), self.index.entries(TOPIC.key))
        for said in _statements(exchanges):
            is_saved = any(letters(each.saved.value) in letters(said.heard) for each in entries)
            if self._words.gives_taste.search(plain(said.heard)) and not is_saved:
                return None
        if not (line := self._told([each.saved for each in entries], profile)):
            return None
        opening = self._words.tastes["casual" in profile.styles]
        return replace(line, text=LANGUAGES[self._lang].space.join([opening, line.text]))

    async def _of_own_kind(
        self, kind: Kind, profile: Profile, exchanges: Sequence[Exchange]
    ) -> Line | None:
        """None if this call has told of a value that is not saved, which may be the one meant."""
        saved = [each.saved for each in self.index.entries(kind.key)]
        readings = [each.turn.reading for each in _statements(exchanges) if each.turn]
        told = await asyncio.to_thread(
            lambda: [wish for each in readings for wish in own_wishes_in(each) if wish.kind is kind]
        )
        is_outdated = told and not any(letters(told[-1].value) == letters(s.value) for s in saved)
        return None if is_outdated else self._told(saved, profile)

    def _no_plans(self, turn: Turn, profile: Profile, exchanges: Sequence[Exchange]) -> Line | None:
        """None if there is one that is withheld, or this call may have told of one."""
        now = self._now()
        question = question_in(turn.text, self._lang, now)
        is_asked = language(self._lang).talk.is_question(turn.text)
        if not (is_asked and question and question.keys == (PLAN.key,)):
            return None
        if question.answers(self.index.entries(PLAN.key), None, now.date()) or any(
            day_named(said.heard, self._lang, now) for said in _statements(exchanges)
        ):
            return None
        wordings = self._words.no_plans_then if question.day else self._words.no_plans
        return Line(wordings["casual" in profile.styles])

    def _told(self, found: Sequence[Preference], profile: Profile) -> Line | None:
        casual, unsaid = "casual" in profile.styles, tuple(found[LONGEST_LIST:])
        parts = [
            self._words.answer[casual].format(describe(each, self._lang))
            for each in found[:LONGEST_LIST]
        ]
        question = self._words.more[casual].format(len(unsaid)) if unsaid else ""
        text = LANGUAGES[self._lang].space.join([*parts, question]).strip()
        return Line(text, question, unsaid=unsaid) if found else None

    async def _look_up(
        self, turn: Turn, exchanges: Sequence[Exchange]
    ) -> tuple[list[Preference], Exchange | None]:
        """What is saved in answer to the turn, and what the user has said since instead."""
        entries, now = self.index.entries(NAME.key, FACT.key, PLAN.key), self._now()
        if not (entries and (question := question_in(turn.text, self._lang, now))):
            return [], None
        if question.area:
            await self.index.ready()
        entries = _clear_of(await self.avoided(turn), entries)
        found = [each.saved for each in question.answers(entries, self.index.areas, now.date())]
        if question.wants_all:
            return [each for each in found if not _outdated(each, exchanges)], None
        said = question.answer_in(exchanges, self.index.areas) if found else None
        if said and not any(letters(each.value) in letters(said.heard) for each in found):
            return found, said
        return found, next(filter(None, (_outdated(each, exchanges) for each in found)), None)

    # What a model is told

    async def notes(self, turn: Turn, thread: Thread) -> Notes:
        exchanges, found = thread.before(turn), None
        outdated, newer = await self._look_up(turn, exchanges)
        if entries := _clear_of(await self.avoided(turn), self.index.entries(FACT.key, PLAN.key)):
            sense, closed = await thread.sense(turn), await thread.closed(turn)
            await self.index.ready()

            def search() -> list[Entry]:
                welcome = [entry for entry in entries if not any(map(entry.names, closed))]
                close = relevant(sense, welcome, self.index.areas, self._lang)
                if not sense.is_question:
                    return close
                about = Aboutness(turn.text, self._lang)
                return [each for each in close if not about.rules_out(each.saved.value, each.terms)]

            found = await self._interpreter.run(search)
        asked_about = self._last.follows_up if self._last else None
        saved = dict.fromkeys(filter(None, [asked_about, *(each.saved for each in found or ())]))
        current = (each for each in saved if not (each in outdated or _outdated(each, exchanges)))
        return Notes(tuple(current), (newer.heard,) if newer else ())


def _clear_of(avoided: Sequence[Subject], entries: Sequence[Entry]) -> list[Entry]:
    topics = {subject.topic for subject in avoided}
    return [entry for entry in entries if entry.avoided.isdisjoint(topics)]


def _statements(exchanges: Sequence[Exchange]) -> list[Exchange]:
    return [each for each in exchanges if each.terms and not each.is_question][-_LATEST:]


def _outdated(saved: Preference, exchanges: Sequence[Exchange]) -> Exchange | None:
    """The statement of this call that contradicts it."""
    for each in reversed(_statements(exchanges)):
        if letters(saved.value) in letters(each.heard):
            break
        if supersedes(Proposal(saved.key, each.heard, each.heard), saved):
            return each
    return None
