"""Adding, editing and amending by typed words."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from oboete_memory.kinds import BUILT_IN
from tests.support.caller import bearer
from tests.support.walk import dump


async def answer(server, method, path, who=None, **body):
    response = await server.ask(method, f"/api/{path}", who, json=body or None)
    return response.status, await response.json()


async def add(server, key, value, **more):
    return await answer(server, "POST", "preferences", key=key, value=value, **more)


async def held(server, where):
    return [item["value"] for item in (await answer(server, "GET", "memory"))[1][where]]


async def test_the_status_lists_every_kind_with_its_choices_in_words(server):
    _, status = await answer(server, "GET", "status?lang=ja")
    kinds = {kind["key"]: kind for kind in status["kinds"]}
    assert list(kinds) == list(BUILT_IN)
    assert {"value": "short", "description": "返事は短めがいい"} in kinds["response_style"][
        "choices"
    ]
    assert (kinds["plan"]["is_dated"], kinds["plan"]["choices"]) == (True, [])


async def test_what_is_added_is_saved_at_once_and_can_be_edited(server):
    status, added = await add(server, "favorite_topic", " 映画 ", lang="ja")
    assert (status, added["description"]) == (201, "映画が好き")
    status, edited = await answer(server, "PATCH", f"preferences/{added['id']}", value="jazz")
    assert (status, edited["id"], edited["description"]) == (200, added["id"], "You like jazz")
    assert (await held(server, "saved"), await held(server, "pending")) == (["jazz"], [])


async def test_amending_saves_nothing_and_leaves_no_way_to_save_the_old_words(server):
    old = await server.propose("owner", "I love jars")
    status, card = await answer(server, "POST", f"candidates/{old}/amend", value="jazz")
    assert (status, await held(server, "saved"), await held(server, "pending")) == (
        200,
        [],
        ["jazz"],
    )
    assert (await server.ask("POST", f"/api/candidates/{old}/accept")).status == 404
    await server.ask("POST", f"/api/candidates/{card['candidate_id']}/accept")
    assert await held(server, "saved") == ["jazz"]


async def test_a_plan_is_dated_in_the_callers_time_zone(server, monkeypatch):
    now = datetime.now(UTC)
    monkeypatch.setattr(server.memory, "now", lambda: now)
    # These two never share a date.
    for zone, plan in [("Pacific/Kiritimati", "I run a race"), ("Pacific/Pago_Pago", "I fly home")]:
        _, saved = await add(server, "plan", f"{plan} tomorrow", time_zone=zone)
        assert saved["day"] == str(now.astimezone(ZoneInfo(zone)).date() + timedelta(days=1))
    assert (await add(server, "plan", "I see a play tomorrow", time_zone="Etc/Unknown"))[0] == 201


@pytest.mark.parametrize(
    ("key", "value", "refusal"),
    [
        ("about_me", "my email is dee@example.com", (422, "sensitive")),
        ("plan", "I will visit Oslo some day", (422, "date_unclear")),
        ("favorite_topic", "jazz " * 17, (422, "too_long")),
        ("favorite_topic", "<b>jazz</b>", (422, "not_plain_text")),
        ("favorite_topic", " \n", (422, "empty")),
        ("favorite_topic", "Zithers", (409, "already_saved")),
        ("response_style", "sarcastic", (400, "bad_request")),
        ("shoe_size", "nine", (400, "bad_request")),
    ],
)
async def test_a_refusal_says_why_and_changes_nothing(server, db, key, value, refusal):
    await server.save("owner", "I love zithers")
    saved = await server.save("owner", "I love kites")
    pending = await server.propose("owner", "I love yaks")
    before = dump(db)
    answers = [await add(server, key, value), await add(server, key, value, may_displace=[])]
    if key == "favorite_topic":
        answers.append(await answer(server, "PATCH", f"preferences/{saved}", value=value))
        answers.append(await answer(server, "POST", f"candidates/{pending}/amend", value=value))
    for status, problem in answers:
        assert (status, problem["reason"]) == refusal
        assert value not in problem["message"]
    assert dump(db) == before


async def test_a_caller_can_ask_to_be_told_before_anything_is_displaced(server, db):
    _, avoided = await add(server, "avoided_topic", "jazz")
    liked = await server.save("owner", "I love kites")
    pending = await server.propose("owner", "I love yaks")
    before = dump(db)
    for method, path in [
        ("POST", "preferences"),
        ("PATCH", f"preferences/{liked}"),
        ("POST", f"candidates/{pending}/amend"),
    ]:
        body = {"key": "favorite_topic", "value": "Jazz", "may_displace": [liked]}
        status, problem = await answer(server, method, path, **body)
        assert (status, problem["reason"]) == (409, "would_displace")
        assert problem["displaces"] == [avoided]
    assert dump(db) == before
    await add(server, "favorite_topic", "Jazz", may_displace=[avoided["id"]])
    assert await held(server, "saved") == ["Jazz", "kites"]


async def test_an_edit_does_not_count_as_displacing_itself(server):
    _, name = await add(server, "preferred_name", "Catherine")
    await answer(server, "PATCH", f"preferences/{name['id']}", value="Kat", may_displace=[])
    assert await held(server, "saved") == ["Kat"]


async def test_a_card_says_what_it_displaces_of_another_kind(server):
    _, avoided = await add(server, "avoided_topic", "jazz")
    await server.propose("owner", "I love jazz")
    (card,) = (await answer(server, "GET", "memory"))[1]["pending"]
    assert card["displaces"] == [avoided["description"]]


async def test_nobody_can_change_what_is_anothers(server, db):
    saved = await server.save("owner", "I love kites")
    pending = await server.propose("owner", "I love yaks")
    guest = bearer(await server.memory.accounts.add_user("guest"))
    before = dump(db)
    for route in [("PATCH", f"preferences/{saved}"), ("POST", f"candidates/{pending}/amend")]:
        assert (await answer(server, *route, guest, value="jazz"))[0] == 404
    assert dump(db) == before
