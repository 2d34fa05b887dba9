"""One user's conversation through the gateway. What has been sent counts as heard."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing
from typing import Self

from agent.chat.apology import apology
from agent.chat.model import ChatError, ChatModel, Prompt, Reason, Utterance
from agent.gateway.reply import SharedReply
from agent.persona import Persona, greeting
from memory.dialogue import Dialogue, Line
from memory.preferences import Lang
from memory.service import Change, Memory
from memory.wording import spacing
from web.gateway import Party, Refusal, Turn

log = logging.getLogger(__name__)

ChatFor = Callable[[Lang], Awaitable[tuple[ChatModel, Persona]]]

FIRST_WORDS = 2.5  # seconds; Tencent gives up after 3
MAX_HISTORY = 60  # utterances; the older half goes at once, which spares a model's prompt cache
MAX_RETRIABLE = 32  # replies


class Conversation:
    def __init__(
        self,
        memory: Memory,
        lang: Lang,
        chat_for: ChatFor,
        dialogue: Dialogue,
        resources: AsyncExitStack,
    ) -> None:
        self.last_turn_at = memory.now()
        self._now = memory.now
        self._lang: Lang = lang
        self._chat_for = chat_for
        self._dialogue = dialogue
        self._resources = resources
        self._forgettings = dialogue.forgettings
        self._history: list[Utterance] = []
        self._replies: dict[str, tuple[int, SharedReply]] = {}  # with a hash of what was asked
        self._latest: SharedReply | None = None
        self._unsent: list[Line] = []  # memory's lines in the latest reply
        self._wordless: SharedReply | None = None  # memory is working on it
        self._chatting: asyncio.Task[None] | None = None
        self._turns: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()

    @classmethod
    async def open(cls, memory: Memory, party: Party, chat_for: ChatFor) -> Self:
        resources = AsyncExitStack()
        opening = Dialogue.open(memory, party.user_id, party.lang, emit=lambda _: None)
        dialogue = await resources.enter_async_context(opening)
        conversation = cls(memory, party.lang, chat_for, dialogue, resources)
        resources.callback(memory.subscribe(party.user_id, conversation._on_change))
        return conversation

    async def close(self) -> None:
        self._supersede(None)
        if self._turns:
            await asyncio.wait(self._turns)
        await self._resources.aclose()

    @property
    def replying(self) -> int:
        return len(self._turns)

    def earlier_reply(self, turn: Turn) -> SharedReply | None:
        """The reply that this request has had already, finished or not."""
        if turn.request_id not in self._replies:
            return None
        asked, reply = self._replies[turn.request_id]
        if asked != hash(turn.text):
            raise Refusal(400, "reused_id", "That request id was used for another message.")
        return reply

    def reply_to(self, turn: Turn) -> SharedReply:
        """Start a reply. It is made to its end even if the caller leaves, since it may retry."""
        self.last_turn_at = self._now()
        reply = SharedReply(self._on_sent)
        self._supersede(reply)
        self._replies[turn.request_id] = hash(turn.text), reply
        if len(self._replies) > MAX_RETRIABLE:
            del self._replies[next(iter(self._replies))]
        task = asyncio.create_task(self._take(turn, reply))
        self._turns.add(task)
        task.add_done_callback(self._turns.discard)
        task.add_done_callback(lambda _: reply.finish())
        return reply

    def _supersede(self, latest: SharedReply | None) -> None:
        """A newer turn is a barge-in: what has not been sent by now was never heard."""
        self._latest, self._unsent = latest, []
        if self._chatting:
            self._chatting.cancel()

    async def _take(self, turn: Turn, reply: SharedReply) -> None:
        async with self._in_order:
            line = None
            if self._dialogue.claims(turn.text):
                self._wordless = reply
                line = await self._dialogue.answer(turn.request_id, turn.text)
                self._wordless = None
                self._add(line, reply)
            else:
                await self._talk(turn, reply)
            if turn.text and not (line and line.asks):
                self._add(self._dialogue.offer(), reply)

    def _add(self, line: Line | None, reply: SharedReply) -> None:
        if not line:
            return
        for part in line.parts:
            self._add_sentence(part, reply)
        if reply is self._latest:
            self._unsent.append(line)

    async def _talk(self, turn: Turn, reply: SharedReply) -> None:
        if turn.text:
            self._dialogue.observe(turn.request_id, turn.text)
            if len(self._history) >= MAX_HISTORY:
                del self._history[: MAX_HISTORY // 2]
            self._history.append(Utterance("user", turn.text))
        if reply is self._latest:
            self._chatting = asyncio.create_task(self._chat(reply, greets=not turn.text))
            await asyncio.wait([self._chatting])
            if reply.text:
                self._history.append(Utterance("assistant", reply.text))

    async def _chat(self, reply: SharedReply, greets: bool) -> None:
        try:
            async with (
                asyncio.timeout(FIRST_WORDS) as deadline,
                aclosing(self._words(greets)) as chunks,
            ):
                async for chunk in chunks:
                    deadline.reschedule(None)
                    reply.add(chunk)
        except TimeoutError:
            self._apologise(reply, "timeout")
        except ChatError as error:
            self._apologise(reply, error.reason)
        except Exception as error:  # Its message could hold the user's words.
            log.error("A gateway reply failed with %s", type(error).__name__)
            self._apologise(reply, "unavailable")

    async def _words(self, greets: bool) -> AsyncGenerator[str, None]:
        # A model that is still loading goes on loading, for the next turn.
        model, persona = await asyncio.shield(self._chat_for(self._lang))
        profile, now = self._dialogue.profile(), self._now().astimezone()
        if greets:
            yield greeting(persona, self._lang, profile, now)
            return
        prompt = Prompt(self._lang, persona, profile, tuple(self._history), now)
        async with aclosing(model.reply(prompt)) as chunks:
            async for chunk in chunks:
                yield chunk

    def _apologise(self, reply: SharedReply, reason: Reason) -> None:
        log.warning("The gateway's chat model gave no whole reply: %s", reason)
        self._add_sentence(apology(self._lang, reason), reply)

    def _add_sentence(self, sentence: str, reply: SharedReply) -> None:
        needs_gap = reply.text[-1:].strip()
        reply.add(spacing(self._lang) + sentence if needs_gap else sentence)

    def _on_sent(self, reply: SharedReply) -> None:
        if reply is self._latest:
            lines, self._unsent = self._unsent, []
            for line in lines:
                self._dialogue.started(line)
                self._dialogue.ended(line, len(line.parts), interrupted=False)

    def _on_change(self, change: Change) -> None:
        """Forgetting erases the history and the replies. Their ids stay, so that a late retry
        cannot bring the words back.
        """
        if change.snapshot.forgettings == self._forgettings:
            return
        self._forgettings = change.snapshot.forgettings
        self._history.clear()
        for _, reply in self._replies.values():
            if reply is not self._wordless:
                reply.erase()
        if self._latest is not self._wordless:
            self._supersede(None)
