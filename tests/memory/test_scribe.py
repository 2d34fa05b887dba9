"""A bot's turns and reports, in order, late, twice and never."""

import asyncio

import pytest

from oboete_memory import Answer, Memory, Scribe, StoreError
from oboete_memory.scribe import MAX_RETRIABLE, Mood
from tests.support.dialogues import ACCEPT, Clock, GatedExtractor, holds


class Bot:
    def __init__(self, memory, extractor):
        self.memory, self.extractor = memory, extractor
        self.mood, self.forgettings = Mood(), 0

    def forget_talk(self):
        self.forgettings += 1

    async def screen(self, turn):
        return self.mood

    async def exchange(self, text, turn_id=None):
        answer = await self.scribe.hear(text, turn_id)
        self.scribe.played(answer.say_id)
        return answer

    async def saved(self):
        return [each.value for each in (await self.memory.snapshot("ann")).saved]


@pytest.fixture
async def bot(tmp_path):
    extractor = GatedExtractor()
    async with Memory.open(tmp_path / "memory.sqlite3", extractor, clock=Clock()) as memory:
        bot = Bot(memory, extractor)
        opening = Scribe.open(memory, "ann", forget_talk=bot.forget_talk, screen=bot.screen)
        async with opening as bot.scribe:
            yield bot


async def test_asking_whether_words_are_memorys_changes_nothing(bot):
    assert not await bot.scribe.handles("I love jazz")
    assert await bot.scribe.due() == Answer()
    await bot.exchange("I love jazz")
    assert await bot.scribe.handles(ACCEPT)
    assert await bot.saved() == []


async def test_an_answer_has_parts_until_it_is_out_of_date(bot):
    offer = await bot.scribe.hear("I love jazz")
    value, phrases = bot.scribe.parts(offer.say_id)
    assert (value, f"{value} {phrases}") == ("You like jazz.", offer.say)
    await bot.memory.reject("ann", (await bot.memory.snapshot("ann")).pending[0].candidate_id)
    assert bot.scribe.parts(offer.say_id) == ()


async def test_from_a_turn_to_the_prompt(bot):
    assert await bot.scribe.hear("Nice weather") == Answer(False, None, None)
    offer = await bot.exchange("I love jazz")
    assert not offer.handled and offer.say.startswith('You like jazz. Say "save this')
    assert bot.scribe.prompt() == ""
    answer = await bot.exchange(ACCEPT)
    assert (answer.handled, answer.say) == (True, "Saved: you like jazz.")
    assert '["jazz"]' in bot.scribe.prompt()


async def test_the_reply_need_not_wait_for_extraction(bot):
    bot.extractor.gate.clear()
    assert await bot.scribe.hear("I love jazz", wait=False) == Answer()
    due = asyncio.create_task(bot.scribe.due())
    bot.extractor.gate.set()
    assert (await due).say.startswith("You like jazz.")
    assert await bot.scribe.due() == await due
    bot.scribe.played((await due).say_id)
    assert await bot.scribe.due() == Answer()


async def test_nothing_falls_due_over_a_newer_turn_or_an_unplayed_answer(bot):
    bot.extractor.gate.clear()
    await bot.scribe.hear("I love jazz and I love tea", wait=False)
    overtaken = asyncio.create_task(bot.scribe.due())
    await asyncio.sleep(0)
    await bot.scribe.hear("Nice weather", wait=False)
    bot.extractor.gate.set()
    assert await overtaken == Answer()
    bot.scribe.played((await bot.scribe.due()).say_id)
    saved = await bot.scribe.hear(ACCEPT)
    assert await bot.scribe.due() == Answer()
    bot.scribe.played(saved.say_id)
    assert (await bot.scribe.due()).say.startswith("You like tea.")


@pytest.mark.parametrize(
    ("up_to", "saved"),
    [("", []), ("You like", []), ("I like jazz", []), ("you like JAZZ say", ["jazz"])],
)
async def test_only_a_value_that_was_played_can_be_accepted(bot, up_to, saved):
    offer = await bot.scribe.hear("I love jazz")
    assert bot.scribe.played(offer.say_id, up_to=up_to)
    assert not bot.scribe.played(offer.say_id)
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == saved


async def test_an_unplayed_confirmation_decides_nothing_and_comes_again(bot):
    first = await bot.scribe.hear("I love jazz")
    for text in ("Nice weather", "Quite so", ACCEPT, ACCEPT):
        assert (await bot.scribe.hear(text)).say == first.say
    assert await bot.saved() == []


async def test_an_unplayed_question_erases_nothing(bot):
    await bot.exchange("I love jazz")
    await bot.exchange(ACCEPT)
    question = await bot.scribe.hear("Forget everything")
    await bot.scribe.hear("Erase all my memories")
    assert not bot.scribe.played(question.say_id)
    assert await bot.saved() == ["jazz"]


@pytest.mark.parametrize("reported_before", [False, True])
async def test_a_report_after_a_newer_turn_makes_nothing_acceptable(bot, reported_before):
    offer = await bot.scribe.hear("I love jazz")
    if reported_before:
        bot.scribe.played(offer.say_id)
    await bot.scribe.hear("Nice weather")
    assert not bot.scribe.played(offer.say_id)
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == []


async def test_a_report_that_only_the_accept_phrase_outran_still_counts(bot):
    offer = await bot.scribe.hear("I love jazz")
    await bot.scribe.hear(ACCEPT)
    assert bot.scribe.played(offer.say_id)
    assert await bot.saved() == []
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == ["jazz"]


