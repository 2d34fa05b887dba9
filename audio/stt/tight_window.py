"""Whisper on onnxruntime, on a window that fits the speech.

Stock Whisper pads every clip to 30 s, and spends nearly all its time on the padding. Without the
padding it mishears, and can't tell that the speech is over. But one silence is much like another.
So each layer, of the encoder and the decoder alike, attends to the speech and to a *tail*: the
keys and values of a silent window, computed once. Every fifth of them stands for its neighbours.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from audio.onnx import open_session
from audio.pcm import Pcm
from audio.stt.network import FULL_WINDOW, Decoded, Task, padded

_STRIDE = 5
TAIL_POSITIONS = np.arange(_STRIDE // 2, FULL_WINDOW // 2, _STRIDE)

_MARGIN = 80  # columns of real padding: the silence next to speech is shaped by it
_GUESSED = 8  # tokens of a draft that are checked in one step


class TightWindow:
    """Implements `Network`, on the files of `agent.models.whisper_graphs`."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = _Decoder(folder, threads)
        self._tails = {f"tail{i}": tail for i, tail in enumerate(np.load(folder / "tails.npy"))}
        self._crosses = [output.name for output in self._encoder.get_outputs()][
            -self._decoder.caches :
        ]
        self.mels: int = self._encoder.get_inputs()[0].shape[1]

    def encode(self, spectrogram: Pcm) -> "_Encoded":
        states = min(spectrogram.shape[1] + _MARGIN, FULL_WINDOW) // 2
        of_tail = np.where(states <= TAIL_POSITIONS, np.log(_STRIDE), -np.inf)
        weighting = np.concatenate([np.zeros(states), of_tail], dtype=np.float32)
        inputs = {"spectrogram": padded(spectrogram, 2 * states), "weighting": weighting}
        crosses = self._encoder.run(self._crosses, inputs | self._tails)
        sound = {f"cross{i}": cross for i, cross in enumerate(crosses)}
        return _Encoded(self._decoder, sound | {"weighting": weighting})


class _Decoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._step = open_session(folder / "step.onnx", threads)
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")
        config = json.loads((folder / "config.json").read_bytes())
        self.suppressed, self.not_first = config["suppress_ids"], config["suppress_ids_begin"]
        self.caches = len(self._step.get_outputs()) - 1  # of keys, and of values, for each layer

    def step(
        self, sound: dict[str, Pcm], past: list[Pcm], tokens: list[int], position: int
    ) -> tuple[Pcm, list[Pcm]]:
        """The logits after each token, and the new past. The old one counts up to `position`."""
        end = position + len(tokens)
        inputs = {
            f"past{i}": np.ascontiguousarray(cache[:, :position])
            for i, cache in enumerate(past or [sound["cross0"]] * self.caches)
        }
        inputs["embedded"] = self._tokens[tokens] + self._positions[position:end]
        inputs["causal"] = np.triu(np.full((len(tokens), end), -np.inf, np.float32), position + 1)
        *grown, logits = self._step.run(None, sound | inputs)
        return logits, grown


class _Encoded:
    def __init__(self, decoder: _Decoder, sound: dict[str, Pcm]) -> None:
        self._decoder = decoder
        self._sound = sound

    def read(
        self, task: Task, most: int, draft: Sequence[int], wanted: Callable[[], bool]
    ) -> Decoded:
        decoder, past, no_speech = self._decoder, list[Pcm](), 0.0
        suppressed = [token for token in decoder.suppressed if token < task.end]
        fed, unfed, tokens, scores = 0, task.prompt, list[int](), list[float]()
        while len(tokens) < most and wanted():
            guesses = _continuation(draft, tokens)
            logits, past = decoder.step(self._sound, past, [*unfed, *guesses], fed)
            if not fed:
                no_speech = float(np.exp(_log_softmax(logits[0])[task.no_speech]))
            logits = logits[len(unfed) - 1 :, : task.end + 1]
            logits[:, suppressed] = -np.inf
            logits[0, [] if tokens else decoder.not_first] = -np.inf
            fed += len(unfed)
            for row, guess in zip(logits, [*guesses, None], strict=True):
                token = int(row.argmax())
                scores.append(float(_log_softmax(row)[token]))
                if token == task.end:
                    return Decoded(tokens, fmean(scores), no_speech, scores[:-1])
                tokens.append(token)
                if token != guess:
                    break
                fed += 1
            unfed = tokens[-1:]
        return Decoded(tokens, fmean(scores or [0]), no_speech, scores)

    def fit(self, task: Task, tokens: list[int]) -> float:
        logits, _ = self._decoder.step(self._sound, [], [*task.prompt, *tokens[:-1]], 0)
        scores = _log_softmax(logits[-len(tokens) :, : task.end + 1])
        return float(scores[range(len(tokens)), tokens].sum())


def _continuation(draft: Sequence[int], tokens: list[int]) -> list[int]:
    """What the draft expects next: what follows the last token, where that is nearest to here."""
    places = [i + 1 for i, token in enumerate(draft) if tokens[-1:] == [token]] if tokens else [0]
    start = min(places, key=lambda place: abs(place - len(tokens)), default=len(draft))
    return list(draft[start : start + _GUESSED])


def _log_softmax(logits: Pcm) -> Pcm:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Pcm = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result
