"""The boundary that a sentence model stands behind."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

    Tensor = npt.NDArray[np.float32]
else:
    Tensor = Any


class Embedder(Protocol):
    """The heads were fitted on sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."""

    def embed(self, texts: Sequence[str]) -> Tensor:
        """One row of length 1 for each text. This blocks."""
