"""How a call behaves, with scripted hearing and speech."""

import asyncio
import json

import pytest

from agent.ends.calls import RECONNECT_WITHIN
from agent.ends.headless import HeadlessLine
from oboete_memory.preferences import OWNER
from tests.support.calls import (
    exchange,
    say,
    statuses,
    until_confirmation,
    virtually,
)
from tests.support.rig import LONG_REPLY, named, next_event
from tests.support.scripted_rig import open_scripted_rig
from tests.support.standins import GeminiStandIn
from web.protocol.call import Caller, Read, Say


@pytest.mark.parametrize("vendor", ["openai", "gemini"])
@virtually
async def test_a_preference_is_saved_and_used_through_each_vendors_sdk(vendor, monkeypatch):
    item = {
        "key": "favorite_topic",
        "value": "hiking",
        "evidence": "love hiking",
        "sensitive": False,
    }
    async with GeminiStandIn(reply="I see.") as gemini:
        for name, value in gemini.environment.items():
            monkeypatch.setenv(name, value)
        async with open_scripted_rig(chat=vendor, extractor=vendor) as rig:
            server = gemini if vendor == "gemini" else rig.chat
            server.extraction = lambda text: json.dumps(
                {"items": [item] if "hiking" in text else []}
            )
            async with rig.call("en") as line:
                assert "confirmation_finished" in await exchange(line, "I really love hiking.")
                assert "candidate_accepted" in await exchange(line, "Remember this preference.")
            async with rig.call("en") as line:
                await exchange(line, "What day is it today?")
            assert "hiking" not in server.chats[0].system and "hiking" in server.chats[-1].system


@virtually
async def test_barge_in_stops_the_request_and_history_holds_only_what_was_played():
    async with (
        open_scripted_rig(LONG_REPLY["en"] * 20, seconds_a_piece=2) as rig,
        rig.call("en") as line,
    ):
        rig.chat.token_delay = 0.05
        await say(line, "Tell me a story.")
        await next_event(line, "reply_started")
        await line.wait(1.2)
        await line.play(line.sound_of("Hang on a second.", "en"))
        played = (await next_event(line, "reply_finished")).text
        await next_event(line, "reply_started")
        assert rig.chat.chats[0].abandoned.is_set()
        assert LONG_REPLY["en"].startswith(played) and 0 < len(played) < 35
        assert rig.chat.chats[-1].turns[-2] == ("assistant", played)


@virtually
async def test_a_failing_model_ends_in_an_apology_and_the_next_turn_works():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        for failure in ("stall", 429, "blocked"):
            rig.chat.failures = [failure]
            line.call.receive(Say(text="Hello there."))
            await line.settle()
            assert named(line, "reply_finished")[-1].text.startswith("Sorry")
        assert [e.reason for e in named(line, "error")] == ["timeout", "rate_limited", "blocked"]
        await exchange(line, "Good morning.")
        assert named(line, "reply_finished")[-1].text == "I see."
        assert "Sorry" not in json.dumps(rig.chat.chats[-1].turns)


@virtually
async def test_a_button_stops_the_confirmation_and_a_card_can_be_read_again():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await until_confirmation(line)
        candidate = named(line, "candidate_proposed")[0].candidate_id
        await line.settle()
        line.call.receive(Read(candidate_id=candidate))
        assert await next_event(line, "confirmation_started")
        await rig.service.memory.reject(OWNER, candidate)
        await line.wait(0.1)
        assert named(line, "confirmation_interrupted")


@virtually
async def test_a_dropped_call_keeps_its_context_for_its_own_user_and_for_a_minute():
    async def drop(caller):
        events = []
        async with rig.service.connect(caller, events.append):
            return events[0]

    async with open_scripted_rig() as rig:
        first = await drop(Caller("en"))
        assert not (await drop(Caller("en", "someone-else", first.conversation_id))).resumed
        again = Caller("en", OWNER, first.conversation_id)
        async with HeadlessLine.open(rig.service, again) as line:
            await line.settle()
            assert line.events[0][1].resumed and not named(line, "announcement_started")
        assert not (await drop(again)).resumed  # it was hung up
        late = await drop(Caller("en"))
        await asyncio.sleep(RECONNECT_WITHIN + 1)
        assert not (await drop(Caller("en", OWNER, late.conversation_id))).resumed


@pytest.mark.parametrize(
    ("words", "status"),
    [("Don't remember that.", "rejected"), ("Remember this preference.", "pending")],
)
@virtually
async def test_words_just_before_hanging_up_can_erase_but_not_save(words, status):
    async with open_scripted_rig() as rig:
        async with rig.call("en") as line:
            await exchange(line, "I really love hiking.")
            await say(line, words)
            await line.wait(0.5)
        await asyncio.sleep(5)
        assert statuses(rig.db) == [status]


@virtually
async def test_forgetting_a_pending_wish_reaches_the_chat_context():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        for text in ("I really love hiking.", "Forget that I like hiking.", "What day is it?"):
            line.call.receive(Say(text=text))
            await line.settle()
        assert rig.chat.chats[-1].turns == [("user", "What day is it?")]


@virtually
async def test_a_reply_that_forgetting_overtakes_is_asked_for_again():
    async with open_scripted_rig() as rig, rig.call("en") as line:
        for text in ("I really love hiking.", "Save this preference.", "What day is it?"):
            await line.settle()
            rig.chat.first_token_delay = 2
            line.call.receive(Say(text=text))
        await line.wait(0.5)
        await rig.service.memory.forget_all(OWNER)
        await line.settle()
        assert named(line, "reply_finished")[-1].text == "I see."
        assert "hiking" not in json.dumps(rig.chat.chats[-1].body)


@virtually
async def test_broken_speech_models_are_reported_once_and_the_call_goes_on(monkeypatch):
    def broken(*_):
        raise RuntimeError("private words")

    async with open_scripted_rig() as rig, rig.call("en") as line:
        engines = await rig.service.engines("en")
        with monkeypatch.context() as patch:
            patch.setattr(engines.voice, "synthesise", broken)
            patch.setattr(engines.recognisers.final, "transcribe", broken)
            await exchange(line, "Hello.")
        errors = named(line, "error")
        assert [error.source for error in errors] == ["speech", "hearing"]
        assert "private" not in str(errors)
        assert "reply_finished" in await exchange(line, "Good morning.")


@virtually
async def test_what_a_goodbye_brings_up_can_be_answered_before_the_call_ends():
    async with open_scripted_rig(seconds_a_piece=5) as rig, rig.call("en") as line:
        await exchange(line, "I love hiking and jazz.")
        events = await exchange(line, "Goodbye.")
        assert "confirmation_finished" in events
        await line.wait(6)
        assert "candidate_accepted" in await exchange(line, "Yes, save it.")
        assert not named(line, "goodbye")
        await line.wait(9)
        assert named(line, "goodbye")
