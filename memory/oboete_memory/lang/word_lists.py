"""Matching one language's sensitive words against a text. en/sensitive.toml explains the format."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


def entries(block: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,\n]", block) if entry.strip()]


class WordLists:
    """For a language that puts spaces between words."""

    # Not \b, which sees no edge between a Latin letter and kana.
    _edges = r"(?<![a-z0-9])(?:{})(?:e?s)?(?![a-z0-9])"

    def __init__(self, folder: Path) -> None:
        files = sorted(folder.glob("sensitive*.toml"))
        self._kinds = tomllib.loads("".join(file.read_text(encoding="utf-8") for file in files))
        self._parts = self._kinds.pop("parts")
        self._harmless = self._compile(self._kinds.pop("harmless"))
        self._patterns = {kind: self._compile(table) for kind, table in self._kinds.items()}

    def category_of(self, text: str) -> str | None:
        return next(self._kinds_in(self._harmless.sub("・", text)), None)

    def _kinds_in(self, text: str) -> Iterator[str]:
        return (kind for kind, pattern in self._patterns.items() if pattern.search(text))

    def _compile(self, table: dict[str, str]) -> re.Pattern[str]:
        patterns = [
            re.sub(r"<([a-z_]+)>", lambda name: f"(?:{self._parts[name[1]]})", line)
            for line in table["patterns"].splitlines()
        ]
        terms = [self._term(term) for term in entries(table["terms"])]
        return re.compile(self._edges.format("|".join(patterns + terms)))

    def _term(self, term: str) -> str:
        return re.escape(term).replace(r"\ ", "[ -]?").replace("'", "'?").replace(r"\*", "[a-z]*")


@dataclass(frozen=True)
class Screening:
    sensitive: WordLists
    instruction: re.Pattern[str]  # Words that would steer a model.
    cleared_below: float = -0.8  # The head's score under which a listed word is taken as harmless.
