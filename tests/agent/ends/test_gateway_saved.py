"""What is saved, and what is overheard, where there is no page and no greeting."""

import asyncio
from datetime import UTC

import pytest

from oboete_memory.extract.extractor import Extraction, Item
from tests.support.dialogues import ACCEPT
from tests.support.gateway import gateway

ANN = "gateway:ann"


@pytest.fixture
async def platform(tmp_path, monkeypatch):
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0.01)
    async with gateway(tmp_path / "memory.sqlite3") as platform:
        yield platform


async def test_a_hello_is_answered_with_the_name_and_once_with_a_past_plan(platform):
    await platform.memory.add(ANN, "preferred_name", "Annie", "en")
    await platform.memory.add(ANN, "plan", "I have an exam tomorrow", "en", UTC)
    platform.memory.now.advance(days=3)

    assert "Annie! You mentioned you had an exam. How did it go?" in await platform.say("Hello")
    async with asyncio.timeout(2):
        while not any(each.followed_up for each in (await platform.memory.snapshot(ANN)).saved):
            await asyncio.sleep(0.005)
    assert "exam" not in await platform.say("Hello", room="another")


async def test_overheard_facts_keep_to_the_budget_and_the_rest_wait_for_the_goodbye(platform):
    async def extract(turn):
        item = Item(key="about_me", value=turn.text, evidence=turn.text, sensitive=False)
        return Extraction(items=[item] if turn.text.startswith("I play") else [])

    platform.chat.extractor.extract = extract
    games = ["chess", "golf", "polo", "darts", "bridge"]
    replies = [await platform.say(f"I play {game}") for game in games]
    assert sum(game in reply for game, reply in zip(games, replies, strict=True)) == 1
    assert len(await platform.pending()) == 5

    assert "You play" in await platform.say("Goodbye")
    assert (await platform.say(ACCEPT, request_id="1")).count(
        "ou play"
    ) == 2  # the saved one, and the next
    assert (await platform.say(ACCEPT, request_id="2")).count("ou play") == 1
