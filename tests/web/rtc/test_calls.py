"""Calls over real WebRTC, from a plain aiortc caller."""

import asyncio
import json
import re
import threading
from contextlib import AsyncExitStack

import numpy as np
import psutil
import pytest

from audio.pcm import HEARING_FRAME, HEARING_RATE
from tests.support.caller import Phone, Refused
from tests.support.echo_service import echo_server, tone, until
from web.protocol.call import HangUp, Readiness, Say
from web.rtc import calls, peer


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(peer, "WATCH_SECONDS", 0.05)
    monkeypatch.setattr(peer, "VANISHED_SECONDS", 0.4)


def cut_the_cable(phone):
    async def send_nothing(data):
        pass

    phone.peer.getSenders()[0].transport.transport._send = send_nothing


async def unanswered_offer():
    phone = Phone()
    offer = await phone.offer()
    await phone.peer.close()
    return offer


async def test_sound_goes_in_as_mono_frames_and_comes_back(server):
    async with server.dial() as phone:
        span = await phone.say(tone(0.4))
        await phone.first_sound(after=span.start)
    (call,) = server.service.calls
    assert {(frame.shape, frame.dtype.name) for frame in call.heard} == {
        ((HEARING_FRAME,), "float32")
    }
    heard = np.concatenate(call.heard)
    loudest = np.argmax(np.abs(np.fft.rfft(heard))) * HEARING_RATE / len(heard)
    assert loudest == pytest.approx(440, abs=5)


async def test_events_from_before_the_channel_opened_arrive(server):
    async with server.dial() as phone:
        assert (await phone.event("call_started"))["conversation_id"] == "c1"


async def test_messages_reach_the_call_and_pings_do_not(server):
    async with server.dial() as phone:
        phone.send(type="ping")
        phone.send(type="say", text="こんにちは")
        await phone.event("pong")
        assert (await phone.event("transcript_final"))["text"] == "こんにちは"
        phone.send(type="hang_up")
        await phone.ended()
    assert server.service.calls[0].messages == [Say(text="こんにちは"), HangUp()]


async def test_a_line_that_just_closes_is_no_hang_up(server):
    async with server.dial() as phone:
        await phone.event("call_started")
    (call,) = server.service.calls
    await until(lambda: call.over)
    assert call.messages == []


async def test_a_caller_with_no_data_channel_is_heard_and_stays(server, impatient):
    async with server.dial(channel=False) as phone:
        span = await phone.say(tone(0.8))
        await phone.first_sound(after=span.end)
        assert not server.service.calls[0].over


async def test_a_caller_with_no_microphone_stays_while_it_pings(server, impatient):
    async with server.dial(microphone=False) as phone:
        for _ in range(8):
            phone.send(type="ping")
            await asyncio.sleep(0.1)
        (call,) = server.service.calls
        assert not call.over
        assert call.frames_spoken
        assert not call.heard


async def test_a_vanished_caller_is_noticed_within_five_seconds(server):
    async with server.dial() as phone:
        await phone.event("call_started")
        cut_the_cable(phone)
        await until(lambda: server.service.calls[0].over, seconds=5)


async def test_an_offer_that_never_connects_frees_its_line_unheard(server, monkeypatch):
    monkeypatch.setattr(peer, "CONNECT_SECONDS", 0.3)
    offer = await unanswered_offer()
    statuses = [(await server.ask("POST", "/api/offer", json=offer)).status for _ in range(3)]
    assert statuses == [200, 200, 503]
    await asyncio.sleep(0.4)
    assert (await server.ask("POST", "/api/offer", json=offer)).status == 200
    assert not server.service.calls


async def test_ended_calls_leave_no_socket_or_thread(server):
    def held():
        decoders = [thread for thread in threading.enumerate() if "decoder" in thread.name]
        return len(psutil.Process().net_connections("udp")), len(decoders)

    before = held()
    for _ in range(5):
        async with server.dial():
            assert held() > before
    await until(lambda: held() == before)


