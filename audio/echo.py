"""Keep the agent's own voice out of what it hears.

We know what we played. An echo has the same harmonics as that, frame for frame, a little later,
whatever the loudspeaker, the room and the codecs do to its level, colour and phase. Likeness of
harmonics therefore finds the delay, the frames that are alike give the echo's strength, and the
two together predict which parts of the spectrum to mute. A person's voice stands above that.
"""

from collections import deque

import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, SPEAKING_RATE, Pcm, silence

# In frames of 20 ms.
LONGEST_DELAY = 60
_HISTORY = 150
_SEARCHED = (12, 30)  # a clear echo shows in the short stretch, a murky one in the long
_LEARNT_FROM = 30
_USUAL_DELAY = 35  # at most
_ACQUAINTED = 30  # this much speech, once its echo is due, shows what the room is like

_WINDOW = np.sin(np.pi * (np.arange(2 * HEARING_FRAME) + 0.5) / (2 * HEARING_FRAME), dtype="f")
_BINS = HEARING_FRAME + 1
_HARMONICS = slice(6, 150)  # 150 to 3,750 Hz, which any loudspeaker and codec carry
_BAND_STARTS = np.array([0, 10, 16, 24, 34, 46, 62, 82, 108, 140, 180, 240])
_BAND_WIDTHS = np.diff(_BAND_STARTS, append=_BINS)

_SILENT = 1e-3  # the power of a frame at about -80 dB
_LOUD = 30.0  # and at about -35 dB
_ALIKE = 0.5
_REVERBERATION = 0.65  # the share of power left after a frame, in a lively room
_SOMEONE_ELSE = 0.2  # the share of a frame that must stand above the echo
_TAKEN = 0.5  # the prediction errs on the loud side
_HEADROOM = 6.0  # how far an echo's power may exceed the prediction


