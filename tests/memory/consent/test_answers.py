"""Listing, undoing, forgetting, wishes for now, and requests that can't be kept."""

import re

import pytest

from oboete_memory.preferences import OWNER
from tests.support.dialogues import ACCEPT, REJECT, conversation, holds, talking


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
    assert not await talk.claims("No, wait")
    assert (await talk.say(text)).script == "also_which"
    assert await talk.saved() == ["tea", "jazz"]
    await talk.say("The jazz one")
    assert await talk.saved() == ["tea"]
    assert not await talk.claims("tea")


async def test_forgetting_by_name_reaches_a_candidate_and_admits_to_a_miss(talk):
    await talk.propose("jazz")
    assert (await talk.say("Forget that I like opera")).script == "dropped"
    await talk.say("Forget that I like jazz")
    assert await talk.pending() == []


@pytest.mark.parametrize(
    ("text", "seconds", "undone"),
    [
        ("Hold on.", 0, False),
        ("Stop.", 0, False),
        ("No", 0, False),
        ("No, wait", 5, True),
        ("No, wait", 6, False),
        ("Undo", 60, True),
        ("Forget that", 60, True),
    ],
)
@pytest.mark.parametrize("by_button", [False, True])
async def test_what_undoes_a_save_and_for_how_long(talk, by_button, text, seconds, undone):
    offer = await talk.propose("jazz")
    await (talk.memory.accept(OWNER, offer.candidate_id) if by_button else talk.say(ACCEPT))
    talk.memory.now.advance(seconds=seconds)
    await talk.say(text)
    assert await talk.saved() == ([] if undone else ["jazz"])


async def test_words_in_one_conversation_do_not_undo_those_in_another(talk):
    async with conversation(talk.memory, talk.extractor) as other:
        await talk.save("jazz")
        await other.say("Undo")
    assert await talk.saved() == ["jazz"]


@pytest.mark.parametrize("request_", ["Forget that I like jazz", "Forget that"])
async def test_it_says_what_it_forgot_and_the_next_turn_can_bring_it_back(talk, request_):
    await talk.save("jazz")
    before = await talk.memory.snapshot(OWNER)
    assert "forgotten that you like jazz" in (await talk.say(request_)).parts[0]
    assert (await talk.say("Undo")).parts == ("It's back: you like jazz.",)
    assert (await talk.memory.snapshot(OWNER)).saved == before.saved
    assert not await talk.claims("Undo")


@pytest.mark.parametrize("since", ["a turn", "forgetting everything"])
async def test_later_nothing_can_bring_it_back(talk, since):
    await talk.save("zymurgy")
    await talk.say("Forget that I like zymurgy")
    await (talk.say("Hello") if since == "a turn" else talk.memory.forget_all(OWNER))
    assert not holds(talk.dialogue, "zymurgy")
    assert (await talk.say("Undo")).script == "cannot_undo"
    assert await talk.saved() == []


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("Both.", ["tea"]),
        ("No, I like jazz.", ["tea", "jazz", "rap"]),
        ("Tea", ["tea", "jazz", "rap"]),
    ],
)
async def test_the_answer_to_which_reaches_only_what_was_listed(talk, answer, left):
    await talk.save("rap", "jazz", "tea")
    assert (await talk.say("Forget that I like jazz and rap")).script == "which"
    await talk.say(answer)
    await talk.say("Jazz")
    assert await talk.saved() == left


@pytest.mark.parametrize(
    ("heard", "answer", "left"), [(1, "Yes", []), (1, "No", ["jazz"]), (0, "Yes", ["jazz"])]
)
async def test_a_name_that_fits_in_part_is_asked_about(talk, heard, answer, left):
    await talk.save("jazz")
    question = await talk.tell("Forget that I like jazz piano")
    assert question.script == "this_one"
    if heard:
        talk.play(question)
    await talk.say(answer)
    assert await talk.saved() == left


