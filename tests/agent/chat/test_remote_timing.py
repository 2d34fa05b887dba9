"""Loading, queueing and thinking, against stand-ins for particular servers, on a virtual clock."""

import asyncio
import json
import os
from contextlib import asynccontextmanager
from dataclasses import replace
from unittest.mock import patch

import pytest

from agent.chat import remote
from agent.chat.backends import open_backends
from agent.chat.model import ChatError
from agent.chat.openai_compatible import OpenAICompatible
from agent.settings import Settings
from oboete_memory.extract.extractor import ExtractionError
from oboete_memory.reading import Reading
from tests.support.calls import virtually
from tests.support.chat import prompt, reply
from tests.support.services import OllamaStandIn, OpenRouterStandIn
from tests.support.standins import GeminiStandIn, OpenAIStandIn

WORDS = "my private words"
AT_ONCE = 0.3  # seconds


@asynccontextmanager
async def connected(server):
    async with server:
        with patch.dict(os.environ, server.environment):
            async with open_backends(Settings()) as backends:
                yield backends, backends.chat("en", None)


def now():
    return asyncio.get_running_loop().time()


def in_call(name, *texts):
    return replace(prompt(*texts), conversation=name)


def extract(backends):
    return asyncio.create_task(backends.extractor.extract(Reading(WORDS, "en")))


async def wait_for_reply(chat):
    """Seconds until the first text. The rest is read too."""
    asked_at = now()
    times = [now() async for _ in chat.reply(prompt("Hello"))]
    return times[0] - asked_at


# Warming


@virtually
async def test_a_call_that_starts_loads_the_model_with_nobodys_words():
    ollama = OllamaStandIn(load_delay=5, keep_alive=6)
    async with connected(ollama) as (_, chat):
        for call in "12":
            assert not ollama.loaded
            chat.expect(in_call(call))
            for _ in range(6):
                await asyncio.sleep(1)
                chat.expect(in_call(call, WORDS))
            assert await wait_for_reply(chat) < AT_ONCE
            await asyncio.sleep(6.1)
    assert len(ollama.probes) == ollama.loads == 2
    assert WORDS not in json.dumps([each.body for each in ollama.probes + ollama.chats])


@virtually
async def test_after_a_long_silence_speech_warms_the_model_but_hanging_up_does_not(monkeypatch):
    monkeypatch.setattr(remote, "IDLE_IN_CONVERSATION", 2)
    ollama = OllamaStandIn(keep_alive=2)
    async with connected(ollama) as (_, chat):
        chat.expect(in_call("1"))
        for history, loaded in (((WORDS,), True), ((), False)):
            await asyncio.sleep(3)
            assert not ollama.loaded
            chat.expect(in_call("1", *history))
            await asyncio.sleep(AT_ONCE)
            assert ollama.loaded == loaded


@virtually
async def test_a_model_in_use_is_not_warmed():
    ollama = OllamaStandIn()
    async with connected(ollama) as (_, chat):
        await reply(chat, "Hello")
        chat.expect(in_call("2"))
        await asyncio.sleep(AT_ONCE)
    assert not ollama.probes


@virtually
async def test_a_hosted_service_is_not_warmed():
    gemini = GeminiStandIn(lists_models=False)
    async with connected(gemini) as (_, chat):
        chat.expect(in_call("1"))
        await asyncio.sleep(AT_ONCE)
    assert not gemini.probes


@pytest.mark.parametrize(
    ("scheme", "key", "hosted"),
    [("https", "key", True), ("https", "", False), ("http", "key", False)],
)
async def test_a_hosted_service_is_one_with_tls_and_a_key(scheme, key, hosted):
    vendor = OpenAICompatible(f"{scheme}://127.0.0.1/v1", "model", key)
    await vendor.close()
    assert vendor.hosted == hosted


@pytest.mark.parametrize(("gives_up_after", "error"), [(2.5, TimeoutError), (None, ChatError)])
@virtually
async def test_a_model_that_loads_slowly_does_not_fail_for_ever(gives_up_after, error):
    ollama = OllamaStandIn(load_delay=5)
    async with connected(ollama) as (_, chat):
        with pytest.raises(error):
            await asyncio.wait_for(reply(chat, "Hello"), gives_up_after)
        await asyncio.sleep(5 + AT_ONCE)
        assert await wait_for_reply(chat) < AT_ONCE


@virtually
async def test_an_abandoned_extraction_leaves_the_model_loading():
    ollama = OllamaStandIn(load_delay=2)
    async with connected(ollama) as (backends, _):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(extract(backends), 1)
        await asyncio.sleep(2 + AT_ONCE)
        assert ollama.loaded
    assert [probe.text for probe in ollama.probes] == [remote.PROBE]


