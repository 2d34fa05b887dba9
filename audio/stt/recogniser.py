"""The boundary that every speech recogniser stands behind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from audio.pcm import Pcm


@dataclass(frozen=True)
class Leeway:
    """How well a lookalike must fit the sound to be taken for the text, in log-probability."""

    worse_by: float  # than the text
    at_least: float = -math.inf


Lookalikes = Callable[[str], Mapping[str, Leeway]]


@dataclass(frozen=True)
class Transcription:
    text: str
    confidence: float  # the mean log-probability of its tokens
    no_speech: float  # Whisper's own probability that nobody spoke
    runaway: bool  # it went on for longer than the speech could have
    unclear_ending: bool  # its last word is more likely wrong than right


class Recogniser(Protocol):
    """It blocks, and takes at most 29 s of sound."""

    def transcribe(
        self, pcm: Pcm, lang: str, draft: str, wanted: Callable[[], bool], lookalikes: Lookalikes
    ) -> Transcription | None:
        """The words, or None if they stopped being `wanted` on the way.

        A `draft` only saves time where it is right. `lookalikes` names what a text may be a
        mishearing of; one of those replaces the text if it fits the sound within its leeway.
        Neither is shown to Whisper as a prompt, which it would repeat on noise.
        """


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
