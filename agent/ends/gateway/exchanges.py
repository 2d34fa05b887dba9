"""A conversation as requests and replies. What has been sent whole counts as heard."""

import asyncio
import logging
import re
import uuid
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from agent.chat.model import ChatModel, apology
from agent.chat.persona import Persona
from agent.conversation.care.carer import Care
from agent.conversation.conversation import DECISION_DELAY, Conversation
from agent.conversation.whereabouts import Whereabouts
from agent.ends.gateway.reply import SharedReply
from agent.ends.gateway.silence import words_for_silence
from agent.models.library import ModelError
from audio.tts.reading import aloud
from oboete_memory.dialogue import Remark, Turn
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.service import Memory
from oboete_memory.text import folded
from web.http.v1.access import Refusal
from web.http.v1.chat import Party, Request

log = logging.getLogger(__name__)

ChatFor = Callable[[Lang], Awaitable[tuple[ChatModel, Persona]]]

FIRST_WORDS = 2.5  # seconds; Tencent gives up after 3
MAX_RETRIABLE = 32  # replies

STRAIGHT_AFTER = timedelta(seconds=5)
"""Too soon for anyone to have heard a reply out and said the same again."""


@dataclass(eq=False)
class _Exchange:
    """Requests are kept as hashes, so that an erased exchange holds no words."""

    id: str
    asked: int
    context: int | None
    cues: int
    reply: SharedReply
    unsent: list[Remark]  # memory's remarks in the reply
    deciding: bool = False  # memory has yet to answer
    sent_at: datetime | None = None
    on_arrival: Callable[[], None] | None = None


