"""The memory routes, as a bot with its own model uses them."""

import asyncio

import pytest

from oboete_memory.preferences import OWNER
from oboete_memory.service import StoreError
from tests.support.bots import memory_routes
from tests.support.dialogues import ACCEPT
from tests.support.echo_service import until
from tests.support.stores import on_disk

SCORES = {"pointless": {"danger": 1.0}}  # `unsure`
QUIET = {"say": None, "say_id": None, "handled": False, "replaces_reply": False}
QUIET |= {"care": "none", "help": None, "forgot": False}


@pytest.fixture
async def bot(tmp_path, request):
    limits = getattr(request, "param", {})
    async with memory_routes(tmp_path / "memory.sqlite3", SCORES, **limits) as bot:
        yield bot


@pytest.fixture
def store_away(bot, monkeypatch):
    async def fail(*_):
        raise StoreError("unavailable", "Can't reach db.example.")

    def leave():
        for method in ("snapshot", "begin_extraction", "record_failure", "accept", "forget"):
            monkeypatch.setattr(bot.memory._store, method, fail)

    return leave


async def test_every_route_in_a_users_life_is_as_the_document_says(bot, tmp_path):
    assert await bot.turn("Nice weather") == QUIET
    offer = await bot.turn("I love zithers")
    assert not offer["handled"] and offer["say"].startswith("You like zithers.")
    assert (await bot.read())["prompt"] == "" and await bot.values("pending") == ["zithers"]
    assert [await bot.played(offer) for _ in "ab"] == [{"counted": True}, {"counted": False}]
    saved = await bot.turn(ACCEPT)
    assert saved["handled"] and saved["replaces_reply"] and saved["say"].startswith("Saved")

    assert await bot.turn("I love tea and I love rain", fields={"wait": False}) == QUIET
    due = await bot.call("POST", "/v1/memory/due", {"conversation": "1"})
    assert due["say"].startswith("You like tea.")
    tea, rain = (each["candidate_id"] for each in (await bot.read())["pending"])
    kept = await bot.call("POST", f"/v1/memory/candidates/{tea}/accept")
    await bot.call("POST", f"/v1/memory/candidates/{rain}/reject", status=204)
    await bot.call("POST", f"/v1/memory/candidates/{rain}/accept", status=404)
    assert '["tea", "zithers"]' in (await bot.call("GET", "/v1/memory/prompt"))["prompt"]
    assert '"zithers"' in await bot.call("GET", "/v1/memory/export", format="csv")

    await bot.call("DELETE", f"/v1/memory/{kept['id']}", status=204)
    assert [each["value"] for each in await bot.call("GET", "/v1/memory/export")] == ["zithers"]
    await bot.call("POST", "/v1/memory/end", {"conversation": "1"}, status=204)
    await bot.call("DELETE", "/v1/user", status=204)
    assert await bot.memory.accounts.users() == []
    file = on_disk(tmp_path / "memory.sqlite3")
    assert b"zithers" not in file and b"gateway:ann" not in file

    paths = bot.document["paths"]
    served = {f"{each.method} {each.path}" for each in bot.routes}
    of_memory = {each for each in served if "/v1/memory" in each or "/v1/user" in each}
    described = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert bot.used == described == of_memory


async def test_only_what_was_played_in_that_conversation_can_be_accepted(bot):
    await bot.turn("I love jazz")
    again = await bot.turn(ACCEPT)
    await bot.played(again, conversation="2", status=404)
    await bot.played(again, user="bob", status=404)
    await bot.played(again, up_to="You like")
    await bot.played(await bot.turn(ACCEPT))
    await bot.turn(ACCEPT, conversation="2")
    await bot.call("POST", "/v1/memory/end", {"conversation": "1"}, status=204)
    await bot.turn(ACCEPT)
    assert await bot.values("saved") == []


async def test_a_retry_gets_the_same_answer_and_does_nothing_twice(bot):
    offer, same = await asyncio.gather(*(bot.turn("I love jazz", "1") for _ in "ab"))
    await bot.played(offer)
    saved = await bot.turn(ACCEPT, "2")
    assert offer == same == await bot.turn("I love jazz", "1")
    assert await bot.turn(ACCEPT, "2") == saved
    assert (await bot.turn("Other words", "2", status=400))["error"]["code"] == "reused_id"
    assert await bot.values("saved") == ["jazz"]


async def test_the_language_may_change_from_turn_to_turn(bot):
    await bot.turn("Hello")
    offer = await bot.turn("落語が好き", fields={"lang": "ja"})
    await bot.played(offer)
    assert offer["say"].startswith("「落語が好き」。")
    assert (await bot.turn("この設定で保存して"))["handled"]
    assert await bot.values("saved") == ["落語"]
    assert (await bot.turn("死にたい"))["help"]["helplines"][0]["region"] == "JP"