class EchoGuard:
    def __init__(self) -> None:
        self._heard = _Spectra(_HISTORY)
        self._played = _Spectra(_HISTORY + LONGEST_DELAY)
        self._timing = _Timing()
        # likeness[t, d]: of the frame heard t frames ago, to what was played d frames before it.
        self._likeness = np.zeros((_HISTORY, LONGEST_DELAY), np.float32)
        self._delay: int | None = None
        self._ratios: deque[Pcm] = deque(maxlen=_LEARNT_FROM)
        self._strength = np.zeros(len(_BAND_STARTS), np.float32)
        self._lingering = silence(_BINS)
        self._room = np.full(_BINS, 1e3, np.float32)
        self._overlap = silence(HEARING_FRAME)
        self._loud_frames = 0

    def played(self, frame: Pcm) -> None:
        self._timing.played(frame.reshape(-1, SPEAKING_RATE // HEARING_RATE).mean(axis=1))

    @property
    def delay(self) -> int | None:
        """In frames, once an echo has been found."""
        return self._delay

    @property
    def undecided(self) -> bool:
        """Whether the agent has spoken too little for the guard to know the room."""
        recent = self._played.total[:LONGEST_DELAY].max() > _LOUD
        return bool(recent) and self._loud_frames < _ACQUAINTED

    def clean(self, frame: Pcm) -> Pcm:
        """The frame without its echo. Once there is an echo, the result lags by one frame."""
        played = self._timing.heard()
        if self._delay is None and not played.any() and not self._played.total.any():
            return frame
        spectrum = self._heard.push(frame)
        self._played.push(played)
        self._loud_frames += bool(self._played.total[_USUAL_DELAY] > _LOUD)
        self._likeness[1:] = self._likeness[:-1]
        self._likeness[0] = self._played.harmonics[:LONGEST_DELAY] @ self._heard.harmonics[0]
        self._room = np.minimum(self._room * 1.01 + 1e-9, self._heard.power[:5].mean(axis=0))
        if self._likeness[0].max() > 0.3:
            for frames in _SEARCHED:
                self.explains(frames)
        if self._delay is None:
            return frame
        whole = np.fft.irfft(spectrum * self._mask(self._delay)).astype(np.float32) * _WINDOW
        cleaned, self._overlap = self._overlap + whole[:HEARING_FRAME], whole[HEARING_FRAME:]
        return cleaned

    def explains(self, frames: int) -> bool:
        """Whether the last frames were, in the main, an echo. If so, the guard learns from it."""
        frames = min(frames, _HISTORY)
        weights = np.sqrt(self._heard.total[:frames]) + 1e-6
        likeness = weights @ self._likeness[:frames] / weights.sum()
        delay = int(likeness.argmax())
        # Two voices may hold the same pitch for a moment, but not for long.
        evidence = weights.sum() ** 2 / np.square(weights).sum()
        if likeness[delay] < 0.2 + 1.45 / np.sqrt(evidence):
            return False
        if self._delay is None or abs(delay - self._delay) > 1:
            self._ratios.clear()
            for age in np.flatnonzero(self._likeness[:frames, delay] > 0.3)[::-1]:
                self._learn(int(age), delay)
        self._delay = delay
        return True

    def _source(self, age: int, delay: int) -> Pcm:
        """The played power that may be in a heard frame, allowing for a little drift."""
        power: Pcm = self._played.power[max(0, age + delay - 1) : age + delay + 2].max(axis=0)
        return power

    def _learn(self, age: int, delay: int) -> None:
        heard = np.add.reduceat(self._heard.power[age], _BAND_STARTS)
        source = np.add.reduceat(self._source(age, delay), _BAND_STARTS)
        self._ratios.append(np.divide(heard, source + _SILENT, dtype=np.float32))
        self._strength = np.median(self._ratios, axis=0)

    def _mask(self, delay: int) -> Pcm:
        power, total = self._heard.power[0], self._heard.total[0]
        source = self._source(0, delay)
        self._lingering = np.maximum(source, self._lingering * _REVERBERATION)
        spread = np.convolve(self._lingering, [0.5, 1, 0.5], "same")
        echo = np.repeat(self._strength, _BAND_WIDTHS) * spread
        alike = self._likeness[0, delay] > _ALIKE
        # A frame that is too quiet teaches as well: the volume may have been turned down.
        if self._played.total[delay] > _LOUD and (alike or total < echo.sum()):
            self._learn(0, delay)
        # Muting only down to the room's own level leaves no holes to be taken for onsets.
        kept = self._room
        if power[power > _HEADROOM * echo].sum() > _SOMEONE_ELSE * total:
            kept = np.maximum(kept, power - _TAKEN * echo)  # gently, to spare their consonants
        mask: Pcm = np.sqrt(np.minimum(1, kept / (power + 1e-12)))
        return mask


class _Spectra:
    """The recent past of one signal, newest first."""

    def __init__(self, frames: int) -> None:
        self.power = np.zeros((frames, _BINS), np.float32)
        self.total = np.zeros(frames, np.float32)
        self.harmonics = np.zeros((frames, _HARMONICS.stop - _HARMONICS.start), np.float32)
        self._previous = silence(HEARING_FRAME)

    def push(self, frame: Pcm) -> np.typing.NDArray[np.complex64]:
        spectrum = np.fft.rfft(np.concatenate([self._previous, frame]) * _WINDOW)
        self._previous = frame
        power = np.square(np.abs(spectrum))
        for past, now in (
            (self.power, power),
            (self.total, power.sum()),
            (self.harmonics, _harmonics(power)),
        ):
            past[1:] = past[:-1]
            past[0] = now
        return spectrum.astype(np.complex64)


def _harmonics(power: Pcm) -> Pcm | float:
    """The spectrum's ripple without its outline, as a unit vector."""
    if power.sum() < _SILENT:
        return 0.0
    level = np.log(power + power.max() * 1e-3)
    ripple = (level - np.convolve(level, np.full(7, 1 / 7), "same"))[_HARMONICS]
    unit: Pcm = ripple / (np.linalg.norm(ripple) + 1e-3)
    return unit


class _Timing:
    """Pairs each heard frame with one played frame, steadily, though frames come in bursts."""

    def __init__(self) -> None:
        self._frames: deque[Pcm] = deque(maxlen=LONGEST_DELAY)
        self._lead = 0  # frames played, less frames heard
        self._leads: deque[int] = deque(maxlen=100)

    def played(self, frame: Pcm) -> None:
        self._frames.append(frame)
        self._lead += 1

    def heard(self) -> Pcm:
        self._lead -= 1
        self._leads.append(self._lead)
        late = self._lead - min(self._leads)
        return self._frames[-1 - late] if late < len(self._frames) else silence(HEARING_FRAME)
