"""The small face of `Dialogue`, for a bot that has a model and a voice of its own.

It takes turns and reports of what was played, late, repeated or never as they may come, and
hands them to the dialogue once each and in order.
"""

import asyncio
import inspect
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import accumulate
from typing import Self
from uuid import uuid4

from oboete_memory.briefing import briefing
from oboete_memory.dialogue import Dialogue, Remark, Turn
from oboete_memory.lang import LANGUAGES, Lang, usable
from oboete_memory.preferences import Preference
from oboete_memory.service import Memory
from oboete_memory.store.tables import MAX_USER_ID
from oboete_memory.text import letters

MAX_ID = 128  # characters
MAX_RETRIABLE = 256  # turns, in each conversation


class ReusedTurnId(ValueError):
    """It is no retry, and nothing was done."""


@dataclass(frozen=True)
class Answer:
    handled: bool = False  # The turn was about memory, and must stay out of the bot's model.
    say: str | None = None  # to be spoken word for word, and kept out of the model too
    say_id: str | None = None  # for `played`


@dataclass(frozen=True)
class Mood:
    """What a turn shows of how the user is."""

    concerning: bool = False  # Nothing is proposed from it.
    hushed: bool = False  # No confirmation follows it.
    upset: bool = False  # Nothing that was merely overheard is offered.
    goodbye: bool = False  # Up to two waiting candidates are.


Screen = Callable[[Turn], Awaitable[Mood]]
"""Sees each turn once, before memory does, and may clear its `for_memory`."""


@dataclass(eq=False)
class _Exchange:
    gist: int  # a hash, so that no words of the user's are held
    taken: asyncio.Task[None] = field(init=False)
    answer: Answer = Answer()
    complete: bool = False  # A retry gets `answer` as it is.


