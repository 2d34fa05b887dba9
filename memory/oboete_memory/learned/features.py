"""How a text is put to the small fitted models that sit on its embedding."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from oboete_memory.learned.embedder import Tensor
from oboete_memory.text import folded

_BUCKETS = 16384
_GRAMS = (1, 2, 3, 4, 5)


def plain(text: str) -> str:
    """Without case or punctuation, which a recogniser writes as it pleases."""
    words = re.sub(r"[\W_]+", " ", re.sub("['’]", "", folded(text))).strip()
    return re.sub(r"(?<![a-z0-9]) (?![a-z0-9])", "", words)


def letters(plains: Sequence[str]) -> Tensor:
    """Which runs of letters each text has, hashed."""
    rows = np.zeros((len(plains), _BUCKETS), np.float32)
    for row, text in zip(rows, (f" {each} " for each in plains), strict=True):
        runs = {text[at : at + n] for n in _GRAMS for at in range(len(text) - n + 1)}
        row[[zlib.crc32(run.encode()) % _BUCKETS for run in runs]] = 1
        row /= np.linalg.norm(row)
    return rows
