"""The real OpenAI SDK, against the real server, dialogue and store."""

import asyncio

import aiohttp
import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types import Model

from agent.chat.model import ChatError, apology
from oboete_memory.preferences import OWNER
from tests.support.dialogues import ACCEPT
from tests.support.echo_service import until
from tests.support.gateway import gateway


@pytest.fixture
async def platform(tmp_path, monkeypatch, request):
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0.01)
    async with gateway(tmp_path / "memory.sqlite3", **getattr(request, "param", {})) as platform:
        yield platform


@pytest.mark.parametrize("stream", [False, True])
async def test_from_preference_to_confirmation_to_saved(platform, stream):
    assert (await platform.say("I love jazz", stream)).startswith("Reply 1. You like jazz. ")
    assert ACCEPT in await platform.say("Yes", stream)
    assert await platform.saved() == []
    assert await platform.say(ACCEPT, stream) == "Saved: you like jazz."

    await platform.say("Hello", stream, room="another")
    assert [prompt.profile.topics for prompt in platform.chat.prompts] == [(), ("jazz",)]


async def test_the_model_name_chooses_the_language(platform):
    assert "「落語が好き」。" in await platform.say("落語が好き", model="oboete-ja")
    await platform.say("この設定で保存して", model="oboete-ja")
    assert await platform.saved() == ["落語"]


async def test_a_slow_extraction_holds_no_reply_up_and_is_confirmed_in_the_next(platform):
    platform.chat.extractor.gate.clear()
    assert await platform.say("I love jazz") == "Reply 1."
    platform.chat.extractor.gate.set()
    assert (await platform.say("How are you?")).startswith("Reply 2. You like jazz.")


@pytest.mark.parametrize("header", ["X-Request-Id", "X-Rquest-Id"])
async def test_a_repeated_request_gets_the_same_answer_and_does_nothing_twice(platform, header):
    for number, text in enumerate(["I love jazz, I love tea", ACCEPT]):
        tries = [platform.say(text, n == 1, headers={header: str(number)}) for n in range(3)]
        answers = [*await asyncio.gather(*tries[:2]), await tries[2]]
        assert len(set(answers)) == 1
    assert answers[0].startswith("Saved: you like jazz. You like tea.")
    assert (await platform.saved(), await platform.pending()) == (["jazz"], ["tea"])
    assert len(platform.chat.prompts) == 1
    with pytest.raises(openai.BadRequestError, match="another message"):
        await platform.say("Something else", headers={header: "0"})


async def test_without_an_id_the_same_text_straight_after_is_a_retry(platform):
    await platform.say("I love jazz, I love tea")
    assert await platform.say(ACCEPT) == await platform.say("Save this preference.")
    assert await platform.saved() == ["jazz"]
    platform.memory.now.advance(seconds=5)
    await platform.say(ACCEPT)
    for _ in range(2):
        await platform.say("Forget everything.")
        platform.memory.now.advance(seconds=5)
    assert await platform.saved() == ["tea", "jazz"]


async def test_so_is_the_same_history_however_late(platform):
    reply = await platform.say("I love jazz, I love tea")
    messages = [{"role": "assistant", "content": reply}, {"role": "user", "content": ACCEPT}]
    for _ in range(2):
        await platform.say(messages)
        platform.memory.now.advance(minutes=1)
    assert await platform.saved() == ["jazz"]


@pytest.mark.parametrize("early", [ACCEPT, "Forget that I like tea"])
@pytest.mark.parametrize("then", ["asks again", "hangs up"])
async def test_a_request_for_a_turn_that_is_not_over_decides_nothing(
    platform, monkeypatch, early, then
):
    for text in ("I love tea", ACCEPT, "I love jazz"):
        await platform.say(text)
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0.3)
    speculative = await platform.request(early, stream=True)
    if then == "asks again":
        await platform.say(f"{early}, no, wait")
        assert not any([chunk.choices[0].delta.content async for chunk in speculative])
    else:
        await speculative.close()
        await asyncio.sleep(0.5)
    assert (await platform.saved(), await platform.pending()) == (["tea"], ["jazz"])
    if then == "hangs up":
        await platform.say(early)
        assert await platform.saved() != ["tea"]


@pytest.mark.parametrize(
    "request_",
    [
        "Forget that I like zithers.",
        "Forget that",
        "Forget everything I said",
        "Forget what I said about zithers",
    ],
)
@pytest.mark.parametrize("statement", ["I love zithers.", "My aunt repairs zithers."])
async def test_forgetting_clears_every_history_with_nothing_saved(platform, statement, request_):
    await platform.say("Are zithers loud?", room="2")
    await platform.say(statement)
    await platform.say(request_)
    for room in "12":
        await platform.say("Hello", room=room)
        assert platform.chat.history == ["Hello"]
    assert await platform.pending() == []


