"""Malformed, oversized and hasty input gets a 4xx or an error event, and costs nothing."""

import asyncio
import gc
import gzip
import json
import random

import pytest
from aiortc import RTCPeerConnection

from tests.support.caller import Phone, bearer
from tests.support.echo_service import LAUNCH_TOKEN, echo_server, until
from web import limits
from web.protocol.call import MAX_TYPED_CHARACTERS
from web.rtc import peer

ODDITIES = ["", "0", "-1", "9" * 30, "x" * 3000, "\x00", "日本語", "a b", "/", ":", "=", "video"]
VALUES = [None, True, -1, 1e308, float("nan"), "", "x" * 3000, "\ud800", [], {}, [[[[]]]], "say"]


@pytest.fixture
def unhurried(monkeypatch):
    for name in ("REQUESTS", "OFFERS", "MESSAGES", "TYPED_TEXTS"):
        monkeypatch.setattr(limits, name, (1e6, 1e6))


@pytest.fixture
async def offer():
    phone = Phone()
    offer = await phone.offer()
    await phone.peer.close()
    return offer


def damage_sdp(sdp, generator):
    lines = sdp.splitlines()
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(lines))
        words = lines[at].replace(":", ": ", 1).split(" ")
        words[generator.randrange(len(words))] = generator.choice(ODDITIES)
        lines[at : at + 1] = generator.choice(
            [[], [lines[at]] * 3, [lines[at][: at % 9]], [" ".join(words).replace(": ", ":", 1)]]
        )
    return "\r\n".join(lines) + "\r\n"


def damage_json(valid, generator):
    """Never valid: a required field is spoilt, or the text is."""
    text = json.dumps(valid)
    spoilt = generator.choice([value for value in VALUES if not isinstance(value, str | bool)])
    return generator.choice(
        [
            json.dumps(valid | {generator.choice(list(valid)): spoilt}).encode(),
            json.dumps(generator.choice(VALUES)).encode(),
            text[: generator.randrange(len(text))].encode(),
            generator.randbytes(generator.randint(1, 200)),
            b"[" * 20_000,
            json.dumps(valid | {"type": "x" * 70_000}).encode(),
        ]
    )


@pytest.mark.slow
async def test_damaged_sdp_is_answered_or_refused_and_leaves_nothing(
    db, offer, unhurried, monkeypatch
):
    monkeypatch.setattr(peer, "CONNECT_SECONDS", 0.05)
    complaints = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: complaints.append(context))

    def connections():
        gc.collect()
        return sum(type(it) is RTCPeerConnection for it in gc.get_objects())

    generator, statuses, before = random.Random(7), set(), connections()
    async with echo_server(db, max_calls=300) as server:
        for _ in range(300):
            body = offer | {"sdp": damage_sdp(offer["sdp"], generator)}
            statuses.add((await server.ask("POST", "/api/offer", json=body)).status)
        monkeypatch.setattr(peer, "CONNECT_SECONDS", 10)  # This one is meant to connect.
        async with server.dial() as phone:
            await phone.event("call_started")
        del phone
        await asyncio.sleep(0.3)
        assert connections() <= before + 2
    assert statuses == {200, 400}
    assert not complaints


async def test_damaged_bodies_are_refused(server, offer, unhurried):
    generator = random.Random(7)
    routes = [
        ("POST", "/api/offer", offer),
        ("POST", "/api/prepare", {"lang": "en"}),
        ("POST", "/api/session", {"token": "x"}),
        ("PUT", "/api/memory/paused", {"paused": True}),
        ("POST", "/api/preferences", {"key": "shoe_size", "value": "nine"}),
    ]
    for method, path, valid in routes * 50:
        response = await server.ask(method, path, data=damage_json(valid, generator))
        assert response.status in (400, 413)
        assert len(await response.text()) < 300


async def test_an_offer_without_opus_or_with_video_is_refused(server, offer):
    for old, new in [("opus/", "speex/"), ("m=audio", "m=video")]:
        body = offer | {"sdp": offer["sdp"].replace(old, new)}
        response = await server.ask("POST", "/api/offer", json=body)
        assert (await response.json())["reason"] == "bad_offer"


async def test_a_compressed_body_is_not_inflated(server):
    body = gzip.compress(b'{"lang": "en"}')
    headers = {"Content-Encoding": "gzip"}
    assert (await server.ask("POST", "/api/prepare", headers=headers, data=body)).status == 400


async def test_a_body_that_never_ends_is_given_up(server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2]))
    head = f"POST /api/offer HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {LAUNCH_TOKEN}"
    writer.write(f"{head}\r\nContent-Length: 9\r\n\r\n{{".encode())
    assert b" 408 " in await reader.readline()
    writer.close()


async def test_one_users_haste_is_not_anothers_problem(server, monkeypatch):
    monkeypatch.setattr(limits, "OFFERS", (0, 2))
    body, token = {"type": "offer", "sdp": ""}, await server.memory.accounts.add_user("first")
    statuses = [(await server.ask("POST", "/api/offer", json=body)).status for _ in range(3)]
    assert statuses == [400, 400, 429]
    assert (await server.ask("POST", "/api/offer", bearer(token), json=body)).status == 400


async def test_each_damaged_message_gets_an_error_and_the_call_goes_on(server, unhurried):
    generator = random.Random(7)
    valid = [
        {"type": "say", "text": "hello"},
        {"type": "read", "candidate_id": "c"},
        {"type": "speed", "value": 1},
        {"type": "hold", "held": True},
    ]
    too_long = json.dumps({"type": "say", "text": "x" * (MAX_TYPED_CHARACTERS + 1)})
    async with server.dial() as phone:
        for data in [too_long, *(damage_json(message, generator) for message in valid * 30)]:
            phone.channel.send(data)
            assert (await phone.event("error"))["reason"] in ("bad_message", "too_large")
        phone.send(type="say", text="😀" * MAX_TYPED_CHARACTERS)
        await phone.event("transcript_final")
    assert len(server.service.calls[0].messages) == 1


async def test_typing_too_fast_is_said_and_dropped(server, monkeypatch):
    monkeypatch.setattr(limits, "TYPED_TEXTS", (0, 3))
    async with server.dial() as phone:
        await phone.event("call_started")
        for _ in range(4):
            phone.send(type="say", text="hello")
        assert (await phone.event("error"))["reason"] == "too_fast"
        await until(lambda: len(server.service.calls[0].messages) == 3)


async def test_a_message_beyond_all_bounds_ends_the_line(server, monkeypatch):
    monkeypatch.setattr(peer, "WATCH_SECONDS", 0.02)
    async with server.dial() as phone:
        phone.peer.sctp._remote_max_message_size = 0
        phone.channel.send(bytes(20_000_000))
        assert (await phone.event("error"))["reason"] == "flooded"
        await phone.ended()


def test_a_rate_refills_up_to_its_burst():
    now = [0]
    rate = limits.Rate(per_second=1, burst=2, clock=lambda: now[0])
    assert [rate.allows() for _ in range(3)] == [True, True, False]
    now[0] = 100
    assert [rate.allows() for _ in range(3)] == [True, True, False]
