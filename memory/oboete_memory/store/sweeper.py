"""What time erases: overdue candidates, past plans and old events. Any server may do it, once."""

from collections.abc import Collection
from datetime import datetime

from oboete_memory.store import Clock, StoreError
from oboete_memory.store.database import Database
from oboete_memory.store.event_log import EventLog
from oboete_memory.store.tables import Tables

_NOBODY = ""  # Whoever claims this user drops the old events.


class Sweeper:
    def __init__(self, db: Database, log: EventLog, tables: Tables, clock: Clock) -> None:
        self._db = db
        self._log = log
        self._tables = tables
        self._clock = clock

    async def sweep(self) -> None:
        # The writes follow a read, so an idle store never takes a lock.
        async with self._db.reading(at_one_moment=False):
            due, old_events = await self._tables.users_due(self._clock()), await self._log.has_old()
        for users in self._db.batches(due):
            await self._expire(users)
        while old_events:
            async with self._log.writing(None):
                old_events = await self._db.claim(_NOBODY) and await self._log.drop_some_old()

    async def expire_candidates(self, user: str, by: datetime) -> None:
        """Within a transaction that has the user."""
        for candidate_id in await self._tables.overdue(user, by):
            await self._tables.decide(user, candidate_id, "expired", "timeout")

    async def _expire(self, users: Collection[str]) -> None:
        """A user for whom someone else is writing is left to the next sweep."""
        try:
            async with self._log.writing(None):
                for user in users:
                    if await self._db.claim(user):
                        await self.expire_candidates(user, self._clock())
                        for plan in await self._tables.past_plans(user):
                            await self._tables.drop_plan(user, plan)
        except StoreError as error:
            if error.reason != "locked":
                raise
