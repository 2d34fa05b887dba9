"""The SQLite file itself: transactions, erasing down to the bytes, and noticing a replacement.

The WAL is emptied after every write. So the file is whole by itself, whoever copies or moves it,
and nothing is left beside it that could be applied to a file that takes its place.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import aiosqlite

from oboete_memory.store import Listener, StoreError
from oboete_memory.store.database import LOCK_WAIT, Dialect
from oboete_memory.store.sqlite.connection import (
    check_version,
    connect,
    parameter,
    refusal,
    translated,
    wal_of,
)


class _Look(NamedTuple):
    """What the file system shows of a file."""

    inode: int
    size: int
    modified: int


def _look_at(path: Path) -> _Look | None:
    with translated(path), suppress(FileNotFoundError):
        status = path.stat()
        return _Look(status.st_ino, status.st_size, status.st_mtime_ns)
    return None


def _inode(path: Path) -> int | None:
    return look.inode if (look := _look_at(path)) else None


class MemoryFile:
    """A `Database` of one connection, and one writer at a time."""

    dialect = Dialect(
        overdue="julianday(expires_at) <= julianday(?)",
        pending="preference_candidates INDEXED BY pending_candidates",
        # Naming the padding lets the index go straight to the day.
        plans_before="accepted_preferences INDEXED BY plans_by_day"
        " WHERE padding = zeroblob(4096) AND day < ?",
    )

    def __init__(self, path: Path, db: aiosqlite.Connection) -> None:
        self._path, self._wal = path, wal_of(path)
        self._db: aiosqlite.Connection | None = db
        self._seen, self._wal_inode = _look_at(path), _inode(self._wal)
        self._lock = asyncio.Lock()  # or one task would read another's uncommitted work
        self._listener: Listener | None = None
        self._data_version: int | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, *, create: bool) -> AsyncIterator[Self]:
        """Without `create`, a missing file reads as an empty one, and stays missing."""
        check_version(path)
        with translated(path):
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
        file = cls(path, await connect(path, may_be_blank=True))
        try:
            yield file
        finally:
            await file._close()

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        assert self._db
        with translated(self._path):
            return list(await self._db.execute_fetchall(sql, [*map(parameter, parameters)]))

    @asynccontextmanager
    async def reading(self, *, at_one_moment: bool = True) -> AsyncIterator[None]:
        async with self._current(), self._transaction("BEGIN"):
            yield

    @asynccontextmanager
    async def writing(self, user: str | None, *, rebuild: bool = False) -> AsyncIterator[None]:
        async with self._current():
            async with self._transaction("BEGIN IMMEDIATE"):
                earlier_debt = await self._newest_debt()
                yield
                if not rebuild:
                    await self.run("UPDATE owed_scrubs SET zeroed = 1 WHERE id > ?", earlier_debt)
            if self._seen and _inode(self._path) != self._seen.inode:
                raise refusal(self._path, "missing")  # The commit went to a file that is gone.
            with suppress(StoreError):  # It stands, and the next scrub tries again.
                await self._empty_wal()

    async def claim(self, user: str) -> bool:
        return True

    def batches(self, users: Collection[str]) -> list[list[str]]:
        """All at once, since each transaction costs a sync."""
        return [[*users]] if users else []

    async def listen(self, listener: Listener) -> None:
        async with self.reading():
            self._listener = listener
            await self._notice_other_writers()

    async def _notice_other_writers(self) -> None:
        """SQLite says that another connection has written, but not for whom."""
        [(version,)] = await self.run("PRAGMA data_version")
        if self._listener and version != self._data_version:
            [(last_event_id,)] = await self.run("SELECT coalesce(max(id), 0) FROM events")
            self._data_version = version
            self._listener.all_changed(last_event_id)

    async def copy_to(self, empty_file: Path) -> None:
        async with self._current():
            await self.run("VACUUM INTO ?", str(empty_file))

    async def scrub(self, patience: float) -> bool:
        """Pay what is in `owed_scrubs`. False if a reader or a full disk is still in the way."""
        deadline = time.monotonic() + patience
        while True:
            with suppress(StoreError):
                async with self._current():
                    if await self._try_to_scrub():
                        return True
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.02)

    async def _try_to_scrub(self) -> bool:
        debt = await self._newest_debt()
        # Even with no debt: a crash in mid-commit leaves words there that no row accounts for.
        if not await self._empty_wal():
            return not debt
        if not debt:
            return True
        if await self.run("SELECT 1 FROM owed_scrubs WHERE NOT zeroed"):
            await self.run("VACUUM")
            if not await self._empty_wal():
                return False
        await self.run("DELETE FROM owed_scrubs WHERE id <= ?", debt)
        await self._empty_wal()
        return True

    async def _newest_debt(self) -> int:
        [(debt,)] = await self.run("SELECT coalesce(max(id), 0) FROM owed_scrubs")
        return int(debt)

    async def _empty_wal(self) -> bool:
        if not (wal := _look_at(self._wal)) or not wal.size:
            return True
        try:
            # A checkpoint that waits for a reader holds up every writer meanwhile.
            await self.run("PRAGMA busy_timeout = 0")
            [(busy, _, _)] = await self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            await self.run(f"PRAGMA busy_timeout = {LOCK_WAIT * 1000:.0f}")
        look = _look_at(self._path)
        if look and self._seen and look.inode == self._seen.inode:
            self._seen = look
        return not busy

    @asynccontextmanager
    async def _transaction(self, begin: str) -> AsyncIterator[None]:
        assert self._db
        try:
            await self.run(begin)
            yield
            await self.run("COMMIT")
        except BaseException:
            with translated(self._path):
                await self._db.rollback()
            raise

    @asynccontextmanager
    async def _current(self) -> AsyncIterator[None]:
        """Sole use of a connection to whatever is at the path now."""
        async with self._lock:
            if self._seen:
                if not (look := _look_at(self._path)):
                    raise refusal(self._path, "missing")
                if not self._db or (look, _inode(self._wal)) != (self._seen, self._wal_inode):
                    await self._reopen(look, replaced=look.inode != self._seen.inode)
            yield

    async def _reopen(self, look: _Look, replaced: bool) -> None:
        """Another Oboete's write looks the same as a backup copied over the file, and SQLite
        notices only the first. A new connection trusts nothing that the old one had cached.
        """
        if replaced and self._db and _inode(self._wal) == self._wal_inode:
            with translated(self._path):  # These belong to the old file.
                self._wal.unlink(missing_ok=True)
                Path(f"{self._path.resolve()}-shm").unlink(missing_ok=True)
        await self._close()
        self._db = await connect(self._path, may_be_blank=False, thorough=replaced)
        self._data_version = None
        await self._notice_other_writers()
        self._seen, self._wal_inode = look, _inode(self._wal)

    async def _close(self) -> None:
        db, self._db = self._db, None
        if db:
            await db.close()
