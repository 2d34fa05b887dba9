"""The page's routes, and starting the server."""

import base64
import hmac
import json
import time

import pytest
from aiohttp import web

from oboete_memory.service import StoreError
from tests.support.echo_service import NOBODY, echo_server, until
from web import limits
from web.config import CannotServe
from web.protocol.call import Readiness


async def view(server, query=""):
    return await (await server.ask("GET", f"/api/memory{query}")).json()


async def test_the_page_is_served_under_a_strict_policy(server):
    page = await server.ask("GET", "/")
    assert page.content_type == "text/html"
    for response in (page, await server.ask("GET", "/nowhere")):
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert (await server.ask("GET", "/page/..%2Fserver.py")).status == 404


async def test_health_follows_the_models(server):
    assert (await server.ask("GET", "/healthz")).status == 200
    server.service.readiness["en"] = Readiness(state="loading")
    assert (await server.ask("GET", "/healthz")).status == 503


async def test_status_and_prepare(server):
    assert (await server.ask("POST", "/api/prepare", json={"lang": "ja"})).status == 202
    status = await (await server.ask("GET", "/api/status?lang=ja")).json()
    assert status["readiness"]["state"] == "ready"
    assert "この設定で保存して" in status["phrases"]["accept"]
    assert (status["user"], status["ice_servers"]) == ("owner", [])
    assert (await server.ask("GET", "/api/status?lang=fr")).status == 400


async def test_turn_credentials_expire_and_keep_the_secret(db):
    async with echo_server(db, turn_url="turn:127.0.0.1", turn_secret="s3cret") as server:
        text = await (await server.ask("GET", "/api/status")).text()
    (turn,) = json.loads(text)["ice_servers"]
    assert "s3cret" not in text
    assert 0 < int(turn["username"].split(":")[0]) - time.time() <= 3600
    assert base64.b64decode(turn["credential"]) == hmac.digest(
        b"s3cret", turn["username"].encode(), "sha1"
    )


async def test_a_card_says_what_it_displaces_and_is_decided_once(server):
    await server.save("owner", "I like them detailed")
    candidate = await server.propose("owner", "I like them short")
    before = await view(server)
    (card,) = before["pending"]
    assert card["displaces"] == [before["saved"][0]["description"]]
    assert 590 < card["seconds_left"] <= 600
    assert (await view(server, "?lang=ja"))["pending"][0]["description"] != card["description"]

    assert (await server.ask("POST", f"/api/candidates/{candidate}/accept")).status == 204
    assert (await server.ask("POST", f"/api/candidates/{candidate}/reject")).status == 404
    assert [saved["value"] for saved in (await view(server))["saved"]] == ["short"]


async def test_reject_forget_pause_and_export(server):
    candidate = await server.propose("owner", "I love yaks")
    zithers, _ = [await server.save("owner", f"I love {it}") for it in ("zithers", "kites")]
    await server.ask("POST", f"/api/candidates/{candidate}/reject")
    await server.ask("DELETE", f"/api/preferences/{zithers}")
    exported = await (await server.ask("GET", "/api/memory/export")).json()
    assert [record["value"] for record in exported] == ["kites"]
    assert '"kites"' in await (await server.ask("GET", "/api/memory/export?format=csv")).text()
    await server.ask("DELETE", "/api/preferences")
    await server.ask("PUT", "/api/memory/paused", json={"paused": True})
    assert await view(server) == {"pending": [], "saved": [], "paused": True}


async def test_the_stream_follows_changes(server):
    async with server.request("GET", "/api/memory/stream") as stream:

        async def next_view():
            return json.loads((await stream.content.readuntil(b"\n\n")).removeprefix(b"data: "))

        assert (await next_view())["pending"] == []
        await server.propose("owner", "I love yaks")
        assert (await next_view())["pending"][0]["value"] == "yaks"


async def test_streams_are_limited_and_a_closed_one_frees_its_place(server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STREAMS_PER_USER", 1)
    stream = ("GET", "/api/memory/stream")
    async with server.request(*stream) as first, server.request(*stream) as second:
        assert (first.status, second.status) == (200, 429)
    await until(lambda: not server.memory._subscribers._by_topic)
    async with server.request(*stream) as third:
        assert third.status == 200


async def test_a_failed_write_is_not_reported_as_saved(server, monkeypatch):
    async def full(*_):
        raise StoreError("full", "/private/path is full")

    monkeypatch.setattr(server.memory, "accept", full)
    response = await server.ask("POST", "/api/candidates/any/accept")
    assert (response.status, (await response.json())["reason"]) == (503, "store")
    assert "private" not in await response.text()


async def test_extra_routes_skip_sign_in_but_not_the_host_check(db):
    async def handler(request):
        return web.Response()

    async with echo_server(db, [web.post("/v1/x", handler)]) as server:
        assert (await server.ask("POST", "/v1/x", NOBODY)).status == 200
        assert (await server.ask("POST", "/v1/x", headers={"Host": "evil.test"})).status == 403


async def test_a_port_in_use_is_one_sentence(server, db):
    with pytest.raises(CannotServe, match=r"Port \d+ is in use"):
        async with echo_server(db, port=int(server.url.rpartition(":")[2])):
            pass


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"public_url": "oboete.test"}, "--public-url"),
        ({"public_url": "https://oboete.test/app"}, "--public-url"),
        ({"stun_url": "http://oboete.test"}, "--stun-url"),
        ({"turn_url": "turn:oboete.test"}, "TURN_SECRET"),
        ({"ice_address": "192.0.2.255.1"}, "--ice-address"),
        ({"tls_cert": "cert.pem"}, "--tls-key"),
        ({"tls_cert": __file__, "tls_key": __file__}, "PEM"),
    ],
)
async def test_a_wrong_setting_is_named(db, settings, complaint):
    with pytest.raises(CannotServe, match=complaint):
        async with echo_server(db, **settings):
            pass
