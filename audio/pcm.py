"""The two shapes that sound takes inside Oboete: mono float32, in 20 ms frames."""

from collections.abc import Iterable, Iterator
from functools import partial

import av
import numpy as np
import numpy.typing as npt

Pcm = npt.NDArray[np.float32]

FRAME_SECONDS = 0.02
HEARING_RATE = 16_000
HEARING_FRAME = 320
SPEAKING_RATE = 48_000
SPEAKING_FRAME = 960

# It would start a thread for each core. The older PyAV that macOS 13 gets can't be told not to.
av_resampler = partial(av.AudioResampler)
if int(av.__version__.partition(".")[0]) >= 18:
    av_resampler = partial(av.AudioResampler, threads=1)


def silence(samples: int) -> Pcm:
    return np.zeros(samples, np.float32)


def to_int16(pcm: Pcm) -> npt.NDArray[np.int16]:
    return (np.clip(pcm, -1, 1) * 32767).astype(np.int16)


class Resampler:
    """For sound that comes in pieces. It holds back a few samples until it is flushed."""

    def __init__(self, rate: int, to: int) -> None:
        self._rate = rate
        self._resampler = av_resampler("flt", "mono", to)

    def push(self, pcm: Pcm) -> Pcm:
        if not len(pcm):
            return pcm
        frame = av.AudioFrame.from_ndarray(pcm[np.newaxis], format="flt", layout="mono")
        frame.sample_rate = self._rate
        return self._run(frame)

    def flush(self) -> Pcm:
        return self._run(None)

    def _run(self, frame: av.AudioFrame | None) -> Pcm:
        pieces = (each.to_ndarray()[0] for each in self._resampler.resample(frame))
        return np.concatenate([silence(0), *pieces], dtype=np.float32)


def resample(pcm: Pcm, rate: int, to: int) -> Pcm:
    """Resample a whole clip."""
    if rate == to or not len(pcm):
        return pcm
    resampler = Resampler(rate, to)
    return np.concatenate([resampler.push(pcm), resampler.flush()])


def frames_of(pcm: Pcm, size: int) -> Pcm:
    """The clip as rows of `size` samples, the last one padded with silence."""
    return np.pad(pcm, (0, -len(pcm) % size)).reshape(-1, size)


def stream_frames(pieces: Iterable[Pcm], size: int) -> Iterator[Pcm]:
    """As `frames_of`, for sound that comes in pieces of any length."""
    rest = silence(0)
    for piece in pieces:
        rest = np.concatenate([rest, piece])
        whole, rest = np.split(rest, [len(rest) - len(rest) % size])
        yield from whole.reshape(-1, size)
    yield from frames_of(rest, size)


def decibels(frames: Pcm) -> Pcm:
    """The level of a frame, or of each row, relative to full scale."""
    level: Pcm = 10 * np.log10(np.mean(np.square(frames), axis=-1) + 1e-10)
    return level


def amplified(pcm: Pcm, by_decibels: float) -> Pcm:
    """Peaks that would clip are rounded off."""
    scaled: Pcm = pcm * np.float32(10 ** (by_decibels / 20))
    return np.tanh(scaled) if by_decibels > 0 else scaled
