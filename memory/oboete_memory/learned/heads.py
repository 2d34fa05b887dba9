"""The fitted models that the extractor and the checks use. `bench.extraction.fit` makes them.

Each head is fitted twice: on meaning and letters, and, for use with no embedder, on letters alone.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from oboete_memory.kinds import AVOIDED, FACT, NAME, PLAN, TOPIC
from oboete_memory.lang.grammar import KEY_OF
from oboete_memory.learned import Scores
from oboete_memory.learned.embedder import Embedder

if TYPE_CHECKING:
    from oboete_memory.learned.head import Head
    from oboete_memory.learned.spans import SpanFinder

Name = Literal["wishes", "sensitive"]

FREE_TEXT = (NAME.key, AVOIDED.key, TOPIC.key, PLAN.key, FACT.key)
QUESTIONS: dict[Name, tuple[str, ...]] = {
    "wishes": (*FREE_TEXT, *KEY_OF),
    "sensitive": ("sensitive",),
}
SPANS = Path(__file__).with_name("spans.npz")


def score(name: Name, text: str, embedder: Embedder | None) -> Scores:
    """This blocks. It takes one text at a time, since others may be waiting for the embedder."""
    from oboete_memory.learned.features import plain

    plains: Sequence[str] = [plain(text)]
    meanings = embedder.embed(plains) if embedder else None
    return _head(name, bool(embedder)).score(plains, meanings)[0]


def load_heads(by_meaning: bool) -> None:
    """Now, and not at their first use. This blocks."""
    span_finder()
    for name in QUESTIONS:
        _head(name, by_meaning)


def file_of(name: Name, by_meaning: bool) -> Path:
    return Path(__file__).with_name(f"{name}-by-{'meaning' if by_meaning else 'letters'}.npz")


@cache
def span_finder() -> "SpanFinder":
    from oboete_memory.learned.spans import SpanFinder

    return SpanFinder(SPANS)


@cache
def _head(name: Name, by_meaning: bool) -> "Head":
    from oboete_memory.learned.head import Head

    return Head(file_of(name, by_meaning), QUESTIONS[name])
