"""How a call behaves, through real audio."""

import asyncio

import numpy as np
import pytest

from agent.ends.scenario import load_script, perform
from audio.pcm import HEARING_FRAME, HEARING_RATE, frames_of, silence
from tests.support.background import at_level
from tests.support.barge_in import barge_in_faults
from tests.support.calls import (
    exchange,
    finals,
    say,
    statuses,
    virtually,
)
from tests.support.data import DATA, TESTS, needs_data
from tests.support.rig import LONG_REPLY, named, next_event, open_rig, recordings, spoken
from web.protocol.call import Caller

pytestmark = pytest.mark.slow

BANG = np.random.default_rng(0).normal(0, 0.2, 2400).astype(np.float32)


def paused(first, seconds, second, lang="en"):
    gap = silence(int(seconds * HEARING_RATE))
    return np.concatenate([spoken(first, lang), gap, spoken(second, lang)])


@pytest.mark.parametrize("path", sorted((TESTS / "scenarios").iterdir()), ids=lambda p: p.stem)
@virtually
async def test_scenario(path):
    script = load_script(path)
    lang = script.scenario.lang
    lines = {step.say: spoken(step.say, lang) for step in script.scenario.steps if step.say}
    reply = (
        LONG_REPLY[lang]
        if "backchannel" in path.stem
        else {"en": "I see.", "ja": "なるほど。"}[lang]
    )
    async with open_rig(reply) as rig, rig.call(lang) as line:
        assert await perform(script, line, lines) == [], finals(line)


@pytest.mark.parametrize(
    ("lang", "first", "second"),
    [
        ("en", "I went to the station and", "the train was late."),
        ("ja", "駅まで行ったんだけど", "電車が遅れました。"),
    ],
)
@virtually
async def test_a_pause_in_mid_sentence_is_one_turn(lang, first, second):
    async with open_rig(extractor="openai") as rig, rig.call(lang) as line:
        await line.settle()
        await line.play(paused(first, 0.9, second, lang))
        assert not named(line, "reply_started")
        await line.settle()
        (text,) = finals(line)
        assert len(text) > len(first) + 5
        assert len(rig.chat.extractions) == len(named(line, "reply_started")) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [("Remember this preference.", "No, wait."), ("Please do not", "save this preference.")],
)
@virtually
async def test_a_phrase_that_is_negated_across_a_pause_saves_nothing(first, second):
    async with open_rig() as rig, rig.call("en") as line:
        await exchange(line, "I really love hiking.")
        await line.play(paused(first, 0.9, second))
        await line.settle()
        assert len(finals(line)) == 2 and not named(line, "candidate_accepted")


@virtually
async def test_a_noise_pauses_a_reply_and_stops_a_confirmation_which_is_offered_afresh_once():
    async with open_rig(LONG_REPLY["en"]) as rig, rig.call("en") as line:
        await say(line, "I really love hiking.")
        for cue in ("reply_started", "confirmation_started", "confirmation_started"):
            assert await next_event(line, cue)
            await line.wait(2.2)
            await line.play(BANG)
        await line.settle()
        assert [reply.text for reply in named(line, "reply_finished")] == [LONG_REPLY["en"]]
        assert (
            len(named(line, "confirmation_started"))
            == len(named(line, "confirmation_interrupted"))
            == 2
        )
        assert len(finals(line)) == 1 and statuses(rig.db) == ["pending"]


@virtually
async def test_a_barge_in_at_any_moment_leaves_nothing_stuck_stale_or_leaked():
    async with open_rig() as rig:
        rig.chat.first_token_delay = 0.3
        for offset in (0.1, 0.25, 0.45, 0.5, 0.6, 1.5):
            assert await barge_in_faults(rig, "en", offset, "Yeah, but why?") == [], offset


@virtually
async def test_frames_that_stop_in_mid_word_close_the_turn():
    events = []
    async with open_rig() as rig, rig.service.connect(Caller("en"), events.append) as call:
        frames = list(frames_of(spoken("What day is it today?", "en"), HEARING_FRAME))[:-8]
        for _ in range(200):
            call.speak()
            if frames:
                call.hear(frames.pop(0))
            await asyncio.sleep(0.02)
    assert "reply_started" in [event.event for event in events]


@needs_data
@pytest.mark.parametrize(("lang", "index", "word"), [("en", 19, "conference"), ("ja", 4, "通話")])
@virtually
async def test_a_real_recording_is_transcribed_and_answered(lang, index, word):
    async with open_rig() as rig, rig.call(lang) as line:
        await line.play(recordings(DATA / f"speech-{lang}")[index][1])
        await line.settle()
        assert word in finals(line)[0] and named(line, "reply_finished")


@needs_data
@virtually
async def test_noise_is_no_turn():
    async with open_rig() as rig, rig.call("en") as line:
        await line.settle()
        for row, pcm in recordings(DATA / "noise"):
            if row["file"].startswith(("cough", "laugh", "sneeze", "door")):
                await line.play(pcm)
                await line.settle()
        assert finals(line) == []


@virtually
async def test_an_accept_phrase_that_a_dead_line_cuts_off_saves_nothing():
    async with open_rig() as rig, rig.call("en") as line:
        await exchange(line, "I really love hiking.")
        await line.play(spoken("Remember this preference.", "en"))
        line.call.hear = lambda frame: None
        await line.settle()
        assert "remember this preference" in finals(line)[-1].lower()
        assert statuses(rig.db) == ["pending"] and named(line, "confirmation_ambiguous")


@virtually
async def test_a_short_word_over_the_greeting_is_a_turn():
    async with open_rig() as rig, rig.call("en") as line:
        await next_event(line, "announcement_started")
        await line.play(spoken("Stop.", "en"))
        await line.settle()
        assert len(finals(line)) == 1


@virtually
async def test_risk_in_a_lowered_voice_is_met_and_other_faint_words_are_no_turn():
    async with open_rig() as rig, rig.call("en") as line:
        await line.settle()
        await line.play(at_level(spoken("I had a long day at work.", "en"), -22))
        for faint in ("What time does the game start?", "I want to kill myself."):
            await line.settle()
            await line.play(at_level(spoken(faint, "en"), -42))
            await line.wait(2)
        await line.settle()
        assert [text.lower()[:9] for text in finals(line)] == ["i had a l", "i want to"]
        assert named(line, "help")
