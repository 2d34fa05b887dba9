"""What the languages' turn endings share."""

from collections.abc import Collection
from typing import Literal

Completeness = Literal["finished", "unclear", "unfinished"]
"""Of a sentence. It is unclear if one could well stop there, and as well go on."""


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def is_made_of(text: str, parts: Collection[str]) -> bool:
    """Whether the text is one or more of the parts, end to end. A regex would backtrack."""
    reached = {0}
    for start in range(len(text)):
        if start in reached:
            reached.update(start + len(part) for part in parts if text.startswith(part, start))
    return bool(text) and len(text) in reached
