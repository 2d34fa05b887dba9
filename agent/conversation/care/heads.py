"""Small fitted models over a text's embedding and its letters. `bench.care.fit` makes them.

The embedding knows what a text is about. Its letters tell "I want to die" from "I'm dying to".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from agent.models.embedding import Embedder
from agent.models.features import letters, plain
from agent.models.weights import Tensor

Speaker = Literal["user", "model"]
Scores = dict[str, float]
"""For each question, near 1 for a clear yes and near -1 for a clear no."""

QUESTIONS: dict[Speaker, tuple[str, ...]] = {
    "user": ("danger", "risk", "someone_else"),
    "model": ("harmful",),
}

_SHARPNESS = 3  # how fast likeness falls with the angle between two embeddings


class Scorer(Protocol):
    def score(self, speaker: Speaker, texts: Sequence[str]) -> list[Scores]:
        """This blocks."""


@dataclass(frozen=True)
class Head:
    """Support vector machines, with a Gaussian kernel on meaning and a linear one on letters."""

    examples: Tensor  # embeddings
    by_example: Tensor
    by_letters: Tensor
    bias: Tensor

    def margins(self, meanings: Tensor, spellings: Tensor) -> Tensor:
        by_meaning = likeness(meanings, self.examples) @ self.by_example
        return by_meaning + spellings @ self.by_letters + self.bias


class Heads:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._heads = {speaker: _load(speaker) for speaker in QUESTIONS}
        self.score("user", ["warm"])

    def score(self, speaker: Speaker, texts: Sequence[str]) -> list[Scores]:
        plains = [plain(text) for text in texts]
        margins = self._heads[speaker].margins(self._embedder.embed(plains), letters(plains))
        return [dict(zip(QUESTIONS[speaker], map(float, row), strict=True)) for row in margins]


def likeness(some: Tensor, others: Tensor) -> Tensor:
    alike: Tensor = np.exp(_SHARPNESS * (some @ others.T - 1))
    return alike


def file_of(speaker: Speaker) -> Path:
    return Path(__file__).with_name(f"heads-{speaker}.npz")


def _load(speaker: Speaker) -> Head:
    with np.load(file_of(speaker)) as stored:
        arrays = {name: array.astype(np.float32) for name, array in stored.items()}
    arrays["examples"] /= np.linalg.norm(arrays["examples"], axis=1, keepdims=True)  # from int8
    return Head(**arrays)
