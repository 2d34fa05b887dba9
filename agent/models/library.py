"""The folder of installed models. A model is either whole and verified, or absent."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from agent.models.lock import PinnedFile, PinnedModel, read_lock

Progress = Callable[[str, int, int], None]
"""Told a model's name, the bytes that have arrived, and the bytes in all."""


class ModelError(Exception):
    """A model can't be had. The message says what to do."""


class Library:
    def __init__(self, folder: Path, pins: dict[str, PinnedModel] | None = None) -> None:
        self._folder = folder
        self._pins = pins or read_lock()

    def names(self, kind: str) -> list[str]:
        return [name for name, pin in self._pins.items() if pin.kind == kind]

    def path(self, name: str, progress: Progress = lambda *_: None) -> Path:
        """The model's folder. Only a model that is not there yet needs the network."""
        home = self._home(name)
        if not home.exists():
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with FileLock(self._folder / f"{name}.lock"):
                    if not home.exists():
                        self._install(name, progress)
            except OSError as error:
                raise ModelError(f"Can't install {name} in {self._folder}: {error}") from error
        return home

    def _home(self, name: str) -> Path:
        return self._folder / f"{name}-{self._pins[name].fingerprint}"

    def _install(self, name: str, progress: Progress) -> None:
        from agent.models.convert import convert

        pin = self._pins[name]
        work = self._folder / f"{name}.partial"
        downloads, ready = work / "downloads", work / "ready"
        done = 0

        def arrived(count: int) -> None:
            progress(name, done + count, pin.size)

        for file in pin.files:
            arrived(0)
            _download(pin, file, downloads, arrived)
            done += file.size
        arrived(0)
        shutil.rmtree(ready, ignore_errors=True)
        ready.mkdir()
        convert(pin, downloads, ready)
        ready.rename(self._home(name))
        shutil.rmtree(work)


def _download(
    pin: PinnedModel, file: PinnedFile, folder: Path, arrived: Callable[[int], None]
) -> None:
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        count = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            self.count += int(n)
            arrived(min(self.count, file.size))

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        hf_hub_download(
            pin.repository,
            file.path,
            revision=pin.revision,
            local_dir=folder,
            token=False,
            tqdm_class=Reporter,
        )
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise ModelError(
            f"Can't download {file.path} of {pin.repository}. Check the network and the free "
            f"disk space, then run `oboete models fetch`. ({error})"
        ) from error
    with (folder / file.path).open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    if digest != file.sha256:
        (folder / file.path).unlink()
        raise ModelError(
            f"{file.path} of {pin.repository} does not match models.lock and was deleted. "
            "Run `oboete models fetch` to try again."
        )
