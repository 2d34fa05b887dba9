"""The last seconds of what was heard and played, as spectra, and how alike the two are.

An echo has the same harmonics as what was played, frame for frame, a little later, whatever the
loudspeaker, the room and the codecs do to its level, colour and phase.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from audio.echo.rows import Rows
from audio.pcm import HEARING_FRAME, HEARING_RATE, SPEAKING_RATE, Pcm

# In frames of 20 ms.
LONGEST_DELAY = 60
LENGTH = 150
_SHORTEST_LULL = 5
_NOISE_EVERY = 10

WINDOW = np.sin(np.pi * (np.arange(2 * HEARING_FRAME) + 0.5) / (2 * HEARING_FRAME), dtype="f")
BINS = HEARING_FRAME + 1
ALIKE = 0.3  # a likeness that a frame seldom has by chance

_SILENCE = np.full(BINS, 1e-3 / BINS, np.float32)  # at about -80 dB
_DECIMATION = np.full(SPEAKING_RATE // HEARING_RATE, HEARING_RATE / SPEAKING_RATE, np.float32)
_SMOOTHING = np.array([1, 2, 3, 2, 1], np.float32) / 9
_ABOVE_ITS_LEAST = 2.0  # how far steady noise lies above its quietest lull

# From a spectrum to its bins of 150 to 5,000 Hz, each less the mean of the five around it.
_OFFSETS = np.abs(np.arange(202)[:, np.newaxis] - np.arange(6, 200))
_TO_RIPPLE = ((_OFFSETS == 0) - (_OFFSETS <= 2) / 5).astype(np.float32)


class Match(NamedTuple):
    delay: int
    close: bool  # the frames are alike on the whole, so nobody drowns the echo
    sureness: float  # that there is an echo in them at all: chance seldom reaches 1.5


class History:
    """Adding a frame costs nothing. The work is done in `catch_up`, and is cheaper in bulk."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Pcm, Pcm]] = deque(maxlen=LENGTH)
        # Where an array has two of something, the first is the heard and the second the played.
        self._previous = np.zeros((1, 2, HEARING_FRAME), np.float32)
        self._faintest = np.stack([_SILENCE, _SILENCE])
        self._power = Rows(LENGTH + LONGEST_DELAY, 2, BINS)
        self._played_harmonics = Rows(LENGTH + LONGEST_DELAY, _TO_RIPPLE.shape[1])
        self._loudness = Rows(LENGTH)
        # [t, d]: of the frame heard t frames ago, to what was played d frames before it.
        self._likeness = Rows(LENGTH, LONGEST_DELAY)
        self._length = self._since_noise = 0
        self.noise: Pcm = _SILENCE  # the power of the room's own sound
        self.spectrum = np.zeros(BINS, np.complex64)  # of the newest frame heard

    @property
    def heard(self) -> Pcm:
        """The power of each frame, newest first."""
        return self._power.latest[:, 0]

    def source(self, age: int, delay: int) -> Pcm:
        """The played power that may be in a heard frame, allowing for a little drift."""
        power: Pcm = self._power.latest[max(0, age + delay - 1) : age + delay + 2, 1].max(axis=0)
        return power

    def likeness(self, delay: int) -> float:
        """Of the newest frame to its source, from 0 to 1."""
        return float(self._likeness.latest[0, max(0, delay - 1) : delay + 2].max(initial=0))

    def add(self, heard: Pcm, played: Pcm) -> None:
        self._waiting.append((heard, played))

    def match(self, frames: int) -> Match:
        """The delay at which the last frames are most like what was played."""
        self.catch_up()
        weights = self._loudness.latest[:frames]
        likeness = weights @ self._likeness.latest[:frames]
        delay = int(likeness.argmax())
        # Two voices may hold the same pitch for a moment, but not for long, nor at one delay alone.
        lead = likeness[delay] - likeness.sum() / LONGEST_DELAY
        close = bool(likeness[delay] > ALIKE * weights.sum())
        return Match(delay, close, float(lead / np.sqrt(weights @ weights + 1e-12)))

    def catch_up(self) -> None:
        if not (count := len(self._waiting)):
            return
        heard, played = map(np.array, zip(*self._waiting, strict=True))
        self._waiting.clear()
        frames = np.stack([heard, played.reshape(count, HEARING_FRAME, -1) @ _DECIMATION], axis=1)
        before, self._previous = np.concatenate([self._previous, frames[:-1]]), frames[-1:]
        spectra = np.fft.rfft(np.concatenate([before, frames], axis=2) * WINDOW)
        self.spectrum = spectra[-1, 0]
        power = np.square(np.abs(spectra))
        self._power.extend(power)
        self._follow_noise(count)
        self._compare(power)

    def _follow_noise(self, count: int) -> None:
        self._length = min(self._length + count, LENGTH)
        self._since_noise += count
        if self._since_noise < _NOISE_EVERY:
            return
        self._since_noise = 0
        lulls = self._length // _SHORTEST_LULL
        heard = self.heard[: lulls * _SHORTEST_LULL].reshape(lulls, _SHORTEST_LULL, BINS)
        least = np.convolve(heard.mean(axis=1).min(axis=0), _SMOOTHING, "same")
        self.noise = np.add(_ABOVE_ITS_LEAST * least, _SILENCE, dtype=np.float32)
        self._faintest[0] = 3 * self.noise

    def _compare(self, power: Pcm) -> None:
        count, harmonics = len(power), _harmonics(power, self._faintest)
        above_noise = power[:, 0].sum(axis=1) - 1.5 * self.noise.sum()
        self._loudness.extend(np.maximum(above_noise, 1e-9) ** 0.25)
        self._played_harmonics.extend(harmonics[:, 1])
        pairs = harmonics[:, 0] @ self._played_harmonics.latest[: count + LONGEST_DELAY - 1].T
        rows = np.arange(count)[:, np.newaxis]
        self._likeness.extend(pairs[rows, rows[::-1] + np.arange(LONGEST_DELAY)])


def _harmonics(power: Pcm, faintest: Pcm) -> Pcm:
    """Each spectrum's ripple without its outline, as a unit vector; or nothing, for silence."""
    above = power / (1e-5 * power.max(axis=-1, keepdims=True) + faintest)
    ripple = np.log1p(above[..., : len(_TO_RIPPLE)]) @ _TO_RIPPLE
    unit: Pcm = ripple / np.sqrt(np.square(ripple).sum(axis=-1, keepdims=True) + 0.1)
    return unit
