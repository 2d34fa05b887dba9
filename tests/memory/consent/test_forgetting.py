"""Requests to forget, and talk that only resembles one, in many wordings."""

import json
from datetime import UTC, datetime

import pytest

from oboete_memory.consent.meaning import understand
from oboete_memory.lang import LANGUAGES
from oboete_memory.preferences import Preference
from tests.support.data import DATA, TESTS, needs_data

TEXT = DATA / "text"
both_languages = pytest.mark.parametrize("lang", ["en", "ja"])


def meaning(text, lang, *topics):
    now = datetime.now(UTC)
    return understand(text, lang, [Preference(t, "favorite_topic", t, t, t, now) for t in topics])


@both_languages
def test_no_ordinary_talk_erases_and_nine_requests_in_ten_do(lang):
    lines = (TESTS / f"memory/lang/{lang}/erasing.txt").read_text("utf-8").splitlines()
    cases = [line.split("|") for line in lines if not line.startswith("#")]
    erased = {
        text for topic, _, text in cases if (m := meaning(text, lang, topic)).certain and m.named
    }
    requests = {text for _, expect, text in cases if expect == "erases"}
    assert erased - requests == set()
    assert len(erased) >= 0.9 * len(requests)


@needs_data
def test_the_listed_cases_are_all_right():
    for case in map(json.loads, (TEXT / "erasing.jsonl").read_bytes().splitlines()):
        found = meaning(case["text"], case["lang"], case["saved"])
        expected = ("forget", True) if case["expect"] == "erases" else ("talk", False)
        assert (found.intent, found.certain) == expected, case


@pytest.mark.slow
@needs_data
@both_languages
def test_no_real_chat_line_asks_to_forget_with_its_own_nouns_saved(lang):
    names = LANGUAGES[lang].phrasebook.names
    for path in TEXT.glob(f"chat-{lang}*.txt"):
        for line in path.read_text("utf-8").splitlines()[1:]:
            nouns = {word.text for word in names.words(names.plain(line)) if word.role == "noun"}
            now = datetime.now(UTC)
            fact = Preference("id", "about_me", line, line, "id", now)
            assert understand(line, lang, [fact]).intent != "forget", line
            assert not meaning(line, lang, *nouns).intent.startswith(("forget", "erase")), line
