"""Is written text read as a person would? `python -m bench.readings [BATCH...]`

Each case goes through the splitter and the real voice, and Whisper writes down what it hears.
"""

import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from agent.settings import Settings
from audio.lang import LANGUAGES
from audio.pcm import HEARING_RATE, SPEAKING_RATE, resample
from audio.tts.splitter import Splitter
from audio.tts.voices import OpenJTalkVoice, PiperVoice, Voice
from tests.support.errors import units
from tests.support.rig import loader, print_rows, share

CASES = Path(__file__).with_name("data") / "readings.txt"

# Left to itself, Whisper writes "$500" for "dollar five hundred" too, and hides the fault.
_NOTATION = {"en": r"[\d$£€¥%°]", "ja": r"[-−:/~〜$£€¥%°℃A-Za-z]"}
# Without an example, it falls silent at a year that it may not write in digits.
_STYLE = {"en": "He was born in seventeen forty-two."}
_SAME_WORD = {"o": "oh", "kilometres": "kilometers", "metres": "meters"}


@cache
def _voice(lang: str) -> Voice:
    if lang == "ja":
        return OpenJTalkVoice()
    name = LANGUAGES[lang].voice
    return PiperVoice(loader().library.path(name) / f"{name}.onnx", threads=1, steady=True)


@cache
def _whisper(lang: str) -> tuple[WhisperModel, list[int]]:
    """The model, and the tokens that it may not write."""
    folder = loader().library.path(f"whisper-{LANGUAGES[lang].whisper}")
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=Settings().threads or 0)
    tokenizer = model.hf_tokenizer
    words = range(tokenizer.token_to_id("<|endoftext|>"))
    return model, [id for id in words if re.search(_NOTATION[lang], tokenizer.decode([id]))]


def _heard(written: str, lang: str) -> str:
    splitter = Splitter(lang)
    pieces = splitter.feed(written) + splitter.flush()
    pcm = np.concatenate([_voice(lang).synthesise(piece) for piece in pieces])
    model, notation = _whisper(lang)
    segments, _ = model.transcribe(
        np.pad(resample(pcm, SPEAKING_RATE, HEARING_RATE), HEARING_RATE // 4),
        lang,
        temperature=0,
        initial_prompt=_STYLE.get(lang),
        suppress_tokens=[-1, *notation],
        without_timestamps=True,
        max_new_tokens=48,
    )
    return "".join(segment.text for segment in segments).strip()


def _sounds(text: str, lang: str) -> str:
    return " ".join(_SAME_WORD.get(unit, unit) for unit in units(text, lang))


def _is_right(heard: str, due: str, lang: str) -> bool:
    """A ^ says that nothing may come before."""
    return any(
        f"{'^' * words.startswith('^')} {_sounds(words, lang)} " in f"^ {_sounds(heard, lang)} "
        for words in due.split(" / ")
    )


def main(batches: list[str]) -> None:
    results = defaultdict[tuple[str, str], list[bool]](list)
    for line in CASES.read_text("utf-8").splitlines()[1:]:
        batch, lang, written, due = line.split(" | ")
        if batch in batches or not batches:
            heard = _heard(written, lang)
            right = _is_right(heard, due, lang)
            results[batch, lang].append(right)
            print("right" if right else "WRONG", written, "→", heard, flush=True)
    print_rows(
        (f"Readings heard right: {batch}", lang, share(each))
        for (batch, lang), each in results.items()
    )


if __name__ == "__main__":
    main(sys.argv[1:])
