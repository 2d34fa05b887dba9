"""A word that is only hummed, such as うん. Silero barely hears it, and Whisper can't spell it."""

from itertools import pairwise

import numpy as np

from audio.pcm import HEARING_RATE, Pcm, decibels
from audio.pitch import pitch

FAINTEST_VOICE = 0.25  # Silero's highest probability, for the shortest hum
LONGEST = 50  # frames, with the silence around it
_SHORTEST = 4
_NASAL = 600  # Hz, under which most of its power lies
_PITCHES = (74, 104)  # semitones: 70 to 400 Hz
_LEAST_TUNE = 2.0  # semitones. A beep or a motor holds its pitch.


def hummed_tune(frames: Pcm) -> list[float]:
    """Its pitch, frame by frame, if the sound is one short hum and nothing else."""
    if len(frames) > LONGEST:
        return []
    levels = decibels(frames)
    loud = np.flatnonzero(levels > levels.max() - 20)
    sound = frames[max(0, loud[0] - 1) : loud[-1] + 2]
    power = np.square(np.abs(np.fft.rfft(sound.ravel())))
    if power[: sound.size * _NASAL // HEARING_RATE].sum() < 0.65 * power.sum():
        return []
    tune = [each for pair in pairwise(sound) if (each := pitch(*pair))]
    is_hum = (
        len(tune) >= max(_SHORTEST, 0.6 * (len(sound) - 2))
        and _PITCHES[0] < np.median(tune) < _PITCHES[1]
        and np.ptp(tune) >= _LEAST_TUNE
        and np.abs(np.diff(tune)).max() < 8  # no slip of an octave
    )
    return tune if is_hum else []
