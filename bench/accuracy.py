"""Errors, against stock faster-whisper with the same model: `python -m bench.accuracy`."""

import argparse
import asyncio
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import get_args

import numpy as np
from faster_whisper import WhisperModel

from agent.settings import Settings
from audio.lang import LANGUAGES
from audio.pcm import HEARING_RATE, SPEAKING_FRAME, SPEAKING_RATE, Pcm, frames_of, resample
from audio.stt.dictation import dictate
from oboete_memory.lang import Lang
from tests.support.data import DATA
from tests.support.errors import error_rate, units
from tests.support.rig import LANGS, Half, Row, loader, print_rows, recordings
from web.rtc.opus import Decoder, Encoder

_BROWSERS_BIT_RATE = 32_000
# Samples. Where a clip falls in the frames moves the errors by two points, so they are averaged.
_SHIFTS = (0, 107, 213)


def _over_opus(pcm: Pcm) -> Pcm:
    encoder, decoder = Encoder(_BROWSERS_BIT_RATE, "voip"), Decoder()
    frames = frames_of(resample(pcm, HEARING_RATE, SPEAKING_RATE), SPEAKING_FRAME)
    packets = (bytes(encoder.encode(frame)) for frame in frames)
    heard = [decoder.decode(packet, i * SPEAKING_FRAME) for i, packet in enumerate(packets)]
    return np.concatenate(heard).ravel()


def _figures(lang: Lang, half: Half) -> list[Row]:
    clips = recordings(DATA / f"speech-{lang}", half)
    said = [row["text"] for row, _ in clips]
    settings, models = Settings(), loader().recognisers(lang)
    folder = loader().library.path(f"whisper-{settings.stt_model or LANGUAGES[lang].whisper}")
    stock_model = WhisperModel(str(folder), compute_type="int8", cpu_threads=settings.threads or 0)

    def heard(changed: Callable[[Pcm], Pcm]) -> list[str]:
        return [asyncio.run(dictate(models, lang, changed(pcm))) for _, pcm in clips]

    start = time.perf_counter()
    ours = [heard(partial(np.pad, pad_width=(shift, 0))) for shift in _SHIFTS]
    middle = time.perf_counter()
    stock = [
        "".join(s.text for s in stock_model.transcribe(pcm, lang, beam_size=1, temperature=0)[0])
        for _, pcm in clips
    ]
    ratio = (middle - start) / len(_SHIFTS) / (time.perf_counter() - middle)
    coded = heard(_over_opus)

    for texts in zip(said, ours[0], stock, coded, strict=True):
        if len({tuple(units(text, lang)) for text in texts[1:]}) > 1:
            print("   ", *texts, sep=" | ", file=sys.stderr)
    *shifted, of_stock, of_coded = (
        error_rate(zip(said, each, strict=True), lang) for each in (*ours, stock, coded)
    )
    rates = fmean(shifted), of_stock, of_coded
    due = sum(len(units(text, lang)) for text in said)
    return [
        (
            f"Errors in {due} units of {len(clips)} clips: Oboete, stock, Oboete over Opus",
            lang,
            "{:.1f}%, {:.1f}%, {:.1f}%".format(*rates),
        ),
        ("Time taken, against stock", lang, f"{ratio:.2f}x"),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy", description=__doc__)
    parser.add_argument("--lang", choices=LANGS)
    parser.add_argument("--half", choices=get_args(Half), default="held-out")
    options = parser.parse_args()
    for lang in [options.lang] if options.lang else LANGS:
        print_rows(_figures(lang, options.half))
