"""Hosts, origins and sign-in: each user's things are theirs alone."""

import asyncio
import logging
import re
import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from aiohttp.test_utils import TestClient, TestServer

from bench.caller import dial
from memory.store.sqlite import SqliteStore
from tests.support.echo_switchboard import until
from web.config import ServerConfig
from web.line import HangUp, Message
from web.server import build_app

PROXIED = {"X-Forwarded-For": "203.0.113.7"}
PUBLIC_ROUTES = {"/", "/page", "/healthz", "/api/session"}
MESSAGES = [
    {"type": "say", "text": "save this preference"},
    {"type": "read", "candidate_id": "any"},
    {"type": "speed", "value": 1.5},
    {"type": "hold", "held": True},
    {"type": "hang_up"},
]


def dump(db):
    with closing(sqlite3.connect(db)) as connection:
        return list(connection.iterdump())


async def revoke_from_elsewhere(db, name):
    async with SqliteStore.open(db) as store:
        await store.revoke(name)


async def walk(server, token, ids):
    """Try every private route that the server has, aimed at each of these ids."""
    app = build_app(ServerConfig(), server.switchboard, server.memory)
    body = {"paused": True, "lang": "ja", "type": "offer", "sdp": "v=0"}
    answers = []
    for route in app.router.routes():
        if route.resource.canonical in PUBLIC_ROUTES:
            continue
        for path in {route.resource.canonical.replace("{id}", id) for id in ids}:
            headers = PROXIED | ({"Cookie": f"oboete_token={token}"} if token else {})
            url = server.url + path
            async with server.http.request(route.method, url, headers=headers, json=body) as reply:
                answers.append((path, reply.status, await reply.content.readany()))
    assert len(answers) > 15
    return answers


@pytest.fixture
async def ids(server):
    """What the user `first` has, saved and pending."""
    await server.memory.add_user("first")
    return [
        await server.save("first", "I love zithers"),
        await server.propose("first", "I love yaks"),
    ]


@pytest.mark.parametrize("kind", ["none", "made up", "revoked"])
async def test_every_route_refuses_without_a_working_token(server, db, ids, kind):
    token = {"none": None, "made up": "x" * 43, "revoked": await server.memory.add_user("first")}
    await server.memory.revoke("first")
    before = dump(db)
    assert {status for _, status, _ in await walk(server, token[kind], ids)} == {401}
    assert dump(db) == before
    assert server.switchboard.readiness["ja"].state == "absent"


async def test_no_route_shows_or_changes_another_users_memory(server, ids):
    before = await server.memory.snapshot("first")
    answers = await walk(server, await server.memory.add_user("second"), ids)
    assert not any(re.search(b"zithers|yaks|first", body) for _, _, body in answers)
    assert {status for path, status, _ in answers if any(id in path for id in ids)} == {404}
    assert {status for path, status, _ in answers if path == "/metrics"} == {403}
    assert await server.memory.snapshot("first") == before


def test_the_walk_knows_every_message():
    kinds = {model.model_fields["type"].default for model in get_args(get_args(Message)[0])}
    assert {message["type"] for message in MESSAGES} == kinds


@pytest.mark.parametrize("message", MESSAGES, ids=lambda message: message["type"])
async def test_no_message_gets_through_once_revoked(server, db, message):
    async with dial(server.url, token=await server.memory.add_user("first")) as phone:
        await phone.event("call_started")
        await revoke_from_elsewhere(db, "first")
        phone.send(**message)
        await phone.ended()
    assert server.switchboard.calls[0].messages == [HangUp()]


async def test_another_user_cannot_reach_a_call_by_naming_its_conversation(server):
    first, second = [await server.memory.add_user(name) for name in ("first", "second")]
    async with dial(server.url, token=first) as theirs:
        conversation_id = (await theirs.event("call_started"))["conversation_id"]
        async with dial(server.url, token=second, conversation_id=conversation_id) as ours:
            for message in MESSAGES:
                ours.send(**message)
            await ours.ended()
        their_call, our_call = server.switchboard.calls
        assert (their_call.over, their_call.messages) == (False, [])
        assert (our_call.caller.user_id, len(our_call.messages)) == ("second", len(MESSAGES))


async def test_revoking_from_another_process_ends_the_call_and_the_stream(server, db):
    token = await server.memory.add_user("first")
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        dial(server.url, token=token) as phone,
        server.http.get(f"{server.url}/api/memory/stream", headers=headers) as stream,
    ):
        await stream.content.readuntil(b"\n\n")
        await revoke_from_elsewhere(db, "first")
        assert (await phone.event("error"))["reason"] == "signed_out"
        await phone.ended()
        assert await stream.read() == b""


async def test_revoking_also_ends_a_conversation_that_had_dropped(server, db):
    async with dial(server.url, token=await server.memory.add_user("first")) as phone:
        await phone.event("call_started")
    await until(lambda: server.switchboard.calls[0].over)
    assert not server.switchboard.dismissed
    await revoke_from_elsewhere(db, "first")
    await until(lambda: server.switchboard.dismissed == ["first"])


async def test_a_token_becomes_a_cookie_that_scripts_cannot_read(server):
    token = await server.memory.add_user("first")
    assert (await server.ask("POST", "/api/session", json={"token": "wrong"})).status == 401
    cookie = (await server.ask("POST", "/api/session", json={"token": token})).cookies[
        "oboete_token"
    ]
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Strict")
    status = await (await server.ask("GET", "/api/status", cookie.value, PROXIED)).json()
    assert (status["user"], status["signed_in"]) == ("first", True)
    assert (await server.ask("DELETE", "/api/session")).cookies["oboete_token"]["max-age"] == "0"


async def test_the_owner_signs_in_to_what_was_saved_before_there_were_users(server):
    await server.save("owner", "I love zithers")
    token = await server.memory.add_user("owner")
    assert "zithers" in await (await server.ask("GET", "/api/memory", token, PROXIED)).text()
    assert (await server.ask("GET", "/metrics", token, PROXIED)).status == 200


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-Proto", "x-real-ip", "Via"])
async def test_a_request_through_a_proxy_must_sign_in(server, header):
    assert (await server.ask("GET", "/api/memory")).status == 200
    assert (await server.ask("GET", "/api/memory", headers={header: "x"})).status == 401


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"public_url": "https://oboete.test"}])
async def test_a_server_meant_for_others_asks_even_this_machine_to_sign_in(server, settings):
    """The app is served on loopback, whatever address its settings name."""
    app = build_app(ServerConfig(**settings), server.switchboard, server.memory)
    async with TestClient(TestServer(app)) as client:
        assert (await client.get("/api/memory")).status == 401
        assert (await client.get("/healthz")).status == 200
        assert (await client.get("/healthz", headers={"Host": "evil.test"})).status == 403


async def test_behind_a_proxy_the_public_origin_is_ours_and_the_cookie_is_secure(server):
    config = ServerConfig(public_url="https://oboete.test")
    body = {"token": await server.memory.add_user("first")}
    headers = {"Host": "oboete.test", "Origin": "https://oboete.test"}
    async with TestClient(
        TestServer(build_app(config, server.switchboard, server.memory))
    ) as client:
        response = await client.post("/api/session", json=body, headers=headers)
    assert response.cookies["oboete_token"]["secure"]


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
    token = await server.memory.add_user("first")
    await server.ask("POST", "/api/session", json={"token": token})
    await server.ask("GET", f"/api/memory?token={token}", token)
    reader, writer = await asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2]))
    writer.write(f"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: t={token}\x00\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    assert token not in caplog.text
