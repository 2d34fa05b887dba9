"""The boundary that every voice stands behind, and the voices that say a text in one go."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import onnxruntime

from audio.lang import LANGUAGES
from audio.onnx import open_session
from audio.pcm import SPEAKING_RATE, Pcm, resample, silence
from audio.tts.reading import aloud

if TYPE_CHECKING:
    import piper

_PEAK = 0.7
_AUDIBLE = _PEAK / 100
_EDGE = SPEAKING_RATE // 100


@dataclass(frozen=True)
class Chunk:
    pcm: Pcm
    to_come: int = 0  # samples of the same text, at most


class Voice(Protocol):
    """Its methods block."""

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        """The text at SPEAKING_RATE, with no silence around it."""

    def stream(self, text: str, speed: float = 1.0) -> Iterator[Chunk]:
        """The same, for someone who is waiting: the first chunk may be there sooner."""
        yield Chunk(self.synthesise(text, speed))


class PiperVoice(Voice):
    def __init__(self, model: Path, threads: int, steady: bool = False) -> None:
        """A steady voice says a text the same way every time, and is the duller for it."""
        self._noise = 0.0 if steady else None
        self._voice = load_piper(model, open_session(model, threads))

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        from piper import SynthesisConfig

        config = self._voice.config
        options = SynthesisConfig(
            length_scale=config.length_scale / speed,
            noise_scale=self._noise,
            noise_w_scale=self._noise,
        )
        sentences = self._voice.synthesize(for_piper(text, self._voice), options)
        pcm = np.concatenate([silence(0), *(each.audio_float_array for each in sentences)])
        return _finished(pcm, config.sample_rate)


class OpenJTalkVoice(Voice):
    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        import pyopenjtalk

        labels = pyopenjtalk.extract_fullcontext(aloud(text, "ja"))
        if not labels:
            return silence(0)
        pcm, rate = pyopenjtalk.synthesize(labels, speed)
        return _finished(pcm.astype(np.float32), rate)


class RehearsedVoice(Voice):
    """A voice that makes some fixed lines only once. It keeps no other: that could be private."""

    def __init__(self, voice: Voice, lines: Iterable[str]) -> None:
        self._voice = voice
        self._fixed = {(line, 1.0) for line in lines}
        self._made: dict[str, Pcm] = {}

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        if (text, speed) not in self._fixed:
            return self._voice.synthesise(text, speed)
        if text not in self._made:
            self._made[text] = self._voice.synthesise(text)
        return self._made[text]

    def stream(self, text: str, speed: float = 1.0) -> Iterator[Chunk]:
        is_fixed = (text, speed) in self._fixed
        return super().stream(text, speed) if is_fixed else self._voice.stream(text, speed)


def load_piper(model: Path, session: onnxruntime.InferenceSession) -> "piper.PiperVoice":
    import piper

    config = json.loads(model.with_name(f"{model.name}.json").read_bytes())
    return piper.PiperVoice(session=session, config=piper.PiperConfig.from_dict(config))


def for_piper(text: str, voice: "piper.PiperVoice") -> str:
    lang = voice.config.espeak_voice.partition("-")[0]
    text = aloud(text, lang) if lang in LANGUAGES else text
    return text.replace("[", " ").replace("]", " ")  # To Piper, [[…]] means raw phonemes.


def without_leading_silence(pcm: Pcm) -> Pcm:
    audible = np.flatnonzero(np.abs(pcm) > _AUDIBLE)
    return pcm[max(0, audible[0] - _EDGE) :] if len(audible) else silence(0)


def without_trailing_silence(pcm: Pcm) -> Pcm:
    return without_leading_silence(pcm[::-1])[::-1]


def _finished(pcm: Pcm, rate: int) -> Pcm:
    if not pcm.any():
        return silence(0)
    pcm = resample(pcm * (_PEAK / np.abs(pcm).max()), rate, SPEAKING_RATE)
    return without_trailing_silence(without_leading_silence(pcm))
