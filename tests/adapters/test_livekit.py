"""What is LiveKit's own: an agent's hooks, handoffs, and the example."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from livekit.agents import NOT_GIVEN, AgentSession
from livekit.plugins import openai

from examples import livekit_agent
from oboete_memory.adapters.livekit import ConsentMemory
from tests.adapters.livekit_call import Barista, LiveKitCall
from tests.adapters.stage import (
    JAZZ,
    PHRASES,
    PROMPT,
    REPLY,
    SAVE,
    a_while,
    pending,
    save,
    saved,
    until,
)


async def hand_over(call, agent):
    call.session.update_agent(agent)
    await a_while()


async def test_the_next_agent_has_memory_too_and_its_hook_sees_its_own_turns(vendor, memory):
    async with LiveKitCall(vendor).to_a_bot(memory) as call:
        await hand_over(call, second := Barista(call))
        await call.say(JAZZ, PHRASES)
        await call.say(SAVE, "Saved")
    assert (await saved(memory), second.turns) == (["jazz"], [JAZZ])


async def test_forgotten_talk_comes_back_with_no_agent(vendor, memory):
    await save(memory)
    async with LiveKitCall(vendor).to_a_bot(memory) as call:
        first = call.session.current_agent
        await call.say("Play some jazz.", REPLY)
        third = Barista(call, chat_ctx=first.chat_ctx.copy(exclude_instructions=True))
        await hand_over(call, Barista(call))
        await call.say("Forget that I like jazz.", "forgotten")
        assert "jazz" not in str(first.chat_ctx.items)
        await hand_over(call, third)
        await call.say("How are you?", REPLY)
        assert vendor.messages == [("system", PROMPT), ("user", "How are you?")]
        assert "jazz" not in call.context


async def test_a_withheld_guess_is_not_the_reply_to_a_turn_that_is_the_bots(vendor, memory):
    async with LiveKitCall(vendor).to_a_bot(memory) as call:
        await call.say(JAZZ, PHRASES)
        await call.start()
        await call.guess("Yes.")  # Memory would answer this, while the candidate is pending.
        await a_while()
        await memory.reject("ann", (await memory.snapshot("ann")).pending[0].candidate_id)
        await call.transcribe("Yes.")
        await call.stop()
        await until(lambda: vendor.talk[-1] == "Yes.")


async def test_a_confirmation_that_no_output_carries_cannot_be_accepted(vendor, memory):
    async with LiveKitCall(vendor).to_a_bot(memory) as call:
        call.session.output.audio = None
        for text in (JAZZ, SAVE, SAVE):
            await call.type(text)
            await a_while()
    assert (await saved(memory), await pending(memory)) == ([], ["jazz"])


async def test_a_started_session_and_a_speech_to_speech_model_are_refused(vendor, memory):
    async with LiveKitCall(vendor).to_a_bot(memory) as call:
        with pytest.raises(RuntimeError, match="before"):
            await ConsentMemory.open(memory, "ann", call.session).__aenter__()
    realtime = AgentSession(llm=openai.realtime.RealtimeModel(base_url=vendor.url), vad=None)
    with pytest.raises(ValueError, match="speech-to-speech"):
        await ConsentMemory.open(memory, "ann", realtime).__aenter__()


async def test_the_example(vendor, tmp_path, monkeypatch):
    call, at_shutdown = LiveKitCall(vendor), []
    job = SimpleNamespace(
        connect=AsyncMock(),
        wait_for_participant=AsyncMock(return_value=SimpleNamespace(identity="ann")),
        add_shutdown_callback=at_shutdown.append,
        room=NOT_GIVEN,
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(livekit_agent, "AgentSession", {None: lambda **_: call.session})
    async with call.session:
        await livekit_agent.entrypoint(job)
        await call.say(JAZZ, PHRASES)
        await call.say(SAVE, "Saved: you like jazz.")
        await call.say("What is on the menu?", REPLY)
    await at_shutdown[0]()
    prompt, items, *_, menu = (text for _, text in vendor.messages)
    assert prompt == livekit_agent.PROMPT
    assert '["jazz"]' in items
    assert "espresso" in menu
