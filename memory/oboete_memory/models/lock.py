"""A lock file pins each file of a model by revision, size and SHA-256."""

import hashlib
import re
import tomllib
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter, field_validator


def is_plain_path(path: str) -> bool:
    """Whether it stays inside its folder, on every system."""
    return all(re.fullmatch(r"\w[\w.+ -]*", part) for part in path.split("/"))


class PinnedFile(BaseModel):
    path: str
    size: int
    sha256: str

    @field_validator("path")
    @classmethod
    def _check(cls, path: str) -> str:
        if not is_plain_path(path):
            raise ValueError("not a plain path")
        return path

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class PinnedModel(BaseModel):
    kind: Literal["whisper", "llama-safetensors", "gguf", "bert", "piper"]
    repository: str
    revision: str = Field(pattern="^[0-9a-f]{40}$")
    licence: str
    files: list[PinnedFile]
    installed: str | None = None  # the `folder_checksum` of what they are converted to
    converted_size: int | None = None
    layout: str = ""  # names what they are converted to, once that has changed

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_ready_made(self) -> bool:
        return self.kind in ("gguf", "piper")

    @property
    def gguf_size(self) -> int | None:
        return self.size if self.is_ready_made else self.converted_size

    @property
    def room_needed(self) -> int:
        """For the files and, beside them, their conversion, which is at most about half as big."""
        return self.size + (0 if self.is_ready_made else self.converted_size or self.size // 2)

    @property
    def fingerprint(self) -> str:
        """Changes with any file, so that a new pin is never mistaken for an installed one."""
        pinned = "".join(file.sha256 for file in self.files) + self.layout
        return hashlib.sha256(pinned.encode()).hexdigest()[:12]


def read_pins(lock: Path) -> dict[str, PinnedModel]:
    with lock.open("rb") as file:
        return TypeAdapter(dict[str, PinnedModel]).validate_python(tomllib.load(file))
