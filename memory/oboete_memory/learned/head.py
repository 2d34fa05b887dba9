"""A small fitted model over a text's embedding and its letters. `bench.fitting` makes one.

The embedding knows what a text is about. Its letters tell "I want to die" from "I'm dying to".
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from oboete_memory.learned import Scores
from oboete_memory.learned.embedder import Tensor
from oboete_memory.learned.features import letters

_SHARPNESS = 3  # how fast likeness falls with the angle between two embeddings


class Head:
    """Support vector machines, with a Gaussian kernel on meaning and a linear one on letters."""

    def __init__(self, file: Path, questions: Sequence[str]) -> None:
        with np.load(file) as stored:
            arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        self._questions = questions
        examples = arrays["examples"]  # from int8
        self._examples = examples / np.linalg.norm(examples, axis=1, keepdims=True)
        self._by_example, self._by_letters = arrays["by_example"], arrays["by_letters"]
        self._bias = arrays["bias"]

    def score(self, plains: Sequence[str], meanings: Tensor | None) -> list[Scores]:
        """A head that was fitted on letters alone takes no meanings."""
        margins = letters(plains) @ self._by_letters + self._bias
        if meanings is not None:
            margins += likeness(meanings, self._examples) @ self._by_example
        return [dict(zip(self._questions, map(float, row), strict=True)) for row in margins]


def likeness(some: Tensor, others: Tensor) -> Tensor:
    alike: Tensor = np.exp(_SHARPNESS * (some @ others.T - 1))
    return alike
