"""The folder of installed models. A model arrives there whole and verified, or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from oboete_memory.models.checksums import folder_checksum
from oboete_memory.models.lock import PinnedModel

Progress = Callable[[str, int, int], None]
"""Told a model's name, the bytes that have arrived, and the bytes in all. It may raise, to stop."""

_RECEIPT = ".sha256"  # in a model's folder: its checksum when it was installed


class ModelError(Exception):
    """A model can't be had. The message says what to do."""


class UnusableModel(ModelError):
    """Its files arrived whole, but can't be converted."""


def models_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("OBOETE_MODELS_DIR") or user_cache_path("oboete") / "models")


class ModelFolder:
    """Its methods block. What downloads and converts is imported only for a missing model."""

    def __init__(self, folder: Path, pins: dict[str, PinnedModel]) -> None:
        self._folder = folder
        self._pins = pins

    def pin(self, name: str) -> PinnedModel:
        return self._pins[name]

    def has(self, name: str) -> bool:
        return self._home(name).exists()

    def path(self, name: str, progress: Progress = lambda *_: None) -> Path:
        """The model's folder, unread. Only a model that is not there yet needs the network."""
        home = self._home(name)
        if not home.exists():
            self._install(name, progress, unless=home.exists)
        return home

    def repair(self, name: str, progress: Progress = lambda *_: None) -> bool:
        """Read every byte of the model, and install it anew if it is damaged. True if it was."""
        if not self.has(name):
            self.path(name, progress)
            return False
        if self._is_intact(name):
            return False
        try:
            self._install(name, progress, unless=lambda: self._is_intact(name))
        except ModelError as error:
            raise ModelError(f"{name} is damaged. {error}") from error
        return True

    def _convert(self, name: str, source: Path, target: Path, go_on: Callable[[], None]) -> None:
        """A long conversion calls `go_on` often, which may raise."""
        from oboete_memory.models.convert import write_bert

        write_bert(source, target)

    def _how_to_retry(self, name: str) -> str:
        return "The next attempt goes on from what has arrived."

    def _place(self, name: str, suffix: str) -> Path:
        return self._folder / (quote(name.replace("/", "--"), safe="") + suffix)

    def _home(self, name: str) -> Path:
        return self._place(name, f"-{self.pin(name).fingerprint}")

    def _is_intact(self, name: str) -> bool:
        home = self._home(name)
        try:
            found = folder_checksum(home)
            # Other versions of the converting libraries may write other bytes than the pinned ones.
            return (
                found == self.pin(name).installed
                or found.encode() == (home / _RECEIPT).read_bytes()
            )
        except OSError:
            return False

    def _install(self, name: str, progress: Progress, unless: Callable[[], bool]) -> None:
        from filelock import FileLock

        from oboete_memory.models.download import DownloadError

        size = self.pin(name).size

        def keep_waiting() -> bool:
            progress(name, 0, size)
            return False

        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._place(name, ".lock")).acquire(cancel_check=keep_waiting):
                if unless():  # Another process has just done it.
                    progress(name, size, size)
                    return
                self._build(name, progress)
        except DownloadError as error:
            raise ModelError(f"{error} {self._how_to_retry(name)}") from error
        except OSError as error:
            raise ModelError(f"Can't install {name} in {self._folder}: {error}") from error

    def _build(self, name: str, progress: Progress) -> None:
        """What has been downloaded stays until it is converted, for the next attempt."""
        from oboete_memory.models.download import download

        pin, home, work = self.pin(name), self._home(name), self._place(name, ".partial")
        downloads, ready, damaged = work / "downloads", work / "ready", work / "damaged"
        for leftover in (ready, damaged):
            shutil.rmtree(leftover, ignore_errors=True)
        downloads.mkdir(parents=True, exist_ok=True)
        self._make_room(name, downloads)
        done = 0

        def arrived(count: int = 0) -> None:
            progress(name, done + count, pin.size)

        for file in pin.files:
            arrived()
            download(pin, file, downloads, arrived)
            done += file.size
        arrived()
        ready.mkdir()
        try:
            self._convert(name, downloads, ready, arrived)
        except UnusableModel:
            shutil.rmtree(work)
            raise
        (ready / _RECEIPT).write_text(folder_checksum(ready))
        if home.exists():
            home.rename(damaged)
        ready.rename(home)
        shutil.rmtree(work, ignore_errors=True)

    def _make_room(self, name: str, downloads: Path) -> None:
        pin = self.pin(name)
        needed = pin.room_needed
        for path in list(downloads.iterdir()):
            if path.name in {file.name for file in pin.files}:
                needed -= path.stat().st_size
            else:  # of an earlier pin
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if needed > (free := shutil.disk_usage(downloads).free):
            raise ModelError(
                f"{name} needs {needed / 1e6:,.0f} MB of disk space in {self._folder}, and "
                f"{free / 1e6:,.0f} MB is free. Make room, or choose another folder for models."
            )
