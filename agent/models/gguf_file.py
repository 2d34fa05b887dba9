"""Telling a GGUF file from any other, without loading the `gguf` package."""

from pathlib import Path


def is_gguf(path: Path) -> bool:
    with path.open("rb") as content:
        return content.read(4) == b"GGUF"
