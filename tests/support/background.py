"""A caller at a chosen level, with other people talking in the room."""

import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, decibels, frames_of
from tests.support.data import DATA
from tests.support.rig import Half, recordings


def speech_level(pcm: Pcm) -> float:
    """In dBFS, without the pauses."""
    frames = frames_of(pcm, HEARING_FRAME)
    levels = decibels(frames)
    return float(decibels(frames[levels > np.percentile(levels, 95) - 25].ravel()))


def at_level(pcm: Pcm, level: float) -> Pcm:
    return pcm * np.float32(10 ** ((level - speech_level(pcm)) / 20))


def meeting_talk(half: Half) -> list[Pcm]:
    """Each meeting from its first word to its last, with its long silences cut to a second."""
    talks = []
    for row, pcm in recordings(DATA / "meetings", half):
        speech = np.zeros(len(pcm), bool)
        for begin, end in row["speech"]:
            speech[max(0, int((begin - 0.5) * HEARING_RATE)) : int((end + 0.5) * HEARING_RATE)] = (
                True
            )
        talks.append(pcm[speech])
    return talks


def excerpt(talk: Pcm, seconds: float, level: float, seed: int) -> Pcm:
    start = np.random.default_rng(seed).integers(len(talk))
    return at_level(np.resize(np.roll(talk, -start), round(seconds * HEARING_RATE)), level)


def over(talk: Pcm, pcm: Pcm, under: float, seed: int, margin: float = 3.0) -> Pcm:
    """The clip, with talk `under` it by so many dB, from `margin` seconds before until after."""
    padded = np.pad(pcm, round(margin * HEARING_RATE))
    return padded + excerpt(talk, len(padded) / HEARING_RATE, speech_level(pcm) - under, seed)
