"""What a text means, as a vector: a multilingual sentence model, in int8 on one core."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from oboete_memory.extras import require
from oboete_memory.learned.embedder import Tensor
from oboete_memory.models.folder import ModelFolder, models_folder
from oboete_memory.models.lock import read_pins

log = logging.getLogger(__name__)

EMBEDDING_MODEL = "multilingual-MiniLM"
EMBEDDING_LOCK = Path(__file__).with_name("embedding.lock")
PIECES = "sentencepiece.bpe.model"
_REMEMBERED = 32  # Many conversations take turns between care's reading and the extractor's.
_MOST_TOKENS = 128  # what the model was trained on


class SentenceEmbedder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        # The same vocabulary takes five times the memory in `tokenizers`.
        self._pieces = SentencePieceProcessor(str(folder / PIECES))
        self._latest: dict[int, Tensor] = {}  # by hash, so that it holds nobody's words
        self._one_at_a_time = threading.Lock()

    @classmethod
    async def load(cls, models_dir: str | PathLike[str] | None = None) -> Self:
        """Verify the model, and download it first if it is missing or damaged.

        It raises MissingExtra or ModelError. By default, the folder is the one that Oboete uses.
        """
        require("embedding", "The sentence model")
        folder = Path(models_dir).expanduser() if models_dir else models_folder()
        abandoned = threading.Event()

        def go_on(*_: object) -> None:
            if abandoned.is_set():  # A thread can't be cancelled, and would hold up the exit.
                raise asyncio.CancelledError

        def fetch() -> Path:
            models = ModelFolder(folder, read_pins(EMBEDDING_LOCK))
            if not models.has(EMBEDDING_MODEL):
                megabytes = models.pin(EMBEDDING_MODEL).size / 1e6
                log.warning("Downloading the sentence model (%.0f MB) to %s", megabytes, folder)
            models.repair(EMBEDDING_MODEL, go_on)
            return models.path(EMBEDDING_MODEL)

        try:
            return await asyncio.to_thread(cls, await asyncio.to_thread(fetch))
        finally:
            abandoned.set()

    def embed(self, texts: Sequence[str]) -> Tensor:
        """Care, recall and the listener all ask about the same turn, which is read only once."""
        with self._one_at_a_time:
            key = hash(tuple(texts))
            if key not in self._latest:
                self._latest = dict(list(self._latest.items())[-_REMEMBERED:])
                self._latest[key] = self._embed(texts)
            return self._latest[key]

    def _embed(self, texts: Sequence[str]) -> Tensor:
        tokens = [
            ["<s>", *self._pieces.encode(text, out_type=str)[: _MOST_TOKENS - 2], "</s>"]
            for text in texts
        ]
        states = np.array(self._model.forward_batch(tokens).last_hidden_state)
        means = np.stack(
            [rows[: len(each)].mean(0) for rows, each in zip(states, tokens, strict=True)]
        )
        unit: Tensor = means / np.linalg.norm(means, axis=1, keepdims=True)
        return unit
