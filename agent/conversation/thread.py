"""The thread of a conversation: what was said, what was corrected, and what is not to come up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from itertools import dropwhile
from weakref import WeakKeyDictionary

from agent.chat.model import Utterance
from agent.conversation.corrections import Correction, find_correction, without_slips
from agent.conversation.history import Exchange, History
from agent.conversation.recall import recall
from agent.conversation.sense import Interpreter, Sense, is_question
from agent.conversation.subjects import Subject, subject_closed_by, touches
from agent.lang import language
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang

_IN_VIEW = 6  # statements that every model is shown anyway
_MOST_SUBJECTS = 16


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
                await self._take_in(exchange, await self.sense(turn), history)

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

    async def recall(self, turn: Turn) -> tuple[str, ...]:
        await self.settled(besides=turn)
        statements = self._history.statements(besides=turn)
        if not is_question(turn.text, self._lang):
            statements = statements[:-_IN_VIEW]
        if not statements:  # Then the chat model need not wait for the turn's meaning.
            return ()
        return recall(await self.sense(turn), statements)

    def utterances(self, besides: Turn | None) -> Iterator[Utterance]:
        return self._history.utterances(besides)

    def closed(self, turn: Turn | None) -> list[Subject]:
        """One that the user brings up themselves may be answered, in that turn alone."""
        named = language(self._lang).terms(turn.text) if turn and self._subjects else []
        return [subject for subject in self._subjects if not subject.named_in(named)]

    async def reopens(self, text: str, turn: Turn) -> bool:
        return await touches(text, self.closed(turn), self._lang, self._interpreter)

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

    async def _take_in(self, exchange: Exchange, sense: Sense, history: History) -> None:
        if sense.cue == "closes":
            await self._close(exchange, history)
        if sense.cue not in ("none", "corrects"):
            history.drop(lambda each: each is exchange)  # Code answers it, and no model sees it.
            return
        if sense.cue == "corrects" or sense.may_correct:
            statements = history.statements(exchange.turn)
            found = await self._interpreter.run(
                lambda: find_correction(
                    exchange.heard, statements, self._lang, self._interpreter.embed_now
                )
            )
            if found and (sense.cue == "corrects" or found.is_explicit):
                await self._correct(found, exchange, history)
                return
            if found:  # A user's words are not rewritten on a doubt.
                found.statement.revised_by = exchange
        _index(exchange, sense)

    async def _close(self, exchange: Exchange, history: History) -> None:
        statements = history.statements(exchange.turn)
        subject = await subject_closed_by(exchange.heard, statements, self._lang, self._interpreter)
        if subject and history is self._history:
            self._subjects = [*self._subjects, subject][-_MOST_SUBJECTS:]
            history.drop(lambda each: subject.named_in(each.terms))

    async def _correct(self, found: Correction, exchange: Exchange, history: History) -> None:
        corrected = found.statement
        for each in dropwhile(lambda each: each is not corrected, history.exchanges):
            each.answer = found.apply(each.answer)
        corrected.heard, exchange.amend = found.apply(corrected.heard), found.apply
        if found.apply(exchange.heard) != exchange.heard:  # "Not Monday" still names Monday.
            exchange.heard = corrected.heard
        _index(corrected, await self._interpreter.sense(corrected.heard, self._lang))


def _index(exchange: Exchange, sense: Sense) -> None:
    exchange.terms, exchange.meaning = sense.terms, sense.meaning
    exchange.is_question = sense.is_question
