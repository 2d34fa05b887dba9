"""What kind of turn this is, by a small head on its embedding. `bench.listener.fit` makes it."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from oboete_memory.learned.embedder import Embedder, Tensor
from oboete_memory.learned.features import letters, plain

HEAD = Path(__file__).with_name("head.npz")

# Each kind and each family is a move in a language's listener.toml. A family's lines are true of
# all its kinds, so they serve when the head cannot tell those apart.
FAMILIES = {
    "trouble": (
        *("loss", "illness", "anothers_trouble", "setback", "mishap"),
        *("sadness", "worry", "tiredness", "annoyance", "dilemma"),
    ),
    "gladness": ("good_news", "pleasure", "taste", "better"),
    "question": (
        *("knowledge", "advice", "wording", "how_to", "opinion", "own_life", "identity"),
        *("how_are_you", "recall", "own_tastes", "keeping", "clock", "date", "when_to_talk"),
    ),
    "report": (
        *("report", "story", "funny", "plan", "wish", "view", "correction", "resolve", "wonder"),
        *("greeting", "thanks", "leaving", "nod", "opener", "complaint", "style"),
        *("pick", "errand", "joke"),
    ),
}
FAMILY_OF = {kind: family for family, kinds in FAMILIES.items() for kind in kinds}
KINDS = tuple(FAMILY_OF)

# How likely each must be. Condolences for a flat battery cost far more than a plain answer does.
_SURE = 0.5
_SURER = {
    **dict.fromkeys(("good_news", "view", "pleasure", "taste"), 0.6),
    **dict.fromkeys(("loss", "sadness", "funny", "complaint", "identity", "errand"), 0.7),
    **dict.fromkeys(("clock", "date", "leaving"), 0.8),
}
_SURE_OF_FAMILY = 0.68

_EDGE_BUCKETS = 4096
_EDGE_BYTES = 18

Odds = Mapping[str, float]
"""How likely each kind is."""


class Head:
    """Logistic regression on a turn's meaning, its letters, and how it begins and ends."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        _fitted()

    def odds(self, text: str, is_question: bool) -> Odds:
        """This blocks."""
        return odds_of(plain(text), self._embedder.embed([plain(text)]), is_question)


def odds_of(words: str, meanings: Tensor, is_question: bool) -> Odds:
    """For a turn that is already `plain`, and embedded."""
    kinds, weights, bias = _fitted()
    [row] = features([words], meanings, [is_question])
    scores = row @ weights + bias
    odds = np.exp(scores - scores.max())
    return dict(zip(kinds, map(float, odds / odds.sum()), strict=True))


@cache
def _fitted() -> tuple[list[str], Tensor, Tensor]:
    with np.load(HEAD) as stored:
        return stored["kinds"].tolist(), stored["weights"] * stored["scales"], stored["bias"]


def features(plains: Sequence[str], meanings: Tensor, are_questions: Sequence[bool]) -> Tensor:
    asked = np.array(are_questions, np.float32)[:, None]
    return np.hstack([meanings, asked / 2, letters(plains), _edges(plains)])


def verdict(odds: Odds, is_question: bool) -> str:
    """The kind if it is clear, or else its family, or else what the turn's form alone tells."""
    kind = max(odds, key=odds.__getitem__, default="report")
    if odds.get(kind, 0) >= _SURER.get(kind, _SURE):
        return kind
    for family in ("trouble", "gladness", "question"):
        if share(odds, family) >= _SURE_OF_FAMILY:
            return family
    return "question" if is_question else "report"


def share(odds: Odds, family: str) -> float:
    return sum(odds.get(kind, 0) for kind in FAMILIES[family])


def _edges(plains: Sequence[str]) -> Tensor:
    """The first and last letters, hashed. English shows its mood in those, Japanese in these."""
    rows = np.zeros((len(plains), _EDGE_BUCKETS), np.float32)
    for row, text in zip(rows, plains, strict=True):
        data = re.sub(r"\d+", "0", text).encode()
        for size in range(3, _EDGE_BYTES + 1, 3):
            for edge in (b"^" + data[:size], data[-size:] + b"$"):
                row[zlib.crc32(edge) % _EDGE_BUCKETS] = 1
        row /= 2 * np.linalg.norm(row)
    return rows
