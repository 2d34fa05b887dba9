"""The embedded chat model on its way here, and the listener that answers until it has come."""

import asyncio
import logging
import os
import sys
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from agent.chat.listener import Listener
from agent.chat.local import LocalChat
from agent.chat.manners import is_opener
from agent.chat.model import ChatError, Prompt
from agent.lang import language
from agent.models.chat_files import chat_file, expected_bytes, installed_chat_file
from agent.models.library import Library, ModelError, Progress
from oboete_memory.extract.extractor import Extraction, ExtractionError, ModelExtractor
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.lang import Lang
from oboete_memory.reading import Reading

log = logging.getLogger("oboete")

_BESIDE_THE_FILE = 800_000_000  # bytes of RAM: its cache, its buffers and some room
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Arrival:
    state: Literal["absent", "downloading", "loading", "ready", "failed"]
    detail: str = ""  # the model's name, or the failure
    done_bytes: int = 0
    total_bytes: int = 0


class EmbeddedModel:
    """A model that can't be had is a notice, and never a failure."""

    def __init__(self, name: str, library: Library, load: Callable[[Path], LocalChat]) -> None:
        self.name = name
        self.chat: LocalChat | None = None
        self.arrival = Arrival("absent", self.label)
        self._library = library
        self._load = load
        self._loading = threading.Lock()

    @property
    def label(self) -> str:
        """Every user of the page sees it, so it has no folder."""
        return Path(self.name).name

    def load_if_installed(self) -> None:
        """This blocks."""
        with self._loading:
            try:
                if not self.chat and (file := installed_chat_file(self._library, self.name)):
                    self._check_room()
                    self.arrival = Arrival("loading", self.label)
                    self.chat = self._load(file)
                    self.arrival = Arrival("ready", self.label)
            except Exception as error:  # llama.cpp has no class of its own.
                self._fail(error if isinstance(error, ModelError) else self._unloadable())

    async def fetch(self, progress: Progress) -> None:
        """Download and load it, if that has not been tried. `progress` may raise, to stop."""

        def advance(name: str, done: int, total: int) -> None:
            progress(name, done, total)
            self.arrival = Arrival("downloading" if done < total else "loading", name, done, total)

        def download() -> None:
            self._check_room()
            chat_file(self._library, self.name, advance)

        if self.arrival.state != "absent":
            return
        self.arrival = Arrival("downloading", self.label)
        thread = ThreadPoolExecutor(1, "chat-download", initializer=_give_way)
        try:
            await asyncio.get_running_loop().run_in_executor(thread, download)
            await asyncio.to_thread(self.load_if_installed)
        except ModelError as error:
            self._fail(error)
        finally:
            thread.shutdown(wait=False)

    def _check_room(self) -> None:
        needed = (expected_bytes(self._library, self.name) or 0) + _BESIDE_THE_FILE
        if needed > (free := free_memory()):
            raise ModelError(
                f"{self.name} needs {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is "
                "free. Close other programs, or choose a smaller --chat-model."
            )

    def _unloadable(self) -> ModelError:
        return ModelError(
            f"llama.cpp can't load {self.name}. `oboete doctor` repairs a damaged one."
        )

    def _fail(self, error: ModelError) -> None:
        folder = Path(self.name).expanduser().parent
        shown = str(error).replace(self.name, self.label)
        self.arrival = Arrival(
            "failed", shown.replace(f"{folder}{os.sep}", "") if folder.name else shown
        )
        log.warning("The listener will answer. %s", error)


class EmbeddedChat:
    """Implements `ChatModel`."""

    def __init__(self, model: EmbeddedModel, listener: Listener) -> None:
        self._model = model
        self._listener = listener

    def expect(self, prompt: Prompt) -> None:
        (self._model.chat or self._listener).expect(prompt)

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        """The listener also answers where the model is lost for words.

        It meets a nod, and tells back what the user said earlier, which the model garbles.
        Where memory is about to speak, its word or two keep nobody waiting.
        """
        chat = None if prompt.confided else self._model.chat
        may_suit_the_listener = prompt.recalled or is_opener(prompt.history[-1].text)
        if chat and not (may_suit_the_listener and await self._listener.knows_best(prompt)):
            async with aclosing(chat.reply(prompt)) as pieces:
                first = asyncio.ensure_future(anext(pieces, None))
                try:
                    if not (await asyncio.wait([first], timeout=prompt.first_words_within))[0]:
                        yield f"{language(prompt.lang).talk.thinking}\n"
                    piece = await first
                finally:
                    first.cancel()
                    await asyncio.wait([first])
                if piece:
                    yield piece
                    async for piece in pieces:
                        yield piece
                    return
        async with aclosing(self._listener.reply(prompt)) as pieces:
            async for piece in pieces:
                yield piece


class EmbeddedExtractor:
    """Asks the embedded chat model. Until that has come, the rules propose."""

    def __init__(self, model_for: Callable[[Lang], EmbeddedModel | None]) -> None:
        self._model_for = model_for

    async def extract(self, turn: Reading) -> Extraction:
        if not ((model := self._model_for(turn.lang)) and model.chat):
            return await RuleExtractor().extract(turn)
        try:
            return await ModelExtractor(model.chat.ask_json).extract(turn)
        except ChatError as error:
            raise ExtractionError(error.reason) from None


def free_memory() -> int:
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # There is no container, or its limit is "max".
        limit = int(_CONTAINER_LIMIT.read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free


def _give_way() -> None:
    """Converting weights must not slow a call. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
