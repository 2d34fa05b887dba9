"""Voices: Piper for a model file, Open JTalk for Japanese."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import numpy as np

from audio.lang import LANGUAGES
from audio.onnx import open_session
from audio.pcm import SPEAKING_RATE, Pcm, resample, silence
from audio.tts.reading import aloud

_PEAK = 0.7
_AUDIBLE = _PEAK / 100
_EDGE = SPEAKING_RATE // 100


class Voice(Protocol):
    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        """The text at SPEAKING_RATE, with no silence around it. This blocks."""


class PiperVoice:
    def __init__(self, model: Path, threads: int, steady: bool = False) -> None:
        """A steady voice says a text the same way every time, and is the duller for it."""
        import piper

        self._noise = 0.0 if steady else None
        config = json.loads(model.with_name(f"{model.name}.json").read_bytes())
        self._voice = piper.PiperVoice(
            session=open_session(model, threads), config=piper.PiperConfig.from_dict(config)
        )
        self._lang = self._voice.config.espeak_voice.partition("-")[0]

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        from piper import SynthesisConfig

        config = self._voice.config
        options = SynthesisConfig(
            length_scale=config.length_scale / speed,
            noise_scale=self._noise,
            noise_w_scale=self._noise,
        )
        if self._lang in LANGUAGES:
            text = aloud(text, self._lang)
        # To Piper, [[…]] means raw phonemes.
        sentences = self._voice.synthesize(text.replace("[", " ").replace("]", " "), options)
        pcm = np.concatenate([silence(0), *(each.audio_float_array for each in sentences)])
        return _finished(pcm, config.sample_rate)


class OpenJTalkVoice:
    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        import pyopenjtalk

        labels = pyopenjtalk.extract_fullcontext(aloud(text, "ja"))
        if not labels:
            return silence(0)
        pcm, rate = pyopenjtalk.synthesize(labels, speed)
        return _finished(pcm.astype(np.float32), rate)


class PreparedVoice:
    """A voice that has some fixed lines ready. It keeps nothing else: that could be private."""

    def __init__(self, voice: Voice, lines: Iterable[str]) -> None:
        self._voice = voice
        self._ready = {(line, 1.0): voice.synthesise(line) for line in lines}

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        ready = self._ready.get((text, speed))
        return self._voice.synthesise(text, speed) if ready is None else ready


def _finished(pcm: Pcm, rate: int) -> Pcm:
    if not pcm.any():
        return silence(0)
    pcm = resample(pcm * (_PEAK / np.abs(pcm).max()), rate, SPEAKING_RATE)
    audible = np.flatnonzero(np.abs(pcm) > _AUDIBLE)
    return pcm[max(0, audible[0] - _EDGE) : audible[-1] + _EDGE]