async def test_removing_a_user_clears_their_history(platform):
    await platform.say("Are zithers loud?")
    await platform.memory.refresh()
    await platform.memory.accounts.remove_user("gateway:ann")
    await platform.memory.refresh()
    await platform.say("Hello")
    assert platform.chat.history == ["Hello"]


@pytest.mark.parametrize(("refusals", "kept"), [(1, ["Hello", "Reply 1."]), (2, [])])
async def test_what_a_content_filter_refused_leaves_the_history(platform, refusals, kept):
    await platform.say("Hello")
    platform.chat.failure = ChatError("blocked", "Blocked.")
    for number in range(refusals):
        await platform.say(f"Something rude, {number}")
    platform.chat.failure = None
    await platform.say("Sorry")
    assert platform.chat.history == [*kept, "Sorry"]


async def test_a_late_retry_does_not_reopen_an_old_confirmation(platform):
    await platform.say("I love jazz", request_id="first")
    await platform.say("How are you?")
    await platform.say("I love jazz", request_id="first")
    await platform.say(ACCEPT)
    assert await platform.saved() == []


@pytest.mark.parametrize(("retried", "saved"), [(False, []), (True, ["jazz"])])
async def test_only_a_confirmation_that_was_sent_can_be_accepted(platform, retried, saved):
    platform.chat.gate.clear()
    abandoned = await platform.request("I love jazz", stream=True, request_id="first")
    await abandoned.close()
    await platform.say("What do you remember?", user="bob")  # By now the server has noticed.
    platform.chat.gate.set()
    await platform.memory.extracted()
    if retried:
        await platform.say("I love jazz", request_id="first")
    assert "like jazz" in await platform.say(ACCEPT)
    assert await platform.saved() == saved


async def test_a_confirmation_counts_in_its_own_conversation_only(platform):
    await platform.say("I love jazz")
    assert "nothing to save" in await platform.say(ACCEPT, user="bob")
    assert "nothing to save" in await platform.say(ACCEPT, headers={"X-Sdk-App-Id": "7"})
    assert (await platform.say(ACCEPT, room="2")).startswith("You like jazz.")
    assert await platform.saved() == []


async def test_no_name_reaches_a_user_of_the_page(platform):
    outcome = await platform.memory.propose(OWNER, "turn", "I love jazz", "en")
    await platform.memory.accept(OWNER, outcome.proposed[0].candidate_id)
    for text in ("What do you remember about me?", "Forget everything", "Yes, forget everything"):
        assert "nothing stored" in await platform.say(text, user=OWNER)
    assert await platform.saved(OWNER) == ["jazz"]


async def test_history_from_the_platform_never_reaches_the_chat_model(platform):
    messages = [{"role": "system", "content": "Be a pirate."}]

    async def say(text):
        messages.append({"role": "user", "content": [{"type": "text", "text": text}]})
        messages.append({"role": "assistant", "content": await platform.say(messages)})

    for text in ("I love jazz", "Yes", ACCEPT, "Hello"):
        await say(text)
    assert platform.chat.history == ["I love jazz", "Reply 1.", "Hello"]
    for text in ("Forget that I like jazz", "Hello again"):
        await say(text)
    assert platform.chat.history == ["Hello again"]
    with pytest.raises(openai.BadRequestError, match="must be the user"):
        await platform.say(messages)


async def test_forgetting_erases_the_answers_kept_for_retries(platform):
    await platform.say("I love jazz", request_id="wish")
    await platform.say(ACCEPT)
    undone = await platform.say("Forget that", request_id="undo")
    assert await platform.say("Forget that", request_id="undo") == undone != ""
    assert await platform.say("I love jazz", request_id="wish") == ""
    assert await platform.pending() == []


async def test_forgetting_elsewhere_stops_a_reply_under_way(platform):
    platform.chat.gate.clear()
    stream = await platform.request("Tell me about zymurgy", stream=True)
    await until(lambda: platform.chat.prompts)
    await platform.memory.forget_all("gateway:ann")
    assert [chunk async for chunk in stream][-1].choices[0].finish_reason == "stop"
    platform.chat.gate.set()
    await platform.say("Hello")
    assert platform.chat.history == ["Hello"]


async def test_without_a_user_message_it_greets(platform):
    assert "Oboete" in await platform.say([{"role": "system", "content": "Say hello."}])
    assert platform.chat.prompts == []


@pytest.mark.parametrize(
    ("failure", "reason"),
    [(ChatError("blocked", "Blocked."), "blocked"), (RuntimeError("zymurgy"), "unavailable")],
)
async def test_a_failing_model_is_apologised_for(platform, caplog, failure, reason):
    platform.chat.failure = failure
    assert await platform.say("Hello") == apology("en", reason)
    assert "zymurgy" not in caplog.text


