"""Oboete's models: those of `models.lock`, the sentence model, and any that the user chose."""

import os
from collections.abc import Callable
from pathlib import Path

from oboete_memory.models.embedding import EMBEDDING_LOCK
from oboete_memory.models.folder import (
    ModelError,
    ModelFolder,
    Progress,
    UnusableModel,
    models_folder,
)
from oboete_memory.models.lock import PinnedModel, read_pins

__all__ = ["Library", "ModelError", "Progress", "read_lock"]


def read_lock() -> dict[str, PinnedModel]:
    # A wheel carries the lock beside this module; a checkout keeps it at the top.
    here = Path(__file__).parent
    folder = here if (here / "models.lock").exists() else here.parents[1]
    return read_pins(folder / "models.lock") | read_pins(EMBEDDING_LOCK)


class Library(ModelFolder):
    def __init__(self, folder: Path, pins: dict[str, PinnedModel] | None = None) -> None:
        super().__init__(folder, pins or read_lock())

    def names(self, kind: str | None = None) -> list[str]:
        return [name for name, pin in self._pins.items() if kind in (None, pin.kind)]

    def pin(self, name: str) -> PinnedModel:
        if name in self._pins:
            return self._pins[name]
        return PinnedModel.model_validate_json(self._place(name, ".json").read_bytes())

    def knows(self, name: str) -> bool:
        try:
            self.pin(name)
        except (OSError, ValueError):
            return False
        return True

    def adopt(self, name: str, pin: PinnedModel) -> None:
        """Keep the pin of a model that the user chose, so that it is found with no network."""
        draft = self._place(name, f".{os.getpid()}.draft")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_text(pin.model_dump_json(), "utf-8")
            draft.replace(self._place(name, ".json"))
        except OSError as error:
            raise ModelError(f"Can't install {name} in {self._folder}: {error}") from error

    def fetch_command(self, name: str) -> str:
        """What installs or repairs the model, for a message."""
        elsewhere = f' --models-dir "{self._folder}"' if self._folder != models_folder() else ""
        what = name if name in self._pins else f"--chat-model {name}"
        return f"`oboete models fetch {what}{elsewhere}`"

    def _how_to_retry(self, name: str) -> str:
        return f"Run {self.fetch_command(name)} to try again."

    def _convert(self, name: str, source: Path, target: Path, go_on: Callable[[], None]) -> None:
        from agent.models.convert import convert

        try:
            convert(self.pin(name), source, target, go_on)
        except (ValueError, LookupError, TypeError) as error:
            raise UnusableModel(f"Can't use {name}: {error}. Try another GGUF file.") from error
