"""The `events` table, which is the audit trail, and telling a listener what has been written."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import timedelta

from oboete_memory.store import Clock, Listener, Request, StoredEvent, StoreError
from oboete_memory.store.database import Database, storable, topic

_DETAILS = "user_id, candidate_id, request_id, source_turn_id, key, reason"
_COLUMNS = f"event, at, {_DETAILS}"
_MOST_NEWS = 100  # of one user. More is a restored past or an import, and the snapshot tells of it.
_DROPPED_AT_ONCE = 5000

_written: ContextVar[dict[int, StoredEvent]] = ContextVar("written")  # by this transaction


class EventLog:
    def __init__(self, db: Database, clock: Clock, days_kept: int) -> None:
        self._db = db
        self._lifetime = timedelta(days=days_kept)
        self._clock = clock
        self._listener: Listener | None = None

    async def listen(self, listener: Listener) -> None:
        self._listener = listener
        await self._db.listen(listener)

    @asynccontextmanager
    async def writing(self, user: str | None, *, rebuild: bool = False) -> AsyncIterator[None]:
        """The database's transaction, of which the listener hears once it has ended."""
        written: dict[int, StoredEvent] = {}
        outer = _written.set(written)
        try:
            async with self._db.writing(user, rebuild=rebuild):
                yield
        except StoreError as error:
            if error.reason == "uncertain":
                self._note_changed(user, *(event.user_id for event in written.values()))
            raise
        finally:
            _written.reset(outer)
        self._note_changed(user)
        if self._listener:
            for event_id, event in sorted(written.items()):
                self._listener.changed(topic(event.user_id), event_id)
                self._listener.logged(event)

    def _note_changed(self, *users: str | None) -> None:
        if self._listener:
            for user in filter(None, users):
                self._listener.changed(topic(user))

    async def add_for_request(self, request: Request, event: str, reason: str) -> None:
        """Writes nothing for a user who was removed while the extraction ran."""
        await self._add(
            event,
            "user_id, NULL, ?, ?, NULL, ? FROM users WHERE user_id = ?",
            request.request_id,
            request.source_turn_id,
            reason,
            request.user_id,
        )

    async def add_for_candidate(
        self, user: str, candidate_id: str, event: str, reason: str | None = None
    ) -> None:
        await self._add(
            event,
            "user_id, candidate_id, request_id, source_turn_id, key, ?"
            " FROM preference_candidates WHERE user_id = ? AND candidate_id = ?",
            reason,
            user,
            candidate_id,
        )

    async def add_for_forgetting_all(self, user: str) -> None:
        await self._add(
            "preference_forgotten",
            "c.user_id, candidate_id, request_id, source_turn_id, c.key, NULL"
            " FROM accepted_preferences AS p JOIN preference_candidates AS c USING (candidate_id)"
            " WHERE p.user_id = ? ORDER BY p.rowid",
            user,
        )

    async def _add(self, event: str, details: str, *parameters: object) -> None:
        at = storable(self._clock())
        sql = f"INSERT INTO events ({_COLUMNS}) SELECT ?, ?, {details} RETURNING id, {_DETAILS}"
        for event_id, *row in await self._db.run(sql, event, at, *parameters):
            _written.get()[event_id] = StoredEvent(event, at, *row)

    async def trace(
        self, user: str, request_id: str | None, turn_id: str | None
    ) -> list[StoredEvent]:
        wanted = {"user_id": user, "request_id": request_id, "source_turn_id": turn_id}
        given = {f"{column} = ?": value for column, value in wanted.items() if value is not None}
        sql = f"SELECT {_COLUMNS} FROM events WHERE {' AND '.join(given)} ORDER BY id"
        return [StoredEvent(*row) for row in await self._db.run(sql, *given.values())]

    async def after(self, user: str, event_id: int) -> dict[int, StoredEvent]:
        """Ids may commit out of order, but not one user's, whose writes take turns."""
        sql = f"SELECT id, {_COLUMNS} FROM events WHERE user_id = ? AND id > ?"
        rows = await self._db.run(f"{sql} ORDER BY id DESC LIMIT {_MOST_NEWS}", user, event_id)
        return {row[0]: StoredEvent(*row[1:]) for row in reversed(rows)}

    async def has_old(self) -> bool:
        sql = "SELECT 1 FROM events WHERE at <= ? LIMIT 1"
        return bool(await self._db.run(sql, self._clock() - self._lifetime))

    async def drop_some_old(self) -> bool:
        """Whether there may be more."""
        old = f"SELECT user_id, id FROM events WHERE at <= ? LIMIT {_DROPPED_AT_ONCE}"
        sql = f"DELETE FROM events WHERE (user_id, id) IN ({old}) RETURNING 1"
        return len(await self._db.run(sql, self._clock() - self._lifetime)) == _DROPPED_AT_ONCE
