"""Whisper, from sound to text."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from audio.lang import LANGUAGES
from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, silence
from audio.stt.full_window import FullWindow
from audio.stt.network import Encoded, Network, Task
from audio.stt.recogniser import Lookalikes, Transcription
from audio.stt.tight_window import TightWindow

_TOKENS_A_SECOND = 14  # beyond the fastest speech, in either language
_WORDY = re.compile(r"[\w\ufffd]")  # a token may be only part of a character


class WhisperRecogniser:
    """Implements `Recogniser`."""

    def __init__(self, folder: Path, threads: int, device: str = "cpu") -> None:
        self._network: Network = (
            TightWindow(folder, threads)
            if device == "cpu" and (folder / "encoder.onnx").exists()
            else FullWindow(folder, threads, device)
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._network.mels)

    def transcribe(
        self,
        pcm: Pcm,
        lang: str,
        draft: str = "",
        wanted: Callable[[], bool] = lambda: True,
        lookalikes: Lookalikes = lambda _: {},
    ) -> Transcription | None:
        if not wanted():
            return None
        clip = self._network.encode(self._features(np.concatenate([pcm, silence(HEARING_FRAME)])))
        result = self._read(clip, len(pcm), lang, draft, wanted)
        if not wanted():
            return None
        others = lookalikes(result.text)
        fits = {text: self._fit(clip, lang, text) for text in (result.text, *others) if others}
        for other in sorted(others, key=fits.__getitem__, reverse=True):
            leeway = others[other]
            if fits[other] >= max(fits[result.text] - leeway.worse_by, leeway.at_least):
                return replace(result, text=other)
        return result

    def _read(
        self, clip: Encoded, samples: int, lang: str, draft: str, wanted: Callable[[], bool]
    ) -> Transcription:
        most = min(12 + _TOKENS_A_SECOND * samples // HEARING_RATE, 224)
        decode = self._tokenizer.decode
        decoded = clip.read(self._task(lang), most, self._tokens(draft, lang), wanted)
        text = decode(decoded.tokens).replace("\ufffd", "").strip()
        scored = zip(decoded.tokens, decoded.scores, strict=False)
        of_words = [score for token, score in scored if _WORDY.search(decode([token]))]
        return Transcription(
            text,
            decoded.confidence,
            decoded.no_speech,
            runaway=len(decoded.tokens) >= most,
            unclear_ending=bool(of_words) and of_words[-1] < math.log(0.5),
        )

    def _fit(self, clip: Encoded, lang: str, text: str) -> float:
        return clip.fit(self._task(lang), self._tokens(text.rstrip(".。!?！？"), lang))

    def _tokens(self, text: str, lang: str) -> list[int]:
        written = text and LANGUAGES[lang].space + text
        return list(self._tokenizer.encode(written, add_special_tokens=False).ids)

    def _task(self, lang: str) -> Task:
        names = ("startoftranscript", lang, "transcribe", "notimestamps", "endoftext")
        special = "".join(f"<|{name}|>" for name in names)
        *prompt, end = self._tokenizer.encode(special, add_special_tokens=False).ids
        return Task(prompt, end, no_speech=prompt[-1] - 1)  # whose name differs between models
