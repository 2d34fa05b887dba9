"""What runs Whisper's weights: from a spectrogram to tokens, greedily."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from audio.pcm import Pcm

FULL_WINDOW = 3000  # columns of a spectrogram, 10 ms each: all that Whisper was trained on


@dataclass(frozen=True)
class Task:
    prompt: list[int]  # start, language, transcribe, no timestamps
    end: int
    no_speech: int


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    confidence: float
    no_speech: float
    scores: Sequence[float] = ()  # each token's log-probability, if the network gives them


class Encoded(Protocol):
    """One clip, after the encoder."""

    def read(
        self, task: Task, most: int, draft: Sequence[int], wanted: Callable[[], bool]
    ) -> Decoded:
        """At most `most` tokens. A `draft` and `wanted` may save time, and may be ignored."""

    def fit(self, task: Task, tokens: list[int]) -> float:
        """The log-probability that the sound begins with these tokens."""


class Network(Protocol):
    mels: int

    def encode(self, spectrogram: Pcm) -> Encoded: ...


def padded(spectrogram: Pcm, columns: int) -> Pcm:
    """As a batch of one, followed by what Whisper's features make of silence."""
    floor = max(spectrogram.max() - 2, -1.5)
    window = np.full((1, len(spectrogram), columns), floor, np.float32)
    window[0, :, : spectrogram.shape[1]] = spectrogram
    return window
