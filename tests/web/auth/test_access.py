"""Hosts, origins and sign-in: each user's things are theirs alone."""

import asyncio
import json
import logging
import re
from typing import get_args

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from oboete_memory.store.transactions import SqlStore
from tests.support.caller import bearer
from tests.support.echo_service import LAUNCH_TOKEN, NOBODY, until
from tests.support.walk import dump, walk
from web.config import ServerConfig
from web.http.server import build_app
from web.protocol.call import HangUp, Message

MESSAGES = [
    {"type": "say", "text": "save this preference"},
    {"type": "read", "candidate_id": "any"},
    {"type": "speed", "value": 1.5},
    {"type": "patience", "value": 1},
    {"type": "new_microphone"},
    {"type": "hold", "held": True},
    {"type": "hang_up"},
]


def refusals(answers):
    """The statuses, and the reasons. An answer to HEAD has no body to give one."""
    return {status for _, status, _ in answers}, {
        json.loads(body)["reason"] for _, _, body in answers if body
    }


async def revoke_from_elsewhere(db, name):
    async with SqlStore.open(db) as store:
        await store.revoke(name)


@pytest.fixture
async def ids(server):
    """What the user `first` has, saved and pending."""
    await server.memory.accounts.add_user("first")
    return [
        await server.save("first", "I love zithers"),
        await server.propose("first", "I love yaks"),
    ]


@pytest.mark.parametrize(
    "kind", ["none", "made up", "revoked", "signed out", "token as cookie", "session as bearer"]
)
async def test_every_route_refuses_without_a_working_credential(server, db, ids, kind):
    token, revoked = [await server.memory.accounts.add_user(name) for name in ("first", "second")]
    await server.memory.accounts.revoke("second")
    live, ended = [await server.sign_in(token) for _ in range(2)]
    await server.ask("DELETE", "/api/session", ended)
    cookie_name, _, secret = live["Cookie"].partition("=")
    who = {
        "none": NOBODY,
        "made up": bearer("é" * 43),
        "revoked": bearer(revoked),
        "signed out": ended,
        "token as cookie": {"Cookie": f"{cookie_name}={token}"},
        "session as bearer": bearer(secret),
    }[kind]
    before = dump(db)
    assert refusals(await walk(server, who, ids)) == ({401}, {"signed_out"})
    assert dump(db) == before
    assert server.service.readiness["ja"].state == "absent"


async def test_a_new_route_needs_a_sign_in_wherever_it_is(server):
    async def secret(request):
        return web.Response(text="zithers")

    app = build_app(ServerConfig(), server.service, server.memory)
    app.router.add_get("/added/later", secret)
    async with TestClient(TestServer(app)) as client:
        assert (await client.get("/added/later")).status == 401


async def test_a_window_left_open_cannot_act_for_whoever_signed_in_after(server, db, ids):
    left_open = await server.sign_in(await server.memory.accounts.add_user("second"))
    token = await server.memory.accounts.add_user("first")
    browser = await server.sign_in(token, left_open)
    before = dump(db)
    answers = await walk(server, browser, ids, params={"user": "second"})
    assert refusals(answers) == ({409}, {"other_user"})
    assert not any(re.search(b"zithers|yaks|first", body) for _, _, body in answers)
    again = await server.ask("POST", "/api/session?user=second", browser, json={"token": token})
    assert again.status == 409
    assert dump(db) == before
    assert "zithers" in await (await server.ask("GET", "/api/memory?user=first", browser)).text()


async def test_a_request_that_cannot_be_checked_is_neither_let_in_nor_signed_out(
    server, db, ids, break_store
):
    token = await server.memory.accounts.add_user("first")
    browser = await server.sign_in(token)
    before = dump(db)
    with break_store():
        for who in (browser, bearer(token), bearer(LAUNCH_TOKEN)):
            answers = await walk(server, who, ids)
            assert refusals(answers) == ({503}, {"store"})
        assert (
            await server.ask("POST", "/api/session", NOBODY, json={"token": token})
        ).status == 503
    assert dump(db) == before
    assert (await server.ask("GET", "/api/memory", browser)).status == 200


async def test_no_route_shows_or_changes_another_users_memory(server, ids):
    before = await server.memory.snapshot("first")
    answers = await walk(server, bearer(await server.memory.accounts.add_user("second")), ids)
    assert not any(re.search(b"zithers|yaks|first", body) for _, _, body in answers)
    assert {status for path, status, _ in answers if any(id in path for id in ids)} == {404}
    assert {status for path, status, _ in answers if path == "/metrics"} == {403}
    assert await server.memory.snapshot("first") == before


