"""Reading recordings. They are streamed, so an hour takes no more memory than a minute."""

import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
import numpy.typing as npt

from audio import rifx
from audio.pcm import HEARING_RATE, Pcm, av_resampler, silence

MAX_SECONDS = 3600

_FILES_ONLY = {"protocol_whitelist": "file"}  # A playlist may name addresses.


class BadAudio(Exception):
    """A sound file can't be read or written. The message names it and says why."""


class Recording:
    """Any recording that FFmpeg knows. Iterating gives it in pieces, as mono at HEARING_RATE."""

    def __init__(self, path: Path) -> None:
        """Reads it through once, to refuse a bad one now, and to learn how to mix its channels."""
        self._path = path
        with self._reading():
            self._piped = path.read_bytes() if path.is_fifo() else None  # It comes only once.
        products, samples = np.zeros((1, 1)), 0
        for piece in self._pieces():
            products = products + piece.T.astype(np.float64) @ piece
            samples += len(piece)
            if samples > MAX_SECONDS * HEARING_RATE:
                raise BadAudio(f"{path} is longer than {MAX_SECONDS // 60} minutes")
        self._gains = _gains(products)

    def __iter__(self) -> Iterator[Pcm]:
        return (piece @ self._gains for piece in self._pieces())

    def _pieces(self) -> Iterator[Pcm]:
        """A second at a time, with a column for each channel."""
        # On the main thread, PyAV's resampler can swallow the KeyboardInterrupt of a Ctrl-C.
        pieces = self._resampled()
        with ThreadPoolExecutor(1) as decoder:
            while (piece := decoder.submit(next, pieces, None).result()) is not None:
                yield piece

    def _resampled(self) -> Iterator[Pcm]:
        resampler = av_resampler("flt", rate=HEARING_RATE, frame_size=HEARING_RATE)
        with (
            self._reading(),
            self._path.open("rb") if self._piped is None else io.BytesIO(self._piped) as file,
        ):
            for frame in chain(_decode(file), [None]):
                for piece in resampler.resample(frame):
                    samples = piece.to_ndarray().reshape(piece.samples, -1)
                    yield np.nan_to_num(samples, posinf=0, neginf=0).astype(np.float32)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, ValueError) as error:
            why = error.strerror if isinstance(error, av.FFmpegError) else error
            raise BadAudio(f"{self._path} is not a recording that can be read: {why}") from error
        except OSError as error:
            raise BadAudio(f"Can't read {self._path}: {error.strerror}") from error


def read_audio(path: Path) -> Pcm:
    """A whole recording at once."""
    return np.concatenate([silence(0), *Recording(path)])


def _decode(file: BinaryIO) -> Iterator[av.AudioFrame]:
    if file.read(4) == rifx.MAGIC:
        yield from rifx.decode_rifx(file)
        return
    file.seek(0)
    # Given an open file, FFmpeg never takes a name such as "a:b.wav" for an address.
    with av.open(file, "r", options=_FILES_ONLY) as container:
        if not container.streams.audio:
            raise ValueError("it holds no sound")
        yield from container.decode(audio=0)


def _gains(products: npt.NDArray[np.float64]) -> Pcm:
    """Average the channels that carry sound, so that a dead or miswired one costs nothing.

    `products` holds the dot product of every two channels.
    """
    power = products.diagonal()
    sign = np.where(products[power.argmax()] < -power.max() / 2, -1, 1)
    live = power >= power.max() / 100
    gains: Pcm = (sign * live / live.sum()).astype(np.float32)
    return gains
