"""Whisper, on a window that fits the speech.

Stock Whisper pads every clip to 30 s, and its encoder spends nearly all its time on the padding.
Without the padding the decoder can't tell that the speech is over, and says it again. So the
encoder gets the speech and a short margin, and the decoder gets that, followed by encoded
silence that was computed once, at start-up.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from audio.languages import LANGUAGES
from audio.pcm import HEARING_RATE, Pcm, silence

_STATE = 320  # samples behind each state that the encoder gives
_FULL_WINDOW = 30 * HEARING_RATE
_MARGIN = HEARING_RATE
_SAFE_WINDOW = 10 * HEARING_RATE
_SILENT_STATES = 400
_TOKENS_A_SECOND = 14  # beyond the fastest speech, in either language

# Log-probabilities. A word that was really different fits worse by 2.5 to 10.
_AS_LIKELY = 1.5
_PLAUSIBLE = -5.0


@dataclass(frozen=True)
class Transcription:
    text: str
    confidence: float  # the mean log-probability of its tokens
    no_speech: float  # Whisper's own probability that nobody spoke
    runaway: bool  # it went on for longer than the speech could have

    @property
    def suspect(self) -> bool:
        """Whether the window may have been too tight. People repeat themselves too."""
        letters = "".join(filter(str.isalnum, self.text.casefold()))
        opening = letters[: min(12, len(letters) // 2)]
        return self.runaway or (len(opening) > 1 and opening in letters[len(opening) :])


class Recogniser:
    """One Whisper model. Its methods block, and take at most 29 s of sound."""

    def __init__(self, folder: Path, threads: int, device: str = "cpu") -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        # A click sets the level that the spectrogram's floor is measured from, as speech would.
        click = np.random.default_rng(0).normal(0, 0.05, 1600).astype(np.float32)
        self._silence = self._encode(click, _FULL_WINDOW)

    def transcribe(
        self,
        pcm: Pcm,
        lang: str,
        wanted: Callable[[], bool] = lambda: True,
        lookalikes: Callable[[str], Sequence[str]] = lambda _: (),
    ) -> Transcription | None:
        """The words, or None if they stopped being `wanted` on the way.

        `lookalikes` names what a text may be a mishearing of. One of those replaces the text if
        it fits the sound about as well. They are never shown to Whisper as a prompt.
        """
        for window in (len(pcm) + _MARGIN, max(len(pcm) + _MARGIN, _SAFE_WINDOW)):
            if not wanted():
                return None
            states = self._encode(pcm, window)
            if not wanted():
                return None
            result = self._decode(states, lang, len(pcm))
            if not result.suspect:
                break
        for other in lookalikes(result.text):
            own, others = (self._fit(states, lang, text) for text in (result.text, other))
            if others >= max(own - _AS_LIKELY, _PLAUSIBLE):
                return replace(result, text=other)
        return result

    def glance(self, pcm: Pcm, lang: str) -> str:
        """A cheap reading, for captions: one pass, and nothing if that goes wrong."""
        result = self._decode(self._encode(pcm, len(pcm) + _MARGIN), lang, len(pcm))
        return "" if result.suspect else result.text

    def _encode(self, pcm: Pcm, window: int) -> Pcm:
        mel = self._features(np.concatenate([pcm, silence(_STATE)]))
        padded = np.full((len(mel), window // _STATE * 2), max(mel.max() - 2, -1.5), np.float32)
        padded[:, : mel.shape[1]] = mel
        states = self._model.encode(_view(padded), to_cpu=True)
        return np.array(states.to(ctranslate2.DataType.float32))[0]  # type: ignore[no-any-return]

    def _decode(self, states: Pcm, lang: str, samples: int) -> Transcription:
        most = min(12 + _TOKENS_A_SECOND * samples // HEARING_RATE, 224)
        (result,) = self._model.generate(
            self._with_silence(states),
            [[*_task(lang), "<|notimestamps|>"]],
            beam_size=1,
            max_length=2 * most,  # CTranslate2 keeps half for the prompt
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).replace("\ufffd", "").strip()
        return Transcription(text, result.scores[0], result.no_speech_prob, len(tokens) >= most)

    def _fit(self, states: Pcm, lang: str, text: str) -> float:
        """The log-probability that the sound begins with this text."""
        written = LANGUAGES[lang].space + text.rstrip(".。!?！？")
        tokens = self._tokenizer.encode(written, add_special_tokens=False).ids
        task = [self._tokenizer.token_to_id(token) for token in _task(lang)]
        (result,) = self._model.align(self._with_silence(states), task, [tokens], 2 * len(states))
        return float(np.log(np.add(result.text_token_probs, 1e-12)).sum())

    def _with_silence(self, states: Pcm) -> ctranslate2.StorageView:
        after = self._silence[len(states) : len(states) + _SILENT_STATES]
        return _view(np.concatenate([states, after]))


def _task(lang: str) -> list[str]:
    return ["<|startoftranscript|>", f"<|{lang}|>", "<|transcribe|>"]


def _view(array: Pcm) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(array[np.newaxis])
