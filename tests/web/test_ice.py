import pytest
from aiortc.sdp import SessionDescription

from web import ice
from web.config import ServerConfig

CHROMIUM, FIREFOX = "-", "mozilla...THIS_IS_SDPARTA-99.0"


def offer(browser=CHROMIUM, *candidates):
    lines = ["v=0", f"o={browser} 1 0 IN IP4 0.0.0.0", "m=audio 9 UDP/TLS/RTP/SAVPF 0"]
    lines += [f"a=candidate:0 1 udp 1 {address} 5000 typ {kind}" for address, kind in candidates]
    return SessionDescription.parse("\r\n".join([*lines, "a=end-of-candidates"]))


@pytest.mark.parametrize(
    ("platform", "browser", "local", "address"),
    [
        ("linux", CHROMIUM, True, "127.0.0.1"),
        ("linux", CHROMIUM, False, "192.0.2.1"),
        ("linux", FIREFOX, True, "192.0.2.1"),
        ("win32", CHROMIUM, True, "192.0.2.1"),
    ],
)
def test_media_leaves_loopback_only_where_it_must(monkeypatch, platform, browser, local, address):
    monkeypatch.setattr(ice.sys, "platform", platform)
    monkeypatch.setattr(ice, "get_host_addresses", lambda **_: ["192.0.2.1"])
    assert ice.media_addresses(ServerConfig(), offer(browser), local=local) == [address]


def test_few_candidates_are_probed_and_a_relay_is_among_them():
    hosts = [(f"192.0.2.{n}", "host") for n in range(100)]
    useless = [("0b0e7e3c.local", "host"), ("127.0.0.1", "host")]
    description = offer(CHROMIUM, *useless, *hosts, ("203.0.113.1", "relay"))
    (media,) = description.media

    ice.trim_candidates(description, ["192.0.2.200"])
    assert [candidate.ip for candidate in media.ice_candidates[:2]] == ["203.0.113.1", "192.0.2.0"]
    assert (len(media.ice_candidates), media.ice_candidates_complete) == (ice.MAX_CANDIDATES, False)

    ice.trim_candidates(description, ["127.0.0.1"])
    assert media.ice_candidates == []
