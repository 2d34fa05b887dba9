"""The whole job: real Chromium, real models, no key, and a WAV file for a microphone."""

from dataclasses import dataclass

import pytest

from oboete_memory.consent.phrases import consent_of
from oboete_memory.lang import LANGUAGES
from tests.support.browser import (
    chromium,
    expect,
    profile,
)
from tests.support.commands import KEYLESS
from tests.support.whole_job import Caller, callers_voice, oboete_serve, saved_rows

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


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.lang)
async def test_a_preference_is_saved_by_voice_outlives_a_restart_and_is_forgotten(script, tmp_path):
    db, wav = tmp_path / "memory.sqlite3", tmp_path / "microphone.wav"
    phrase = LANGUAGES[script.lang].wording.phrases.accept[0]

    async with chromium(microphone=wav) as browser, profile(browser) as context:
        page = await context.new_page()
        caller = Caller(page, wav, callers_voice(script.lang))

        async with oboete_serve(script.lang, db, *KEYLESS[script.lang]) as url:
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

        async with oboete_serve(script.lang, db, *KEYLESS[script.lang]) as url:
            assert script.topic in (await caller.dial(url))["text"]
            assert script.question_gist in await caller.say(script.question)
            assert script.topic in await caller.hears("reply")

            await page.locator(".kept", has_text=script.topic).locator(".forget").click()
            await expect(page.locator("#blank")).to_be_visible()
            assert saved_rows(db) == []