class Scribe:
    _dialogue: Dialogue

    def __init__(self, memory: Memory, zone: tzinfo | None, screen: Screen | None) -> None:
        self._memory = memory
        self._zone = zone
        self._screen = screen
        self._mood = Mood()
        self._exchanges: dict[str, _Exchange] = {}  # by turn id, the oldest first
        self._latest: _Exchange | None = None
        self._names_erased_words: _Exchange | None = None
        self._unplayed: dict[str, Remark] = {}  # by say id: given since the latest turn
        self._overtaken: dict[str, str] = {}  # say ids of unplayed read-outs, to their candidates
        self._offer = Answer()
        self._read_out: str | None = None  # the candidate in the words played last, for "pardon?"
        self._talk: deque[str] = deque(maxlen=2)  # the latest turns, for the prompt to fit
        self._closed = False
        self._in_order = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        memory: Memory,
        user_id: str,
        lang: Lang = "en",
        *,
        forget_talk: Callable[[], object] = lambda: None,
        zone: tzinfo | None = None,
        screen: Screen | None = None,
    ) -> AsyncIterator[Self]:
        """One conversation. Raises StoreError if the user's memory can't be read.

        `forget_talk` is called whenever the user forgets anything, here or elsewhere, and must
        clear the bot's history. `zone` is the user's, by which a plan is dated.
        """
        _check_opening(user_id, forget_talk, zone)
        scribe = cls(memory, zone, screen)

        def forget() -> None:
            scribe._forget()
            forget_talk()

        opening = Dialogue.open(memory, user_id, lang, forget_talk=forget, zone=zone)
        async with opening as scribe._dialogue:
            try:
                yield scribe
            finally:
                await scribe._close()

    async def hear(
        self, text: str, turn_id: str | None = None, *, wait: bool = True, lang: Lang | None = None
    ) -> Answer:
        """Take a committed turn. Cancelling stops nothing, and a retry does nothing twice.

        Without `wait` it returns as soon as `handled` is known, and `due` gives the rest. A
        `lang` holds from this turn on.
        """
        exchange = self._exchange_for(text, uuid4().hex if turn_id is None else turn_id, lang)
        await asyncio.shield(exchange.taken)
        if wait and not exchange.complete:
            await self._dialogue.extracted()
            if not exchange.complete:  # A retry may have been waiting too.
                exchange.answer, exchange.complete = self._due_after(exchange), True
        return exchange.answer

    async def handles(self, text: str) -> bool:
        """Whether memory would answer these words, if they were a turn now. It changes nothing."""
        return (await self._dialogue.read("", text)).for_memory

    async def due(self) -> Answer:
        """Wait for extraction, and give the confirmation if one is due.

        Nothing is due while an answer has yet to be played, or if a newer turn comes meanwhile.
        """
        if latest := self._latest:
            await asyncio.wait([latest.taken])
        await self._dialogue.extracted()
        return self._due_after(latest)

    def parts(self, say_id: str) -> tuple[str, ...]:
        """An answer's words, in the pieces that `played` counts. Empty once out of date."""
        self._drop_stale()
        return remark.parts if (remark := self._unplayed.get(say_id)) else ()

    def played(self, say_id: str | None, up_to: str | None = None) -> bool:
        """Those words were heard: whole, or cut short after the words `up_to`.

        Only the first report counts, and only before the user's next turn. False if it did not.
        """
        if not isinstance(say_id, str | None) or not isinstance(up_to, str | None):
            raise TypeError("`say_id` is an answer's, and `up_to` is the words that were played.")
        if candidate_id := self._overtaken.pop(say_id or "", None):
            self._dialogue.unreported(candidate_id)
        if not (remark := self._unplayed.pop(say_id or "", None)):
            return False
        if up_to is not None and not letters(up_to):  # It never began, so it is still due.
            return True
        parts = len(remark.parts) if up_to is None else _parts_in(up_to, remark)
        self._read_out = remark.candidate_id
        self._dialogue.started(remark)
        self._dialogue.ended(remark, parts, interrupted=parts < len(remark.parts))
        return True

    def prompt(self, saved: Sequence[Preference] | None = None) -> str:
        """The saved items, as text for the bot's instructions. Empty if there are none.

        Of very many, it has those that bear on the latest turns, so ask again after each.
        `saved` is for a caller that has just read them from the store.
        """
        dialogue, now = self._dialogue, self._memory.now().astimezone(self._zone)
        saved = dialogue.saved if saved is None else saved
        return briefing(saved, now, " ".join(self._talk), dialogue.styles_for_now)

    def _exchange_for(self, text: str, turn_id: str, lang: Lang | None) -> _Exchange:
        _check_turn(text, turn_id)
        if lang is not None:
            usable(lang)
        if self._closed:
            raise RuntimeError("This conversation has ended. Open another Scribe.")
        gist = hash(letters(text))
        if earlier := self._exchanges.get(turn_id):
            if earlier.gist != gist:
                raise ReusedTurnId("That `turn_id` was used for other words.")
            return earlier
        exchange = self._latest = self._exchanges[turn_id] = _Exchange(gist)
        taking = self._take(exchange, turn_id, text, lang, self._overtake())
        exchange.taken = asyncio.create_task(taking)
        for bounded in (self._exchanges, self._overtaken):
            while len(bounded) > MAX_RETRIABLE:
                del bounded[next(iter(bounded))]
        return exchange

    async def _take(
        self,
        exchange: _Exchange,
        turn_id: str,
        text: str,
        lang: Lang | None,
        unplayed: dict[str, Remark],
    ) -> None:
        async with self._in_order:
            if self._names_erased_words:  # They are held until the next turn, as for an undo.
                _erase(self._names_erased_words)
            if lang:
                await self._memory.prepare(lang)
                self._dialogue.lang = lang
            turn = await self._dialogue.read(turn_id, text)
            self._mood = await self._screen(turn) if self._screen else Mood()
            read_out, self._read_out = self._read_out, None
            if turn.for_memory:
                await self._answer(turn, exchange, unplayed)
            else:
                self._observe(turn, exchange, read_out)

    def _observe(self, turn: Turn, exchange: _Exchange, read_out: str | None) -> None:
        if self._mood.concerning:
            self._dialogue.observe(turn, provided=_never)
            exchange.complete = True  # It waits for no earlier turn's extraction.
            return
        self._talk.append(turn.text)
        self._dialogue.observe(turn)
        if self._mood.goodbye:
            self._dialogue.goodbye()
        if read_out and turn.meaning.intent == "again":  # The bot's model never had those words.
            self._dialogue.read_out(read_out)

    async def _answer(self, turn: Turn, exchange: _Exchange, unplayed: dict[str, Remark]) -> None:
        forgettings = self._dialogue.forgettings
        remark = await self._dialogue.answer(turn)
        exchange.answer, exchange.complete = self._worded(remark, handled=True), True
        if self._dialogue.forgettings != forgettings:
            self._names_erased_words = exchange
        if remark and exchange.answer.say_id:
            self._await_report(exchange.answer.say_id, remark, exchange)
        if turn.meaning.intent == "accept":
            # It may have outrun the report of this very read-out, and left nothing behind.
            for say_id in (each for each in unplayed if unplayed[each] == remark):
                self._await_report(say_id, unplayed[say_id], exchange)

    def _due_after(self, exchange: _Exchange | None) -> Answer:
        if exchange is not self._latest or self._closed:
            return Answer()
        self._drop_stale()
        if self._unplayed:
            return self._offer if self._offer.say_id in self._unplayed else Answer()
        remark = self._dialogue.offer(self._mood.hushed, self._mood.upset)
        self._offer = self._worded(remark, handled=False)
        if remark and self._offer.say_id:
            self._await_report(self._offer.say_id, remark, exchange)
        return self._offer

    def _worded(self, remark: Remark | None, handled: bool) -> Answer:
        if not remark:
            return Answer(handled)
        space = LANGUAGES[self._dialogue.lang].wording.space
        return Answer(handled, space.join(remark.parts), uuid4().hex)

    def _await_report(self, say_id: str, remark: Remark, exchange: _Exchange | None) -> None:
        if exchange is self._latest:
            self._overtaken.pop(say_id, None)
            self._unplayed[say_id] = remark
        elif remark.candidate_id:
            self._give_up_on(say_id, remark.candidate_id)

    def _overtake(self) -> dict[str, Remark]:
        """The dialogue never learns that these began, so a confirmation among them stays due."""
        unplayed, self._unplayed, self._offer = self._unplayed, {}, Answer()
        for say_id, remark in unplayed.items():
            if remark.candidate_id:
                self._give_up_on(say_id, remark.candidate_id)
        return unplayed

    def _give_up_on(self, say_id: str, candidate_id: str) -> None:
        self._overtaken[say_id] = candidate_id
        self._dialogue.unreported(candidate_id)

    def _drop_stale(self) -> None:
        is_stale = self._dialogue.is_stale
        self._unplayed = {key: each for key, each in self._unplayed.items() if not is_stale(each)}

    def _forget(self) -> None:
        """The turns' ids stay, so that a late retry cannot bring the words back."""
        for exchange in self._exchanges.values():
            _erase(exchange)
        self._talk.clear()
        self._drop_stale()
        if self._offer.say_id not in self._unplayed:
            self._offer = Answer()

    async def _close(self) -> None:
        self._closed = True
        if self._latest:  # What was said before hanging up still counts.
            await asyncio.wait([self._latest.taken])
        self._overtake()
        self._forget()


