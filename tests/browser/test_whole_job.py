"""The whole job: real Chromium, real models, no key, and a WAV file for a microphone."""

import asyncio
import re
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from itertools import cycle

import aiohttp
import numpy as np
import pytest

from agent.models.library import Library
from agent.settings import Settings
from audio.pcm import SPEAKING_RATE, silence
from audio.recorder import Recorder
from audio.tts.voices import OpenJTalkVoice, PiperVoice
from oboete_memory.consent.phrases import consent_of
from oboete_memory.lang import LANGUAGES
from tests.support.browser import (
    chromium,
    expect,
    profile,
    sound_received,
    until_sound_received,
)
from tests.support.commands import KEYLESS

START_SECONDS = 900  # the first start downloads and converts the models
TURN_MS = 60_000

# A partial caption may come and go between two looks of a locator.
WATCH_PARTIALS = """() => new MutationObserver(() => {
  window.partialShown ||= document.querySelector(".line.partial .words")?.textContent;
}).observe(document.body, { subtree: true, childList: true, characterData: true })"""


@dataclass
class Script:
    lang: str
    preference: str
    topic: str
    question: str  # which a companion that knows the topic answers with it
    question_gist: str


SCRIPTS = [
    Script(
        "en",
        "You know, I really love gardening.",
        "gardening",
        "What should we talk about?",
        "What should we talk about",
    ),
    Script("ja", "実はですね、私は映画が大好きです。", "映画", "何を話しましょうか？", "何を話"),
]


def callers_voice(lang):
    if lang == "ja":
        return OpenJTalkVoice()
    # An unsteady voice draws its pitch and pace at random, and now and then slurs a word.
    folder = Library(Settings().models_dir).path("en_US-john-medium")
    return PiperVoice(next(folder.glob("*.onnx")), threads=1, steady=True)


@asynccontextmanager
async def oboete_serve(lang, db):
    log = db.with_suffix(".log")
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from agent.cli import main; main()", "serve"),
            *("--port", "0", "--no-browser", "--lang", lang, "--db", db),
            *KEYLESS[lang],
            stderr=output,
        )
    try:
        async with asyncio.timeout(START_SECONDS), aiohttp.ClientSession() as http:
            while True:
                assert process.returncode is None, log.read_text()
                if link := re.search(r"(http://localhost:\d+)\S+#token=\S+", log.read_text()):
                    async with http.get(f"{link[1]}/healthz") as response:
                        if response.ok:
                            break
                await asyncio.sleep(0.2)
        yield link[0]
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


class Caller:
    """Speaks on cue rather than on a timetable, so that a slow machine changes nothing.

    Chromium reads the WAV file anew whenever a microphone opens. To say something, the caller
    writes it there and picks another of the pretend microphones.
    """

    def __init__(self, page, wav, voice):
        self.page, self._wav, self._voice = page, wav, voice
        self._microphones = cycle([1, 2])
        self._events_seen = 0

    async def dial(self, url):
        self._record(silence(0))
        self._events_seen = 0
        await self.page.goto(url)
        await self.page.locator("#start").click()
        return await self.event("announcement_finished")

    async def say(self, text):
        """Returns what the agent heard."""
        self._record(await asyncio.to_thread(self._voice.synthesise, text))
        await self.page.locator("[data-opens=settings]").click()
        await self.page.locator("#microphones").select_option(index=next(self._microphones))
        await self.page.keyboard.press("Escape")
        return (await self.event("transcript_final"))["text"]

    async def event(self, name):
        """The next event of this name."""
        found = await self.page.wait_for_function(
            "([name, seen]) => events.findIndex((e, i) => i >= seen && e.event === name) + 1",
            arg=[name, self._events_seen],
            polling=100,
            timeout=TURN_MS,
        )
        self._events_seen = await found.json_value()
        return await self.page.evaluate("seen => events[seen - 1]", self._events_seen)

    async def hears(self, kind):
        """The words of the next reply or confirmation, having checked that it made a sound."""
        await self.event(f"{kind}_started")
        await until_sound_received(self.page, since=await sound_received(self.page))
        text = (await self.event(f"{kind}_finished"))["text"]
        await expect(self.page.locator(".line.agent .words", has_text=text).last).to_be_visible()
        return text

    def _record(self, speech):
        padded = np.concatenate([silence(SPEAKING_RATE), speech, silence(SPEAKING_RATE)])
        with Recorder(self._wav, SPEAKING_RATE, (SPEAKING_RATE,)) as recorder:
            recorder.write(padded)


def saved_rows(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("SELECT key, value FROM accepted_preferences").fetchall()


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.lang)
async def test_a_preference_is_saved_by_voice_outlives_a_restart_and_is_forgotten(script, tmp_path):
    db, wav = tmp_path / "memory.sqlite3", tmp_path / "microphone.wav"
    phrase = LANGUAGES[script.lang].wording.phrases.accept[0]

    async with chromium(microphone=wav) as browser, profile(browser) as context:
        page = await context.new_page()
        caller = Caller(page, wav, callers_voice(script.lang))

        async with oboete_serve(script.lang, db) as url:
            assert script.topic not in (await caller.dial(url))["text"]
            await page.evaluate(WATCH_PARTIALS)
            assert script.topic in await caller.say(script.preference)
            assert await page.evaluate("window.partialShown")
            assert await caller.hears("reply")
            confirmation = await caller.hears("confirmation")
            assert script.topic in confirmation and phrase in confirmation
            await expect(page.locator(".card h3")).to_contain_text(script.topic)
            assert saved_rows(db) == []

            assert consent_of(await caller.say(phrase), script.lang) == "accept"
            assert script.topic in await caller.hears("reply")
            assert saved_rows(db) == [("favorite_topic", script.topic)]

        async with oboete_serve(script.lang, db) as url:
            assert script.topic in (await caller.dial(url))["text"]
            assert script.question_gist in await caller.say(script.question)
            assert script.topic in await caller.hears("reply")

            await page.locator(".kept", has_text=script.topic).locator(".forget").click()
            await expect(page.locator("#blank")).to_be_visible()
            assert saved_rows(db) == []
