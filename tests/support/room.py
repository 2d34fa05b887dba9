"""A loudspeaker in a room, and the microphone that hears it, with the flaws of real ones."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from audio.pcm import (
    FRAME_SECONDS,
    HEARING_FRAME,
    HEARING_RATE,
    SPEAKING_FRAME,
    SPEAKING_RATE,
    Pcm,
    Resampler,
    decibels,
    silence,
)
from web.rtc.opus import Decoder, Encoder

_LONGEST_DELAY = 2 * HEARING_RATE
_SINC = np.arange(-8, 9)


@dataclass(frozen=True)
class Flaws:
    """The defaults are a good loudspeaker, close by, in a quiet living room."""

    overdrive: float = 0.0  # how hard a small loudspeaker is driven; at 3, speech is clipped
    band: tuple[float, float] | None = None  # Hz: a small loudspeaker's, which has resonances too
    drift: float = 0.0  # between the loudspeaker's clock and the microphone's, in ppm
    jump: float = 0.0  # seconds: every 3 s or so the delay is set anew, at most this much longer
    reverberation: float = 0.3  # seconds to fall by 60 dB
    walls: float = -3.0  # the reverberation against the direct sound, in dB
    moving: bool = False  # the echo's path changes every second, and its level by up to 6 dB
    noise: float = -70.0  # dBFS
    automatic_gain: bool = False
    opus: bool = False  # both ways


class Room:
    """Takes each frame that is played, and gives the microphone's."""

    def __init__(
        self, decibels: float, delay: float, seed: int, flaws: Flaws | None = None
    ) -> None:
        self._flaws = flaws = flaws or Flaws()
        self._random = np.random.default_rng(seed)
        self._volume = 10 ** (decibels / 20)
        self._resampler = Resampler(SPEAKING_RATE, HEARING_RATE)
        self._down, self._up = (_Opus(), _Opus()) if flaws.opus else (None, None)
        self._buffers = _Buffers(delay, flaws, self._random)
        self._air = _Air(flaws, self._random)
        self._noise = cycle(_pink_noise(self._random) * 10 ** (flaws.noise / 20))
        self._gain = 0.0

    def __call__(self, played: Pcm, person: Pcm | float = 0.0) -> Pcm:
        sound = self._down(played) if self._down else self._resampler.push(played)
        echo = self._air(_distorted(self._buffers(sound), self._flaws.overdrive))
        frame = self._volume * echo + person + next(self._noise)
        if self._flaws.automatic_gain:
            frame = self._levelled(frame)
        heard: Pcm = np.clip(frame, -1, 1).astype(np.float32)
        return self._up(np.repeat(heard, SPEAKING_RATE // HEARING_RATE)) if self._up else heard

    def _levelled(self, frame: Pcm) -> Pcm:
        """Towards -20 dBFS, by at most 18 dB: up by 6 dB a second, and down by 50."""
        before, level = self._gain, float(decibels(frame))
        if level > self._flaws.noise + 10:
            step = np.clip(-20 - level - before, -50 * FRAME_SECONDS, 6 * FRAME_SECONDS)
            self._gain = min(before + step, 18)
        levelled: Pcm = frame * 10 ** (np.linspace(before, self._gain, HEARING_FRAME) / 20)
        return levelled


def _pink_noise(random: np.random.Generator) -> Pcm:
    """Four seconds of frames at full scale, which join up end to start."""
    white = np.fft.rfft(random.normal(size=4 * HEARING_RATE))
    pink = np.fft.irfft(white / np.sqrt(100 + np.linspace(0, HEARING_RATE / 2, len(white))))
    return np.asarray(pink / pink.std(), np.float32).reshape(-1, HEARING_FRAME)


def _distorted(sound: Pcm, overdrive: float) -> Pcm:
    """An amplifier that clips, and a cone that moves further one way than the other."""
    if not overdrive:
        return np.tanh(2 * sound) / 2
    clipped = np.clip(overdrive * sound, -0.8, 0.8)
    force = 1.5 * clipped - 0.3 * np.square(clipped)
    moved: Pcm = np.tanh(np.where(force > 0, 2, 0.5) * force) / (1.3 * overdrive)
    return moved


class _Opus:
    def __init__(self) -> None:
        self._encoder, self._decoder, self._ticks = Encoder(), Decoder(), 0

    def __call__(self, frame: Pcm) -> Pcm:
        packet = self._encoder.encode(frame.astype(np.float32))
        self._ticks += SPEAKING_FRAME
        return self._decoder.decode(bytes(packet), self._ticks).ravel()


class _Buffers:
    """The network and the sound cards: a delay that drifts and jumps."""

    def __init__(self, delay: float, flaws: Flaws, random: np.random.Generator) -> None:
        self._flaws, self._random = flaws, random
        self._shortest, self._longer = delay * HEARING_RATE, 0.0
        self._past = silence(_LONGEST_DELAY)

    def __call__(self, sound: Pcm) -> Pcm:
        self._past = np.append(self._past[len(sound) :], sound)
        self._shortest += self._flaws.drift * 1e-6 * HEARING_FRAME
        if self._random.random() < FRAME_SECONDS / 3:
            self._longer = self._random.uniform(0, self._flaws.jump) * HEARING_RATE
        whole, part = divmod(max(self._shortest + self._longer, len(_SINC)), 1)
        end = _LONGEST_DELAY - int(whole) + _SINC[-1]
        between = np.sinc(_SINC - part) * np.sinc((_SINC - part) / (_SINC[-1] + 1))
        stretch = self._past[end - HEARING_FRAME - len(_SINC) + 1 : end]
        return np.convolve(stretch, between, "valid").astype(np.float32)


class _Air:
    """The loudspeaker's colour, and the walls' answer."""

    def __init__(self, flaws: Flaws, random: np.random.Generator) -> None:
        self._flaws, self._random = flaws, random
        self._length = int(flaws.reverberation * HEARING_RATE)
        self._size = 1 << (self._length + 2 * HEARING_FRAME).bit_length()
        self._colour = self._new_colour()
        self._path = self._next_path = self._new_path()
        self._frames = 0
        self._ringing = silence(self._size)

    def __call__(self, sound: Pcm) -> Pcm:
        path = self._path
        if self._flaws.moving:
            gone = self._frames * FRAME_SECONDS % 1
            if gone < FRAME_SECONDS / 2:
                self._path = self._next_path
                self._next_path = self._new_path() * 10 ** (self._random.uniform(-6, 6) / 20)
            path = (1 - gone) * self._path + gone * self._next_path
        self._frames += 1
        if sound.any():
            self._ringing += np.fft.irfft(np.fft.rfft(sound, self._size) * path)
        frame = self._ringing[:HEARING_FRAME]
        self._ringing = np.append(self._ringing[HEARING_FRAME:], silence(HEARING_FRAME))
        return frame

    def _new_path(self) -> np.typing.NDArray[np.complex64]:
        walls = self._random.normal(size=self._length) * np.logspace(0, -3, self._length)
        walls[:60] = 0
        response = 10 ** (self._flaws.walls / 20) * walls / np.linalg.norm(walls)
        response[0] = 1
        path = np.fft.rfft(response / np.linalg.norm(response), self._size) * self._colour
        return np.asarray(path, np.complex64)

    def _new_colour(self) -> np.typing.NDArray[np.complex128] | float:
        if not self._flaws.band:
            return 1.0
        hertz = 1j * np.fft.rfftfreq(self._size, 1 / HEARING_RATE)

        def resonance(at: float, sharpness: float) -> np.typing.NDArray[np.complex128]:
            return np.asarray(1 / (1 + hertz / at / sharpness + np.square(hertz / at)))

        low, high = self._flaws.band
        colour = np.square(np.square(hertz / low) * resonance(low, 1) * resonance(high, 1))
        for at in self._random.uniform(low, high, 3):
            colour *= 1 + 2 * hertz / at / 6 * resonance(at, 6)
        return colour
