"""Chromium on one machine signs in to the whole of Oboete on another, talks, and saves."""

import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from audio.files import read_audio
from audio.pcm import HEARING_RATE, silence
from audio.recorder import Recorder
from tests.support.browser import (
    button,
    chromium,
    expect,
    find_chromium,
    profile,
    until_sound_received,
)
from tests.support.data import TESTS
from tests.support.namespaces import Machine, require, two_machines

OBOETE = (sys.executable, "-c", "from agent.cli import main; main()")
PREFERENCE = TESTS / "fixtures" / "preference-en.wav"
START_SECONDS = 900  # the first start downloads and converts the models
TURN_MS = 90_000
SECRET = "only-for-this-test"

# On the server's machine. The phone has no route to them unless a test adds one.
MEDIA_ADDRESS, RELAY_ADDRESS = "10.88.0.1", "10.88.0.2"

PATH_TAKEN = """async () => {
  const stats = await peers.at(-1).getStats();
  const transport = [...stats.values()].find(({ type }) => type === "transport");
  return stats.get(stats.get(transport.selectedCandidatePairId).localCandidateId).candidateType;
}"""


@dataclass
class Site:
    server: Machine
    phone: Machine
    folder: Path
    environment: dict

    def oboete(self, *words):
        output = subprocess.check_output([*OBOETE, *words, "--json"], env=self.environment)
        return [json.loads(line) for line in output.splitlines()]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require("openssl", "turnserver")
    find_chromium()
    folder = tmp_path_factory.mktemp("site")
    with two_machines() as (server, phone):
        for address in (MEDIA_ADDRESS, RELAY_ADDRESS):
            server.ip(f"address add {address}/32 dev lo")
        make_certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=oboete"
        make_certificate += " -keyout key.pem -out cert.pem"
        subprocess.run(make_certificate.split(), cwd=folder, check=True, capture_output=True)

        environment = os.environ | {
            "OBOETE_DB": str(folder / "memory.sqlite3"),
            "OBOETE_LANG": "en",
            "OBOETE_CHAT": "listener",
            "OBOETE_PUBLIC_URL": f"https://{server.address}:8765",
            "OBOETE_TURN_SECRET": SECRET,
        }
        site = Site(server, phone, folder, environment)
        site.oboete("models", "fetch")  # the server's machine has no internet

        serve = [*OBOETE, "serve", "--host", server.address, "--ice-address", MEDIA_ADDRESS]
        serve += ["--tls-cert", folder / "cert.pem", "--tls-key", folder / "key.pem"]
        serve += ["--turn-url", f"turn:{server.address}:3478"]
        log = folder / "serve.log"
        with log.open("wb") as out, server.running(*serve, env=environment, stderr=out) as process:
            deadline = time.monotonic() + START_SECONDS
            while "Ready" not in log.read_text():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield site
            process.terminate()
            assert process.wait(10) == 0


async def talk_and_save(site, user):
    """Returns the type of the ICE candidate through which the sound went."""
    (added,) = site.oboete("user", "add", user)
    wav, launcher = site.folder / "microphone.wav", site.folder / "chromium"
    speech = np.concatenate([silence(5 * HEARING_RATE), read_audio(PREFERENCE)])
    with Recorder(wav, HEARING_RATE, (HEARING_RATE,)) as recorder:
        recorder.write(speech)
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(site.phone.command(find_chromium()))} "$@"\n')
    launcher.chmod(0o700)

    async with (
        chromium(microphone=wav, hosts=[site.server.address], executable=launcher) as browser,
        profile(browser, ignore_https_errors=True) as context,
    ):
        page = await context.new_page()
        await page.goto(added["link"])
        await button(page, "Start talking").click()
        await expect(page.locator("#pending .card")).to_be_visible(timeout=TURN_MS)
        await until_sound_received(page)
        await button(page, "Save").click()
        await expect(page.locator("#saved .kept")).to_be_visible()
        (cookie,) = await context.cookies()
        path = await page.evaluate(PATH_TAKEN)

    assert cookie["httpOnly"] and cookie["secure"]
    assert [row["key"] for row in site.oboete("memory", "list", "--user", user)] == [
        "favorite_topic"
    ]
    assert site.oboete("memory", "list") == []
    assert added["token"] not in (site.folder / "serve.log").read_text()
    return path


async def test_directly(site):
    route = f"{MEDIA_ADDRESS} via {site.server.address}"
    site.phone.ip(f"route add {route}")
    try:
        assert await talk_and_save(site, "direct") in ("host", "prflx")
    finally:
        site.phone.ip(f"route delete {route}")


async def test_with_the_relay_as_the_only_way(site):
    coturn = ["turnserver", "-n", "--no-cli", "--no-tls", "--no-dtls", "--realm=oboete.test"]
    coturn += ["--use-auth-secret", f"--static-auth-secret={SECRET}", "--log-file=stdout"]
    coturn += [f"--listening-ip={site.server.address}", f"--relay-ip={RELAY_ADDRESS}"]
    coturn += [f"--pidfile={site.folder}/coturn.pid", f"--db={site.folder}/coturn.db"]
    with site.server.running(*coturn):
        assert await talk_and_save(site, "relayed") == "relay"
