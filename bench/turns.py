"""Every figure about taking turns: `python -m bench.turns [--half tuning] [PART...]`."""

import argparse
import gc
from collections.abc import Awaitable, Callable
from functools import partial
from typing import get_args

import numpy as np
import psutil

from agent.ends.headless import HeadlessLine, Loudspeaker
from audio.pcm import Pcm, decibels, frames_of
from bench import hearing, network
from bench.hearing import note
from oboete_memory.lang import Lang
from tests.support.barge_in import INTERRUPTIONS, QUESTION, SHORT_REPLY, barge_in_faults
from tests.support.data import DATA
from tests.support.rig import (
    LANGS,
    LONG_REPLY,
    Half,
    Rig,
    Row,
    named,
    next_event,
    open_rig,
    print_rows,
    recordings,
    share,
    spoken,
)
from tests.support.room import Room
from tests.support.virtual_time import run_virtually
from web.protocol.call import Say

BACKCHANNELS: dict[Lang, tuple[str, ...]] = {
    "en": (
        "Yeah.",
        "Uh-huh.",
        "Right.",
        "Okay.",
        "Oh wow.",
        "I see.",
        "Yes.",
        "Sure.",
        "Yep.",
        "Oh.",
    ),
    "ja": (
        "うん。",
        "はい。",
        "へえ。",
        "なるほど。",
        "ええ。",
        "そうなんだ。",
        "うんうん。",
        "ふーん。",
    ),
}
# In one breath, and after a backchannel. Neither is a control, which code would answer.
_SWEPT: dict[Lang, tuple[str, ...]] = {
    "en": ("Tell me about the weather.", "Yeah, but why?"),
    "ja": ("天気を教えてください。", "うん、でもなんで？"),
}
_RECORDED_BACKCHANNELS = ("YES", "なるほど", "本当に", "了解")


async def interruptions(rig: Rig, lang: Lang) -> list[Row]:
    async def survives(name: str, pcm: Pcm, should: bool) -> bool:
        async with rig.call(lang) as line:
            await line.settle()
            line.call.receive(Say(text=QUESTION[lang]))
            await next_event(line, "reply_started")
            await line.wait(1)
            await line.play(pcm)
            survived = not (await next_event(line, "reply_finished", since=0)).interrupted
        note(survived != should, name, [e.text for e in named(line, "transcript_partial")][-2:])
        return survived

    rig.chat.reply = LONG_REPLY[lang]
    speech = [(row["text"], pcm) for row, pcm in recordings(DATA / f"speech-{lang}")]
    harmless = [
        *((row["file"], pcm) for row, pcm in recordings(DATA / "noise")),
        *((text, spoken(text, lang)) for text in BACKCHANNELS[lang]),
        *(clip for clip in speech if clip[0] in _RECORDED_BACKCHANNELS),
    ]
    real = [
        *((text, spoken(text, lang)) for text in INTERRUPTIONS[lang]),
        *(clip for clip in speech if clip[0] not in _RECORDED_BACKCHANNELS),
    ]
    survived = [await survives(*clip, should=True) for clip in harmless]
    cancelled = [not await survives(*clip, should=False) for clip in real]
    return [
        ("Replies that survive a noise or a backchannel", lang, share(survived)),
        ("Real interruptions that cancel the reply", lang, share(cancelled)),
    ]


async def echo(rig: Rig, lang: Lang) -> list[Row]:
    rig.chat.reply = LONG_REPLY[lang]
    turns = stumbles = 0
    for room in (
        Loudspeaker(-10, 0.06),
        Loudspeaker(-10, 0.45),
        Room(-10, 0.15, 1),
        Room(-10, 0.3, 2),
    ):
        async with rig.call(lang) as line:
            line.room = room
            for _ in range(5):
                await line.settle()
                line.call.receive(Say(text=QUESTION[lang]))
            await line.settle()
        turns += len(named(line, "transcript_final")) - 5
        stumbles += sum(event.state == "speaking" for event in named(line, "state")) - 6
    figure = f"{turns} turns, {stumbles} pauses"
    return [("Made by its own echo at -10 dB, in 20 replies", lang, figure)]


async def sweep(rig: Rig, lang: Lang) -> list[Row]:
    rig.chat.first_token_delay = 0.3
    rows = []
    for words in _SWEPT[lang]:
        faults = []
        for offset in np.arange(50) * 0.05:
            found = await barge_in_faults(rig, lang, float(offset), words)
            faults.append(bool(found))
            note(faults[-1], f"{offset=:.2f}", *found)
        rows.append((f"Faults in a barge-in swept over 2.5 s: {words}", lang, share(faults)))
    return rows


async def endurance(rig: Rig, lang: Lang) -> list[Row]:
    if lang != "en":
        return []
    process, readings = psutil.Process(), []
    async with rig.call(lang) as line:
        for turn in range(1, 301):
            await _exchange(line, spoken(QUESTION[lang], lang))
            line.events.clear()
            rig.chat.chats.clear()
            if turn in (50, 300):
                gc.collect()
                megabytes = process.memory_info().rss >> 20
                readings.append(
                    f"{megabytes} MB, {process.num_threads()} threads, {process.num_fds()} files"
                )
    return [("One call, at turn 50 and at turn 300", lang, "; ".join(readings))]


async def meetings(rig: Rig, lang: Lang) -> list[Row]:
    if lang != "en":
        return []
    turns = seconds = overlap = 0.0
    for row, pcm in recordings(DATA / "meetings"):
        async with rig.call(lang, record=True) as line:
            await line.settle()
            start = len(line.spoken)
            await _exchange(line, pcm)
        sounding = decibels(frames_of(np.concatenate(line.spoken[start:]), 960)) > -50
        for begin, end in row["speech"]:
            seconds += end - begin
            overlap += sounding[int(begin * 50) : int(end * 50)].sum() / 50
        finals = {event.turn_id: event.text for event in named(line, "transcript_final")}
        turns += len(finals)
        note(True, row["file"], list(finals.values()))
    figure = f"{turns:.0f} turns; the agent talks over {overlap:.1f} of {seconds:.0f} s"
    return [("Meeting excerpts", lang, figure)]


async def _exchange(line: HeadlessLine, pcm: Pcm) -> None:
    await line.play(pcm)
    await line.settle()


Part = Callable[[Rig, Lang], Awaitable[list[Row]]]
PARTS: list[Part] = [interruptions, echo, sweep, endurance, meetings]


async def _measure(part: Part, lang: Lang) -> list[Row]:
    async with open_rig(SHORT_REPLY[lang]) as rig:
        return await part(rig, lang)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wanted", nargs="*", help="parts and languages; by default, all")
    parser.add_argument("--half", choices=get_args(Half), default="held-out")
    options = parser.parse_args()
    wanted = set(options.wanted)
    parts: dict[str, Part] = {
        **{part.__name__: partial(part, half=options.half) for part in hearing.PARTS},
        **{part.__name__: part for part in PARTS},
    }
    for lang in [lang for lang in LANGS if lang in wanted] or LANGS:
        for name, part in parts.items():
            if name in wanted or not wanted - {*LANGS}:
                print_rows(run_virtually(_measure(part, lang)))
    if "network" in wanted or not wanted:
        print_rows(network.figures(DATA))
