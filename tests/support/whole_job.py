"""Oboete as a user has it: its own process, real models, and a caller in Chromium who speaks."""

import asyncio
import re
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from itertools import cycle

import aiohttp
import numpy as np

from agent.models.library import Library
from agent.settings import Settings
from audio.pcm import SPEAKING_RATE, silence
from audio.recorder import Recorder
from audio.tts.voices import OpenJTalkVoice, PiperVoice
from tests.support.browser import (
    expect,
    sound_received,
    until_sound_received,
)

START_SECONDS = 900  # the first start downloads and converts the models
TURN_MS = 60_000


_SERVE = """
import datetime as dt
from oboete_memory import store
store.utc_now = lambda: dt.datetime.now(dt.UTC) + dt.timedelta(days={days_later})
from agent.cli import main
main()
"""

_IS_QUIET = """() => {
  const { state, at } = events.findLast(({ event }) => event === "state");
  return state === "listening" && Date.now() - Date.parse(at) > 500;
}"""


def callers_voice(lang):
    if lang == "ja":
        return OpenJTalkVoice()
    # An unsteady voice draws its pitch and pace at random, and now and then slurs a word.
    folder = Library(Settings().models_dir).path("en_US-john-medium")
    return PiperVoice(folder / "en_US-john-medium.onnx", threads=1, steady=True)


@asynccontextmanager
async def oboete_serve(lang, db, *options, days_later=0):
    log = db.with_suffix(".log")
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _SERVE.format(days_later=days_later), "serve"),
            *("--port", "0", "--no-browser", "--lang", lang, "--db", db),
            *options,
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
    writes it there and picks another of the pretend microphones. At other times the file is
    silent, since the page reopens a microphone that seems dead.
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
        """Once the agent has finished. Returns what it heard."""
        speech = await asyncio.to_thread(self._voice.synthesise, text)
        await self.page.wait_for_function(_IS_QUIET, polling=100, timeout=TURN_MS)
        await self.page.locator("[data-opens=settings]").click()
        self._record(speech)
        await self.page.locator("#microphones").select_option(index=next(self._microphones))
        await self.page.keyboard.press("Escape")
        heard = await self.event("transcript_final")
        self._record(silence(0))
        return heard["text"]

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
