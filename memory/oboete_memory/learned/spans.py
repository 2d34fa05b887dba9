"""Where in a clause its value stands. `bench.extraction.fit` fits the weights.

A linear model scores each word as the value's first, as its last, and as lying inside it. Words
that it has never met count as content, so it finds a topic by what surrounds it.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt

from oboete_memory.kinds import BUILT_IN
from oboete_memory.lang.grammar import Word
from oboete_memory.lang.lexicon import Span
from oboete_memory.learned.embedder import Tensor

BUCKETS = 2**17
FIRST, LAST, INSIDE = range(3)

_EDGE = Word("", "edge", 0, 0)


class SpanFinder:
    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._weights = stored["weights"].astype(np.float32)

    def find(self, words: Sequence[Word], key: str) -> Span:
        scores = span_scores(self._weights[features(words, key)].sum(axis=1))
        first, last = divmod(int(scores.argmax()), len(words))
        return Span(words[first].start, words[last].end)


def features(words: Sequence[Word], key: str) -> npt.NDArray[np.int64]:
    """A row of buckets for each word."""
    sorts = (
        key,
        "clause" if BUILT_IN[key].is_clause else "phrase",
    )  # What one kind learns, all do.
    padded = [_EDGE, _EDGE, *words, _EDGE, _EDGE]
    rows = []
    for at in range(len(words)):
        near = padded[at : at + 5]
        texts, tags = [word.text for word in near], [word.tag for word in near]
        facts = [
            *texts,
            *tags,
            *(f"{texts[n]} {texts[n + 1]}" for n in range(4)),
            *(f"{tags[n]} {tags[n + 1]}" for n in range(4)),
            *(f"{texts[n]} {tags[2]}" for n in (1, 3)),
            *(f"{tags[n]} {texts[2]}" for n in (1, 3)),
            " ".join(tags[1:4]),
            "",
        ]
        named = (f"{sort} {n} {fact}" for sort in sorts for n, fact in enumerate(facts))
        rows.append([zlib.crc32(name.encode(errors="replace")) % BUCKETS for name in named])
    return np.array(rows)


def span_scores(by_word: Tensor) -> Tensor:
    """At [first, last], the score of that span."""
    through = by_word[:, INSIDE].cumsum()
    opening = by_word[:, FIRST] - through + by_word[:, INSIDE]
    scores = opening[:, None] + by_word[:, LAST] + through
    return np.where(np.tri(len(scores), k=-1, dtype=bool), -np.inf, scores)
