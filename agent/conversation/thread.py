"""The thread of a conversation: what was said, what was corrected, and what is not to come up."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import dropwhile
from weakref import WeakKeyDictionary

from agent.chat.model import Utterance
from agent.conversation.corrections import find_correction, without_slips
from agent.conversation.history import Exchange, History
from agent.conversation.recall import recall
from agent.conversation.saved.aboutness import Aboutness
from agent.conversation.sense import Interpreter, Sense, topical
from agent.conversation.subjects import Subject, subject_closed_by, touched
from agent.lang import language
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain

_IN_VIEW = 6  # statements that every model is shown anyway
_ANSWERS_IN_VIEW = 100  # more than any is
_MOST_SUBJECTS = 16


@dataclass(frozen=True)
class View:
    """What a chat model is shown of it."""

    history: tuple[Utterance, ...]
    recalled: tuple[str, ...]
    closed: tuple[str, ...]


class Thread:
    def __init__(self, lang: Lang, interpreter: Interpreter) -> None:
        self._lang = lang
        self._interpreter = interpreter
        self._history = History()
        self._subjects: list[Subject] = []
        self._senses: WeakKeyDictionary[Turn, asyncio.Task[Sense]] = WeakKeyDictionary()
        self._changes: list[tuple[Turn | None, asyncio.Task[None]]] = []  # under way, in order
        self._refusals = 0  # in a row

    def sense(self, turn: Turn) -> Awaitable[Sense]:
        """Once a turn. It changes nothing."""
        if turn not in self._senses:
            sensing = self._interpreter.sense(self.as_meant(turn), self._lang)
            self._senses[turn] = asyncio.create_task(sensing)
        return asyncio.shield(self._senses[turn])

    def as_meant(self, turn: Turn) -> str:
        return without_slips(turn.text, self._lang)

    def commit(self, turn: Turn, is_talk: Callable[[], Awaitable[bool]]) -> None:
        history, exchange = self._history, Exchange(turn, self.as_meant(turn))

        async def take_in() -> None:
            if await is_talk() and history is self._history:
                await self._take_in(turn, exchange, history)

        if turn.continues:
            history.drop(lambda each: each.is_part_of(turn))
        history.add(exchange)
        self._in_order(turn, take_in)

    def answered(self, turn: Turn | None, text: str, then: Callable[[], None]) -> None:
        history = self._history

        async def record() -> None:
            if turn is None:
                history.add(Exchange(None, answer=text))
            elif exchange := history.of(turn):
                exchange.answer = exchange.amend(text)
            then()

        self._in_order(None, record)

    async def settled(self, besides: Turn | None = None) -> None:
        """Wait until all that came before has been taken in."""
        earlier = []
        for turn, change in self._changes:
            if besides and turn is besides:
                break
            earlier.append(change)
        if earlier:
            await asyncio.wait(earlier)

    async def view(self, turn: Turn) -> View:
        """As a rule, the chat model need not wait for the turn's meaning."""
        await self.settled(besides=turn)
        text, recalled = self.as_meant(turn), tuple[str, ...]()
        statements = self._history.statements(besides=turn)
        if not language(self._lang).talk.is_question(turn.text):
            statements = statements[:-_IN_VIEW]
        if statements or self._may_close(turn):
            sense = await self.sense(turn)
            text = sense.rest or text
            recalled = recall(sense, statements, Aboutness(text, self._lang))
        closed = tuple(dict.fromkeys(subject.name for subject in await self.closed(turn)))
        history = (*self._history.utterances(besides=turn), Utterance("user", text))
        return View(history, recalled, closed)

    def before(self, turn: Turn) -> list[Exchange]:
        return [each for each in self._history.exchanges if not each.is_part_of(turn)]

    def ends_with(self, turn: Turn) -> bool:
        return any(each.turn is turn for each in self._history.exchanges[-1:])

    def view_ahead(self) -> View:
        return View(tuple(self._history.utterances(besides=None)), (), ())

    async def is_unwelcome(self, text: str, turn: Turn) -> bool:
        return bool(await touched(text, await self.closed(turn), self._lang, self._interpreter))

    def accepted(self) -> None:
        self._refusals = 0

    def refused(self, turn: Turn) -> None:
        """Left in the history, words that a model refused would have every later turn refused."""
        self._refusals += 1
        self._history.refused = turn
        cause_is_earlier = self._refusals > 1
        self._history.drop(lambda exchange: exchange.turn is turn or cause_is_earlier)

    def clear(self) -> None:
        self._history, self._subjects = History(), []

    def _in_order(self, turn: Turn | None, change: Callable[[], Awaitable[None]]) -> None:
        async def run(before: list[asyncio.Task[None]]) -> None:
            if before:
                await asyncio.wait(before)
            await change()

        entry = turn, asyncio.create_task(run([task for _, task in self._changes[-1:]]))
        self._changes.append(entry)
        entry[1].add_done_callback(lambda _: self._changes.remove(entry))

    def _may_close(self, turn: Turn) -> bool:
        return bool(language(self._lang).talk.hints["closes"].search(plain(turn.text)))

    async def closed(self, turn: Turn) -> list[Subject]:
        """One that the user brings up themselves may be answered, in that turn alone."""
        if self._may_close(turn) and (sense := await self.sense(turn)).rest:
            newest = await self._closed_by(turn, sense)
            return [*self._subjects, *([newest] if newest else [])]
        named = language(self._lang).terms(turn.text) if self._subjects else []
        return [subject for subject in self._subjects if not subject.named_in(named)]

    async def _closed_by(self, turn: Turn, sense: Sense) -> Subject | None:
        text = self.as_meant(turn).removesuffix(sense.rest)
        statements = self._history.statements(besides=turn)
        return await subject_closed_by(text, statements, self._lang, self._interpreter)

    async def _take_in(self, turn: Turn, exchange: Exchange, history: History) -> None:
        sense = await self.sense(turn)
        if sense.cue == "closes":
            self._close(await self._closed_by(turn, sense), history)
        if sense.rest:
            exchange.heard = sense.rest
            await self._index_anew(exchange)
        elif sense.cue not in ("none", "corrects"):
            history.drop(lambda each: each is exchange)  # Code answers it, and no model sees it.
        elif not await self._corrects(exchange, sense, history):
            _index(exchange, sense)
            if language(self._lang).talk.reopens.search(plain(turn.text)):
                self._subjects = [each for each in self._subjects if not each.named_in(sense.terms)]

    def _close(self, subject: Subject | None, history: History) -> None:
        if subject and history is self._history:
            self._subjects = [*self._subjects, subject][-_MOST_SUBJECTS:]
            history.drop(lambda each: subject.named_in(each.terms))
            for exchange in history.exchanges[-_ANSWERS_IN_VIEW:]:
                if subject.named_in(language(self._lang).terms(exchange.answer)):
                    exchange.answer = ""

    async def _corrects(self, exchange: Exchange, sense: Sense, history: History) -> bool:
        statements, embed = history.statements(exchange.turn), self._interpreter.embed_now
        # "No, Kyoto", unasked, can hardly be anything else.
        is_bare = [bool(term.sort) for term in topical(sense.terms, self._lang)] == [True]
        unasked = statements and not statements[-1].answer.endswith(("?", "？"))
        if not (
            sense.cue == "corrects"
            or sense.may_correct
            or (is_bare and unasked and not sense.is_question)
        ):
            return False
        found = await self._interpreter.run(
            lambda: find_correction(exchange.heard, statements, self._lang, embed)
        )
        if not found:
            return False
        if not (found.is_explicit or (found.is_plain and sense.cue == "corrects")):
            found.statements[
                0
            ].revised_by = exchange  # A user's words are not rewritten on a doubt.
            return False
        for each in dropwhile(lambda each: each not in found.statements, history.exchanges):
            each.answer = found.apply(each.answer)
        for statement in found.statements:
            statement.heard = found.apply(statement.heard)
            await self._index_anew(statement)
        exchange.amend = found.apply
        if found.apply(exchange.heard) != exchange.heard:  # "Not Monday" still names Monday.
            exchange.heard = found.statements[0].heard
        return True

    async def _index_anew(self, exchange: Exchange) -> None:
        _index(exchange, await self._interpreter.sense(exchange.heard, self._lang))


def _index(exchange: Exchange, sense: Sense) -> None:
    exchange.terms, exchange.meaning = sense.terms, sense.meaning
    exchange.is_question = sense.is_question
