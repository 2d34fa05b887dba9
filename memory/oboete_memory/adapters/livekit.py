"""Consent memory for a LiveKit Agents session, and for each agent that takes a turn in it.

    async with ConsentMemory.open(memory, user_id, session):
        await session.start(agent, room=room)
        ...  # until the call ends

It wraps two hooks of the agent, whose own versions still run: `on_user_turn_completed`, where a
spoken turn is committed, and `llm_node`, through which every request to the model passes.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from datetime import tzinfo
from functools import partial
from itertools import takewhile
from typing import Any, Self, TypeVar

from livekit.agents import (
    Agent,
    AgentSession,
    AgentStateChangedEvent,
    ConversationItemAddedEvent,
    ErrorEvent,
    ModelSettings,
    StopResponse,
    llm,
    tts,
)
from livekit.agents.voice import io
from livekit.agents.voice.agent_activity import ActivityClosedError

from oboete_memory.adapters.aide import PAUSE, Aide, stop
from oboete_memory.lang import Lang
from oboete_memory.service import Memory

SAVED_ID = "oboete.saved"
_TALK = ("message", "function_call", "function_call_output")

T = TypeVar("T")


class ConsentMemory:
    def __init__(self, session: AgentSession[Any], pause: float) -> None:
        self._aide = Aide(self, pause)
        self._session = session
        self._agents: list[Agent] = []  # One that has handed over may come back.
        self._known: set[str] = set()  # ids of the user's messages that are no new turn
        self._gone: set[str] = set()  # ids of items that a copy of a context may still hold
        self._withheld = False  # A preemptive reply was left empty.
        self._sounded = self._broke_off = False
        self._tasks: set[asyncio.Task[Any]] = set()

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        memory: Memory,
        user_id: str,
        session: AgentSession[Any],
        *,
        lang: Lang = "en",
        zone: tzinfo | None = None,
        pause: float = PAUSE,
    ) -> AsyncIterator[Self]:
        """One call. Open it before `session.start`, and keep it open until the call ends."""
        if isinstance(session.llm, llm.RealtimeModel):
            raise ValueError("Consent memory can't work with a speech-to-speech model.")
        if session.agent_state != "initializing":
            raise RuntimeError("Open ConsentMemory before session.start().")
        self = cls(session, pause)
        async with self._aide.attending(memory, user_id, lang, zone):
            session.on("conversation_item_added", self._on_item)
            session.on("agent_state_changed", self._on_state)
            session.on("error", self._on_error)
            try:
                yield self
            finally:
                session.off("conversation_item_added", self._on_item)
                session.off("agent_state_changed", self._on_state)
                session.off("error", self._on_error)
                for task in list(self._tasks):
                    await stop(task)

    # The call, as `Aide` sees it

    @property
    def talking(self) -> bool:
        session = self._session
        return session.user_state == "speaking" or bool(session.current_speech or self._tasks)

    @property
    def using_tools(self) -> bool:
        return self._session.agent_state == "thinking"

    @property
    def last_reply(self) -> str:
        newest_first = reversed(self._session.history.messages())
        return next((m.text_content or "" for m in newest_first if m.role == "assistant"), "")

    async def say(self, words: str) -> bool:
        if self._session.user_state == "speaking" or not _reaches_the_user(self._session.output):
            return False
        try:
            await self._session.wait_for_idle()  # A turn may be over, and not yet committed.
        except (ActivityClosedError, RuntimeError):  # The call is ending, or has ended.
            return False
        self._sounded = self._broke_off = False
        speech = await self._session.say(words, add_to_chat_ctx=False)
        return self._sounded and not speech.interrupted and not self._broke_off

    def forget_talk(self) -> None:
        self._drop_talk()
        self._detach(self._cut_reply())

    # The user's turn

    def _join(self, agent: Agent) -> None:
        self._agents.append(agent)
        self._known.update(each.id for each in agent.chat_ctx.items)
        for name, wrapper in ("on_user_turn_completed", self._on_turn), ("llm_node", self._ask):
            setattr(agent, name, partial(wrapper, getattr(agent, name)))

    async def _on_turn(
        self,
        own: Callable[..., Awaitable[None]],
        turn_ctx: llm.ChatContext,
        new_message: llm.ChatMessage,
    ) -> None:
        withheld, self._withheld = self._withheld, False
        handled = await self._commit(new_message)
        if handled or withheld:  # The preemptive reply must not stand for this turn, or a later.
            with suppress(RuntimeError):  # The bot has begun a speech that allows none.
                self._session.interrupt()
        if handled:
            raise StopResponse
        await own(turn_ctx, new_message=new_message)

    async def _commit(self, message: llm.ChatMessage) -> bool:
        self._known.add(message.id)
        return await self._aide.hear(message.text_content or "")

    async def _ask(
        self,
        own: io.LLMNode,
        chat_ctx: llm.ChatContext,
        tools: list[llm.Tool],
        model_settings: ModelSettings,
    ) -> object:
        last = next((each for each in reversed(chat_ctx.items) if not _instructs(each)), None)
        if isinstance(last, llm.ChatMessage) and await self._is_for_memory(last):
            return None
        items = [each for each in self._kept(chat_ctx) if each.id != SAVED_ID]
        if saved := self._aide.prompt():
            message = llm.ChatMessage(id=SAVED_ID, role="system", content=[saved], created_at=0)
            items.insert(_count_instructions(items), message)
        chat_ctx.items = items  # This request's own copy, which a tool's follow-up uses again.
        reply = own(chat_ctx, tools, model_settings)
        return await reply if asyncio.iscoroutine(reply) else reply

    async def _is_for_memory(self, turn: llm.ChatMessage) -> bool:
        if turn.role != "user" or turn.id in self._known:
            return False
        if turn.transcript_confidence is not None:  # preemptive: the user may yet go on
            self._withheld = await self._aide.claims(turn.text_content or "")
            return self._withheld
        # A typed turn skips `on_user_turn_completed`, and is written to the context at once.
        return await asyncio.shield(self._detach(self._commit_typed(turn)))

    async def _commit_typed(self, turn: llm.ChatMessage) -> bool:
        if handled := await self._commit(turn):
            self._gone.add(turn.id)
            self._sweep()
        return handled

    # The bot's side

    def _on_item(self, event: ConversationItemAddedEvent) -> None:
        if isinstance(event.item, llm.AgentHandoff):  # The first agent comes this way too.
            if (agent := self._session.current_agent) not in self._agents:
                self._join(agent)
            self._sweep()
        elif isinstance(event.item, llm.ChatMessage):
            if event.item.transcript_confidence is not None:  # A preemptive reply's own copy.
                self._known.add(event.item.id)
            if event.item.id in self._gone:
                self._sweep()

    def _on_state(self, event: AgentStateChangedEvent) -> None:
        self._sounded |= event.new_state == "speaking"

    def _on_error(self, event: ErrorEvent) -> None:
        # A speech whose voice breaks off ends like any other.
        self._broke_off |= isinstance(event.error, tts.TTSError) and not event.error.recoverable

    async def _cut_reply(self) -> None:
        """It was made from the talk, and is written to the context as it ends."""
        with suppress(RuntimeError):  # The session is not running.
            await self._session.interrupt(force=True)
        self._drop_talk()

    def _drop_talk(self) -> None:
        for context in (self._session.history, *(agent.chat_ctx for agent in self._agents)):
            after_instructions = context.items[_count_instructions(context.items) :]
            self._gone.update(each.id for each in after_instructions if each.type in _TALK)
        self._sweep()

    def _sweep(self) -> None:
        self._session.history.items = self._kept(self._session.history)
        for agent in self._agents:
            self._detach(self._sweep_agent(agent))

    async def _sweep_agent(self, agent: Agent) -> None:
        if len(kept := self._kept(agent.chat_ctx)) < len(agent.chat_ctx.items):
            await agent.update_chat_ctx(llm.ChatContext(kept), exclude_invalid_function_calls=False)

    def _kept(self, context: llm.ChatContext) -> list[llm.ChatItem]:
        return [each for each in context.items if each.id not in self._gone]

    def _detach(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _reaches_the_user(output: io.AgentOutput) -> bool:
    """With no output, as in the text console, a speech still ends as if it had been played."""
    heard = output.audio and output.audio_enabled
    return bool(heard or (output.transcription and output.transcription_enabled))


def _instructs(item: llm.ChatItem) -> bool:
    if isinstance(item, llm.ChatMessage):
        return item.role in ("system", "developer")
    return item.type not in _TALK


def _count_instructions(items: list[llm.ChatItem]) -> int:
    return len(list(takewhile(_instructs, items)))