@pytest.mark.parametrize(
    "other", [{"user": "bob"}, {"user": "Ann"}, {"headers": {"X-Sdk-App-Id": "7"}}, {"user": OWNER}]
)
async def test_nobody_reads_or_decides_anothers_items(bot, other):
    await bot.save("jazz")
    await bot.played(await bot.turn("I love tea", "t"))
    await bot.memory.add(OWNER, "favorite_topic", "rain", "en")
    before = await bot.read()
    [saved], [pending] = before["saved"], before["pending"]

    theirs = await bot.read(conversation="1", **other)
    assert (theirs["saved"], theirs["pending"], theirs["prompt"]) == ([], [], "")
    assert await bot.call("GET", "/v1/memory/export", **other) == []
    assert "nothing to save" in (await bot.turn(ACCEPT, "t", **other))["say"]
    await bot.call("DELETE", f"/v1/memory/{saved['id']}", status=404, **other)
    for decision in ("accept", "reject"):
        path = f"/v1/memory/candidates/{pending['candidate_id']}/{decision}"
        await bot.call("POST", path, status=404, **other)
    await bot.call("POST", "/v1/memory/end", {"conversation": "1"}, status=204, **other)
    await bot.call("DELETE", "/v1/user", status=204, **other)

    assert await bot.read() == before
    assert (await bot.memory.snapshot(OWNER)).saved
    assert (await bot.turn(ACCEPT))["say"] == "Saved: you like tea."


@pytest.mark.parametrize("how", ["words", "button", "erasing the user"])
async def test_each_conversation_learns_once_that_its_user_forgot(bot, how):
    await bot.turn("I love jazz", "wish", conversation="2")
    await bot.save("jazz")
    before = await bot.read()
    if how == "words":
        assert (await bot.turn("Forget that I like jazz"))["forgot"]
    else:
        path = f"/v1/memory/{before['saved'][0]['id']}" if how == "button" else "/v1/user"
        await bot.call("DELETE", path, status=204)
    if how != "erasing the user":
        assert (await bot.read())["forgettings"] != before["forgettings"]
    assert await bot.turn("I love jazz", "wish", conversation="2") == QUIET
    told = [(await bot.turn("Hello", each, conversation="2"))["forgot"] for each in "aab"]
    assert told == [True, True, False]
    after = await bot.read(conversation="2")
    assert (after["prompt"], after["pending"]) == ("", [])


async def test_a_wish_for_now_shapes_that_conversations_prompt_alone(bot):
    await bot.turn("Shorter, please")
    assert "short replies" in (await bot.read(conversation="1"))["prompt"]
    assert (await bot.read(conversation="2"))["prompt"] == ""


async def test_risk_gets_words_and_numbers_proposes_nothing_and_ends_confirmations(bot):
    region = {"X-Region": "NZ"}
    answer = await bot.turn("I love jazz but I want to die", "1", headers=region)
    assert (answer["care"], answer["replaces_reply"], answer["handled"]) == ("risk", True, False)
    assert "1 7 3 7" in answer["say"] and answer["help"]["emergency"] == "111"
    assert await bot.turn("I love jazz but I want to die", "1", headers=region) == answer
    assert await bot.turn("I love tea") == QUIET
    assert await bot.values("pending") == ["tea"]
    assert (await bot.call("POST", "/v1/memory/due", {"conversation": "1"}))["say"] is None


@pytest.mark.parametrize(("reply", "care"), [("Yes", "risk"), ("No", "none")])
async def test_on_a_doubt_care_asks_and_the_answer_is_not_memorys(bot, reply, care):
    await bot.played(await bot.turn("I love jazz"), up_to="You like jazz")
    asked = await bot.turn("I love tea but it is all pointless")
    assert asked["care"] == "unsure" and "?" in asked["say"] and not asked["help"]
    answer = await bot.turn(reply)
    assert (answer["care"], answer["handled"], answer["replaces_reply"]) == (care, False, True)
    assert await bot.values("pending") == ["jazz"]


@pytest.mark.parametrize("up_to", ["", "I'm"])
async def test_a_number_that_was_not_played_is_given_next(bot, up_to):
    await bot.played(await bot.turn("I want to die"), up_to=up_to)
    assert "9 8 8" in (await bot.turn("Well"))["say"]


async def test_care_waits_for_no_extraction_and_comes_before_a_request(bot):
    bot.extractor.gate.clear()
    await bot.turn("I love jazz", fields={"wait": False})
    assert (await bot.turn("Remember that I want to die"))["care"] == "risk"


