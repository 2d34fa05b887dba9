"""Whisper, on a window that fits the speech."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from audio.lang import LANGUAGES
from audio.pcm import HEARING_RATE, Pcm, silence
from audio.stt.decoding import CTranslate2Decoder, Decoder, StepDecoder, Task
from audio.stt.recogniser import Lookalikes, Transcription, letters_of

_STATE = 320  # samples behind each state that the encoder gives
_FULL_WINDOW = 30 * HEARING_RATE
_MARGIN = HEARING_RATE
_SAFE_WINDOW = 10 * HEARING_RATE
_TOKENS_A_SECOND = 14  # beyond the fastest speech, in either language
_OPENING = 12  # letters that, said again, suggest a loop
_WORDY = re.compile(r"[\w\ufffd]")  # a token may be only part of a character


class WhisperRecogniser:
    """Implements `Recogniser`."""

    def __init__(self, folder: Path, threads: int, device: str = "cpu") -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        # A click sets the level that the spectrogram's floor is measured from, as speech would.
        click = np.random.default_rng(0).normal(0, 0.05, 1600).astype(np.float32)
        quiet = self._encode(click, _FULL_WINDOW)
        self._decoder: Decoder = (
            StepDecoder(folder, threads, quiet)
            if device == "cpu" and (folder / "step.onnx").exists()
            else CTranslate2Decoder(self._model, quiet)
        )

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
        states = self._encode(pcm, len(pcm) + _MARGIN)
        result = self._read(
            states, len(pcm), lang, draft, lambda text: not wanted() or _loops(text)
        )
        if _suspect(result) and wanted():
            states = self._encode(pcm, max(len(pcm) + 2 * _MARGIN, _SAFE_WINDOW))
            result = self._read(states, len(pcm), lang, result.text, lambda _: not wanted())
        if not wanted():
            return None
        others = lookalikes(result.text)
        fits = {text: self._fit(states, lang, text) for text in (result.text, *others) if others}
        for other in sorted(others, key=fits.__getitem__, reverse=True):
            leeway = others[other]
            if fits[other] >= max(fits[result.text] - leeway.worse_by, leeway.at_least):
                return replace(result, text=other)
        return result

    def transcribe_partial(
        self, pcm: Pcm, lang: str, draft: str = "", wanted: Callable[[], bool] = lambda: True
    ) -> str:
        states = self._encode(pcm, len(pcm) + _MARGIN // 2)
        result = self._read(
            states, len(pcm), lang, draft, lambda text: not wanted() or _loops(text)
        )
        return result.text if wanted() and not _suspect(result) else ""

    def _encode(self, pcm: Pcm, window: int) -> Pcm:
        mel = self._features(np.concatenate([pcm, silence(_STATE)]))
        floor = max(mel.max() - 2, -1.5)  # what Whisper's features make of silence
        padded = np.full((1, len(mel), window // _STATE * 2), floor, np.float32)
        padded[0, :, : mel.shape[1]] = mel
        states = self._model.encode(ctranslate2.StorageView.from_array(padded), to_cpu=True)
        return np.array(states.to(ctranslate2.DataType.float32))[0]  # type: ignore[no-any-return]

    def _read(
        self, states: Pcm, samples: int, lang: str, draft: str, give_up: Callable[[str], bool]
    ) -> Transcription:
        most = min(12 + _TOKENS_A_SECOND * samples // HEARING_RATE, 224)
        decode = self._tokenizer.decode
        decoded = self._decoder.read(
            states,
            self._task(lang),
            most,
            self._tokens(draft, lang),
            lambda so_far: give_up(decode(so_far)),
        )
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

    def _fit(self, states: Pcm, lang: str, text: str) -> float:
        tokens = self._tokens(text.rstrip(".。!?！？"), lang)
        return self._decoder.fit(states, self._task(lang), tokens)

    def _tokens(self, text: str, lang: str) -> list[int]:
        written = text and LANGUAGES[lang].space + text
        return list(self._tokenizer.encode(written, add_special_tokens=False).ids)

    def _task(self, lang: str) -> Task:
        names = ("startoftranscript", lang, "transcribe", "notimestamps", "endoftext")
        special = "".join(f"<|{name}|>" for name in names)
        *prompt, end = self._tokenizer.encode(special, add_special_tokens=False).ids
        return Task(prompt, end, no_speech=prompt[-1] - 1)  # whose name differs between models


def _suspect(heard: Transcription) -> bool:
    """Whether the window may have been too tight. People repeat themselves too."""
    letters = letters_of(heard.text)
    return heard.runaway or _starts_over(letters, min(_OPENING, len(letters) // 2))


def _loops(text: str) -> bool:
    return _starts_over(letters_of(text), _OPENING)


def _starts_over(letters: str, opening: int) -> bool:
    return opening > 1 and letters[:opening] in letters[opening:] and len(letters) > opening