def test_the_walk_knows_every_message():
    kinds = {model.model_fields["type"].default for model in get_args(get_args(Message)[0])}
    assert {message["type"] for message in MESSAGES} == kinds


@pytest.mark.parametrize("message", MESSAGES, ids=lambda message: message["type"])
async def test_no_message_gets_through_once_revoked(server, db, message):
    async with server.dial(bearer(await server.memory.accounts.add_user("first"))) as phone:
        await phone.event("call_started")
        await revoke_from_elsewhere(db, "first")
        phone.send(**message)
        await phone.ended()
    assert server.service.calls[0].messages == [HangUp()]


async def test_another_user_cannot_reach_a_call_by_naming_its_conversation(server):
    first, second = [await server.memory.accounts.add_user(name) for name in ("first", "second")]
    async with server.dial(bearer(first)) as theirs:
        conversation_id = (await theirs.event("call_started"))["conversation_id"]
        async with server.dial(bearer(second), conversation_id=conversation_id) as ours:
            for message in MESSAGES:
                ours.send(**message)
            await ours.ended()
        their_call, our_call = server.service.calls
        assert (their_call.over, their_call.messages) == (False, [])
        assert (our_call.caller.user_id, len(our_call.messages)) == ("second", len(MESSAGES))


async def test_revoking_from_another_process_ends_the_call_and_the_stream(server, db):
    token = await server.memory.accounts.add_user("first")
    async with (
        server.dial(bearer(token)) as phone,
        server.request("GET", "/api/memory/stream", bearer(token)) as stream,
    ):
        await stream.content.readuntil(b"\n\n")
        await revoke_from_elsewhere(db, "first")
        assert (await phone.event("error"))["reason"] == "signed_out"
        await phone.ended()
        assert await stream.read() == b""


async def test_revoking_also_ends_a_conversation_that_had_dropped(server, db):
    async with server.dial(bearer(await server.memory.accounts.add_user("first"))) as phone:
        await phone.event("call_started")
    await until(lambda: server.service.calls[0].over)
    assert not server.service.dismissed
    await revoke_from_elsewhere(db, "first")
    await until(lambda: server.service.dismissed == ["first"])


async def test_the_owner_signs_in_to_what_was_saved_before_there_were_users(server):
    await server.save("owner", "I love zithers")
    token = await server.memory.accounts.add_user("owner")
    assert "zithers" in await (await server.ask("GET", "/api/memory", bearer(token))).text()
    assert (await server.ask("GET", "/metrics", bearer(token))).status == 200


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"public_url": "https://oboete.test"}])
async def test_a_server_meant_for_others_keeps_its_checks(server, settings):
    """The app is served on loopback, whatever address its settings name."""
    app = build_app(ServerConfig(**settings), server.service, server.memory)
    async with TestClient(TestServer(app)) as client:
        assert (await client.get("/api/memory")).status == 401
        assert (await client.get("/healthz")).status == 200
        assert (await client.get("/healthz", headers={"Host": "evil.test"})).status == 403


async def test_behind_a_proxy_the_public_origin_is_ours_and_the_cookie_is_secure(server):
    config = ServerConfig(public_url="https://oboete.test")
    body = {"token": await server.memory.accounts.add_user("first")}
    headers = {"Host": "oboete.test", "Origin": "https://oboete.test"}
    async with TestClient(TestServer(build_app(config, server.service, server.memory))) as client:
        response = await client.post("/api/session", json=body, headers=headers)
    assert [cookie["secure"] for cookie in response.cookies.values()] == [True]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.test"},
        {"Host": "localhost.evil.test"},
        {"Host": "localhost:x"},
        {"Host": "192.0.2.1"},
        {"Host": "evil.test", "Origin": "http://evil.test"},
        {"Origin": "https://evil.test"},
        {"Origin": "http://localhost:1"},
        {"Origin": "http://["},
        {"Origin": "null"},
    ],
)
async def test_a_foreign_host_or_origin_is_refused(server, headers):
    await server.save("owner", "I love zithers")
    for method, path in [("GET", "/"), ("POST", "/api/offer"), ("DELETE", "/api/preferences")]:
        assert (await server.ask(method, path, headers=headers)).status == 403
    assert (await server.memory.snapshot("owner")).saved


async def test_our_own_origin_is_welcome(server):
    assert (await server.ask("GET", "/api/status", headers={"Origin": server.url})).status == 200


async def test_no_token_reaches_a_log(server, caplog):
    caplog.set_level(logging.INFO)
    token = await server.memory.accounts.add_user("first")
    await server.ask("POST", "/api/session", json={"token": token})
    await server.ask("GET", f"/api/memory?token={token}", bearer(token))
    reader, writer = await asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2]))
    writer.write(f"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: t={token}\x00\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    assert token not in caplog.text
