"""Both backends, Gemini through its real SDK, against loopback stand-ins."""

import asyncio
import json
import os
import traceback
from contextlib import AsyncExitStack

import pytest

from agent.chat.backends import open_backends
from agent.chat.model import ChatError
from agent.settings import Settings
from oboete_memory.extract.extractor import ExtractionError, schema
from oboete_memory.policy import DEFAULT
from oboete_memory.reading import Reading
from tests.support.chat import prompt, reply
from tests.support.standins import GeminiStandIn, OpenAIStandIn

KEY = "key-of-the-test"
WORDS = "my private words"
LOW_THINKING = {"thinking_level": "LOW", "include_thoughts": True}
only_openai = pytest.mark.parametrize("server", [OpenAIStandIn], indirect=True)
only_gemini = pytest.mark.parametrize("server", [GeminiStandIn], indirect=True)


@pytest.fixture(params=[OpenAIStandIn, GeminiStandIn])
async def server(request, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OBOETE_", "GEMINI_")):
            monkeypatch.delenv(name)
    async with request.param(key=KEY) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
async def connect(server):
    async with AsyncExitStack() as stack:

        async def connect(**settings):
            backends = await stack.enter_async_context(open_backends(Settings(**settings)))
            return backends, backends.chat("en", None)

        yield connect


async def failure_of(chat):
    with pytest.raises(ChatError) as caught:
        await reply(chat, WORDS)
    return caught.value


async def test_a_reply_streams_and_is_not_stored(server, connect):
    _, chat = await connect()
    turns = ("Hello!", "Hi.", "How are you?", "Fine.")
    texts = [text async for text in chat.reply(prompt(*turns))]

    assert len(texts) > 1
    assert "".join(texts) == server.reply
    [request] = server.chats
    assert [text for _, text in request.turns] == ["(The call begins.)", *turns]
    assert request.body["store"] is False


async def test_extraction_is_not_streamed_and_carries_the_schema(server, connect):
    item = {"key": "favorite_topic", "value": "将棋", "evidence": "将棋が好き", "sensitive": False}
    server.extraction = json.dumps({"items": [item]})
    backends, _ = await connect()

    extraction = await backends.extractor.extract(Reading("将棋が好き", "ja"))

    assert extraction.model_dump() == {"items": [item]}
    assert json.dumps(schema(DEFAULT)) in json.dumps(server.extractions[0].body)
    assert not server.chats


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        (400, "bad_request"),
        (403, "bad_key"),
        (404, "bad_model"),
        (429, "rate_limited"),
        (503, "unavailable"),
        ("error_midway", "unavailable"),
        ("blocked", "blocked"),
        ("blocked_midway", "blocked"),
        ("empty", "empty"),
        ("cut_off", "cut_off"),
        ("length", "cut_off"),
        ("drop", "cut_off"),
        ("garbage", "unavailable"),
    ],
)
async def test_a_failure_is_named_and_not_retried(server, connect, failure, reason):
    _, chat = await connect()
    await reply(chat, "Hello")
    server.failures = [failure]

    error = await failure_of(chat)

    assert error.reason == reason
    assert len(server.chats) == 2
    logged = "".join(traceback.format_exception(error))
    assert WORDS not in logged
    assert KEY not in logged
    assert await reply(chat, "Hello") == server.reply


@pytest.mark.parametrize("failure", ["stall", "stall_midway"])
async def test_a_stall_times_out_and_disconnects(server, connect, failure):
    backends, chat = await connect(llm_timeout=0.4)
    await backends.check()
    server.failures = [failure]

    assert (await failure_of(chat)).reason == "timeout"
    await asyncio.wait_for(server.chats[0].abandoned.wait(), 5)
    assert await reply(chat, "Hello") == server.reply


@pytest.mark.parametrize(
    ("failure", "reason"), [(429, "rate_limited"), ("blocked", "blocked"), ("length", "cut_off")]
)
async def test_a_failed_extraction_gives_its_reason(server, connect, failure, reason):
    server.extraction_failures = [failure]
    backends, _ = await connect()
    with pytest.raises(ExtractionError, match=reason):
        await backends.extractor.extract(Reading(WORDS, "en"))


@only_openai
async def test_done_alone_ends_a_reply(server, connect):
    server.reply, server.failures = "All done.", ["trailer_only"]
    _, chat = await connect()
    assert await reply(chat, "Hello") == "All done."


async def test_closing_a_reply_disconnects(server, connect):
    server.token_delay = 60
    _, chat = await connect()
    stream = chat.reply(prompt("Hello"))
    await anext(stream)

    await stream.aclose()

    await asyncio.wait_for(server.chats[0].abandoned.wait(), 5)


async def test_an_endless_reply_is_cut_off(server, connect):
    server.reply = "round-and-round-and-round-and-round " * 200
    _, chat = await connect()
    assert (await failure_of(chat)).reason == "cut_off"


@pytest.mark.parametrize("lists_models", [True, False])
@pytest.mark.parametrize(
    ("change", "advice"), [({}, None), ({"key": "other"}, "_KEY"), ({"model": "other"}, "_MODEL")]
)
async def test_start_up_reports_a_bad_key_or_model(server, connect, lists_models, change, advice):
    backends, _ = await connect()
    vars(server).update(change, lists_models=lists_models)

    problems = await backends.check()

    assert [advice in problem for problem in problems] == ([True] if advice else [])
    assert backends.describe_chat("en").problem == next(iter(problems), None)