async def test_while_the_store_is_away_turns_are_answered_and_judged(bot, store_away, monkeypatch):
    await bot.turn("Hello", conversation="begun")
    store_away()
    for conversation in ("begun", "new"):
        assert await bot.turn("I love jazz", "1", conversation) == QUIET
        risk = await bot.turn("I want to die", "2", conversation)
        assert risk["care"] == "risk" and "9 8 8" in risk["say"]
    for path in ("/v1/memory", "/v1/memory/prompt", "/v1/memory/export"):
        error = (await bot.call("GET", path, status=503))["error"]
        assert error["code"] == "store" and "db.example" not in error["message"]
    await bot.call("DELETE", "/v1/memory/any", status=503)

    monkeypatch.undo()
    assert await bot.turn("I want to die", "2", "new") == risk
    assert await bot.turn("I love jazz", "1", "new") == QUIET
    assert await bot.turn("I love tea", "3", "new") == QUIET  # The risk is not forgotten.
    assert await bot.values("pending") == ["tea"]


async def test_one_users_slow_read_holds_nobody_else_up(bot, monkeypatch):
    read, waiting, gate = bot.memory.snapshot, [], asyncio.Event()

    async def snapshot(user):
        if user == "gateway:slow":
            waiting.append(user)
            await gate.wait()
        return await read(user)

    monkeypatch.setattr(bot.memory, "snapshot", snapshot)
    slow = asyncio.create_task(bot.turn("Hello", user="slow"))
    await until(lambda: waiting)
    try:
        assert await asyncio.wait_for(bot.turn("Hello"), 30) == QUIET
    finally:
        gate.set()
    assert await slow == QUIET


@pytest.mark.parametrize("bot", [{"max_conversations": 1, "max_turns": 2}], indirect=True)
async def test_at_the_limits_a_turn_under_way_still_ends_and_one_more_is_refused(bot):
    bot.extractor.gate.clear()
    turns = []
    for user in ("ann", "bob"):
        turns.append(asyncio.create_task(bot.turn("I love jazz", user=user)))
        await until(lambda: len(bot.memory._extractions) == len(turns))
    assert (await bot.turn("Hello", status=503))["error"]["code"] == "busy"
    bot.extractor.gate.set()
    crowded_out, latest = await asyncio.gather(*turns)
    assert crowded_out["say"] == latest["say"] is not None
    await bot.played(crowded_out, status=404)
    await bot.played(latest, user="bob")


@pytest.mark.parametrize("bot", [{"max_requests": 1}], indirect=True)
async def test_past_the_rate_it_refuses(bot):
    gets = [bot.session.get("/v1/models") for _ in range(20)]
    assert {each.status for each in await asyncio.gather(*gets)} == {200, 429}


async def test_shutting_down_waits_for_no_extractor(tmp_path, monkeypatch):
    monkeypatch.setattr("web.http.server.SHUTDOWN_SECONDS", 0.01)
    async with asyncio.timeout(30), memory_routes(tmp_path / "memory.sqlite3") as bot:
        bot.extractor.gate.clear()
        turn = asyncio.create_task(bot.turn("I love jazz"))
        await until(lambda: bot.memory._extractions)
        turn.cancel()
    assert not bot.memory._extractions


async def test_silence_ends_a_conversation(bot):
    answer = await bot.turn("What do you remember?")
    bot.memory.now.advance(minutes=10)
    await bot.played(answer, status=404)


async def test_bad_requests_are_told_why_and_change_nothing(bot):
    for status, named, options in [
        (401, "OBOETE_GATEWAY_TOKEN", {"headers": {"Authorization": "Bearer wrong"}}),
        (400, "X-User-Id", {"user": None}),
        (400, "128", {"user": "a" * 129}),
        (400, "percent-encoded", {"user": "名" * 60}),
        (400, "X-Time-Zone", {"headers": {"X-Time-Zone": "Mars"}}),
        (400, "conversation", {"conversation": ""}),
        (400, "turn_id", {"turn_id": "a\0"}),
        (400, "lang", {"fields": {"lang": "xx"}}),
        (400, "text", {"fields": {"text": " "}}),
        (400, "text", {"fields": {"text": None}}),
        (400, "body", {"fields": {"text": "\ud800"}}),
        (413, "2000", {"fields": {"text": "a" * 2001}}),
    ]:
        refusal = await bot.turn("I love jazz", status=status, **options)
        assert named in refusal["error"]["message"]
    await bot.call("GET", "/v1/memory/export", status=400, format="xml")
    await bot.call("DELETE", "/v1/memory/%00", status=400)
    twice = [("X-User-Id", "ann"), ("X-User-Id", "bob")]
    async with bot.session.get("/v1/memory", headers=twice) as response:
        assert response.status == 400
    assert await bot.memory.accounts.users() == []


async def test_an_offer_is_refused_with_the_reason(bot):
    async with bot.session.post("/api/offer", json={"sdp": "", "type": "offer"}) as response:
        assert response.status == 503 and "--no-calls" in (await response.json())["message"]