def _erase(exchange: _Exchange) -> None:
    if exchange.answer.say:
        exchange.answer = replace(exchange.answer, say=None, say_id=None)


async def _never() -> bool:
    return False


def _parts_in(played: str, remark: Remark) -> int:
    """How many were played whole. A voice reports words in its own case and punctuation."""
    return sum(map(letters(played).startswith, accumulate(map(letters, remark.parts))))


def _check_opening(user_id: str, forget_talk: object, zone: object) -> None:
    _check_id("user_id", user_id, MAX_USER_ID)
    if not callable(forget_talk) or inspect.iscoroutinefunction(forget_talk):
        raise TypeError("`forget_talk` is a plain function, not an async one.")
    if not isinstance(zone, tzinfo | None):
        raise TypeError('`zone` is a tzinfo, such as ZoneInfo("Asia/Tokyo").')


def _check_turn(text: str, turn_id: str) -> None:
    if not isinstance(text, str) or not text.strip():
        raise ValueError("`text` is what the user said, and can't be empty.")
    _check_id("turn_id", turn_id, MAX_ID)


def _check_id(name: str, given: str, longest: int) -> None:
    if not isinstance(given, str) or not 0 < len(given) <= longest or not given.isprintable():
        raise ValueError(f"`{name}` is a string of 1 to {longest} printable characters.")