@virtually
async def test_start_up_does_not_wait_for_a_cold_model():
    async with connected(OllamaStandIn(load_delay=60)) as (backends, _):
        assert await asyncio.wait_for(backends.check(), 4) == []


# Replies go first


@virtually
async def test_an_extraction_gives_way_to_every_reply_and_is_not_lost():
    ollama = OllamaStandIn(extraction_delay=3, token_delay=0.1)
    async with connected(ollama) as (backends, chat):
        extraction = extract(backends)
        for _ in range(5):
            await asyncio.sleep(1.5)
            assert await wait_for_reply(chat) < AT_ONCE
        assert (await extraction).items == []
    assert [each.abandoned.is_set() for each in ollama.extractions] == [True] * 5 + [False]


@virtually
async def test_time_in_the_queue_does_not_count_against_an_extraction():
    ollama = OllamaStandIn(extraction_delay=6, token_delay=0.7)
    async with connected(ollama) as (backends, chat):
        *extractions, waited = await asyncio.gather(
            extract(backends), extract(backends), wait_for_reply(chat)
        )
    assert waited < AT_ONCE
    assert [each.items for each in extractions] == [[], []]


@virtually
async def test_a_stalled_extraction_times_out():
    async with connected(OllamaStandIn(extraction_failures=["stall"])) as (backends, _):
        with pytest.raises(ExtractionError, match="timeout"):
            await asyncio.wait_for(extract(backends), remote.EXTRACTION_SECONDS + 1)


@virtually
async def test_on_a_parallel_server_an_extraction_runs_beside_the_reply():
    async with connected(OpenAIStandIn(extraction_delay=1, token_delay=0.3)) as (backends, chat):
        extraction = extract(backends)
        await reply(chat, "Hello")
        assert extraction.done()


@pytest.mark.parametrize(("kind", "attempts"), [(GeminiStandIn, 1), (OpenAIStandIn, 2)])
@virtually
async def test_on_a_parallel_server_an_extraction_gives_way_once_at_most(kind, attempts):
    server = kind(extraction_delay=4)
    async with connected(server) as (backends, chat):
        extraction = extract(backends)
        for _ in range(3):
            await asyncio.sleep(1.2)
            await reply(chat, "Hello")
        await extraction
    assert len(server.extractions) == attempts


@virtually
async def test_replies_that_overlap_show_that_a_server_is_parallel():
    server = OpenAIStandIn(extraction_delay=2, token_delay=0.1)
    async with connected(server) as (backends, chat):
        first = asyncio.create_task(reply(chat, "Hello"))
        await asyncio.sleep(0.2)
        await asyncio.gather(first, reply(chat, "Hello"))
        extraction = extract(backends)
        await asyncio.sleep(1)
        await asyncio.gather(reply(chat, "Hello"), extraction)
    assert len(server.extractions) == 1


# Thinking and dripping


@pytest.mark.parametrize("kind", [OpenAIStandIn, OllamaStandIn, OpenRouterStandIn, GeminiStandIn])
@virtually
async def test_thinking_extends_the_deadline_and_is_not_spoken(kind):
    server = kind(reply="Yes.", thoughts=3, token_delay=2)
    async with connected(server) as (_, chat):
        assert await reply(chat, "Hello") == "Yes."


@pytest.mark.parametrize(
    "habit", [{"thoughts": 100}, {"reply": "drip " * 100}, {"reply": "Well. " + ". " * 100}]
)
@virtually
async def test_with_nothing_to_speak_the_silence_is_capped(habit):
    server = OllamaStandIn(token_delay=1, **habit)
    async with connected(server) as (_, chat):
        with pytest.raises(ChatError) as caught:
            await asyncio.wait_for(reply(chat, "Hello"), 14)
        assert caught.value.reason == "timeout"
        await asyncio.wait_for(server.chats[0].abandoned.wait(), AT_ONCE)


@virtually
async def test_a_slow_model_that_keeps_giving_sentences_is_heard_out():
    server = OllamaStandIn(reply="That sounds lovely. " * 5 + "Yes.", token_delay=1)
    async with connected(server) as (_, chat):
        assert await reply(chat, "Hello") == server.reply


@virtually
async def test_a_model_that_must_reason_is_asked_for_little_and_the_rest_is_kept():
    router = OpenRouterStandIn()
    async with connected(router) as (_, chat):
        await reply(chat, "Hello")
        await reply(chat, "Hello")
    refused, *taken = (request.body for request in router.chats)
    assert taken == [refused | {"reasoning_effort": "low"}] * 2
