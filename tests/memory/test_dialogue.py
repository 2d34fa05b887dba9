"""Candidates, confirmations and barge-in, through the real service and store."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from oboete_memory.preferences import OWNER
from tests.support.dialogues import ACCEPT, REJECT, conversation, holds, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


async def test_from_a_wish_to_the_profile(talk):
    offer = await talk.propose("jazz")
    assert offer.parts[0] == "You like jazz."
    assert talk.dialogue.awaiting_consent
    assert talk.dialogue.profile().topics == ()
    assert talk.dialogue.offer() is None

    assert (await talk.say(ACCEPT)).parts == ("Saved: you like jazz.",)
    assert talk.dialogue.profile().topics == ("jazz",)
    assert talk.chatted == ["I love jazz"]
    assert [event.event for event in talk.events] == [
        "candidate_proposed",
        "extraction_finished",
        "candidate_accepted",
    ]


async def test_the_same_in_japanese(tmp_path):
    async with talking(tmp_path / "memory.sqlite3", "ja") as talk:
        await talk.say("落語が好き")
        assert talk.pause().parts[0] == "「落語が好き」。"
        assert (await talk.say("はい")).script == "hint"
        await talk.say("この設定で保存して")
        assert await talk.saved() == ["落語"]
        await talk.say("いや、やめて")
        assert await talk.saved() == []


async def test_later_confirmations_are_shorter_and_say_what_they_displace(talk):
    first = await talk.propose("jazz")
    await talk.say(ACCEPT)
    assert len("".join((await talk.propose("short")).parts[1:])) < len("".join(first.parts[1:]))
    await talk.say(ACCEPT)
    assert "you prefer short answers" in (await talk.propose("detailed")).parts[1]


async def test_a_bare_yes_gets_one_hint_and_leaves_the_question_open(talk):
    offer = await talk.propose("jazz")
    hint = await talk.say("Yes.")
    assert (hint.candidate_id, hint.parts[0]) == (offer.candidate_id, offer.parts[0])
    assert ACCEPT in hint.parts[-1]
    assert (await talk.say("Sure")).candidate_id is None
    assert await talk.say("Um") is None
    assert (await talk.pending(), talk.heard_of("confirmation_ambiguous")) == (["jazz"], 2)

    await talk.say(ACCEPT)
    assert (await talk.saved(), talk.chatted) == (["jazz"], ["I love jazz"])


@pytest.mark.parametrize("cut_after", [None, 0])
async def test_a_bare_yes_after_a_barge_in_gets_the_hint_too(talk, cut_after):
    await talk.propose("jazz", cut_after=1)
    await talk.say("What time is it?")
    assert talk.play(await talk.tell("Yes"), cut_after).script == "hint"
    assert talk.heard_of("confirmation_ambiguous") == 1
    assert (await talk.say(ACCEPT)).script == "saved"


async def test_a_yes_that_changes_the_subject_is_ambiguous_and_goes_to_the_chat(talk):
    await talk.propose("jazz")
    assert await talk.say("Yes, by the way, is it raining?") is None
    assert (await talk.pending(), talk.heard_of("confirmation_ambiguous")) == (["jazz"], 1)
    assert not await talk.claims("Yes")


@pytest.mark.parametrize("text", ["Save this reference", f"Should I {ACCEPT}?", "Save it"])
async def test_a_near_miss_asks_again(talk, text):
    offer = await talk.propose("jazz")
    again = await talk.say(text)
    assert (again.script, again.candidate_id) == ("ask_again", offer.candidate_id)
    assert await talk.saved() == []
    assert (await talk.say(ACCEPT)).script == "saved"


@pytest.mark.parametrize("text", ["No", f"{ACCEPT}, no, wait"])
async def test_a_no_decides_nothing_but_closes_the_question(talk, text):
    await talk.propose("jazz")
    assert (await talk.say(text)).script == "left_unsaved"
    assert (await talk.say(ACCEPT)).script == "offer_briefly"
    assert await talk.pending() == ["jazz"]


@pytest.mark.parametrize(
    ("cut_after", "since", "saves"),
    [
        (0, [], False),
        (1, [], True),
        (None, ["What time is it?"], False),
        (1, ["What time is it?"], True),
        (1, ["What time is it?", "Okay", "Hmm"], True),
        (0, ["What time is it?"], False),
        (1, ["What time is it?", "And the date?"], False),
        (1, ["Yes", "What time is it?"], False),
        (1, ["I love tea"], False),
    ],
)
async def test_one_consents_only_to_what_one_has_just_heard(talk, cut_after, since, saves):
    await talk.propose("jazz", cut_after)
    for text in since:
        await talk.say(text)
    answer = await talk.say(ACCEPT)
    assert await talk.saved() == (["jazz"] if saves else [])
    if not saves:
        assert answer.candidate_id
        assert (await talk.pending())[-1] in answer.parts[0]


@pytest.mark.parametrize(("barge_in", "saved"), [("How are you?", ["jazz"]), ("I love tea", [])])
async def test_a_phrase_waits_to_learn_what_the_barge_in_raised(talk, barge_in, saved):
    await talk.propose("jazz", cut_after=1)
    talk.extractor.gate.clear()
    await talk.say(barge_in)
    answering = asyncio.create_task(talk.say(ACCEPT))
    await asyncio.sleep(0)
    await talk.extracted()
    await answering
    assert await talk.saved() == saved


async def test_a_phrase_that_cannot_learn_it_in_time_asks_again(talk, monkeypatch):
    monkeypatch.setattr("oboete_memory.dialogue.EXTRACTION_PATIENCE", 0)
    await talk.propose("jazz", cut_after=1)
    talk.extractor.gate.clear()
    await talk.say("I love tea")
    assert (await talk.say(ACCEPT)).script == "offer_briefly"


async def test_an_interrupted_confirmation_is_not_resumed(talk):
    await talk.propose("jazz", cut_after=1)
    for text in ("What time is it?", "I see", "Go on"):
        await talk.say(text)
        assert talk.dialogue.offer() is None
    assert await talk.pending() == ["jazz"]


async def test_a_false_alarm_earns_one_shorter_offer(talk):
    await talk.propose("jazz", cut_after=0)
    talk.dialogue.false_alarm()
    assert talk.pause(cut_after=1).script == "offer_briefly"
    talk.dialogue.false_alarm()
    assert talk.dialogue.offer() is None

    await talk.say("What time is it?")  # This is not the turn that barged in.
    await talk.say(ACCEPT)
    assert await talk.saved() == []


async def test_two_turns_pass_after_an_unanswered_confirmation_and_none_after_an_answer(talk):
    await talk.say("I love jazz, I love tea, I love chess")
    assert "jazz" in talk.pause().parts[0]
    for text in ("What time is it?", "I see"):
        assert talk.dialogue.offer() is None
        await talk.say(text)
    assert "tea" in talk.pause().parts[0]
    await talk.say(REJECT)
    assert "chess" in talk.pause().parts[0]
    assert await talk.pending() == ["jazz", "chess"]


async def test_restating_offers_again_and_contradicting_offers_the_newer(talk):
    first = await talk.propose("short")
    assert (await talk.propose("short")).candidate_id == first.candidate_id
    assert "detailed" in (await talk.propose("detailed")).parts[0]
    assert talk.dialogue.is_stale(first)


async def test_an_expired_candidate_cannot_be_accepted_even_before_the_sweep(talk):
    await talk.propose("jazz")
    talk.memory.now.advance(minutes=10)
    assert (await talk.say(ACCEPT)).script == "nothing_to_save"
    assert await talk.saved() == []


@pytest.mark.parametrize("text", [REJECT, "Don't save this preference", "Forget that"])
async def test_rejecting_needs_no_read_out_and_is_not_asked_again(talk, text):
    await talk.say("I love jazz")
    assert (await talk.say(text)).script == "rejected"
    assert await talk.propose("Jazz") is None
    assert talk.events[-2].reason == "refused_earlier"


async def test_a_rejection_reaches_an_extraction_in_flight(talk, monkeypatch):
    monkeypatch.setattr("oboete_memory.dialogue.EXTRACTION_PATIENCE", 0)
    talk.extractor.gate.clear()
    await talk.say("I love jazz")
    assert (await talk.say(REJECT)).script == "rejected"
    await talk.extracted()
    await talk.memory.refresh()
    assert (await talk.pending(), talk.dialogue.offer()) == ([], None)


async def test_a_button_makes_the_read_out_stale_and_counts_as_an_answer(talk):
    await talk.say("I love jazz, I love tea")
    line = talk.dialogue.offer()
    talk.dialogue.started(line)
    assert (talk.dialogue.is_stale(line), talk.dialogue.offer()) == (False, None)
    await talk.memory.accept(OWNER, line.candidate_id)
    assert talk.dialogue.is_stale(line)
    talk.dialogue.ended(line, 1, interrupted=True)

    assert "tea" in (await talk.say(ACCEPT)).parts[0]
    assert await talk.saved() == ["jazz"]


async def test_nothing_old_is_read_out_unasked(talk):
    await talk.propose("jazz")
    talk.extractor.gate.clear()
    await talk.say("I love tea")
    talk.dialogue.reconnected()
    await talk.extracted()
    assert talk.dialogue.offer() is None

    async with conversation(talk.memory, talk.extractor) as later:
        assert later.dialogue.offer() is None
        assert not await later.claims("I don't remember that")
        later.dialogue.read_out((await talk.memory.snapshot(OWNER)).pending[0].candidate_id)
        assert "jazz" in later.pause().parts[0]
        await later.say(ACCEPT)
    assert await talk.saved() == ["jazz"]


async def test_with_asking_paused_a_waiting_card_is_read_only_on_request(talk):
    await talk.say("I love jazz")
    await talk.memory.set_paused(OWNER, True)
    assert talk.dialogue.offer() is None
    talk.dialogue.read_out((await talk.memory.snapshot(OWNER)).pending[0].candidate_id)
    assert "jazz" in talk.pause().parts[0]


async def test_a_failed_write_is_not_reported_as_saved_and_can_be_repeated(talk, tmp_path):
    await talk.propose("jazz")
    with closing(sqlite3.connect(tmp_path / "memory.sqlite3", isolation_level=None)) as other:
        other.execute(
            "CREATE TRIGGER fail BEFORE INSERT ON accepted_preferences"
            " BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
        assert (await talk.say(ACCEPT)).script == "save_failed"
        assert (await talk.saved(), await talk.pending()) == ([], ["jazz"])
        other.execute("DROP TRIGGER fail")
    assert (await talk.say(ACCEPT)).script == "saved"


async def test_no_wait_during_the_write_undoes_it(talk):
    await talk.propose("jazz")
    answering = asyncio.create_task(talk.dialogue.answer(await talk.dialogue.read("t", ACCEPT)))
    await asyncio.sleep(0)
    answering.cancel()
    assert (await talk.say("No, wait")).script == "undone"
    assert (await talk.saved(), talk.heard_of("candidate_accepted")) == ([], 1)


@pytest.mark.parametrize("fate", ["rejected", "expired", "undone", "forgotten", "displaced"])
async def test_erased_words_leave_the_dialogue(talk, fate):
    word = "weekend" if fate == "displaced" else "zymurgy"
    await talk.propose(word)
    assert holds(talk.dialogue, word)
    match fate:
        case "rejected":
            await talk.say(REJECT)
        case "expired":
            talk.memory.now.advance(minutes=10)
            await talk.memory.refresh()
        case "undone":
            await talk.say(ACCEPT)
            await talk.say("Forget that")
            await talk.say("Thanks a lot")
        case "forgotten":
            await talk.say(ACCEPT)
            await talk.memory.forget_all(OWNER)
        case "displaced":
            await talk.say(ACCEPT)
            await talk.save("night")
            await talk.say("Thanks a lot")
    assert not holds(talk.dialogue, word)
