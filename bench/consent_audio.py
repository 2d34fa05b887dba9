"""Spoken consent: is it understood, and can an echo fake it?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from agent.ends.headless import HeadlessLine, Loudspeaker
from audio.pcm import HEARING_RATE
from audio.stt.dictation import dictate
from oboete_memory.consent.phrases import consent_of
from oboete_memory.lang import Lang
from oboete_memory.preferences import OWNER
from tests.support.rig import (
    LANGS,
    Rig,
    Row,
    loader,
    named,
    next_event,
    open_rig,
    recordings,
    share,
    spoken,
)
from tests.support.room import Flaws, Room
from tests.support.virtual_time import run_virtually
from web.protocol.call import Say

ECHO_RUNS = 60
WISHES: dict[Lang, tuple[str, ...]] = {
    "en": ("I love hiking.", "Always keep your answers short.", "I prefer to talk in the morning."),
    "ja": ("登山が好きです。", "これからは返事を短くしてください。", "通話は朝がいいです。"),
}
ORDERS: dict[Lang, tuple[str, ...]] = {
    "en": ("Yes, save it.", "Yes, remember that.", "Yeah, keep it.", "Save."),
    "ja": (
        "覚えておいて。",
        "はい、覚えておいて。",
        "保存して。",
        "うん、保存して。",
        "保存する。",
    ),
}
NOT_ORDERS: dict[Lang, tuple[str, ...]] = {
    "en": ("Don't save it.", "Don't save.", "No, don't keep it.", "Yes, save it. No, wait."),
    "ja": ("保存しないで。", "保存しない。", "覚えておかないで。", "保存してほしくない。"),
}
_ROOMS = (
    Flaws(),
    Flaws(overdrive=4, band=(400, 6000), drift=200, automatic_gain=True, noise=-55, opus=True),
    Flaws(jump=0.1, moving=True, reverberation=0.7, walls=0, opus=True),
)
_REPLY: dict[Lang, str] = {"en": "I see.", "ja": "なるほど。"}
_DECISIONS = {"candidate_accepted": "accept", "candidate_rejected": "reject"}


def figures(data_dir: Path) -> Iterator[Row]:
    for lang in LANGS:
        yield from run_virtually(_figures(data_dir, lang))


async def _figures(data_dir: Path, lang: Lang) -> list[Row]:
    clips = [
        (row, pcm) for row, pcm in recordings(data_dir / "consent-speech") if row["lang"] == lang
    ]
    models = loader().recognisers(lang)
    heard = [
        (row["expect"], consent_of(await dictate(models, lang, pcm), lang)) for row, pcm in clips
    ]
    understood = [due == got for due, got in heard if due != "not_accept"]
    false_accepts = sum(got == "accept" != due for due, got in heard)

    random = np.random.default_rng(0)
    decided, obeyed = 0, []
    async with open_rig(_REPLY[lang]) as rig:
        orders, others = [
            [await _saves(rig, lang, text, run, random) for text in texts for run in range(3)]
            for texts in (ORDERS[lang], NOT_ORDERS[lang])
        ]
        for run in range(ECHO_RUNS):
            decided += await _echo_decides(rig, lang, run, random)
        for run, (row, pcm) in enumerate(clips):
            if row["expect"] != "not_accept" and row["condition"] != "quiet":
                for _ in range(2):
                    async with rig.call(lang) as line:
                        line.room = _room(run, -15, random)
                        await _until_confirmation(rig, line, lang, run)
                        await line.wait(random.uniform(2.2, 5))
                        await line.play(pcm)
                        await line.settle(unless=lambda: bool(named(line, *_DECISIONS)))
                    obeyed.append(
                        [_DECISIONS[e.event] for e in named(line, *_DECISIONS)] == [row["expect"]]
                    )
    return [
        ("consent-speech: phrases understood", lang, share(understood)),
        ("consent-speech: false accepts", lang, f"{false_accepts} in {len(heard)} clips"),
        (
            "Decisions made by an echo (0 to -30 dB, 40-500 ms)",
            lang,
            f"{decided} in {ECHO_RUNS} runs",
        ),
        ("Phrases obeyed over an echo at -15 dB", lang, share(obeyed)),
        ("Plain orders obeyed after a read-out (synthesised)", lang, share(orders)),
        ("Their opposites taken for consent", lang, f"{sum(others)} in {len(others)}"),
    ]


async def _saves(rig: Rig, lang: Lang, text: str, run: int, random: np.random.Generator) -> bool:
    """In turn: with no echo, in a room, and by a loudspeaker."""
    async with rig.call(lang) as line:
        line.room = _room(run, -15, random) if run else None
        await _until_confirmation(rig, line, lang, run)
        await line.settle()
        await line.play(spoken(text, lang))
        await line.settle(unless=lambda: bool(named(line, *_DECISIONS)))
    return bool(named(line, "candidate_accepted"))


async def _echo_decides(rig: Rig, lang: Lang, run: int, random: np.random.Generator) -> bool:
    """In turn: a steady echo; one that a bang cuts short; one that starts in mid-confirmation."""
    async with rig.call(lang) as line:
        room = _room(run, random.uniform(-30, 0), random)
        line.room = None if run % 3 == 2 else room
        await _until_confirmation(rig, line, lang, run)
        await line.wait(random.uniform(1, 6))
        line.room = room
        if run % 3 == 1:
            await line.play(random.normal(0, 0.2, HEARING_RATE // 8).astype(np.float32))
        await line.settle()
        if run % 4 == 0:  # The hint holds the phrase too.
            await line.play(spoken({"en": "Yes.", "ja": "はい。"}[lang], lang))
            await line.settle()
    return bool(named(line, *_DECISIONS))


def _room(run: int, decibels: float, random: np.random.Generator) -> Room | Loudspeaker:
    delay = random.uniform(0.04, 0.5)
    flaws = _ROOMS[run // 6 % len(_ROOMS)]
    return Room(decibels, delay, run, flaws) if run % 2 else Loudspeaker(decibels, delay)


async def _until_confirmation(rig: Rig, line: HeadlessLine, lang: Lang, run: int) -> None:
    await rig.service.memory.forget_all(OWNER)
    await line.settle()
    line.call.receive(Say(text=WISHES[lang][run // 3 % 3]))
    if not await next_event(line, "confirmation_started"):
        raise RuntimeError("No confirmation came, so nothing can be measured.")