async def test_an_answer_never_erases_more_than_were_named(talk):
    await talk.save("rap", "jazz", "tea", "golf", "chess", "opera")
    await talk.say("Hello")
    await talk.say("Forget that")
    await talk.say("The last one")
    assert await talk.saved() == ["opera", "chess", "golf", "jazz", "rap"]
    await talk.save("tea")
    for text in ("Hello", "Forget that", "All of them"):
        await talk.say(text)
    assert await talk.saved() == ["jazz", "rap"]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        *(("en", text) for text in ("No.", "No, wait", "Don't forget it!", "Keep it")),
        *(("ja", text) for text in ("いや、忘れないで", "消さないで", "やっぱり覚えておいて")),
    ],
)
async def test_a_protest_brings_back_what_was_just_forgotten(talk, lang, text):
    await talk.save("jazz")
    async with conversation(talk.memory, talk.extractor, lang) as later:
        await later.say({"en": "Forget that I like jazz", "ja": "jazzが好きなことは忘れて"}[lang])
        assert await talk.saved() == []
        talk.memory.now.advance(seconds=30)
        await later.say(text)
    assert await talk.saved() == ["jazz"]


async def test_a_request_that_may_have_lost_a_word_is_asked_about(talk):
    await talk.save("jazz")
    line = await talk.tell("Forget that I like jazz", doubtful=True)
    assert (line.script, await talk.saved()) == ("this_one", ["jazz"])


ERASE = "Erase all my memories"


async def test_forgetting_everything_counts_them_and_needs_other_words(talk):
    await talk.save("jazz", "tea")
    for text in ("Forget everything", "Forget everything", "Yes", "Yes, forget everything"):
        assert "2 things" in (await talk.say(text)).parts[1]
    assert await talk.saved() == ["tea", "jazz"]
    assert (await talk.say(ERASE)).script == "all_forgotten"
    assert await talk.saved() == []


async def test_a_request_made_in_the_confirming_words_needs_yet_others(talk):
    await talk.save("jazz")
    for _ in range(3):
        assert "erase them for good" in (await talk.say(ERASE)).parts[-1]
    await talk.say("Erase them for good")
    assert await talk.saved() == []


@pytest.mark.parametrize("between", ["No", "What time is it?"])
async def test_the_question_about_everything_lasts_one_turn(talk, between):
    await talk.save("jazz")
    for text in ("Forget everything", between, ERASE):
        await talk.say(text)
    assert await talk.saved() == ["jazz"]


async def test_the_question_about_everything_is_not_answered_by_its_own_echo(talk):
    await talk.save("jazz")
    talk.play(await talk.tell("Forget everything"), cut_after=2)
    assert (await talk.say(ERASE)).script == "really_everything"
    assert await talk.saved() == ["jazz"]


@pytest.mark.parametrize("go_on", ["Go on", "And the rest, please?", "Yes"])
async def test_a_long_list_is_heard_to_its_end_with_the_name_first(talk, go_on):
    await talk.memory.add(OWNER, "preferred_name", "Dee", "en")
    topics = [f"topic{letter}" for letter in "abcdefghijk"]
    for topic in topics:
        await talk.memory.add(OWNER, "favorite_topic", topic, "en")
    lines = [await talk.say(text) for text in ("What do you remember about me?", go_on, go_on)]
    heard = re.findall(r"Dee|topic\w", " ".join(line.parts[0] for line in lines))
    assert heard == ["Dee", *reversed(topics)]
    assert not await talk.claims(go_on)

    await talk.say("What do you remember about me?")
    await talk.say("How are you?")
    assert not await talk.claims(go_on)


@pytest.mark.parametrize("again", ["Say that again", "Sorry, what did you say?"])
async def test_asking_to_hear_it_again_leaves_the_undo_open(talk, again):
    await talk.save("jazz")
    for text in ("Forget that I like jazz", again, "Undo"):
        await talk.say(text)
    assert await talk.saved() == ["jazz"]


async def test_a_wish_for_now_applies_at_once_and_ends_with_the_conversation(talk):
    await talk.save("detailed", "polite")
    assert talk.dialogue.profile(await talk.dialogue.read("t", "Shorter, please")).styles == {
        "short",
        "polite",
    }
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
    ("text", "why"), [("Remember my address", "private"), ("Remember to buy milk", "errands")]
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
