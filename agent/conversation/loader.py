"""The models that a conversation in text needs, loaded once for the process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent.chat.backends import Backends
from agent.chat.embedded import EmbeddedModel
from agent.conversation.care.heads import Heads, Scorer
from agent.models.chat_files import chat_file, installed_chat_file, library_name
from agent.models.library import Library, ModelError, Progress
from agent.settings import Settings
from audio.worker import Worker
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Embedder
from oboete_memory.models.embedding import EMBEDDING_MODEL, SentenceEmbedder

_MOST_THREADS = 8  # models this small gain nothing from more


class TextLoader:
    """Its methods block."""

    def __init__(self, settings: Settings, worker: Worker) -> None:
        self._settings = settings
        self._worker = worker
        self._threads = settings.threads or min(_cores(), _MOST_THREADS)
        self._embedder: Embedder | None = None
        self.library = Library(settings.models_dir)

    def embedder(self, progress: Progress = lambda *_: None) -> Embedder:
        if not self._embedder:
            folder = self.library.path(EMBEDDING_MODEL, progress)
            with self._loading(EMBEDDING_MODEL):
                self._embedder = SentenceEmbedder(folder)
        return self._embedder

    def scorer(self, progress: Progress = lambda *_: None) -> Scorer:
        return Heads(self.embedder(progress))

    def check_chat_model(self, backends: Backends, lang: Lang) -> None:
        if chat_model := backends.model_name(lang):
            try:
                installed_chat_file(self.library, chat_model)
            except ModelError as error:
                if self._settings.chat_model:
                    raise UnknownModel(f"--chat-model: {error}") from None

    def load_chat_model(self, lang: Lang, backends: Backends) -> None:
        """If it is installed."""
        if model := self.chat_model(lang, backends):
            model.load_if_installed()

    def chat_model(self, lang: Lang, backends: Backends) -> EmbeddedModel | None:
        """The embedded one, if one is to run. Nothing is loaded yet."""
        return backends.expect_embedded(lang, self.library, self._worker, self._threads)

    def repair_chat_model(self, name: str, progress: Progress) -> tuple[Path, bool]:
        """Its file, fetched or verified, and whether that was damaged."""
        known = library_name(self.library, name)
        repaired = bool(known and self.library.repair(known, progress))
        return chat_file(self.library, name, progress), repaired

    @contextmanager
    def _loading(self, source: str | Path) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except Exception as error:  # The runtimes share no narrower class.
            problem = f"Can't load {source} ({str(error).strip() or type(error).__name__})."
            if source in self.library.names():
                problem += (
                    f" If it is damaged, {self.library.fetch_command(str(source))} repairs it."
                )
            raise ModelError(problem) from error


class UnknownModel(ModelError):
    """The settings name a model that does not exist."""


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