async def test_a_phrase_never_saves_one_thing_when_another_may_have_been_heard_last(bot):
    late = await bot.scribe.hear("I love jazz")
    assert (await bot.exchange("I love tea")).say.startswith("You like tea.")
    bot.scribe.played(late.say_id)
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == []


async def test_nor_when_the_other_was_never_reported(bot):
    offer = await bot.scribe.hear("I love jazz and I love tea")
    bot.scribe.played(offer.say_id, up_to="You like jazz.")
    bot.mood = Mood(goodbye=True)
    assert (await bot.scribe.hear("Bye now")).say.startswith("You like tea.")
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == []


async def test_a_retry_gets_the_same_answer_and_does_nothing_twice(bot):
    first, second = await asyncio.gather(*(bot.scribe.hear("I love jazz", "1") for _ in "ab"))
    assert first == second
    bot.scribe.played(first.say_id)
    saved = await bot.exchange(ACCEPT, "2")
    await bot.exchange("I love tea", "3")
    assert await bot.scribe.hear("Save this preference.", "2") == saved
    assert await bot.scribe.hear("I love jazz", "1") == first
    assert await bot.saved() == ["jazz"]
    with pytest.raises(ValueError, match="other words"):
        await bot.scribe.hear("I love rain", "1")


async def test_a_turn_whose_caller_left_is_taken_all_the_same(bot):
    await bot.exchange("I love jazz")
    leaving = asyncio.create_task(bot.scribe.hear(ACCEPT, "2"))
    await asyncio.sleep(0)
    leaving.cancel()
    assert (await bot.scribe.hear(ACCEPT, "2")).say == "Saved: you like jazz."


async def test_no_retry_brings_forgotten_words_back(bot):
    await bot.exchange("I love jazz", "1")
    await bot.exchange(ACCEPT, "2")
    forgotten = await bot.exchange("Forget that I like jazz", "3")
    assert "jazz" in forgotten.say and bot.forgettings
    assert await bot.scribe.hear("Forget that I like jazz", "3") == forgotten
    assert await bot.scribe.hear("I love jazz", "1") == Answer(False)
    assert await bot.scribe.hear(ACCEPT, "2") == Answer(True)
    await bot.scribe.hear("Nice weather")
    assert await bot.scribe.hear("Forget that I like jazz", "3") == Answer(True)
    assert not holds(bot.scribe, "jazz")
    assert not (await bot.memory.snapshot("ann")).pending


async def test_only_so_many_turns_are_kept(bot):
    await asyncio.gather(*(bot.scribe.hear("um", wait=False) for _ in range(MAX_RETRIABLE + 5)))
    assert len(bot.scribe._exchanges) == MAX_RETRIABLE


async def test_saved_is_said_only_after_the_commit(bot, monkeypatch):
    async def refuse(*_, **__):
        raise StoreError("full", "The disk is full.")

    await bot.exchange("I love jazz")
    monkeypatch.setattr(bot.memory, "accept", refuse)
    assert "nothing was stored" in (await bot.scribe.hear(ACCEPT)).say


async def test_a_screen_keeps_a_turn_from_extraction_and_holds_confirmations_back(bot):
    bot.mood = Mood(concerning=True)
    assert await bot.scribe.hear("I love jazz") == Answer()
    bot.mood = Mood(hushed=True)
    assert await bot.scribe.hear("I love tea") == Answer()
    assert [each.value for each in (await bot.memory.snapshot("ann")).pending] == ["tea"]


@pytest.mark.parametrize(
    "options",
    [{"user_id": ""}, {"lang": "xx"}, {"forget_talk": asyncio.sleep}, {"zone": "Asia/Tokyo"}],
)
async def test_a_bad_argument_is_named(bot, options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        async with Scribe.open(bot.memory, **{"user_id": "ann"} | options):
            pass


async def test_so_is_a_bad_turn_or_report(bot):
    for text, turn_id, named in [(" ", "1", "text"), (None, "1", "text"), ("Hi", 1, "turn_id")]:
        with pytest.raises(ValueError, match=named):
            await bot.scribe.hear(text, turn_id)
    with pytest.raises(TypeError, match="say_id"):
        bot.scribe.played(Answer())
    async with Scribe.open(bot.memory, "ben") as ended:
        pass
    with pytest.raises(RuntimeError, match="ended"):
        await ended.hear("Hi")


async def test_a_confirmation_is_read_again_for_one_who_missed_it(bot):
    await bot.exchange("I love jazz")
    assert (await bot.exchange("Say that again")).say.startswith("You like jazz.")
    await bot.scribe.hear(ACCEPT)
    assert await bot.saved() == ["jazz"]


async def test_the_prompt_follows_the_talk_when_not_all_fits(bot, monkeypatch):
    monkeypatch.setattr("oboete_memory.briefing.ROOM", 20)
    for topic in ("zithers", *(f"route {n}" for n in range(10))):
        await bot.memory.add("ann", "favorite_topic", topic, "en")
    assert "zithers" not in bot.scribe.prompt()
    await bot.scribe.hear("Is a zither hard to tune?")
    assert "zithers" in bot.scribe.prompt()


async def test_a_read_out_is_over_once_the_talk_has_gone_on_elsewhere(bot):
    await bot.exchange("I love jazz")
    async with Scribe.open(bot.memory, "ann") as on_another_server:
        await on_another_server.hear("I love hiking")
    assert "hiking" in (await bot.exchange(ACCEPT)).say
    assert await bot.saved() == []
