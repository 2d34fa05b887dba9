"""A Piper voice that begins to speak before it has made the rest of the sentence.

Most of Piper's time goes to its vocoder, which turns latent frames into sound, and looks only a
few frames to either side. So any stretch can be made by itself, and the stretches meet exactly.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from audio.onnx import open_session
from audio.pcm import SPEAKING_RATE, Pcm, Resampler, silence
from audio.tts.voices import (
    Chunk,
    Voice,
    for_piper,
    load_piper,
    without_leading_silence,
    without_trailing_silence,
)

# In latent frames of about 12 ms.
_REACH = 14  # of the vocoder, to either side
_CUTS = (24, 96)  # Each chunk plays for long enough to make the next.
_SHORTEST_REST = 32  # The last chunk holds all of the closing silence, which is cut off.

# No peak is known in advance, so the level is set once, with room for louder sentences.
_SAMPLE, _SAMPLE_PEAK = "How are you today? I am fine.", 0.6


class StreamingPiperVoice(Voice):
    """On the files of `agent.models.piper_graphs`, which lie beside the model."""

    def __init__(self, model: Path, threads: int) -> None:
        prior = open_session(model.with_name("prior.onnx"), threads, optimise=False)
        self._piper = load_piper(model, prior)  # So its "audio" is latent frames.
        self._vocoder = open_session(model.with_name("vocoder.onnx"), threads)
        self._input = self._vocoder.get_inputs()[0].name
        sample = self._latent(_SAMPLE, speed=1.0, noise=0.0)
        self._gain = _SAMPLE_PEAK / np.abs(self._vocode(sample, 0, sample.shape[1])).max()

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        return np.concatenate([chunk.pcm for chunk in self._chunks(text, speed, ())])

    def stream(self, text: str, speed: float = 1.0) -> Iterator[Chunk]:
        return self._chunks(text, speed, _CUTS)

    def _chunks(self, text: str, speed: float, cuts: tuple[int, ...]) -> Iterator[Chunk]:
        config, latent = self._piper.config, self._latent(text, speed)
        frames, begun = latent.shape[1], False
        resampler = Resampler(config.sample_rate, SPEAKING_RATE)
        inner = (cut for cut in cuts if cut + _SHORTEST_REST <= frames)
        for start, end in pairwise([0, *inner, frames]):
            pcm = resampler.push(np.clip(self._vocode(latent, start, end) * self._gain, -1, 1))
            pcm = pcm if begun else without_leading_silence(pcm)
            begun = begun or len(pcm) > 0
            if end == frames:
                yield Chunk(without_trailing_silence(pcm))
            elif begun:
                to_come = (frames - end) * config.hop_length * SPEAKING_RATE // config.sample_rate
                yield Chunk(pcm, to_come)

    def _latent(self, text: str, speed: float, noise: float | None = None) -> Pcm:
        from piper import SynthesisConfig

        piper = self._piper
        options = SynthesisConfig(
            length_scale=piper.config.length_scale / speed, noise_scale=noise, noise_w_scale=noise
        )
        sentences = [
            np.asarray(piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes), options))
            for phonemes in piper.phonemize(for_piper(text, piper))
            if phonemes
        ]
        return np.concatenate(sentences, axis=1) if sentences else np.zeros((0, 0), np.float32)

    def _vocode(self, latent: Pcm, start: int, end: int) -> Pcm:
        if start == end:
            return silence(0)
        first, hop = max(0, start - _REACH), self._piper.config.hop_length
        stretch = np.ascontiguousarray(latent[np.newaxis, :, first : end + _REACH])
        pcm: Pcm = self._vocoder.run(None, {self._input: stretch})[0].ravel()
        return pcm[(start - first) * hop : (end - first) * hop]
