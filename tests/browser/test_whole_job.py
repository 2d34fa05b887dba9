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
    life: dict[str, tuple[str, str]]  # by key: what is said, and a word of it
    about_the_pet: str


SCRIPTS = [
    Script(
        "en",
        "You know, I really love gardening.",
        "gardening",
        "What should we talk about?",
        "What should we talk about",
        {
            "preferred_name": ("Please call me Michael.", "Michael"),
            "about_me": ("My dog is called Charlie.", "Charlie"),
            "plan": ("I have a job interview tomorrow.", "interview"),
            "avoided_topic": ("I really hate football.", "football"),
        },
        "What is my dog called?",
    ),
    Script(
        "ja",
        "実はですね、私は映画が大好きです。",
        "映画",
        "何を話しましょうか？",
        "何を話",
        {
            "preferred_name": ("私のことは田中と呼んでください。", "田中"),
            "about_me": ("私は猫を飼っています。", "猫"),
            "plan": ("明日は仕事の面接があります。", "面接"),
            "avoided_topic": ("野球の話はもうしないでください。", "野球"),
        },
        "私が飼っている動物は何ですか？",
    ),
]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.lang)
async def test_what_is_said_and_saved_is_used_two_days_later_and_can_be_forgotten(script, tmp_path):
    db, wav = tmp_path / "memory.sqlite3", tmp_path / "microphone.wav"
    word = {key: word for key, (_, word) in script.life.items()}
    serve = (script.lang, db, *KEYLESS[script.lang])
    phrase = LANGUAGES[script.lang].wording.phrases.accept[0]

    async with chromium(microphone=wav) as browser, profile(browser) as context:
        page = await context.new_page()
        caller = Caller(page, wav, callers_voice(script.lang))

        async with oboete_serve(*serve) as url:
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

            for key, (text, _) in script.life.items():
                assert word[key] in await caller.say(text)
                await page.locator(".card", has_text=word[key]).locator(".approve").click()
                await expect(page.locator(".kept", has_text=word[key])).to_be_visible()
                assert word[key] in dict(saved_rows(db))[key]

        async with oboete_serve(*serve, days_later=2) as url:
            greeting = (await caller.dial(url))["text"]
            assert word["preferred_name"] in greeting and word["plan"] in greeting
            await caller.say(script.about_the_pet)
            assert word["about_me"] in await caller.hears("reply")
            assert script.question_gist in await caller.say(script.question)
            suggestion = await caller.hears("reply")
            assert script.topic in suggestion and word["avoided_topic"] not in greeting + suggestion

            await page.locator(".kept", has_text=script.topic).locator(".forget").click()
            await expect(page.locator(".kept", has_text=script.topic)).to_have_count(0)
            assert dict(saved_rows(db)).keys() == script.life.keys()