class Exchanges:
    def __init__(
        self, memory: Memory, conversation: Conversation, chat_for: ChatFor, end: AsyncExitStack
    ) -> None:
        self._now = memory.now
        self._conversation = conversation
        self._chat_for = chat_for
        self._end = end
        self._exchanges: dict[str, _Exchange] = {}
        self._latest: _Exchange | None = None
        self._last_turn: _Exchange | None = None  # the latest with the user's words
        self._silences = 0
        self._names_erased_words: _Exchange | None = None
        self._interruptible: asyncio.Future[None] | None = None
        self._turns: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()
        conversation.first_words_within = FIRST_WORDS - 0.3
        conversation.on_forgetting = self._erase_replies

    @classmethod
    async def open(cls, memory: Memory, care: Care, party: Party, chat_for: ChatFor) -> Self:
        end = AsyncExitStack()
        opening = Conversation.open(
            memory, care, party.user_id, party.lang, Whereabouts.of(party.time_zone, party.region)
        )
        return cls(memory, await end.enter_async_context(opening), chat_for, end)

    async def close(self) -> None:
        self._supersede(None)
        if self._turns:
            await asyncio.wait(self._turns)
        await self._end.aclose()

    def earlier_reply(self, request: Request) -> SharedReply | None:
        """The reply, finished or not, to the request that this one repeats."""
        if request.id is None:
            last = self._latest
            if not last or last.id not in self._exchanges or last.asked != _gist(request):
                return None
            straight_after = not last.sent_at or self._now() - last.sent_at < STRAIGHT_AFTER
            same_context = request.context is not None and request.context == last.context
            unheard = self.is_cue(request) and bool(request.text and last.reply.text)
            return last.reply if straight_after or same_context or unheard else None
        if earlier := self._exchanges.get(request.id):
            if earlier.asked != _gist(request):
                raise Refusal("reused_id", "That request id was used for another message.")
            return earlier.reply
        return None

    def reply_to(self, request: Request, then: Callable[[], None] = lambda: None) -> SharedReply:
        """Start a reply. It is made to its end even if the caller leaves, since it may retry."""
        turn_id = request.id or uuid.uuid4().hex
        reply = SharedReply(turn_id, on_sent=lambda: self._on_sent(exchange))
        exchange = _Exchange(turn_id, _gist(request), request.context, request.cues, reply, [])
        self._supersede(exchange)
        self._exchanges[turn_id] = exchange
        if len(self._exchanges) > MAX_RETRIABLE:
            del self._exchanges[next(iter(self._exchanges))]
        if self.is_cue(request):
            task = asyncio.create_task(self._fill_silence(exchange))
        else:
            self._last_turn = exchange
            task = asyncio.create_task(self._take(request.text, exchange))
        self._turns.add(task)
        task.add_done_callback(self._turns.discard)
        task.add_done_callback(lambda _: reply.finish())
        task.add_done_callback(lambda _: then())
        return reply

    def is_cue(self, request: Request) -> bool:
        """Whether the platform asks for words although the user has said nothing new.

        If none of a reply was played, the cue comes straight after the words that it answered.
        """
        if not request.text:
            return request.cues > 0
        last = self._last_turn
        if not last or (last.asked, last.context) != (_gist(request), request.context):
            return False
        return request.cues > last.cues

    def _supersede(self, latest: _Exchange | None) -> None:
        """A newer turn is a barge-in: what has not been sent by now was never heard."""
        self._latest = latest
        if self._interruptible:
            self._interruptible.cancel()
        if self._names_erased_words:
            self._names_erased_words.reply.erase()
            self._names_erased_words = None

    async def _take(self, text: str, exchange: _Exchange) -> None:
        async with self._in_order:
            turn = await self._conversation.read(exchange.id, text)
            remark = None
            if turn.for_memory:
                if not await self._stands(exchange):
                    self._exchanges.pop(exchange.id, None)  # A retry starts afresh.
                    return
                exchange.deciding = True
                remark = await self._conversation.decide(turn)
                exchange.deciding = False
                self._add(remark, exchange)
            else:
                if text:
                    self._conversation.commit(turn)
                await self._unless_superseded(exchange, lambda: self._talk(turn, exchange))
            if text and not (remark and remark.asks):
                self._add(self._conversation.due(besides=remark), exchange)

    async def _fill_silence(self, exchange: _Exchange) -> None:
        """It is no turn: memory, care and the chat model never learn of it."""
        async with self._in_order:
            if remark := self._conversation.due():
                self._add(remark, exchange)
            else:
                words = words_for_silence(self._conversation.lang, self._silences)
                self._silences += 1
                self._add_sentence(words, exchange.reply)

    async def _stands(self, exchange: _Exchange) -> bool:
        """A platform may ask before its user has finished, and then hang up or ask again."""
        await self._unless_superseded(exchange, lambda: asyncio.sleep(DECISION_DELAY))
        return exchange is self._latest and exchange.reply.awaited

    async def _unless_superseded(
        self, exchange: _Exchange, work: Callable[[], Awaitable[None]]
    ) -> None:
        if exchange is self._latest:
            self._interruptible = asyncio.ensure_future(work())
            await asyncio.wait([self._interruptible])

    async def _talk(self, turn: Turn, exchange: _Exchange) -> None:
        def partner() -> Awaitable[tuple[ChatModel, Persona]]:
            # A model that is still loading goes on loading, for the next turn.
            return asyncio.shield(self._chat_for(conversation.lang))

        conversation, shared, sent = self._conversation, exchange.reply, list[str]()
        reply = conversation.reply(turn, partner) if turn.text else conversation.greet(partner)
        try:
            async with (
                asyncio.timeout(FIRST_WORDS) as deadline,
                aclosing(reply.pieces(_log)) as pieces,
            ):
                async for piece in pieces:
                    if reply.stale:
                        return
                    deadline.reschedule(None)
                    self._add_sentence(
                        await asyncio.to_thread(aloud, piece, conversation.lang), shared
                    )
                    sent.append(piece)
        except (TimeoutError, ModelError):
            _log("chat", "timeout", "The chat model gave no words in time.")
            self._add_sentence(apology(conversation.lang, "timeout"), shared)
        finally:
            conversation.said(reply, sent)
            if not reply.stale:
                exchange.on_arrival = lambda: conversation.arrived(reply, sent)

    def _add(self, remark: Remark | None, exchange: _Exchange) -> None:
        if remark:
            exchange.unsent.append(remark)
            for part in remark.parts:
                self._add_sentence(part, exchange.reply)

    def _add_sentence(self, sentence: str, reply: SharedReply) -> None:
        needs_gap = reply.text[-1:].strip()
        reply.add(
            LANGUAGES[self._conversation.lang].wording.space + sentence if needs_gap else sentence
        )

    def _on_sent(self, exchange: _Exchange) -> None:
        exchange.sent_at = exchange.sent_at or self._now()
        on_arrival, exchange.on_arrival = exchange.on_arrival, None
        if on_arrival and exchange is self._latest:
            on_arrival()
        remarks, exchange.unsent = exchange.unsent, []
        for remark in remarks if exchange is self._latest else ():
            self._conversation.started(remark)
            self._conversation.dialogue.ended(remark, len(remark.parts), interrupted=False)

    def _erase_replies(self) -> None:
        """Their ids stay, so that a late retry cannot bring the words back."""
        deciding = next((each for each in self._exchanges.values() if each.deciding), None)
        for exchange in self._exchanges.values():
            exchange.on_arrival = None
            if exchange is not deciding and (exchange.reply.text or exchange is not self._latest):
                exchange.reply.erase()
                exchange.unsent.clear()
        self._names_erased_words = deciding
        if self._latest and self._latest.reply.finished and self._interruptible:
            self._interruptible.cancel()


def _log(source: str, reason: str, message: str) -> None:
    log.warning("Gateway, %s (%s): %s", source, reason, message)


def _gist(request: Request) -> int:
    """A final transcript often differs from an early one only in its case and its stops."""
    if not request.text:
        return hash((request.context, request.cues))
    return hash(re.sub(r"[\s.,!。、]", "", folded(request.text)))
