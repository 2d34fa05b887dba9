"""The two shapes that sound takes inside Oboete: mono float32, in 20 ms frames."""

import av
import numpy as np
import numpy.typing as npt

Pcm = npt.NDArray[np.float32]

FRAME_SECONDS = 0.02
HEARING_RATE = 16_000
HEARING_FRAME = 320
SPEAKING_RATE = 48_000
SPEAKING_FRAME = 960


def silence(samples: int) -> Pcm:
    return np.zeros(samples, np.float32)


def to_int16(pcm: Pcm) -> npt.NDArray[np.int16]:
    return (np.clip(pcm, -1, 1) * 32767).astype(np.int16)


def resample(pcm: Pcm, rate: int, to: int) -> Pcm:
    """Resample a whole clip."""
    if rate == to or not len(pcm):
        return pcm
    frame = av.AudioFrame.from_ndarray(pcm[np.newaxis], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler("flt", "mono", to, threads=1)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([silence(0), *(f.to_ndarray()[0] for f in frames)], dtype=np.float32)


def frames_of(pcm: Pcm, size: int) -> Pcm:
    """The clip as rows of `size` samples, the last one padded with silence."""
    return np.pad(pcm, (0, -len(pcm) % size)).reshape(-1, size)


def decibels(frames: Pcm) -> Pcm:
    """The level of a frame, or of each row, relative to full scale."""
    level: Pcm = 10 * np.log10(np.mean(np.square(frames), axis=-1) + 1e-10)
    return level
