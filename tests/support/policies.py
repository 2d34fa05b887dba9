"""A policy with kinds of its own, and a conversation under it."""

from contextlib import asynccontextmanager

from oboete_memory import Memory, Policy, Scribe
from oboete_memory.preferences import OWNER
from tests.support.data import TESTS
from tests.support.dialogues import Clock

POLICY_FILE = TESTS / "memory" / "policy" / "policy.toml"
POLICY = Policy.load(POLICY_FILE)


class Bot:
    def __init__(self, memory, scribe):
        self.memory, self.scribe = memory, scribe

    async def say(self, *texts):
        """What memory says after the last of them. All that it says is heard whole."""
        for text in texts:
            answer = await self.scribe.hear(text)
            self.scribe.played(answer.say_id)
        return answer.say

    async def add(self, lang="en", **values):
        for key, value in values.items():
            await self.memory.add(OWNER, key, value, lang)

    async def saved(self):
        return sorted(each.value for each in (await self.memory.snapshot(OWNER)).saved)


@asynccontextmanager
async def bot_with(policy, db, lang="en"):
    """Its clock is `bot.memory.now`."""
    async with (
        Memory.open(db, policy=policy, clock=Clock()) as memory,
        Scribe.open(memory, OWNER, lang) as scribe,
    ):
        yield Bot(memory, scribe)
