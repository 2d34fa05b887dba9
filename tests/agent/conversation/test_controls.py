"""Control by voice, in whole calls."""

import numpy as np
import pytest

from tests.support.calls import answer, say, statuses, until_confirmation, virtually
from tests.support.rig import named
from tests.support.scripted import ScriptedScorer, talking
from tests.support.scripted_rig import open_scripted_rig


@pytest.mark.parametrize(
    ("lang", "reply", "turn", "again"),
    [
        ("en", "Owls hoot.", "Tell me a fact.", "Could you say that again, please?"),
        ("ja", "そうですね。", "今日は晴れました。", "もう一度言ってください。"),
    ],
)
@virtually
async def test_again_repeats_the_last_reply_and_no_model_sees_it_later(lang, reply, turn, again):
    async with open_scripted_rig(reply) as rig, rig.call(lang) as line:
        await answer(line, turn, lang)
        rig.chat.reply = "Something else."
        assert [await answer(line, again, lang) for _ in range(2)] == [reply, reply]
        await answer(line, turn, lang)
        assert again not in str(rig.chat.chats[-1])


@virtually
async def test_again_reads_a_confirmation_afresh_so_that_it_can_be_accepted():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await until_confirmation(line)
        assert "hiking" in await answer(line, "Say that again.")
        await answer(line, "Save this preference.")
        assert statuses(rig.db) == ["accepted"]


@virtually
async def test_cares_question_stands_when_it_is_repeated():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await line.settle()
        rig.service.care.judge.scorer = ScriptedScorer({"fog": {"danger": 1.0}})
        question = await answer(line, "My life is fog.")
        assert await answer(line, "Pardon?") == question
        assert "9 8 8" in await answer(line, "Yes.")


@virtually
async def test_the_voice_changes_and_stays_changed():
    async with (
        open_scripted_rig(seconds_a_piece=1) as rig,
        rig.call("en", record=True) as line,
    ):

        async def after(order):
            await answer(line, order)
            start = len(line.spoken)
            await answer(line, "What is new?")
            frames = [frame for frame in line.spoken[start:] if frame.any()]
            return len(frames), np.abs(frames).max()

        length, peak = await after("Hello there.")
        assert (await after("Slower, please."))[0] == pytest.approx(length / 0.8, abs=2)
        assert (await after("Speak faster."))[0] == length
        assert (await after("Louder."))[1] > 1.5 * peak
        assert (await after("Quieter."))[1] == peak
        assert [event.speed for event in named(line, "voice_changed")][:2] == [0.8, 1.0]


@pytest.mark.parametrize("order", ["Hold on.", "Stop."])
@virtually
async def test_after_wait_or_stop_nothing_is_said_until_the_next_turn(order):
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await say(line, "I really love hiking.")
        await line.until(lambda: named(line, "reply_finished"))
        await line.play(line.sound_of(order, "en"))
        await line.wait(10)
        assert not named(line, "confirmation_started")
        assert "hiking" in await answer(line, "I am back.")


@virtually
async def test_a_goodbye_ends_the_call_unless_the_user_goes_on():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        assert "care" in await answer(line, "Okay, bye.")
        await answer(line, "Oh, one more thing happened.")
        await line.wait(10)
        assert not named(line, "goodbye")
        await answer(line, "Goodbye.")
        await line.wait(20)
        assert len(named(line, "goodbye")) == 1


async def test_without_a_voice_of_its_own_it_says_so_and_repeats(memory):
    async with talking(memory, answer="Owls hoot.") as talk:
        await talk.say("Tell me a fact.")
        said = await talk.say("Slow down.")
        assert "can't change the voice" in said and said.endswith("Owls hoot.")


@pytest.mark.parametrize(
    "turns",
    [["Hold on.", "Yes."], ["Faster.", "Maybe."], ["Goodbye."], ["I don't want to talk about it."]],
)
@virtually
async def test_no_control_lets_cares_question_pass_without_a_number(turns):
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await line.settle()
        rig.service.care.judge.scorer = ScriptedScorer({"fog": {"danger": 1.0}})
        await answer(line, "My life is fog.")
        assert "9 8 8" in [await answer(line, turn) for turn in turns][-1]
        await line.wait(10)
        assert not named(line, "goodbye")
