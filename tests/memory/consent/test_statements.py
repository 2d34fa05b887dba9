"""Asking outright for something to be remembered."""

import pytest

from oboete_memory.consent.meaning import understand
from oboete_memory.extract.extractor import Extraction, Item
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


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Remember that I'm a pharmacist"),
        ("ja", "看護師だって覚えておいて"),
        ("ja", "糖尿病なの忘れないでね"),
    ],
)
def test_a_listed_word_alone_refuses_no_request(lang, text):
    assert understand(text, lang, ()).intent == "remember"


async def test_a_request_that_the_checks_find_private_is_told_so_and_not_held(talk):
    await talk.say("Remember that I have diabetes")
    assert not holds(talk.dialogue, "diabetes")
    assert talk.pause().script == "too_private"
    assert (await talk.say("Remember that")).script == "nothing_to_save"


async def test_a_secret_is_not_held_even_if_care_answers_the_request(talk):
    talk.dialogue.observe(await talk.dialogue.read("t", "Remember my password is zymurgy"))
    await talk.extracted()
    assert not holds(talk.dialogue, "zymurgy")


@pytest.mark.parametrize("slow", [False, True])
async def test_a_request_does_not_wait_after_an_unanswered_read_out(talk, slow):
    if slow:  # The request is still with the extractor during a read-out and the turn after it.
        await talk.say("I love jazz")
        talk.extractor.gate.clear()
        await talk.say("Remember that I have a beagle")
        talk.pause()
        await talk.say("Nice weather")
        await talk.extracted()
    else:
        await talk.propose("jazz")
        await talk.say("Remember that I have a beagle")
    assert "beagle" in talk.pause().parts[0]


async def test_a_request_for_a_plan_with_no_clear_day_is_told_so(talk, monkeypatch):
    plan = "I'm flying to Paris next week"

    async def extract(turn):
        keys = ("plan", "no_such_key") if turn.asked else ()
        items = [Item(key=key, value=plan, evidence=plan, sensitive=False) for key in keys]
        return Extraction(items=items)

    monkeypatch.setattr(talk.extractor, "extract", extract)
    await talk.say(f"Remember that {plan}")
    assert talk.pause().script == "which_day"