async def test_a_server_that_is_down_is_reported(server, connect):
    backends, chat = await connect()
    await server.__aexit__()

    assert "Cannot reach 127.0.0.1" in (await backends.check())[0]
    assert (await failure_of(chat)).reason == "unreachable"


async def test_a_problem_is_withdrawn_once_the_model_answers(server, connect):
    backends, chat = await connect()
    server.key = "other"
    assert await backends.check()
    server.key = KEY

    await reply(chat, "Hello")

    assert backends.describe_chat("en").problem is None


@only_openai
@pytest.mark.parametrize(
    ("refuses", "kept"),
    [
        ((), {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}),
        (("chat_template_kwargs",), {"reasoning_effort": "none"}),
        (("chat_template_kwargs", "none"), {"reasoning_effort": "low"}),
        (("chat_template_kwargs", "reasoning_effort", "store"), {}),
    ],
)
async def test_refused_fields_are_given_up_once(server, connect, refuses, kept):
    server.refuses = refuses
    _, chat = await connect()
    await reply(chat, "Hello")
    server.chats.clear()

    await reply(chat, "Hello")

    [request] = server.chats
    thinking = request.body.keys() & {"reasoning_effort", "chat_template_kwargs"}
    assert {name: request.body[name] for name in thinking} == kept


@only_openai
@pytest.mark.parametrize("explains", [True, False])
@pytest.mark.parametrize(
    ("refused", "instead"),
    [
        ("chat_template_kwargs", set()),
        ("reasoning_effort", set()),
        ("store", set()),
        ("max_tokens", {"max_completion_tokens"}),
    ],
)
async def test_only_the_refused_field_is_given_up(server, connect, explains, refused, instead):
    server.refuses, server.explains = (refused,), explains
    backends, chat = await connect()
    await reply(chat, "Hello")
    asked_for = server.chats[0].body.keys()
    server.chats.clear()

    await reply(chat, "Hello")
    await backends.extractor.extract(Reading("Hello", "en"))

    [request], [extraction] = server.chats, server.extractions
    assert request.body.keys() == asked_for - {refused} | instead
    assert extraction.body.keys() >= request.body.keys() - {"stream"}


@only_openai
async def test_a_server_that_takes_no_options_and_explains_nothing_answers(server, connect):
    server.refuses, server.explains = ("store", "reasoning_effort", "chat_template_kwargs"), False
    _, chat = await connect()
    assert await reply(chat, "Hello") == server.reply


async def test_every_request_caps_its_output(server, connect):
    backends, chat = await connect()
    await reply(chat, "Hello")
    await backends.extractor.extract(Reading("Hello", "en"))
    for body in (server.chats[0].body, server.extractions[0].body):
        assert 0 < (body.get("max_tokens") or body["generationConfig"]["maxOutputTokens"]) <= 4096


@only_gemini
@pytest.mark.parametrize("model", GeminiStandIn.beta_only)
async def test_gemini_finds_models_that_the_stable_api_lacks(server, connect, monkeypatch, model):
    monkeypatch.setenv("GOOGLE_GENAI_API_VERSION", "v1")
    server.model = model
    _, chat = await connect(GEMINI_MODEL=model)
    assert await reply(chat, "Hello") == server.reply


@only_gemini
@pytest.mark.parametrize(
    ("model", "refuses", "thinking"),
    [
        ("gemini-2.5-flash", (), {"thinking_budget": 0}),
        ("gemini-3.5-flash-lite", (), {"thinking_level": "MINIMAL"}),
        ("gemini-9-flash-lite", ("MINIMAL",), LOW_THINKING),
        ("gemini-3.8-flash", (), LOW_THINKING),
        ("gemma-4", ("thinkingConfig",), None),
    ],
)
async def test_gemini_thinks_as_little_as_it_may(server, connect, model, refuses, thinking):
    server.model, server.refuses = model, refuses
    _, chat = await connect(GEMINI_MODEL=model)
    await reply(chat, "Hello")
    assert server.chats[-1].body["generationConfig"].get("thinkingConfig") == thinking


async def test_a_request_that_is_simply_bad_does_not_turn_thinking_on(server, connect):
    server.failures = [400] * 20
    _, chat = await connect()
    assert (await failure_of(chat)).reason == "bad_request"
    server.failures.clear()

    await reply(chat, "Hello")

    assert "thinking" in json.dumps(server.chats[-1].body)


async def test_other_programs_variables_change_nothing(server, connect, monkeypatch, tmp_path):
    async with OpenAIStandIn() as elsewhere:
        for name in ("OPENAI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, elsewhere.origin)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "GOOGLE_API_KEY"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Token: ambient")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
        monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "record")
        monkeypatch.setenv("GOOGLE_GENAI_REPLAYS_DIRECTORY", str(tmp_path))
        _, chat = await connect()

        assert await reply(chat, "Hello") == server.reply

    assert "ambient" not in str(server.chats[0].headers)
    assert not list(tmp_path.iterdir())


@only_openai
async def test_without_a_key_none_is_sent(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    server.key = None
    _, chat = await connect(llm_key=None)
    await reply(chat, "Hello")
    assert "authorization" not in server.chats[0].headers


async def test_saved_preferences_reach_the_model(server, connect):
    _, chat = await connect()
    await reply(chat, "Hello")
    await reply(chat, "Hello", styles=["short", "casual"], topics=["jazz"], call_time="morning")

    before, after = (request.system for request in server.chats)
    for words in ("short replies", "casual tone", '["jazz"]', '"morning", and this is not'):
        assert words in after
        assert words not in before
