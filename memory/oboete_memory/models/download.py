"""Get a pinned file from Hugging Face, in a way that can be stopped at any moment, and resumed."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, BinaryIO

from huggingface_hub import constants, hf_hub_url
from huggingface_hub.file_download import http_get
from tqdm import tqdm

from oboete_memory.models.checksums import file_checksum
from oboete_memory.models.lock import PinnedFile, PinnedModel

_REPORT_EVERY = 0.1  # seconds

constants.HF_HUB_DISABLE_TELEMETRY = True
# Progress is seen, and kept, a chunk at a time. The client's own 10 MB is long on a slow line.
constants.DOWNLOAD_CHUNK_SIZE = 2**18


class DownloadError(Exception):
    """Says which file did not arrive, and why."""


class _NoBar(tqdm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(disable=True)


def transfer(url: str, sink: BinaryIO, size: int) -> None:
    """Write what `sink` still lacks. (`hf_hub_download` starts afresh in every process.)"""
    http_get(url, sink, resume_size=sink.tell(), expected_size=size, tqdm_class=_NoBar)


def download(
    pin: PinnedModel, file: PinnedFile, folder: Path, arrived: Callable[[int], None]
) -> None:
    """`arrived` is told the bytes so far, even while none come. If it raises, the download ends."""
    target = folder / file.name
    if target.exists():  # from an earlier attempt
        if target.stat().st_size < file.size:
            _complete(pin, file, target, arrived)
        if file_checksum(target) == file.sha256:
            return
        target.unlink()
    _complete(pin, file, target, arrived)
    if file_checksum(target) != file.sha256:
        target.unlink()
        raise DownloadError(f"{file.path} of {pin.repository} does not match its checksum.")


def _complete(
    pin: PinnedModel, file: PinnedFile, target: Path, arrived: Callable[[int], None]
) -> None:
    url = hf_hub_url(pin.repository, file.path, revision=pin.revision)
    outcome: Future[None] = Future()

    def run(sink: BinaryIO) -> None:
        try:
            transfer(url, sink, file.size)
            outcome.set_result(None)
        except Exception as error:  # The hub's client raises its HTTP library's errors too.
            outcome.set_exception(error)

    # The client waits out a dead line for a minute. An executor's thread would hold up the exit
    # for that long; a daemon does not, and it ends at its next write once the file is closed.
    with target.open("ab") as sink:
        threading.Thread(target=run, args=[sink], name="download", daemon=True).start()
        while wait([outcome], _REPORT_EVERY).not_done:
            if (count := sink.tell()) > file.size:
                return  # It is some other file, as its checksum will show.
            arrived(count)
    if error := outcome.exception():
        raise DownloadError(
            f"Can't download {file.path} of {pin.repository} ({' '.join(str(error).split())}). "
            "Check the network and the free disk space."
        ) from error
