"""Mute the echo that the path predicts, and spare a person, whose voice stands above it."""

import numpy as np

from audio.echo.history import ALIKE, BINS, LENGTH, WINDOW, History
from audio.echo.path import EchoPath
from audio.pcm import HEARING_FRAME, Pcm

# In frames of 20 ms.
_RUN_UP = 10  # what was played this long before still rings
_PERSON_AFTER = 3
_PERSON_STAYS = 10
_FIT_EVERY = 3
_FIRST_FITS = 8

_UNMISTAKABLE = 0.5  # a likeness that leaves no room for a second voice
_HEADROOM = 8.0  # how far an echo's power may exceed the prediction
_BENEFIT_OF_LIKENESS = 20.0  # and further, by this times the frame's likeness squared
_NOISE_RISE, _NOISE_RISE_IN_A_LULL = 1.01, 1.2  # a frame: a long echo must not pass for noise

# A frame's excess is its mean log-power over the headroom, with each octave counting alike.
_SURPRISING = 0.2
_STILL_THERE = 0.05
_BY_OCTAVE = np.where(np.arange(BINS) < 3, 0, 1 / (np.arange(BINS) + 10)).astype(np.float32)
_BY_OCTAVE /= _BY_OCTAVE.sum()


class Muter:
    def __init__(self, history: History) -> None:
        self._history = history
        self._path = EchoPath()
        self._noise = history.noise
        self._overlap: Pcm | None = None
        self._now = self._surprises = 0
        self._person_at = -LENGTH

    @property
    def surprised(self) -> bool:
        """Whether the last frame held more than the echo and the room's own sound."""
        return self._surprises > 0

    def learn(self, delay: int, frames: int) -> None:
        """From the stretch in which the echo was first found."""
        self._noise = self._history.noise
        for age in reversed(range(min(frames + _RUN_UP, LENGTH))):
            self._path.play(self._history.source(age, delay))
            if age < frames:
                self._path.note(self._history.heard[age], self._noise)
        for _ in range(_FIRST_FITS):
            self._path.fit()

    def mute(self, delay: int, previous: Pcm) -> Pcm:
        """The frame before the history's newest, which was heard as `previous`."""
        self._history.catch_up()
        if self._overlap is None:
            self._overlap = previous * np.square(WINDOW[HEARING_FRAME:])
            self._noise = self._history.noise
        whole = np.fft.irfft(self._history.spectrum * self._mask(delay)).astype("f") * WINDOW
        muted: Pcm = self._overlap + whole[:HEARING_FRAME]
        self._overlap = whole[HEARING_FRAME:]
        return muted

    def forget_person(self) -> None:
        self._person_at = -LENGTH

    def rest(self) -> None:
        """A frame has passed by unmuted."""
        self._overlap = None

    @property
    def _person(self) -> bool:
        return self._now - self._person_at <= _PERSON_STAYS

    def _mask(self, delay: int) -> Pcm:
        self._now += 1
        power = self._history.heard[0]
        echo = self._path.play(self._history.source(0, delay))
        lull = echo.sum() < self._noise.sum()
        rise = _NOISE_RISE_IN_A_LULL if lull else _NOISE_RISE
        self._noise = np.minimum(self._history.noise, rise * self._noise)
        self._judge(power, echo, self._history.likeness(delay))
        # Muting only down to the room's own level leaves no holes to be taken for onsets.
        spared = self.surprised or self._person or lull
        kept = np.maximum(self._noise, power - echo) if spared else self._noise
        mask: Pcm = np.sqrt(np.minimum(1, kept / (power + 1e-12)))
        return mask

    def _judge(self, power: Pcm, echo: Pcm, likeness: float) -> None:
        """Decide whether someone else is in the frame, and learn from it if not."""
        most = _HEADROOM * (echo * (1 + _BENEFIT_OF_LIKENESS * likeness**2) + self._noise)
        excess = _BY_OCTAVE @ np.log(np.maximum(power / most, 1))
        surprising = excess > (_STILL_THERE if self._person else _SURPRISING)
        self._surprises = self._surprises + 1 if surprising else 0
        if self._surprises >= _PERSON_AFTER:
            self._person_at = self._now
        # A surprise that is like what was played teaches the most: the volume has been turned up.
        if likeness > (_UNMISTAKABLE if self._person else ALIKE) or not (
            surprising or self._person
        ):
            self._path.note(power, self._noise)
            if surprising or self._now % _FIT_EVERY == 0:
                self._path.fit()
