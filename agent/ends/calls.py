"""Calls, for the whole process: this prepares languages, and connects callers to calls."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict, dataclass
from typing import Self

from agent.chat.backends import Backends, open_backends
from agent.chat.persona import load_persona
from agent.conversation.care.carer import Care
from agent.conversation.care.helplines import Helplines
from agent.conversation.care.judge import Judge
from agent.conversation.conversation import Conversation
from agent.conversation.whereabouts import Whereabouts
from agent.ends.wire import EventSender, WiredCall
from agent.models.library import ModelError, Progress
from agent.settings import Settings
from agent.voice.call import Call
from agent.voice.endpointing import is_unfinished
from agent.voice.engines import EngineLoader, Engines
from audio.worker import Worker
from oboete_memory.consent.wording import fixed_parts
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.service import Memory
from web.protocol.call import Backend, Caller, Readiness, Send, Status
from web.protocol.events import CallStarted

log = logging.getLogger("oboete")

RECONNECT_WITHIN = 60.0
_MOST_DROPPED = 64


@dataclass(frozen=True)
class _Dropped:
    conversation: Conversation
    end: AsyncExitStack
    expiry: asyncio.TimerHandle


class CallService:
    """Implements `web.protocol.call.CallService`."""

    def __init__(
        self,
        settings: Settings,
        loader: EngineLoader,
        backends: Backends,
        memory: Memory,
        progress: Progress = lambda *_: None,
    ) -> None:
        self.loader = loader
        self.backends = backends
        self.memory = memory
        self.care = Care(Judge(), Helplines.load(settings.helplines), settings.region)
        self._progress = progress
        self._personas = {lang: load_persona(settings.persona, lang) for lang in LANGUAGES}
        self._readiness: dict[Lang, Readiness] = {}
        self._engines: dict[Lang, asyncio.Task[Engines]] = {}
        self._loading = asyncio.Lock()
        self._dropped: dict[str, _Dropped] = {}
        self._endings: set[asyncio.Task[None]] = set()
        self._fetching: list[asyncio.Task[None]] = []  # chat models, which no call waits for
        self._closed = False

    @classmethod
    @asynccontextmanager
    async def open(
        cls, settings: Settings, progress: Progress = lambda *_: None
    ) -> AsyncIterator[Self]:
        with Worker() as worker:
            async with (
                open_backends(settings) as backends,
                Memory.open(settings.db, backends.extractor, policy=settings.policy) as memory,
            ):
                service = cls(settings, EngineLoader(settings, worker), backends, memory, progress)
                try:
                    yield service
                finally:
                    await service.close()

    def status(self, lang: Lang) -> Status:
        model = self.backends.embedded(lang)
        return Status(
            lang=lang,
            name=self._personas[lang].name,
            readiness=self._readiness.get(lang, Readiness(state="absent")),
            chat=Backend(**self.backends.describe_chat(lang)._asdict()),
            extractor=Backend(**self.backends.describe_extractor(lang)._asdict()),
            chat_model=Readiness(**asdict(model.arrival)) if model else Readiness(state="ready"),
        )

    async def prepare(self, lang: Lang) -> None:
        await self.engines(lang)

    async def engines(self, lang: Lang) -> Engines:
        if lang not in self._engines:
            self._readiness[lang] = Readiness(state="loading")
            self._engines[lang] = asyncio.create_task(self._load(lang))
        return await asyncio.shield(self._engines[lang])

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
        self._closed = True
        for conversation_id in list(self._dropped):
            self._end(conversation_id)
        await asyncio.gather(*self._endings, *self._engines.values(), return_exceptions=True)
        for fetching in self._fetching:
            fetching.cancel()
        await asyncio.gather(*self._fetching, return_exceptions=True)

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

    async def _load(self, lang: Lang) -> Engines:
        def progress(name: str, done: int, total: int) -> None:
            self._advance(name, done, total)
            self._readiness[lang] = Readiness(
                state="downloading", detail=name, done_bytes=done, total_bytes=total
            )

        def load_judge() -> None:
            try:
                self.care.judge.scorer = self.loader.scorer(progress)
                self.memory.embedder = self.loader.embedder(progress)
                self.care.interpreter.embedder = self.memory.embedder
            except ModelError as error:
                log.warning("Only the rules will look for signs of danger. %s", error)

        try:
            self.loader.needs(lang, self.backends)  # A wrong name is told before any download.
            async with self._loading:  # First, since the gateway answers while the rest loads.
                if not self.care.judge.scorer:
                    await asyncio.to_thread(load_judge)
            await asyncio.to_thread(self.loader.fetch, lang, self.backends, progress)
            self._readiness[lang] = Readiness(state="loading")
            async with self._loading:
                engines = await asyncio.to_thread(self.loader.build, lang, self.backends)
            # The grammars load their dictionaries at first use, which must not be in a call.
            await asyncio.to_thread(is_unfinished, fixed_parts(lang)[0], lang)
            await self.memory.prepare(lang)
        except Exception as error:  # Whatever it is, nobody may be left waiting.
            if not isinstance(error, ModelError):
                error = ModelError(f"Can't load the models: {error}. Run `oboete doctor`.")
            self._readiness[lang] = Readiness(state="failed", detail=str(error))
            del self._engines[lang]  # so that it can be tried again
            raise error
        self._readiness[lang] = Readiness(state="ready")
        if model := self.backends.embedded(lang):
            self._fetching.append(asyncio.create_task(model.fetch(self._advance)))
        return engines

    def _advance(self, name: str, done: int, total: int) -> None:
        if self._closed:  # A thread can't be cancelled, and a download may take an hour.
            raise ModelError("The download was interrupted.")
        self._progress(name, done, total)
