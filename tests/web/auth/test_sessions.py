"""Signing in and out: each sign-in has a session of its own, which the server can end."""

import asyncio

import aiohttp
import pytest

from tests.support.caller import bearer
from tests.support.echo_service import LAUNCH_TOKEN, NOBODY, echo_server, until
from tests.support.walk import dump
from web import limits
from web.auth import credentials
from web.protocol.call import HangUp, Say


@pytest.fixture(autouse=True)
def watchful(monkeypatch):
    monkeypatch.setattr(credentials, "WATCH_SECONDS", 0.01)


async def user_of(server, who):
    return (await (await server.ask("GET", "/api/status", who)).json()).get("user")


async def test_a_link_becomes_a_session_that_neither_scripts_nor_the_file_can_read(server, db):
    token = await server.memory.accounts.add_user("first")
    response = await server.ask("POST", "/api/session", NOBODY, json={"token": token})
    (cookie,) = response.cookies.values()
    assert (response.status, cookie["httponly"], cookie["samesite"]) == (204, True, "Strict")
    assert token not in cookie.value
    assert cookie.value not in "".join(dump(db))
    assert await user_of(server, {"Cookie": f"{cookie.key}={cookie.value}"}) == "first"


async def test_signing_in_ends_the_session_that_the_browser_had(server):
    earlier = await server.sign_in(await server.memory.accounts.add_user("first"))
    later = await server.sign_in(await server.memory.accounts.add_user("second"), earlier)
    assert [await user_of(server, who) for who in (earlier, later)] == [None, "second"]


async def test_a_dead_link_leaves_a_session_alone(server):
    browser = await server.sign_in(await server.memory.accounts.add_user("first"))
    response = await server.ask("POST", "/api/session", browser, json={"token": "wrong"})
    assert (response.status, (await response.json())["reason"]) == (401, "bad_link")
    assert not response.cookies
    assert await user_of(server, browser) == "first"


async def test_a_late_refusal_cannot_clear_the_cookie_of_a_newer_sign_in(server):
    earlier = await server.sign_in(LAUNCH_TOKEN)
    await server.sign_in(LAUNCH_TOKEN, earlier)
    response = await server.ask("GET", "/api/status", earlier)
    assert (response.status, len(response.cookies)) == (401, 0)


async def test_signing_out_ends_that_sessions_calls_and_streams_and_no_others(server):
    token = await server.memory.accounts.add_user("first")
    laptop, mobile = [await server.sign_in(token) for _ in range(2)]
    async with (
        server.dial(laptop) as ended,
        server.dial(mobile) as going_on,
        server.request("GET", "/api/memory/stream", laptop) as ended_stream,
        server.request("GET", "/api/memory/stream", mobile) as stream,
    ):
        for each in (ended_stream, stream):
            await each.content.readuntil(b"\n\n")
        response = await server.ask("DELETE", "/api/session", laptop)
        assert [cookie["max-age"] for cookie in response.cookies.values()] == ["0"]
        assert (await ended.event("error"))["reason"] == "signed_out"
        await ended.ended()

        await server.propose("first", "I love yaks")
        assert await ended_stream.read() == b""
        assert b"yaks" in await stream.content.readuntil(b"\n\n")
        going_on.send(type="say", text="hello")
        await going_on.event("transcript_final")
        assert server.service.calls[0].messages == [HangUp()]
        assert not server.service.dismissed  # which would end the mobile's, had it dropped
    assert [await user_of(server, who) for who in (laptop, mobile)] == [None, "first"]


async def test_replacing_a_link_ends_its_sessions(server):
    browser = await server.sign_in(await server.memory.accounts.add_user("first"))
    await server.memory.accounts.add_user("first")
    assert await user_of(server, browser) is None


async def test_sign_ins_count_towards_the_users_rate(server, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS", (0, 2))
    body = {"token": LAUNCH_TOKEN}
    tries = [await server.ask("POST", "/api/session", NOBODY, json=body) for _ in range(3)]
    assert [response.status for response in tries] == [204, 204, 429]


async def test_a_passing_store_error_ends_no_call_and_no_watch(server, break_store):
    browser = await server.sign_in(await server.memory.accounts.add_user("first"))
    async with server.dial(browser) as phone:
        await phone.event("call_started")
        with break_store() as failures:
            await until(lambda: len(failures) > 1 or server.service.calls[0].over)
            phone.send(type="say", text="hello")
            await until(lambda: server.service.calls[0].messages == [Say(text="hello")], 2)
        await server.memory.accounts.revoke("first")
        assert (await phone.event("error"))["reason"] == "signed_out"


async def test_a_live_call_costs_no_look_up_until_its_user_changes(server, monkeypatch):
    accounts, asked = server.memory.accounts, []
    async with server.dial(await server.sign_in(await accounts.add_user("first"))) as phone:
        await phone.event("call_started")
        await until(lambda: server.memory._watchers)
        await accounts.user_for_session("")  # behind the watch's own look-up
        look_up = accounts.user_for_session
        monkeypatch.setattr(accounts, "user_for_session", lambda s: asked.append(s) or look_up(s))
        await accounts.add_user("second")
        await asyncio.sleep(0.1)
        assert not asked
        await accounts.revoke("first")
        assert (await phone.event("error"))["reason"] == "signed_out"


async def test_a_session_outlives_the_process(db):
    async with echo_server(db) as server:
        browser = await server.sign_in(LAUNCH_TOKEN)
    async with echo_server(db, port=int(server.url.rpartition(":")[2])) as server:
        assert await user_of(server, browser) == "owner"


async def test_the_launch_token_and_the_owners_own_link_leave_each_other_alone(db):
    async with echo_server(db) as server:
        token = await server.memory.accounts.add_user("owner")
        assert await user_of(server, bearer(LAUNCH_TOKEN)) == "owner"
        assert await server.memory.accounts.user_for_token(LAUNCH_TOKEN) is None
        assert await server.memory.accounts.user_for_session(LAUNCH_TOKEN) is None
    async with echo_server(db) as server:
        assert await user_of(server, bearer(token)) == "owner"


async def test_revoking_the_owner_ends_the_launch_token_and_what_came_of_it(server):
    browser = await server.sign_in(LAUNCH_TOKEN)
    async with server.dial(bearer(LAUNCH_TOKEN)) as phone:
        await server.memory.accounts.revoke("owner")
        assert (await phone.event("error"))["reason"] == "signed_out"
    assert [await user_of(server, who) for who in (browser, bearer(LAUNCH_TOKEN))] == [None, None]
    again = await server.ask("POST", "/api/session", NOBODY, json={"token": LAUNCH_TOKEN})
    assert again.status == 401


async def test_one_browser_stays_signed_in_to_two_oboetes_on_one_host(server, tmp_path):
    async with echo_server(tmp_path / "other.sqlite3") as other, aiohttp.ClientSession() as browser:
        for each in (server, other):
            await browser.post(f"{each.url}/api/session", json={"token": LAUNCH_TOKEN})
        for each in (server, other):
            async with browser.get(f"{each.url}/api/status") as response:
                assert response.status == 200
