"""What the loudspeaker and the room make of a played sound, in power.

Power is blind to phase, so drifting clocks, codecs and small movements leave the model true.
"""

import numpy as np

from audio.echo.history import BINS
from audio.echo.rows import Rows
from audio.pcm import Pcm

_BAND_STARTS = np.array([0, 6, 10, 16, 24, 34, 46, 62, 82, 108, 140, 180, 240])
_BAND_WIDTHS = np.diff(_BAND_STARTS, append=BINS)
_TO_BANDS = np.repeat(np.diag(1 / _BAND_WIDTHS), _BAND_WIDTHS, axis=0).astype(np.float32)

# The share of power that is left after a frame: in the direct sound, a living room and a hall.
_DECAYS = np.array([[0], [0.5], [0.8]], np.float32)
# The three, each at its own pitch and, as distortion, spread over all pitches.
_FIRST_GUESS = np.array([[1], [0.3], [0.03], [0.03], [0.01], [0.001]], np.float32)
_LEARNT_FROM = 100  # frames
_SURPRISE = 8.0  # no frame counts as more than this above the prediction: it may be a person
_BLUR = np.array([0.25, 0.5, 0.25], np.float32)
_WEIGHTS = (1e-4 * _FIRST_GUESS, 1e4)  # bounded, so that no part is ever lost for good


class EchoPath:
    def __init__(self) -> None:
        self._parts = np.zeros((2 * len(_DECAYS), BINS), np.float32)
        self._weights = np.repeat(_FIRST_GUESS, len(_BAND_STARTS), axis=1)
        # For each frame and band: the parts, the noise, and what was heard.
        self._examples = Rows(_LEARNT_FROM, len(self._parts) + 2, len(_BAND_STARTS))

    def play(self, power: Pcm) -> Pcm:
        """The next frame reaches the loudspeaker. This is the echo to expect."""
        ringing, distortion = self._parts[: len(_DECAYS)], self._parts[len(_DECAYS) :]
        ringing *= _DECAYS
        ringing += np.convolve(power, _BLUR, "same") + 1e-12
        distortion[:] = ringing.sum(axis=1, keepdims=True) / BINS
        echo: Pcm = (np.repeat(self._weights, _BAND_WIDTHS, axis=1) * self._parts).sum(axis=0)
        return echo

    def note(self, heard: Pcm, noise: Pcm) -> None:
        """This is what came back, with nobody speaking."""
        self._examples.extend(np.concatenate([self._parts, [noise, heard]])[None] @ _TO_BANDS)

    def fit(self) -> None:
        """One multiplicative step on the Itakura-Saito distance, which errs on the loud side."""
        examples = self._examples.latest
        parts, noise, heard = examples[:, :-2], examples[:, -2], examples[:, -1]
        expected = np.einsum("tpb,pb->tb", parts, self._weights) + noise + 1e-9
        shares = parts * self._weights / expected[:, np.newaxis]
        surprise = np.minimum(heard / expected, _SURPRISE)
        # Where a part has no share, its weight stays as it is.
        found, due = np.einsum("tpb,tb->pb", shares, surprise), shares.sum(axis=0)
        self._weights *= (found + 1e-3) / (due + 1e-3)
        np.clip(self._weights, *_WEIGHTS, out=self._weights)
