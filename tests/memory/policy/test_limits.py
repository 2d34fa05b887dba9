"""A policy's expiry, retention and budget of questions."""

import pytest

from oboete_memory import Budget, Memory, Policy, Retention
from oboete_memory.preferences import OWNER
from oboete_memory.store.transactions import SqlStore
from tests.support.dialogues import ACCEPT, Clock, GatedExtractor, conversation
from tests.support.policies import bot_with
from tests.support.stores import on_disk, pend


@pytest.mark.parametrize(("expiry", "wait", "saved"), [(1, 1, []), (60, 59, ["jazz"])])
async def test_a_candidate_lasts_as_long_as_the_policy_says(db, expiry, wait, saved):
    async with bot_with(Policy(expiry_minutes=expiry), db) as bot:
        await bot.say("I love jazz")
        bot.memory.now.advance(minutes=wait)
        await bot.say(ACCEPT)
        assert await bot.saved() == saved


async def test_a_backup_holds_no_candidate_however_long_it_would_last(db, tmp_path):
    async with SqlStore.open(db, policy=Policy(expiry_minutes=1440)) as store:
        await pend(store, "zydeco")
    async with SqlStore.open(db) as store:
        await store.backup(tmp_path / "copy")
    assert b"zydeco" not in on_disk(tmp_path / "copy")


async def test_plans_and_events_go_as_early_as_the_policy_says(db):
    async with bot_with(Policy(retention=Retention(event_days=1, plan_days=0)), db) as bot:
        await bot.add(plan="I have an exam tomorrow", favorite_topic="jazz")
        bot.memory.now.advance(days=3)
        await bot.memory.refresh()
        assert await bot.saved() == ["jazz"]
    async with SqlStore.open(db, clock=bot.memory.now) as store:
        assert [each.reason for each in await store.events(OWNER)] == ["past"]


@pytest.mark.parametrize(
    ("budget", "in_passing", "at_the_goodbye"),
    [(Budget(), 1, 2), (Budget(1, 0, 2), 4, 0), (Budget(1, 2, 0), 2, 0), (Budget(9, 0, 3), 1, 3)],
)
async def test_questions_keep_to_the_budget(db, budget, in_passing, at_the_goodbye):
    extractor = GatedExtractor()
    async with (
        Memory.open(db, extractor, policy=Policy(budget=budget), clock=Clock()) as memory,
        conversation(memory, extractor) as talk,
    ):
        offers = []
        for thing in ("a cat", "a kayak", "a piano", "a garden"):
            await talk.say(f"I have {thing}")
            offers.append(talk.pause())
        assert sum(map(bool, offers)) == in_passing
        await talk.say("Goodbye")
        talk.dialogue.goodbye()
        offered = 0
        while talk.pause():
            offered += 1
            await talk.say(ACCEPT)
        assert offered == at_the_goodbye
