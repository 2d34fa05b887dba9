"""The agent without ears or a voice, for the whole process: all that other bots need of it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import ClassVar, Self

from agent.chat.backends import Backends, open_backends
from agent.chat.embedded import EmbeddedModel
from agent.chat.model import ChatModel
from agent.chat.persona import Persona, load_persona
from agent.conversation.care.carer import Care
from agent.conversation.care.helplines import Helplines
from agent.conversation.care.judge import Judge
from agent.conversation.loader import TextLoader
from agent.models.library import ModelError, Progress
from agent.settings import Settings
from audio.worker import Worker
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.service import Memory
from oboete_memory.store.location import Url
from web.protocol.call import Backend, Readiness, Status

log = logging.getLogger("oboete")


class TextService:
    Loader: ClassVar[type[TextLoader]] = TextLoader

    def __init__(
        self,
        settings: Settings,
        loader: TextLoader,
        backends: Backends,
        memory: Memory,
        progress: Progress = lambda *_: None,
    ) -> None:
        self.loader = loader
        self.backends = backends
        self.memory = memory
        self.care = Care(Judge(), Helplines.load(settings.helplines), settings.region)
        self._settings = settings
        self._progress = progress
        self._personas = {lang: load_persona(settings.persona, lang) for lang in LANGUAGES}
        self._readiness: dict[Lang, Readiness] = {}
        self._preparing: dict[Lang, asyncio.Task[None]] = {}
        self._chats: dict[Lang, ChatModel] = {}
        self._loading, self._loading_judge = asyncio.Lock(), asyncio.Lock()
        self._fetching: list[asyncio.Task[None]] = []  # chat models, which nobody waits for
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
                service = cls(settings, cls.Loader(settings, worker), backends, memory, progress)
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
            store="postgresql" if isinstance(self._settings.db, Url) else "file",
            patience=self._settings.patience,
        )

    async def prepare(self, lang: Lang) -> None:
        if lang not in self._preparing:
            self._readiness[lang] = Readiness(state="loading")
            self._preparing[lang] = asyncio.create_task(self._load(lang))
        await asyncio.shield(self._preparing[lang])

    async def partner(self, lang: Lang) -> tuple[ChatModel, Persona]:
        """What answers through the gateway. Its first use sends for the embedded chat model."""
        await self.prepare(lang)
        async with self._loading:
            if lang not in self._chats:
                self._fetch(self.loader.chat_model(lang, self.backends))
                chat = await asyncio.to_thread(self.backends.chat, lang, self.memory.embedder)
                self._chats[lang] = chat
        return self._chats[lang], self._personas[lang]

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*self._preparing.values(), return_exceptions=True)
        for fetching in self._fetching:
            fetching.cancel()
        await asyncio.gather(*self._fetching, return_exceptions=True)

    async def _load(self, lang: Lang) -> None:
        def progress(name: str, done: int, total: int) -> None:
            self._advance(name, done, total)
            self._readiness[lang] = Readiness(
                state="downloading", detail=name, done_bytes=done, total_bytes=total
            )

        try:
            await self._load_models(lang, progress)
        except Exception as error:  # Whatever it is, nobody may be left waiting.
            if not isinstance(error, ModelError):
                error = ModelError(f"Can't load the models: {error}. Run `oboete doctor`.")
            self._readiness[lang] = Readiness(state="failed", detail=str(error))
            del self._preparing[lang]  # so that it can be tried again
            raise error
        self._readiness[lang] = Readiness(state="ready")

    async def _load_models(self, lang: Lang, progress: Progress) -> None:
        self.loader.check_chat_model(self.backends, lang)
        await self._load_judge(progress)
        await self._warm_text(lang)
        if self._settings.extractor == "model":
            self._fetch(self.loader.chat_model(lang, self.backends))

    async def _warm_text(self, lang: Lang) -> None:
        """What memory, care and the controls load at first use must not make a turn late."""
        await self.memory.prepare(lang)
        await asyncio.to_thread(self.care.interpreter.sense_now, self._personas[lang].name, lang)

    async def _load_judge(self, progress: Progress) -> None:
        def load() -> None:
            try:
                self.care.judge.scorer = self.loader.scorer(progress)
                self.memory.embedder = self.loader.embedder(progress)
                self.care.interpreter.embedder = self.memory.embedder
            except ModelError as error:
                log.warning("Only the rules will look for signs of danger. %s", error)

        async with self._loading_judge:
            if not self.care.judge.scorer:
                await asyncio.to_thread(load)

    def _fetch(self, model: EmbeddedModel | None) -> None:
        if model:
            self._fetching.append(asyncio.create_task(model.fetch(self._advance)))

    def _advance(self, name: str, done: int, total: int) -> None:
        if self._closed:  # A thread can't be cancelled, and a download may take an hour.
            raise ModelError("The download was interrupted.")
        self._progress(name, done, total)