async def test_media_stays_on_loopback(server):
    answer = await (await server.ask("POST", "/api/offer", json=await unanswered_offer())).json()
    assert set(re.findall(r"a=candidate:\S+ 1 udp \d+ (\S+)", answer["sdp"])) == {"127.0.0.1"}


async def test_an_offer_that_hides_its_addresses_still_connects(server):
    """As Firefox's does, with an mDNS name in its candidates and on its RTCP line."""
    phone = Phone()
    offer = await phone.offer()
    sdp = re.sub(r"(udp \d+|a=rtcp:\d+ IN IP4) \S+", r"\1 0b0e7e3c.local", offer["sdp"])
    answer = await (await server.ask("POST", "/api/offer", json=offer | {"sdp": sdp})).json()
    await asyncio.wait_for(phone.connect(answer["sdp"]), 10)
    await phone.event("call_started")
    await phone.peer.close()


async def test_a_named_ice_address_is_the_only_one(db):
    async with echo_server(db, ice_address="127.0.0.2") as server, server.dial() as phone:
        sdp = phone.peer.remoteDescription.sdp
    assert set(re.findall(r"a=candidate:\S+ 1 udp \d+ (\S+)", sdp)) == {"127.0.0.2"}


async def test_past_the_limit_callers_hear_busy_even_when_they_come_at_once(server):
    async with AsyncExitStack() as stack:
        tries = [stack.enter_async_context(server.dial()) for _ in range(4)]
        results = await asyncio.gather(*tries, return_exceptions=True)
        await until(lambda: len(server.service.calls) >= 2)
    refused = [result for result in results if isinstance(result, Refused)]
    assert [(no.status, json.loads(no.body)["reason"]) for no in refused] == [(503, "busy")] * 2
    assert len(server.service.calls) == 2


async def test_a_reconnect_replaces_its_own_line_on_a_full_server(server):
    async with server.dial() as old, server.dial():
        conversation_id = (await old.event("call_started"))["conversation_id"]
        async with server.dial(conversation_id=conversation_id) as new:
            assert (await new.event("call_started"))["resumed"]
            assert (await old.event("error"))["reason"] == "replaced"
            assert [call.over for call in server.service.calls] == [True, False, False]
            assert server.service.calls[0].messages == []


async def test_an_offer_waits_for_its_language(server):
    async with server.dial(lang="ja") as phone:
        await phone.event("call_started")
    assert server.service.calls[0].caller.lang == "ja"
    assert server.service.readiness["ja"].state == "ready"


async def test_the_wait_for_a_language_is_bounded(server, monkeypatch):
    monkeypatch.setattr(calls, "PREPARE_SECONDS", 0.05)
    server.service.prepare = lambda lang: asyncio.sleep(60)
    with pytest.raises(Refused, match="not_ready"):
        async with server.dial(lang="ja"):
            pass


async def test_a_failed_download_is_what_the_caller_is_told(server):
    async def fail(lang):
        server.service.readiness[lang] = Readiness(state="failed", detail="The disk is full.")
        raise OSError

    server.service.prepare = fail
    with pytest.raises(Refused, match="The disk is full"):
        async with server.dial(lang="ja"):
            pass


@pytest.mark.parametrize("method", ["receive", "_echo"])
async def test_a_fault_in_one_call_ends_only_that_call(server, method):
    async with server.dial() as broken, server.dial() as sound:
        setattr(server.service.calls[0], method, None)
        broken.send(type="say", text="hello")
        assert (await broken.event("error"))["reason"] == "internal"
        await broken.ended()
        sound.send(type="say", text="hello")
        await sound.event("transcript_final")


async def test_shutdown_tells_callers_why_and_ends_their_conversations(db):
    async with AsyncExitStack() as phones:
        async with echo_server(db) as server:
            phone = await phones.enter_async_context(server.dial())
            await phone.event("call_started")
        assert (await phone.event("error"))["reason"] == "closing"
        await phone.ended()
    assert server.service.calls[0].messages == [HangUp()]
