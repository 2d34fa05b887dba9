"""The pitch of a voice. A bang and a hiss have none."""

import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, decibels

_SPAN = 2 * HEARING_FRAME
_LAGS = np.arange(HEARING_RATE // 500, HEARING_RATE // 70)  # periods, in samples
_APERIODIC = 0.25  # the most that a voice differs from itself, one period later
_SEARCHED = 15  # frames


def pitch(earlier: Pcm, frame: Pcm) -> float | None:
    """In semitones above 1 Hz, if two successive frames have a pitch. The method is YIN."""
    pcm = np.concatenate([earlier, frame])
    width = _SPAN - _LAGS[-1]
    energy = np.concatenate([[0], np.cumsum(np.square(pcm), dtype=np.float64)])
    energies = energy[width:] - energy[:-width]
    difference = (energies[0] + energies - 2 * np.correlate(pcm, pcm[:width]))[1:]
    unlike = ((difference + 1e-12) / (np.cumsum(difference) + 1e-12))[_LAGS - 1] * _LAGS
    dips = (unlike[1:-1] < _APERIODIC) & (unlike[1:-1] <= np.minimum(unlike[:-2], unlike[2:]))
    return float(12 * np.log2(HEARING_RATE / _LAGS[1 + dips.argmax()])) if dips.any() else None


def has_pitch(frames: Pcm) -> bool:
    """Whether any of the loudest frames has one."""
    loudest = np.argsort(decibels(frames[1:]))[::-1][:_SEARCHED]
    return any(pitch(frames[index], frames[index + 1]) for index in loudest)
