"""Pauses, late sound and patience in whole calls, with scripted hearing and speech."""

import asyncio

import numpy as np
import pytest

from agent.voice.joining import mended
from audio.pcm import FRAME_SECONDS, HEARING_FRAME, HEARING_RATE, frames_of, silence
from oboete_memory.preferences import OWNER
from tests.support.calls import answer, exchange, finals, rows, say, statuses, virtually
from tests.support.rig import LONG_REPLY, named, next_event
from tests.support.scripted import ScriptedScorer
from tests.support.scripted_rig import open_scripted_rig
from web.protocol.call import Caller, Patience


async def pause_between(line, first, seconds, second, lang="en"):
    await say(line, first, lang)
    await line.wait(seconds)
    await line.play(line.sound_of(second, lang))
    await line.settle()


async def go_on_over_the_reply(line, first, second, lang="en", after=0.4):
    await say(line, first, lang)
    await next_event(line, "reply_started")
    await line.wait(after)
    await line.play(line.sound_of(second, lang))
    await line.settle()


def pending(rig):
    query = "SELECT proposed_value FROM preference_candidates WHERE status = 'pending'"
    return [value for (value,) in rows(rig.db, query)]


def talkative(lang="en"):
    return open_scripted_rig(LONG_REPLY[lang], seconds_a_piece=0.7)


@pytest.mark.parametrize(
    ("lang", "first", "second", "whole", "value"),
    [
        (
            "en",
            "I really love.",
            "Old trains.",
            "I really love old trains.",
            "old trains",
        ),
        ("ja", "私が好きなのは。", "陶芸です。", "私が好きなのは陶芸です。", "陶芸"),
    ],
)
@virtually
async def test_two_seconds_of_thought_leave_one_sentence(lang, first, second, whole, value):
    async with open_scripted_rig() as rig, rig.call(lang) as line:
        await pause_between(line, first, 2, second, lang)
        assert finals(line) == [whole] and len(named(line, "reply_started")) == 1
        assert pending(rig) == [value]


@pytest.mark.parametrize(
    ("lang", "heard", "whole"),
    [
        ("en", "I grew up in... New York.", "I grew up in New York."),
        ("en", "My name is. Rose. I'm into. Gardening.", "My name is Rose. I'm into gardening."),
        ("en", "I love. No, I hate jazz.", "I love, no, I hate jazz."),
        ("en", "I was late because. I overslept.", "I was late because I overslept."),
        ("en", "I know I should. My bag is heavy.", "I know I should, my bag is heavy."),
        ("en", "It was 3.5 miles. Mail me at a.com. What for? Fun.", None),
        ("ja", "私の趣味は?陶芸です。", "私の趣味は陶芸です。"),
        ("ja", "長い返事が……いや、短いほうがいい", "長い返事が、いや、短いほうがいい"),
        ("ja", "雨だったので。家にいました。", "雨だったので、家にいました。"),
        ("ja", "猫が好きです。あなたは？犬ですか。", None),
    ],
)
def test_only_a_stop_in_mid_sentence_is_taken_out(lang, heard, whole):
    assert mended(heard, lang) == (whole or heard)


@pytest.mark.parametrize(
    ("lang", "first", "second", "whole", "values"),
    [
        ("en", "I love jazz.", "And blues.", "I love jazz and blues.", ["jazz", "blues"]),
        ("en", "I love Italian.", "Food.", "I love Italian Food.", ["Italian Food"]),
        ("en", "I really love.", "Old trains.", "I really love old trains.", ["old trains"]),
        ("ja", "私が好きなのは。", "陶芸です。", "私が好きなのは陶芸です。", ["陶芸"]),
    ],
)
@virtually
async def test_the_rest_of_a_sentence_is_joined_to_its_start(lang, first, second, whole, values):
    async with talkative(lang) as rig, rig.call(lang) as line:
        await go_on_over_the_reply(line, first, second, lang)
        start, *_, joined = named(line, "transcript_final")
        assert (joined.text, joined.continues) == (whole, start.turn_id)
        assert joined.turn_id != start.turn_id
        assert rig.chat.chats[-1].turns[-1] == ("user", whole)
        assert sorted(pending(rig)) == sorted(values) and "rejected" not in statuses(rig.db)
        await exchange(line, {"en": "What is new?", "ja": "何かありますか？"}[lang], lang)
        history = rig.chat.chats[-1].turns
        assert history[-3:-1] == [("user", whole), ("assistant", LONG_REPLY[lang])]
        assert str(history).count(first[:-1]) == str(history).count(LONG_REPLY[lang][:3]) == 1


