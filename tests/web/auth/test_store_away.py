"""While the store fails or hangs, whoever is in a call stays, and nobody else gets in."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from oboete_memory.store import StoreError
from tests.support.caller import Refused
from tests.support.echo_service import NOBODY
from web.auth import credentials
from web.protocol.call import HangUp


@pytest.fixture(params=["fails", "hangs"])
def lose_store(request, server, monkeypatch):
    async def look_up(secret):
        if request.param == "hangs":
            await asyncio.Event().wait()
        raise StoreError("unavailable", "The database has gone.")

    async def listen(listener):
        raise StoreError("away", "The database does not answer.")

    def lose():
        for name in ("LOOKUP_SECONDS", "RECHECK_SECONDS"):
            monkeypatch.setattr(credentials, name, 0.05)
        monkeypatch.setattr(server.memory.accounts, "user_for_session", look_up)
        monkeypatch.setattr(server.memory.accounts, "listen", listen)

    return lose


async def test_a_call_goes_on_while_a_redial_the_stream_and_healthz_tell_of_it(
    server, lose_store, monkeypatch
):
    async with (
        asyncio.timeout(20),
        server.dial() as phone,
        server.request("GET", "/api/memory/stream") as stream,
    ):
        conversation_id = (await phone.event("call_started"))["conversation_id"]
        await stream.content.readuntil(b"\n\n")
        lose_store()
        assert await stream.read() == b""

        health = await server.ask("GET", "/healthz", NOBODY)
        assert (health.status, (await health.json())["reason"]) == (503, "store")
        with pytest.raises(Refused) as refusal:
            async with server.dial(conversation_id=conversation_id):
                pass
        assert json.loads(refusal.value.body)["reason"] == "store"

        monkeypatch.setattr(credentials, "LOOKUP_SECONDS", 60)  # Nobody waits for it by now.
        phone.send(type="say", text="hello")
        await phone.event("transcript_final")


async def test_a_store_that_is_only_slow_lets_no_revoked_caller_through(server, monkeypatch):
    accounts = server.memory.accounts
    look_up = accounts.user_for_session

    async def slowly(secret):
        await asyncio.sleep(0.1)
        return await look_up(secret)

    monkeypatch.setattr(credentials, "RECHECK_SECONDS", 0.01)
    async with server.dial() as phone:
        await phone.event("call_started")
        monkeypatch.setattr(accounts, "user_for_session", slowly)
        await accounts.revoke("owner")
        phone.send(type="say", text="save this preference")
        await phone.ended()
    assert server.service.calls[0].messages == [HangUp()]


async def test_a_call_whose_memory_cannot_be_read_is_told_so(server):
    @asynccontextmanager
    async def connect(caller, send):
        raise StoreError("unavailable", "The database has gone.")
        yield

    server.service.connect = connect
    async with server.dial() as phone:
        assert (await phone.event("error"))["reason"] == "store"
        await phone.ended()
