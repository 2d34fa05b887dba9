"""Listing, undoing, forgetting, wishes for now, and requests that can't be kept."""

import pytest

from memory.preferences import OWNER
from tests.support.dialogues import ACCEPT, REJECT, conversation, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


async def test_the_list_comes_from_the_store_and_leaves_out_what_is_pending(talk):
    assert (await talk.say("What do you remember about me?")).script == "nothing_saved"
    await talk.save("short", "jazz")
    await talk.say("I love tea")
    listing = await talk.say("What do you remember about me?")
    assert listing.parts == ("I remember that you prefer short answers, and you like jazz.",)
    assert not talk.dialogue.is_stale(listing)
    await talk.say("Forget that I like jazz")
    assert talk.dialogue.is_stale(listing)


@pytest.mark.parametrize("text", ["Forget that", REJECT, "No, wait", "Undo"])
async def test_the_next_turn_undoes_a_save_and_restores_what_it_displaced(talk, text):
    await talk.save("short", "detailed")
    before = talk.dialogue.forgettings
    assert "you prefer short answers" in (await talk.say(text)).parts[-1]
    assert await talk.saved() == ["short"]
    assert talk.dialogue.forgettings > before


async def test_a_reject_phrase_is_for_the_candidate_heard_since_the_save(talk):
    await talk.say("I love jazz, I love tea")
    talk.pause()
    await talk.say(ACCEPT)
    talk.pause()
    await talk.say(REJECT)
    assert (await talk.saved(), await talk.pending()) == (["jazz"], [])


@pytest.mark.parametrize("text", ["Forget that", REJECT])
async def test_later_it_asks_which(talk, text):
    await talk.save("jazz", "tea")
    await talk.say("How are you?")
    assert not talk.dialogue.claims("No, wait")
    assert (await talk.say(text)).script == "which"
    assert await talk.saved() == ["tea", "jazz"]
    await talk.say("The jazz one")
    assert await talk.saved() == ["tea"]
    assert not talk.dialogue.claims("tea")


async def test_forgetting_by_name_reaches_a_candidate_and_admits_to_a_miss(talk):
    await talk.propose("jazz")
    assert (await talk.say("Forget that I like opera")).script == "no_such"
    await talk.say("Forget that I like jazz")
    assert await talk.pending() == []


async def test_forgetting_everything_asks_first_and_needs_the_words(talk):
    await talk.save("jazz", "tea")
    assert (await talk.say("Forget everything")).script == "really_everything"
    assert (await talk.say("Yes")).script == "really_everything"
    assert await talk.saved() == ["tea", "jazz"]
    assert (await talk.say("Yes, forget everything")).script == "all_forgotten"
    assert await talk.saved() == []


@pytest.mark.parametrize("between", ["No", "What time is it?"])
async def test_the_question_about_everything_lasts_one_turn(talk, between):
    await talk.save("jazz")
    for text in ("Forget everything", between, "Yes, forget everything"):
        await talk.say(text)
    assert await talk.saved() == ["jazz"]


async def test_the_question_about_everything_is_not_answered_by_its_own_echo(talk):
    await talk.save("jazz")
    talk.play(await talk.tell("Forget everything"), cut_after=1)
    assert (await talk.say("Yes, forget everything")).script == "really_everything"
    assert await talk.saved() == ["jazz"]


async def test_a_wish_for_now_applies_at_once_and_ends_with_the_conversation(talk):
    await talk.save("detailed", "polite")
    assert talk.dialogue.profile("Shorter, please").styles == {"short", "polite"}
    assert talk.dialogue.profile().styles == {"detailed", "polite"}
    await talk.say("Shorter, please")
    assert talk.dialogue.profile().styles == {"short", "polite"}
    assert (await talk.saved(), await talk.pending()) == (["polite", "detailed"], [])
    async with conversation(talk.memory, talk.extractor) as later:
        assert later.dialogue.profile().styles == {"detailed", "polite"}


async def test_a_later_save_overrules_a_wish_for_now(talk):
    await talk.say("Shorter, please")
    await talk.save("detailed")
    assert talk.dialogue.profile().styles == {"detailed"}


@pytest.mark.parametrize(
    ("text", "why"), [("Remember my address", "private"), ("Remember to buy milk", "preferences")]
)
async def test_a_request_that_cannot_be_kept_is_told_why_and_what_can_be(talk, text, why):
    reason, scope = (await talk.say(text)).parts
    assert why in reason
    assert scope.startswith("I can keep")
    assert (talk.chatted, await talk.pending()) == ([], [])


async def test_a_request_about_a_taste_is_confirmed_or_explained(talk):
    await talk.say("Remember that I love jazz")
    assert talk.pause().script == "offer"
    await talk.say("Remember that my sisters like opera")
    assert talk.pause().script == "nothing_new"
    assert talk.dialogue.offer() is None

    await talk.memory.set_paused(OWNER, True)
    await talk.say("Remember that I love tea")
    assert talk.pause().script == "paused"
