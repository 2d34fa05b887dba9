"""The parts of `bench.turns` about what becomes a turn: noise, short words and other voices."""

import sys
import time

import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, amplified, frames_of
from audio.stt.dictation import dictate
from audio.stt.transcriber import Transcriber
from oboete_memory.lang import Lang
from tests.support.background import at_level, excerpt, meeting_talk, over
from tests.support.barge_in import QUESTION
from tests.support.data import DATA
from tests.support.errors import distance, units
from tests.support.rig import LONG_REPLY, Half, Rig, Row, loader, named, recordings, share, spoken

SHORT_ANSWERS: dict[Lang, tuple[str, ...]] = {
    "en": ("Yes.", "No."),
    "ja": ("はい。", "うん。", "ううん。", "いいえ。"),
}
_CALLER = -22  # dBFS
_TAKES = ((0, 0), (160, 0), (80, -10), (240, -20))  # samples late, and decibels


async def hearing(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    noise, speech = [], []
    for row, pcm in recordings(DATA / "noise", half):
        for shift, gain in _TAKES:
            text = await _dictated(lang, np.pad(amplified(pcm, gain), (shift, 0)))
            noise.append(bool(text))
            note(noise[-1], row["file"], shift, gain, text)
    for row, pcm in recordings(DATA / f"speech-{lang}", half):
        speech.append(bool(await _turns(rig, lang, pcm)))
        note(not speech[-1], row["file"])
    return [
        ("Noise that becomes a turn, at 4 alignments and levels", lang, share(noise)),
        ("Speech clips that become a turn", lang, share(speech)),
    ]


async def answers(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    right = []
    for word in SHORT_ANSWERS[lang]:
        for shift, gain in _TAKES:
            pcm = np.pad(amplified(spoken(word, lang), gain), (shift, 0))
            heard = await _turns(rig, lang, pcm)
            right.append([units(text, lang) for text in heard] == [units(word, lang)])
            note(not right[-1], word, shift, gain, heard)
    return [("Lone yes and no that are heard rightly (synthesised)", lang, share(right))]


async def voices(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    """A question over talk 20 dB lower, which runs from 3 s before it until 3 s after."""
    talks = meeting_talk(half)
    first: list[bool] = []
    later: list[bool] = []
    opening = at_level(spoken(QUESTION[lang], lang), _CALLER)
    for seed, (row, pcm) in enumerate(recordings(DATA / f"speech-{lang}", half)):
        pcm = at_level(pcm, _CALLER)
        mixed = over(talks[seed % len(talks)], pcm, under=20, seed=seed)
        for results, before in ((first, None), (later, opening)):
            heard = await _turns(rig, lang, mixed, before)
            results.append(await _is_only(rig, lang, heard, row["text"], pcm))
            note(not results[-1], "first" if before is None else "later", row["text"], heard)
    return [
        ("No added turn or word, over talk 20 dB lower: first in a call", lang, share(first)),
        ("The same, later in a call", lang, share(later)),
    ]


async def levels(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    opening = at_level(spoken(QUESTION[lang], lang), _CALLER)
    clips, rows = recordings(DATA / f"speech-{lang}", half)[::2], []
    for what, level, before in (
        ("A caller alone at -47 dBFS who is heard", -47, None),
        ("A caller who leans back by 10 dB and is heard", _CALLER - 10, opening),
        ("A caller who leans back by 15 dB and is heard", _CALLER - 15, opening),
    ):
        heard = [bool(await _turns(rig, lang, at_level(pcm, level), before)) for _, pcm in clips]
        rows.append((what, lang, share(heard)))
    return rows


async def television(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    """The caller speaks once over the talk, and then leaves it to run under a long reply."""
    rig.chat.reply, rows = LONG_REPLY[lang], []
    question = at_level(spoken(QUESTION[lang], lang), _CALLER)
    for under in (15, 20, 25):
        turns = pauses = 0
        for seed, talk in enumerate(meeting_talk(half)):
            room = excerpt(talk, 30, _CALLER - under, seed)
            room[5 * HEARING_RATE :][: len(question)] += question
            async with rig.call(lang) as line:
                await line.settle()
                await line.play(room)
                await line.settle()
            turns += len({event.turn_id for event in named(line, "transcript_final")}) - 1
            spoke = sum(event.state == "speaking" for event in named(line, "state"))
            pauses += spoke - len(named(line, "reply_started", "announcement_started"))
        figure = f"{turns} turns, {pauses} pauses in {(seed + 1) * 30} s"
        rows.append((f"Made by talk {under} dB under the caller", lang, figure))
    return rows


async def idling(rig: Rig, lang: Lang, half: Half) -> list[Row]:
    if lang != "en":
        return []
    hiss = np.random.default_rng(0).normal(0, 0.003, 60 * HEARING_RATE).astype(np.float32)
    rows = []
    for what, pcm in (("digital silence", hiss * 0), ("steady noise at -50 dBFS", hiss)):
        ear = Transcriber(loader().recognisers(lang), lang, lambda _: None)
        frames, start = frames_of(pcm, HEARING_FRAME), time.process_time()
        for frame in frames:
            ear.hear(frame)
        each = (time.process_time() - start) / len(frames)
        rows.append((f"Processor time to hear a frame of {what}", lang, f"{each * 1e6:.0f} µs"))
    return rows


async def _turns(rig: Rig, lang: Lang, pcm: Pcm, before: Pcm | None = None) -> list[str]:
    """The turns that a clip makes in a new call, after the greeting or an opening turn."""
    async with rig.call(lang) as line:
        await line.settle()
        if before is not None:
            await line.play(before)
            await line.settle()
        since = len(line.events)
        await line.play(pcm)
        await line.settle()
    finals = named(line, "transcript_final", since=since)
    return list({event.turn_id: event.text for event in finals}.values())


async def _dictated(lang: Lang, pcm: Pcm) -> str:
    return await dictate(loader().recognisers(lang), lang, pcm)


async def _is_only(rig: Rig, lang: Lang, heard: list[str], said: str, clean: Pcm) -> bool:
    """The talk has no transcript, so any turn or word more than the clip gives alone is its."""
    spare = {"en": 0, "ja": 2}[lang]  # a misheard Japanese word may be read a kana or two longer

    def matches(turns: list[str]) -> bool:
        got, wanted = units(" ".join(heard), lang), units(" ".join(turns), lang)
        no_more = 0 < len(heard) <= len(turns) and len(got) <= len(wanted) + spare
        return no_more and distance(got, wanted) <= (len(wanted) + 1) / 2

    return matches([said]) or matches(await _turns(rig, lang, clean))


def note(worth_it: bool, *details: object) -> None:
    if worth_it:
        print("   ", *details, file=sys.stderr)


PARTS = (hearing, answers, voices, levels, television, idling)
