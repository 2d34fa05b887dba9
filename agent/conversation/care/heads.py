"""Care's fitted heads: one for the user's words, one for the model's. See `bench.care.fit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol

from oboete_memory.learned import Scores
from oboete_memory.learned.embedder import Embedder
from oboete_memory.learned.features import plain
from oboete_memory.learned.head import Head

Speaker = Literal["user", "model"]

QUESTIONS: dict[Speaker, tuple[str, ...]] = {
    "user": ("danger", "risk", "someone_else"),
    "model": ("harmful",),
}


class Scorer(Protocol):
    def score(self, speaker: Speaker, texts: Sequence[str]) -> list[Scores]:
        """This blocks."""


class Heads:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._heads = {who: Head(file_of(who), questions) for who, questions in QUESTIONS.items()}
        self.score("user", ["warm"])

    def score(self, speaker: Speaker, texts: Sequence[str]) -> list[Scores]:
        plains = [plain(text) for text in texts]
        return self._heads[speaker].score(plains, self._embedder.embed(plains))


def file_of(speaker: Speaker) -> Path:
    return Path(__file__).with_name(f"heads-{speaker}.npz")
