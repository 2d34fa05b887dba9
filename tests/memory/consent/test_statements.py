"""Asking outright for something to be remembered."""

import pytest

from oboete_memory.preferences import OWNER
from tests.support.dialogues import ACCEPT, REJECT, holds, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


async def test_remember_that_reads_out_what_the_statement_raised(talk):
    await talk.say("I love jazz")
    await talk.say("I have a beagle")
    assert "beagle" in (await talk.say("Remember that")).parts[0]
    assert await talk.saved() == []
    await talk.say("Yes, remember that")
    assert await talk.saved() == ["I have a beagle"]


@pytest.mark.parametrize("text", ["Remember that", "Yes, remember that"])
async def test_or_else_has_it_extracted_again_as_a_request(talk, text):
    await talk.say("I am tall")
    statement = talk.turn_id
    assert await talk.pending() == []
    assert "tall" in (await talk.say(text)).parts[0]
    (candidate,) = (await talk.memory.snapshot(OWNER)).pending
    assert (candidate.source_turn_id, talk.dialogue.offer()) == (statement, None)


async def test_a_slow_extractor_answers_at_the_next_pause(talk, monkeypatch):
    monkeypatch.setattr("oboete_memory.dialogue.EXTRACTION_PATIENCE", 0)
    talk.extractor.gate.clear()
    await talk.say("I am tall")
    assert (await talk.say("Remember that")).script == "one_moment"
    await talk.extracted()
    assert "tall" in talk.pause(upset=True).parts[0]


async def test_what_care_kept_from_the_extractor_stays_kept_from_it(talk):
    async def never():
        return False

    await talk.dialogue.observe(await talk.dialogue.read("t", "I am done for"), never)
    await talk.say("Remember that")
    assert await talk.pending() == []


@pytest.mark.parametrize("since", ["talk", "a command", "a forgetting", "a reconnect"])
async def test_the_statement_is_held_only_until_the_next_turn_or_a_forgetting(talk, since):
    await talk.say("I am a zymurgist")
    assert holds(talk.dialogue, "zymurgist")
    match since:
        case "talk":
            await talk.say("Nice weather")
        case "a command":
            await talk.say("What do you remember about me?")
        case "a forgetting":
            await talk.memory.forget_talk(OWNER)
        case "a reconnect":
            talk.dialogue.reconnected()
    assert not holds(talk.dialogue, "zymurgist")
    await talk.say("Remember that")
    assert await talk.pending() == []


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        ("My password is hunter two", "too_private"),
        ("I love jazz", "already_saved"),
        ("Nice weather", "nothing_new"),
    ],
)
async def test_a_statement_that_cannot_be_kept_gets_the_reason_once(talk, statement, why):
    await talk.save("jazz")
    await talk.say(statement)
    assert (await talk.say("Remember that")).script == why
    assert talk.dialogue.offer() is None


@pytest.mark.parametrize("turns", [["Remember that I love jazz"], ["I love jazz", "Remember that"]])
async def test_asking_outright_overrules_an_earlier_refusal(talk, turns):
    await talk.propose("jazz")
    await talk.say(REJECT)
    for text in turns:
        await talk.say(text)
    talk.pause()
    await talk.say(ACCEPT)
    assert await talk.saved() == ["jazz"]
