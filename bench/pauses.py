"""Thinking pauses, through real audio: `python -m bench.pauses [PART...] [--lang L] [--every N]`.

Each part prints the cases that it counts as wrong. docs/turns.md says how they were made.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, decibels, frames_of, silence
from oboete_memory.lang import Lang
from tests.support.barge_in import SHORT_REPLY
from tests.support.calls import finals
from tests.support.rig import (
    LANGS,
    LONG_REPLY,
    Rig,
    Row,
    named,
    open_rig,
    print_rows,
    share,
    spoken,
)
from tests.support.virtual_time import run_virtually

CASES = Path(__file__).with_name("data") / "pauses"

_COMMA = {"en": ", ", "ja": "、"}
_NEAR = 15  # frames from where a sentence's pause should be
_AT_ONCE = 0.7  # seconds


@dataclass(frozen=True)
class Cases:
    pauses: list[list[str]]  # what is said before each, and after it
    finished: list[str]


async def thinking(rig: Rig, lang: Lang, cases: Cases) -> list[Row]:
    one_turn: dict[str, list[bool]] = {}
    for way, first, second in _halves(cases, lang):
        cut_in, turns = await _with_a_pause(rig, lang, first, 1.5, second)
        one_turn.setdefault(way, []).append(len(turns) == 1 and not cut_in)
        _note(not one_turn[way][-1], turns)
    what = "Pauses of 1.5 s that leave one turn"
    return [(f"{what}: {way}", lang, share(results)) for way, results in one_turn.items()]


async def brief(rig: Rig, lang: Lang, cases: Cases) -> list[Row]:
    results = []
    lengths = np.linspace(0.4, 1.0, len(cases.pauses))
    for (_, first, second), pause in zip(_halves(cases, lang), lengths, strict=True):
        cut_in, turns = await _with_a_pause(rig, lang, first, pause, second)
        results.append(cut_in)
        _note(cut_in, f"{pause:.2f}", turns)
    return [("Pauses of 0.4-1.0 s in mid-sentence where the agent cuts in", lang, share(results))]


async def late(rig: Rig, lang: Lang, cases: Cases) -> list[Row]:
    """The rest comes half a second into the reply."""
    rig.chat.reply, joined = LONG_REPLY[lang], []
    for _, first, second in _halves(cases, lang):
        async with rig.call(lang) as line:
            await line.settle()
            await line.play(first)
            await line.settle(unless=lambda: bool(named(line, "reply_started")))
            await line.wait(0.5)
            await line.play(second)
            await line.settle(unless=lambda: len(named(line, "reply_started")) > 1)
        joined.append(any(each.continues for each in named(line, "transcript_final")))
        _note(not joined[-1], finals(line))
    return [("Sentences made whole after the reply has begun", lang, share(joined))]


async def finished(rig: Rig, lang: Lang, cases: Cases) -> list[Row]:
    waits = []
    for text in cases.finished:
        async with rig.call(lang) as line:
            await line.settle()
            await line.play(_trimmed(spoken(text, lang)))
            end = line.now
            await line.settle(unless=lambda: bool(named(line, "reply_started")))
        waits.append(line.now - end)
        _note(waits[-1] > _AT_ONCE, f"{waits[-1]:.2f}", finals(line))
    at_once, longest = [wait <= _AT_ONCE for wait in waits], [wait > 2 for wait in waits]
    return [
        ("Finished sentences: the floor's median wait", lang, f"{median(waits):.2f} s"),
        (f"Finished sentences answered within {_AT_ONCE} s", lang, share(at_once)),
        ("Finished sentences taken for plainly unfinished", lang, share(longest)),
    ]


def _halves(cases: Cases, lang: Lang) -> Iterator[tuple[str, Pcm, Pcm]]:
    """By turns: a fragment alone ends on a falling tone, and one cut from its sentence does not."""
    for number, (before, after) in enumerate(cases.pauses):
        first, second = spoken(before, lang), spoken(after, lang)
        if number % 2:
            whole = spoken(before.rstrip(",、") + _COMMA[lang] + after, lang)
            first, second = _cut_at_a_lull(whole, len(first) / (len(first) + len(second)))
        way = "cut from the sentence" if number % 2 else "said alone"
        yield way, _trimmed(first), _trimmed(second)


def _cut_at_a_lull(pcm: Pcm, near: float) -> tuple[Pcm, Pcm]:
    levels = np.convolve(decibels(frames_of(pcm, HEARING_FRAME)), np.ones(5), "same")
    middle = round(len(levels) * near)
    start, end = max(middle - _NEAR, _NEAR // 2), min(middle + _NEAR, len(levels) - _NEAR)
    cut = (start + int(levels[start:end].argmin())) * HEARING_FRAME
    return pcm[:cut], pcm[cut:]


def _trimmed(pcm: Pcm) -> Pcm:
    frames = frames_of(pcm, HEARING_FRAME)
    levels = decibels(frames)
    audible = np.flatnonzero(levels > levels.max() - 40)
    return frames[audible[0] : audible[-1] + 1].ravel()


async def _with_a_pause(
    rig: Rig, lang: Lang, first: Pcm, pause: float, second: Pcm
) -> tuple[bool, list[str]]:
    """Whether the agent cut in, and the turns that it heard."""
    async with rig.call(lang) as line:
        await line.settle()
        await line.play(np.concatenate([first, silence(round(pause * HEARING_RATE)), second]))
        replies = len(named(line, "reply_started"))
        await line.settle(unless=lambda: len(named(line, "reply_started")) > replies)
    return replies > 0, finals(line)


def _note(wrong: bool, *details: object) -> None:
    if wrong:
        print("   ", *details, file=sys.stderr)


PARTS = {part.__name__: part for part in (thinking, brief, late, finished)}


async def _measure(part: str, lang: Lang, cases: Cases) -> list[Row]:
    async with open_rig(SHORT_REPLY[lang]) as rig:
        return await PARTS[part](rig, lang, cases)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--lang", choices=LANGS, action="append")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth case")
    parser.add_argument("--folder", type=Path, default=CASES, help="with other cases")
    given = parser.parse_args()
    for lang in given.lang or LANGS:
        listed = tomllib.loads((given.folder / f"{lang}.toml").read_text("utf-8"))
        cases = Cases(**{name: each[:: given.every] for name, each in listed.items()})
        for part in given.parts:
            print_rows(run_virtually(_measure(part, lang, cases)))
