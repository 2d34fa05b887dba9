"""Load on the memory routes, from bots that keep books on what they were told."""

import asyncio
import itertools
from contextlib import asynccontextmanager

from tests.support.caller import bearer
from tests.support.echo_service import until
from tests.support.gateway import TOKEN

BOTS = 3
PAUSE = 0.1  # seconds, before each request


class Bots:
    """Each user says that they love hiking. One in two then consents, and the rest nearly do."""

    def __init__(self, fleet, name):
        self.consented, self.told_saved, self.proposed_to = set(), set(), set()
        self._fleet, self._name = fleet, name
        self._numbers = itertools.count()

    async def work(self):
        for number in self._numbers:
            await self._converse(f"{self._name}-{number}", consents=number % 2, hears=number % 4)

    async def save_more(self):
        goal = len(self.told_saved) + BOTS
        await until(lambda: len(self.told_saved) >= goal, 60)

    def audit(self):
        rows = self._fleet.saved(f"gateway:{self._name}-%")
        saved = {user.removeprefix("gateway:") for user, _ in rows}
        assert self.told_saved <= saved, "lost, although it was acknowledged"
        assert len(rows) == len(saved), "saved twice"
        assert saved <= self.consented, "saved without consent"
        assert self.proposed_to - self.consented

    async def _converse(self, user, consents, hears):
        offer = await self._post(user, "turns", turn_id="1", text="I love hiking.", lang="en")
        if not offer.get("say_id"):
            return
        self.proposed_to.add(user)
        if hears:
            await self._post(user, "played", say_id=offer["say_id"])
        if consents:
            self.consented.add(user)
        text = "Save this preference." if consents or not hears else "Yes."
        for _ in range(2):  # as if the first answer had been lost on its way
            answer = await self._post(user, "turns", turn_id="2", text=text, lang="en")
            if (answer.get("say") or "").startswith("Saved"):
                self.told_saved.add(user)

    async def _post(self, user, route, **body):
        """Tries again for as long as a server or the store is away."""
        url, headers = f"{self._fleet.url}/v1/memory/{route}", bearer(TOKEN) | {"X-User-Id": user}
        while True:
            await asyncio.sleep(PAUSE)
            request = self._fleet.http.post(url, headers=headers, json=body | {"conversation": "1"})
            async with request as response:
                if response.status not in (502, 503):
                    moved = (route, response.status) == ("played", 404)  # to another server
                    assert response.ok or moved, await response.text()
                    return await response.json()


@asynccontextmanager
async def under_load(fleet, name):
    """They save before the block, and again after it. Then their books must match the database."""
    bots = Bots(fleet, name)
    async with asyncio.TaskGroup() as group:
        working = [group.create_task(bots.work()) for _ in range(BOTS)]
        await bots.save_more()
        yield
        await bots.save_more()
        for task in working:
            task.cancel()
    bots.audit()
