"""Where deploy/nginx.conf sends each request. The two servers echo, and share a memory file."""

import asyncio
import json
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from aiohttp import web

from tests.support.caller import Refused, bearer
from tests.support.echo_service import NOBODY, echo_server
from tests.support.nginx import deployed_nginx
from web.protocol.call import Readiness

pytestmark = pytest.mark.slow

OTHER = {"a": "b", "b": "a"}
USERS = [f"user-{number}" for number in range(30)]


class Pair:
    """Each server takes one call, and has two routes that tell where a request went."""

    def __init__(self):
        self.servers, self.stacks, self.broken_off = {}, {}, []
        self.front = self.ann = None

    def routes(self, name):
        async def tell(request):
            await request.read()
            return web.Response(text=name)

        async def break_off(request):
            self.broken_off.append(name)
            request.transport.abort()
            return web.Response()

        return [web.post("/v1/where", tell), web.post("/v1/break-off", break_off)]

    async def where(self, user=None, **options):
        headers = {"X-User-Id": user} if user else NOBODY
        return await (await self.front.ask("POST", "/v1/where", headers, **options)).text()

    def dial(self, server=None, who=None, **fields):
        query = {"user": "ann"} | ({"server": server} if server else {})
        return self.front.dial(who or self.ann, query=query, **fields)

    async def taker(self):
        """The server that takes Ann's call. She hangs up."""
        async with self.dial() as phone:
            started = await phone.event("call_started")
            phone.send(type="hang_up")
            await phone.ended()
        return started["server"]


@pytest.fixture
async def pair(tmp_path):
    pair = Pair()
    async with deployed_nginx(tmp_path) as front, AsyncExitStack() as stack:
        for name, port in front.ports.items():
            settings = {"port": port, "public_url": front.url, "ice_address": "127.0.0.1"}
            server = echo_server(
                tmp_path / "db", pair.routes(name), server_id=name, max_calls=1, **settings
            )
            pair.stacks[name] = await stack.enter_async_context(AsyncExitStack())
            pair.servers[name] = await pair.stacks[name].enter_async_context(server)
        pair.front = replace(pair.servers["a"], http=front.http)
        pair.ann = bearer(await pair.front.memory.accounts.add_user("ann"))
        yield pair


async def test_a_full_server_sends_the_call_on_and_is_not_taken_for_dead(pair):
    home = await pair.taker()
    homes = [await pair.where(user) for user in USERS]
    async with pair.dial(), pair.dial() as second:
        assert (await second.event("call_started"))["server"] == OTHER[home]
        with pytest.raises(Refused) as refusal:
            async with pair.dial():
                pass
        assert (refusal.value.status, json.loads(refusal.value.body)["reason"]) == (503, "busy")
        assert [await pair.where(user) for user in USERS] == homes


async def test_a_redial_reaches_the_server_that_the_call_was_sent_on_to(pair):
    async with AsyncExitStack() as stack:
        async with pair.dial() as first:
            sent_on = await stack.enter_async_context(pair.dial())
            started = await sent_on.event("call_started")
            first.send(type="hang_up")
            await first.ended()
        async with pair.dial(started["server"], conversation_id=started["conversation_id"]) as new:
            assert (await new.event("call_started"))["server"] == started["server"]
            assert (await sent_on.event("error"))["reason"] == "replaced"


async def test_a_starting_server_keeps_neither_a_page_nor_a_call_waiting(pair):
    home = await pair.taker()
    service = pair.servers[home].service
    service.readiness["en"] = Readiness(state="loading")
    service.prepare = lambda lang: asyncio.Event().wait()

    status = await (await pair.front.ask("GET", "/api/status?user=ann", pair.ann)).json()
    assert status["readiness"]["state"] == "ready"
    await pair.front.ask("POST", "/api/prepare?user=ann", pair.ann, json={"lang": "ja"})
    assert pair.servers[OTHER[home]].service.readiness["ja"].state == "ready"
    assert await pair.taker() == OTHER[home]
    with pytest.raises(Refused, match="not_ready"):  # at once, and not by nginx's timeout
        async with pair.dial(home):
            pass
    checks = ["", "", f"?server={home}", "?server=retired"]
    answers = [await pair.front.ask("GET", f"/healthz{query}", NOBODY) for query in checks]
    assert [answer.status for answer in answers] == [200, 200, 503, 200]


async def test_a_gateway_user_stays_on_one_server_and_so_do_all_who_are_not_in_a_header(pair):
    homes = [await pair.where(user) for user in USERS]
    assert set(homes) == {"a", "b"}
    assert [await pair.where(user) for user in reversed(USERS)] == homes[::-1]
    assert len({await pair.where(json={"user": user}) for user in USERS}) == 1


async def test_a_post_is_sent_on_only_if_it_never_arrived(pair):
    broken = await pair.front.ask("POST", "/v1/break-off", {"X-User-Id": "ann"})
    assert (broken.status, len(pair.broken_off)) == (502, 1)
    await pair.stacks["b"].aclose()
    assert {await pair.where(user) for user in USERS} == {"a"}
    assert (await pair.front.ask("GET", "/api/status?server=b", pair.ann)).status == 502


async def test_a_long_request_is_not_written_to_disk(pair, tmp_path):
    body = b"word " * 200_000

    async def chunks():
        yield body

    assert {await pair.where("ann", data=data) for data in (body, chunks())} <= {"a", "b"}
    assert "temporary file" not in (tmp_path / "error.log").read_text()


async def test_a_session_begun_on_one_server_holds_on_the_other_until_either_ends_it(pair):
    front, ours = pair.front, {"Origin": pair.front.url}
    token = await front.memory.accounts.add_user("ann")
    response = await front.ask("POST", "/api/session?server=a", ours, json={"token": token})
    (cookie,) = response.cookies.values()
    assert cookie["secure"]
    browser = ours | {"Cookie": f"{cookie.key}={cookie.value}"}
    foreign = await front.ask("GET", "/api/memory", browser | {"Origin": "https://evil.test"})
    assert foreign.status == 403

    async with (
        pair.dial("b", browser) as phone,
        front.request("GET", "/api/memory/stream?server=b", browser) as stream,
    ):
        await stream.content.readuntil(b"\n\n")
        await pair.servers["a"].propose("ann", "I love yaks")
        assert b"yaks" in await stream.content.readuntil(b"\n\n")
        assert (await front.ask("DELETE", "/api/session?server=a", browser)).status == 204
        assert (await phone.event("error"))["reason"] == "signed_out"
        assert await stream.read() == b""
