"""What is Pipecat's own: its other ways to end a turn, its contexts, and the example."""

import asyncio
from types import SimpleNamespace

import pytest
from pipecat.frames import frames
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.filters.identity_filter import IdentityFilter
from pipecat.runner.types import RunnerArguments
from pipecat.turns.user_stop import ExternalUserTurnStopStrategy, SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import (
    ExternalUserTurnStrategies,
    FilterIncompleteUserTurnStrategies,
    UserTurnStrategies,
)

from examples import pipecat_bot
from oboete_memory.adapters.pipecat import ConsentMemory
from tests.adapters.pipecat_call import PipecatCall
from tests.adapters.stage import (
    JAZZ,
    PHRASES,
    REPLY,
    SAVE,
    VALUE,
    a_while,
    pending,
    save,
    saved,
    until,
)


class DetectedCall(PipecatCall):
    async def start(self):
        await self.stt.push_frame(frames.VADUserStartedSpeakingFrame())

    async def stop(self):
        await self.stt.push_frame(frames.VADUserStoppedSpeakingFrame())


async def test_turns_that_a_voice_detector_finds(vendor, memory):
    stop = [SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.05)]
    async with DetectedCall(vendor).to_a_bot(
        memory, strategies=UserTurnStrategies(stop=stop)
    ) as call:
        await call.say(JAZZ, PHRASES)
        await call.say(SAVE, "Saved")
    assert (await saved(memory), len(vendor.requests)) == (["jazz"], 1)


async def test_a_turn_that_the_model_calls_unfinished_is_not_yet_committed(vendor, memory):
    strategies = FilterIncompleteUserTurnStrategies(
        start=ExternalUserTurnStrategies().start, stop=[ExternalUserTurnStopStrategy()]
    )
    async with PipecatCall(vendor).to_a_bot(memory, strategies=strategies) as call:
        vendor.reply = "◐"
        await call.say("I love jazz")
        await until(lambda: vendor.requests)
        await a_while()
        assert await pending(memory) == []
        vendor.reply = f"● {REPLY}"
        await call.say("piano.", PHRASES)
        assert await pending(memory) == ["jazz piano"]
        assert vendor.talk == ["I love jazz", "◐", "piano."]
        await call.say(SAVE, "Saved")  # The model, which never sees it, is not waited for.
    assert len(vendor.requests) == 2


async def test_a_confirmation_waits_for_a_follow_up_that_is_slow_to_begin(vendor, memory):
    async with PipecatCall(vendor).to_a_bot(memory) as call:

        @call.speaker.event_handler("on_before_process_frame")
        async def dawdle(_, frame):
            if isinstance(frame, frames.LLMContextFrame):
                await a_while()

        call.menu_read.clear()
        await call.say("I love jazz. What is on the menu?")
        await until(lambda: vendor.requests)
        await a_while()
        call.menu_read.set()
        await call.hears(VALUE)
    assert vendor.synthesised[:2] == [REPLY, VALUE]


async def test_a_prompt_in_the_context_outlasts_a_forgetting(vendor, memory):
    prompt = [{"role": "system", "content": "Be kind."}, {"role": "developer", "content": "Hum."}]
    await save(memory)
    async with PipecatCall(vendor).to_a_bot(memory, messages=prompt) as call:
        call.llm_context.add_message({"role": "developer", "content": "Greet this fan of jazz."})
        await call.say("Hello there.", REPLY)
        await call.say("Forget that I like jazz.", "forgotten")
        assert call.llm_context.messages == prompt


async def test_a_context_that_is_kept_holds_no_saved_items(vendor, memory):
    await save(memory)
    async with PipecatCall(vendor).to_a_bot(memory) as call:
        await call.stt.push_frame(frames.LLMRunFrame())
        await call.hears(REPLY)
    assert "jazz" in vendor.shown
    assert "jazz" not in call.context


async def test_a_speech_to_speech_model_ends_the_pipeline(vendor, memory):
    async with PipecatCall(vendor).to_a_bot(memory) as call:
        errors = []
        call.worker.add_event_handler(
            "on_pipeline_error", lambda _, each: errors.append(each.error)
        )
        await call.llm.broadcast_frame(
            frames.LLMServiceMetadataFrame, service_name="", is_realtime_service=True
        )
        await until(call.running.done)
    assert errors == ["Consent memory can't work with a speech-to-speech model."]


async def test_aggregators_in_the_wrong_order_are_refused(memory):
    params = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    user, assistant = LLMContextAggregatorPair(LLMContext(), user_params=params)
    with pytest.raises(TypeError, match="in order"):
        await ConsentMemory.open(memory, "ann", assistant, user).__aenter__()


async def test_the_example_keeps_a_kind_of_its_own(vendor, tmp_path, monkeypatch):
    call, handlers = PipecatCall(vendor), {}

    async def create_transport(*_):
        return SimpleNamespace(
            input=IdentityFilter, output=lambda: call.speaker, add_event_handler=handlers.setdefault
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pipecat_bot, "create_transport", create_transport)
    monkeypatch.setattr(pipecat_bot, "OpenAISTTService", lambda: call.stt)
    running = asyncio.create_task(pipecat_bot.bot(RunnerArguments()))
    await until(lambda: call.stt.ready)
    await a_while()
    await call.say("I always order a flat white.", PHRASES)
    await call.say(SAVE, "Saved: your usual is the flat white.")
    await call.say("What is on the menu?", REPLY)
    await handlers["on_client_disconnected"]()
    await running
    prompt, items, *_, menu = (text for _, text in vendor.messages)
    assert prompt == pipecat_bot.PROMPT
    assert '["flat white"]' in items
    assert "espresso" in menu
