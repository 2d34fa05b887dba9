"""Recordings on disk."""

import wave
from pathlib import Path

import av
import numpy as np

from audio.pcm import HEARING_RATE, Pcm, resample, silence, to_int16

MAX_SECONDS = 3600


class BadAudio(Exception):
    """A file can't be heard. The message names it and says why."""


def read_audio(path: Path) -> Pcm:
    """Any recording that FFmpeg knows, as mono at HEARING_RATE."""
    chunks = []
    try:
        # Given an open file, FFmpeg never takes a name such as "a:b.wav" for an address.
        with path.open("rb") as file, av.open(file, "r", options=_FILES_ONLY) as container:
            if not container.streams.audio:
                raise BadAudio(f"{path} holds no sound")
            resampler = av.AudioResampler("fltp", rate=HEARING_RATE, threads=1)
            seconds = 0.0
            for frame in container.decode(audio=0):
                seconds += frame.samples / frame.sample_rate
                if seconds > MAX_SECONDS:
                    raise BadAudio(f"{path} is longer than {MAX_SECONDS // 60} minutes")
                chunks += [f.to_ndarray() for f in resampler.resample(frame)]
            chunks += [f.to_ndarray() for f in resampler.resample(None)]
    except av.FFmpegError as error:
        raise BadAudio(f"{path} is not a recording that can be read: {error.strerror}") from error
    except OSError as error:
        raise BadAudio(f"Can't read {path}: {error.strerror}") from error
    return _mix(np.concatenate(chunks, axis=1, dtype=np.float32)) if chunks else silence(0)


_FILES_ONLY = {"protocol_whitelist": "file"}  # A playlist may name addresses.


def _mix(channels: Pcm) -> Pcm:
    """Average the channels that carry sound, so that a dead or miswired one costs nothing."""
    channels = np.nan_to_num(channels, posinf=0, neginf=0)
    power = np.square(channels).sum(axis=1)
    sign = np.where(channels @ channels[power.argmax()] < -power.max() / 2, -1, 1)
    live = power >= power.max() / 100
    mono: Pcm = (channels[live] * sign[live, np.newaxis]).mean(axis=0, dtype=np.float32)
    return mono


def write_wav(path: Path, rate: int, *channels: tuple[Pcm, int]) -> None:
    """Write each (sound, its rate) as one channel."""
    sounds = [resample(pcm, own_rate, rate) for pcm, own_rate in channels]
    length = max(map(len, sounds))
    samples = np.stack([to_int16(np.pad(s, (0, length - len(s)))) for s in sounds], axis=1)
    with path.open("wb") as file, wave.open(file, "wb") as wav:
        wav.setparams((len(sounds), 2, rate, length, "NONE", ""))
        wav.writeframes(samples.tobytes())