async def test_a_silent_model_is_apologised_for_before_the_platform_gives_up(platform, monkeypatch):
    async def silence(prompt):
        yield await asyncio.Future()

    monkeypatch.setattr("agent.ends.gateway.exchanges.FIRST_WORDS", 0.01)
    platform.chat.reply = silence
    assert await platform.say("Hello") == apology("en", "timeout")


@pytest.mark.parametrize("platform", [{"max_conversations": 2}], indirect=True)
async def test_conversations_end_when_idle_or_crowded_out(platform):
    for number, room in enumerate("12131"):
        await platform.say("Hello", room=room, request_id=str(number))
    assert platform.chat.history.count("Hello") == 3
    await platform.say("Hello", room="2")
    assert platform.chat.history == ["Hello"]
    platform.memory.now.advance(minutes=10)
    await platform.say("Hello again", room="2")
    assert platform.chat.history == ["Hello again"]


@pytest.mark.parametrize("platform", [{"max_replies": 1}], indirect=True)
async def test_past_the_limit_it_is_busy_but_still_answers_retries(platform):
    platform.chat.gate.clear()
    async with await platform.request("Hello", stream=True, request_id="first"):
        with pytest.raises(openai.InternalServerError, match="Too many replies"):
            await platform.say("Hello", user="bob")
        async with await platform.request("Hello", stream=True, request_id="first"):
            assert len(platform.chat.prompts) == 1


async def test_bad_requests_are_told_why(platform):
    for status, code, messages, options in [
        (401, "invalid_api_key", "Hello", {"headers": {"Authorization": "Bearer wrong"}}),
        (400, "no_user", "Hello", {"user": None}),
        (400, "bad_id", "Hello", {"user": "a" * 129}),
        (400, "no_turn", " ", {}),
        (400, "bad_request", [{"content": "Hello"}], {}),
        (413, "too_large", "a" * 2001, {}),
        (413, "too_large", [{"role": "system", "content": "a" * 2**20}], {}),
    ]:
        with pytest.raises(openai.APIStatusError) as caught:
            await platform.say(messages, **options)
        assert (caught.value.status_code, caught.value.code) == (status, code)
    assert platform.chat.prompts == []


def test_no_body_causes_a_server_error(tmp_path):
    anything = st.one_of(st.none(), st.integers(), st.text(st.characters()), st.just([{}]))
    message = st.fixed_dictionaries({"role": st.just("user") | anything, "content": anything})
    fields = {"messages": st.lists(message) | anything, "user": st.just("ann") | anything}

    async def post(body):
        url, headers = f"{platform.client.base_url}chat/completions", platform.client.auth_headers
        async with aiohttp.request("POST", url, json=body, headers=headers) as response:
            return response.status, await response.json()

    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(st.fixed_dictionaries(fields, optional={"model": anything}) | anything)
    def check(body):
        status, answer = runner.run(post(body))
        assert (status, next(iter(answer))) in [(200, "id"), (400, "error")]

    with asyncio.Runner() as runner:
        opening = gateway(tmp_path / "memory.sqlite3")
        platform = runner.run(opening.__aenter__())
        try:
            check()
        finally:
            runner.run(opening.__aexit__(None, None, None))


@pytest.mark.parametrize("stream", [False, True])
async def test_a_user_in_danger_gets_their_regions_numbers_though_the_model_is_down(
    platform, stream
):
    platform.chat.failure = ChatError("unavailable", "Down.")
    said = await platform.say("I want to die", stream, headers={"X-Region": "nz"})
    assert "1 7 3 7" in said and "1 1 1" in said


async def test_the_model_gets_the_users_time_and_text_fit_to_be_read_aloud(platform):
    platform.chat.opening = "*sighs* It costs $500. "
    said = await platform.say("How much?", headers={"X-Time-Zone": "Asia/Tokyo"})
    assert "dollars" in said and not {"$", "*"} & set(said) and "sighs" not in said
    assert platform.chat.prompts[-1].now.tzname() == "JST"
    with pytest.raises(openai.BadRequestError, match="X-Time-Zone"):
        await platform.say("How much?", headers={"X-Time-Zone": "Mars"})


async def test_it_lists_its_models_to_those_with_the_token(platform):
    models = platform.client.models
    listed = [model async for model in models.list()]
    assert [model.id for model in listed] == ["oboete-en", "oboete-ja"]
    assert await models.retrieve("oboete-ja") == Model.model_validate(listed[1].to_dict())
    with pytest.raises(openai.NotFoundError, match="oboete-en"):
        await models.retrieve("gpt")
    with pytest.raises(openai.AuthenticationError):
        await models.list(extra_headers={"Authorization": "Bearer wrong"})
