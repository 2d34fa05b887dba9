"""The `events` table: the audit trail, and how one process learns what another has done."""

from datetime import timedelta

from oboete_memory.store import Clock, News, Request, StoredEvent
from oboete_memory.store.sqlite.connection import stamp
from oboete_memory.store.sqlite.file import MemoryFile

_COLUMNS = "event, at, user_id, candidate_id, request_id, source_turn_id, key, reason"
_MOST_NEWS = 100  # More at once is a restored past or an import, and the snapshot tells of it.


class EventLog:
    def __init__(self, file: MemoryFile, clock: Clock, days_kept: int) -> None:
        self._lifetime = timedelta(days=days_kept)
        self._run = file.run
        self._clock = clock
        self._last_seen = 0
        self._data_version: int | None = None
        file.on_reopening.append(self._find_place_again)

    async def skip_to_end(self) -> None:
        [(self._last_seen,)] = await self._run("SELECT coalesce(max(id), 0) FROM events")
        await self.news()

    async def _find_place_again(self) -> None:
        """A restored backup ends earlier than the file that it replaces."""
        sql = "SELECT coalesce(max(id), 0) FROM events WHERE id <= ?"
        [(self._last_seen,)] = await self._run(sql, self._last_seen)
        self.note_unlogged_change()

    def note_unlogged_change(self) -> None:
        self._data_version = None

    async def add_for_request(self, request: Request, event: str, reason: str) -> None:
        """Writes nothing for a user who was removed while the extraction ran."""
        await self._run(
            f"INSERT INTO events ({_COLUMNS})"
            " SELECT ?, ?, user_id, NULL, ?, ?, NULL, ? FROM users WHERE user_id = ?",
            event,
            stamp(self._clock()),
            request.request_id,
            request.source_turn_id,
            reason,
            request.user_id,
        )

    async def add_for_candidate(
        self, user: str, candidate_id: str, event: str, reason: str | None = None
    ) -> None:
        await self._run(
            f"INSERT INTO events ({_COLUMNS})"
            " SELECT ?, ?, user_id, candidate_id, request_id, source_turn_id, key, ?"
            " FROM preference_candidates WHERE user_id = ? AND candidate_id = ?",
            event,
            stamp(self._clock()),
            reason,
            user,
            candidate_id,
        )

    async def add_for_forgetting_all(self, user: str) -> None:
        await self._run(
            f"INSERT INTO events ({_COLUMNS})"
            " SELECT 'preference_forgotten', ?, c.user_id, candidate_id, request_id,"
            " source_turn_id, c.key, NULL"
            " FROM accepted_preferences AS p JOIN preference_candidates AS c USING (candidate_id)"
            " WHERE p.user_id = ?",
            stamp(self._clock()),
            user,
        )

    async def trace(
        self, user: str, request_id: str | None, turn_id: str | None
    ) -> list[StoredEvent]:
        rows = await self._run(
            f"SELECT {_COLUMNS} FROM events WHERE user_id = ?"
            " AND request_id IS coalesce(?, request_id)"
            " AND source_turn_id IS coalesce(?, source_turn_id) ORDER BY id",
            user,
            request_id,
            turn_id,
        )
        return [StoredEvent(*row) for row in rows]

    async def news(self) -> News:
        [(version,)] = await self._run("PRAGMA data_version")
        sql = f"SELECT id, {_COLUMNS} FROM events WHERE id > ? ORDER BY id DESC LIMIT ?"
        rows = (await self._run(sql, self._last_seen, _MOST_NEWS))[::-1]
        unlogged, self._data_version = version != self._data_version, version
        if rows:
            self._last_seen = rows[-1][0]
        return News([StoredEvent(*row[1:]) for row in rows], unlogged)

    async def has_old(self) -> bool:
        return bool(await self._run("SELECT 1 FROM events WHERE at <= ? LIMIT 1", self._horizon()))

    async def drop_old(self) -> None:
        await self._run("DELETE FROM events WHERE at <= ?", self._horizon())

    def _horizon(self) -> str:
        return stamp(self._clock() - self._lifetime)
