"""Whisper on CTranslate2, padded to 30 s: for a GPU, and for models converted elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np

from audio.pcm import Pcm
from audio.stt.network import FULL_WINDOW, Decoded, Task, padded


class FullWindow:
    """Implements `Network`."""

    def __init__(self, folder: Path, threads: int, device: str) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="int8", intra_threads=threads
        )
        self.mels: int = self._model.n_mels

    def encode(self, spectrogram: Pcm) -> "_Encoded":
        window = ctranslate2.StorageView.from_array(padded(spectrogram, FULL_WINDOW))
        return _Encoded(self._model, self._model.encode(window), spectrogram.shape[1])


@dataclass(frozen=True)
class _Encoded:
    model: ctranslate2.models.Whisper
    states: ctranslate2.StorageView
    columns: int

    def read(
        self, task: Task, most: int, draft: Sequence[int], wanted: Callable[[], bool]
    ) -> Decoded:
        (result,) = self.model.generate(
            self.states,
            [task.prompt],
            beam_size=1,
            max_length=2 * most,  # half is kept for the prompt
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        confidence = result.scores[0] * len(tokens) / (len(tokens) + 1)
        return Decoded(tokens, confidence, result.no_speech_prob)

    def fit(self, task: Task, tokens: list[int]) -> float:
        (result,) = self.model.align(self.states, task.prompt[:-1], [tokens], self.columns)
        return float(np.log(np.add(result.text_token_probs, 1e-12)).sum())