@pytest.mark.parametrize(
    ("first", "second", "after"),
    [
        ("I love jazz.", "And blues.", 1.7),
        ("I love jazz.", "But why?", 0.4),
        ("I love jazz.", "Good question.", 0.4),
        ("I love jazz.", "My sister is here.", 0.4),
        ("I went to the.", "Hold on.", 0.4),
        ("I went to the.", "My life is fog.", 0.4),
    ],
)
@virtually
async def test_other_words_over_a_reply_stand_alone(first, second, after):
    async with talkative() as rig, rig.call("en") as line:
        await line.settle()
        rig.service.care.judge.scorer = ScriptedScorer({"fog": {"danger": 1.0}})
        await go_on_over_the_reply(line, first, second, after=after)
        assert finals(line) == [first, second]


@virtually
async def test_two_turns_never_make_a_phrase():
    async with talkative() as rig, rig.call("en") as line:
        await say(line, "I really love hiking.")
        await next_event(line, "confirmation_started")
        await line.wait(1)  # After a barge-in, the read-out can still be accepted.
        await line.play(line.sound_of("Um, remember.", "en"))
        await next_event(line, "reply_started")
        await line.play(line.sound_of("This preference.", "en"))
        await line.settle()
        assert finals(line)[-1] == "This preference." and statuses(rig.db) == ["pending"]


@pytest.mark.parametrize(
    ("phrase", "status"),
    [("Save this preference.", "accepted"), ("Don't remember that.", "rejected")],
)
@virtually
async def test_a_phrase_is_never_lost_in_the_turn_before_it(phrase, status):
    async with talkative() as rig, rig.call("en") as line:
        await say(line, "I really love hiking.")
        await next_event(line, "confirmation_started")
        await line.wait(1)
        await line.play(line.sound_of("I was going to.", "en"))
        await next_event(line, "reply_started")
        await line.play(line.sound_of(phrase, "en"))
        await line.settle()
        assert finals(line)[-1] == phrase and statuses(rig.db) == [status]


@virtually
async def test_a_start_that_was_forgotten_is_not_brought_back():
    async with talkative() as rig, rig.call("en") as line:
        await say(line, "I love jazz.")
        await next_event(line, "reply_started")
        await rig.service.memory.forget_all(OWNER)
        await line.play(line.sound_of("And blues.", "en"))
        await line.settle()
        assert "jazz" not in str(rig.chat.chats[-1].body)


@pytest.mark.parametrize("first", ["You know,", "You know what?"])
@pytest.mark.parametrize("starved", [False, True])
@virtually
async def test_sound_that_comes_late_is_not_taken_for_silence(first, starved):
    """The sound stalls in the sentence's one short pause, or trickles in, and then catches up."""
    events, rest = [], "I really love gardening."
    async with open_scripted_rig() as rig, rig.service.connect(Caller("en"), events.append) as call:
        quiet = [silence(round(seconds * HEARING_RATE)) for seconds in (2, 0.36, 2)]
        parts = [quiet[0], rig.sound_of(first, "en"), quiet[1], rig.sound_of(rest, "en"), quiet[2]]
        frames, heard = frames_of(np.concatenate(parts), HEARING_FRAME), 0
        trouble = range(138, 218 if starved else 173)
        for tick in range(len(frames)):
            call.speak()
            arrived = tick if tick not in trouble else heard + (starved and tick % 8 == 0)
            for frame in frames[heard:arrived]:
                call.hear(frame)
            heard = arrived
            await asyncio.sleep(FRAME_SECONDS)
    turns = {event.turn_id: event.text for event in events if event.event == "transcript_final"}
    assert list(turns.values()) == [f"{first} {rest}"]


async def waits_for(line, seconds):
    turns = len(finals(line))
    await pause_between(line, "It rained today.", seconds, "I stayed at home.")
    return len(finals(line)) == turns + 1


@virtually
async def test_patience_is_set_by_the_server_the_page_and_the_voice():
    async with open_scripted_rig(patience=1) as rig, rig.call("en") as line:
        assert await waits_for(line, 1.2) and not await waits_for(line, 2.2)
        assert "longer" in await answer(line, "Let me finish.")
        assert await waits_for(line, 2.2)
        assert "sooner" in await answer(line, "Answer sooner, please.")
        assert [event.patience for event in named(line, "voice_changed")] == [2, 1]
        line.call.receive(Patience(value=0))
        assert not await waits_for(line, 1.2)
        assert "as soon as I can" in await answer(line, "Don't wait so long.")


@pytest.mark.parametrize("order", ["考える時間をください。", "最後まで聞いて。"])
@virtually
async def test_patience_by_voice_in_japanese(order):
    async with open_scripted_rig() as rig, rig.call("ja") as line:
        await answer(line, order, "ja")
        await answer(line, "もっと早く答えて。", "ja")
        assert [event.patience for event in named(line, "voice_changed")] == [1, 0]
