"""Calls, for the whole process: this loads speech models, and connects callers to calls."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from agent.chat.backends import Backends
from agent.chat.model import ChatModel
from agent.chat.persona import Persona
from agent.conversation.conversation import Conversation
from agent.conversation.delivery import Delivery
from agent.conversation.whereabouts import Whereabouts
from agent.ends.text import TextService
from agent.ends.wire import EventSender, WiredCall
from agent.models.library import ModelError, Progress
from agent.settings import Settings
from agent.voice.call import Call
from agent.voice.endpointing import completeness
from agent.voice.engines import EngineLoader, Engines
from oboete_memory.consent.wording import fixed_parts
from oboete_memory.lang import Lang
from oboete_memory.service import Memory
from oboete_memory.warm_up import warm_up
from web.protocol.call import Caller, Readiness, Send
from web.protocol.events import CallStarted

RECONNECT_WITHIN = 60.0
_MOST_DROPPED = 64


@dataclass(frozen=True)
class _Dropped:
    conversation: Conversation
    end: AsyncExitStack
    expiry: asyncio.TimerHandle


class CallService(TextService):
    """Implements `web.protocol.call.CallService`."""

    Loader = EngineLoader
    loader: EngineLoader

    def __init__(
        self,
        settings: Settings,
        loader: EngineLoader,
        backends: Backends,
        memory: Memory,
        progress: Progress = lambda *_: None,
    ) -> None:
        super().__init__(settings, loader, backends, memory, progress)
        self._engines: dict[Lang, Engines] = {}
        self._dropped: dict[str, _Dropped] = {}
        self._endings: set[asyncio.Task[None]] = set()

    async def engines(self, lang: Lang) -> Engines:
        await self.prepare(lang)
        return self._engines[lang]

    async def partner(self, lang: Lang) -> tuple[ChatModel, Persona]:
        engines = await self.engines(lang)
        return engines.chat, engines.persona

    @asynccontextmanager
    async def connect(self, caller: Caller, send: Send) -> AsyncIterator[WiredCall]:
        engines = await self.engines(caller.lang)
        if dropped := self._take_up(caller):
            conversation, end = dropped.conversation, dropped.end
            conversation.dialogue.reconnected()
        else:
            end = AsyncExitStack()
            conversation = await end.enter_async_context(
                Conversation.open(
                    self.memory,
                    self.care,
                    caller.user_id,
                    caller.lang,
                    Whereabouts.of(caller.time_zone),
                )
            )
            conversation.controls.delivery = Delivery(patience=self._settings.patience)
        conversation.send = send
        send(CallStarted(conversation_id=conversation.id, resumed=bool(dropped)))
        call = None
        try:
            async with Call.open(conversation, engines, EventSender(send), not dropped) as opened:
                yield (call := WiredCall(opened))
        finally:
            conversation.send = None
            self._keep(conversation, end)
            if call is None or call.hung_up:
                self._end(conversation.id)

    def dismiss(self, user_id: str) -> None:
        for conversation_id, dropped in list(self._dropped.items()):
            if dropped.conversation.user_id == user_id:
                self._end(conversation_id)

    async def close(self) -> None:
        for conversation_id in list(self._dropped):
            self._end(conversation_id)
        await asyncio.gather(*self._endings, super().close(), return_exceptions=True)

    def _take_up(self, caller: Caller) -> _Dropped | None:
        dropped = self._dropped.get(caller.conversation_id or "")
        if dropped is None:
            return None
        earlier = dropped.conversation
        if (earlier.user_id, earlier.lang) != (caller.user_id, caller.lang):
            return None
        dropped.expiry.cancel()
        return self._dropped.pop(dropped.conversation.id)

    def _keep(self, conversation: Conversation, end: AsyncExitStack) -> None:
        if len(self._dropped) >= _MOST_DROPPED:
            self._end(next(iter(self._dropped)))
        expiry = asyncio.get_running_loop().call_later(RECONNECT_WITHIN, self._end, conversation.id)
        self._dropped[conversation.id] = _Dropped(conversation, end, expiry)

    def _end(self, conversation_id: str) -> None:
        dropped = self._dropped.pop(conversation_id)
        dropped.expiry.cancel()
        ending = asyncio.create_task(dropped.end.aclose())
        self._endings.add(ending)
        ending.add_done_callback(self._endings.discard)

    async def _load_models(self, lang: Lang, progress: Progress) -> None:
        async def load_speech() -> None:
            async with self._loading:
                await asyncio.to_thread(self.loader.load_speech, lang)

        async def load_language() -> None:
            """The grammars load their dictionaries at first use, which must not be in a call."""
            await asyncio.to_thread(completeness, fixed_parts(lang)[0], lang)
            await warm_up(lang, by_meaning=True)

        if self.loader.missing(lang, self.backends):  # This tells a wrong name before any download.
            await self._load_judge(progress)  # First, since the gateway answers meanwhile.
            await asyncio.to_thread(self.loader.fetch, lang, self.backends, progress)
            self._readiness[lang] = Readiness(state="loading")
        await _together(self._load_judge(progress), load_speech(), load_language())
        if self._closed:  # The port was in use, say. That need not wait for the chat model.
            raise ModelError("Loading was interrupted.")
        self._readiness[lang] = Readiness(state="loading")
        async with self._loading:
            self._engines[lang] = await asyncio.to_thread(self.loader.build, lang, self.backends)
        await self._warm_text(lang)
        self._fetch(self.backends.embedded(lang))


async def _together(*loads: Awaitable[None]) -> None:
    """A failure waits for the others, whose threads can't be cancelled."""
    for outcome in await asyncio.gather(*loads, return_exceptions=True):
        if outcome:
            raise outcome
