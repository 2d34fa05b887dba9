"""The SQLite file itself: opening it safely, transactions, and erasing down to the bytes."""

import asyncio
import logging
import os
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import aiosqlite

from memory.store import StoreError

APPLICATION_ID = int.from_bytes(b"OBOE")
FORMAT_VERSION = 1
LOCK_WAIT = 2.0  # seconds

_TABLES = {"users", "preference_candidates", "accepted_preferences", "events", "owed_scrubs"}
_SETTINGS = """
    PRAGMA journal_mode = WAL;  -- a reader, such as the sqlite3 shell, blocks no write
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA temp_store = MEMORY;  -- VACUUM makes no copy in the temporary folder
"""
_REASONS = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "foreign",
}
_EXPLANATIONS = {
    "full": "cannot grow: the disk is full",
    "locked": "is locked by another program",
    "damaged": "is damaged. Restore a backup, or move it away to start afresh",
    "foreign": "is not an Oboete memory file. Name another one with --db",
    "newer": "was written by a newer Oboete. Upgrade, or name another file with --db",
    "unavailable": "is not a file that you may read and write",
}

# At DEBUG, aiosqlite logs each statement's parameters, which are the user's words.
logging.getLogger("aiosqlite").setLevel(logging.INFO)

# Columns declared as UTC_TEXT come back as datetimes.
sqlite3.register_converter("UTC_TEXT", lambda text: datetime.fromisoformat(text.decode()))


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


class MemoryFile:
    """One connection. Every failure leaves it as a StoreError that names the file."""

    def __init__(self, path: Path, db: aiosqlite.Connection) -> None:
        self._path = path
        self._db = db
        # Held around every use, or one task would read another's uncommitted work.
        self.lock = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, *, create: bool) -> AsyncIterator[Self]:
        """Without `create`, a missing file reads as an empty one, and stays missing."""
        with _translated(path):
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            on_disk = path.exists()
            blank = not on_disk or await _inspect(path)
            if on_disk and path.stat().st_mode & 0o077:
                path.chmod(0o600)  # SQLite gives the WAL the same mode
            db = await _connect(path, "rw" if on_disk else "memory")
        try:
            with _translated(path):
                await db.executescript(_SETTINGS + (_creation() if blank else ""))
            file = cls(path, db)
            # A crash in mid-commit leaves words in the WAL that no row accounts for.
            with suppress(StoreError):
                await file._empty_wal()
            yield file
        finally:
            await db.close()

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        with _translated(self._path):
            return list(await self._db.execute_fetchall(sql, parameters))

    @asynccontextmanager
    async def transaction(self, *, write: bool = True) -> AsyncIterator[None]:
        async with self.lock:
            try:
                await self.run("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                await self.run("COMMIT")
            except BaseException:
                with _translated(self._path):
                    await self._db.rollback()
                raise

    async def scrub(self, patience: float) -> bool:
        """Pay what is in `owed_scrubs`. False if a reader or a full disk is still in the way."""
        deadline = time.monotonic() + patience
        while True:
            with suppress(StoreError):
                async with self.lock:
                    if await self._try_to_scrub():
                        return True
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.02)

    async def _try_to_scrub(self) -> bool:
        [(owed,)] = await self.run("SELECT max(id) FROM owed_scrubs")
        if not owed:
            return True
        # Under a long reader, each further try would add a copy of the file to the WAL.
        if not await self._empty_wal():
            return False
        # secure_delete misses the copies that SQLite leaves when it moves rows between pages.
        await self.run("VACUUM")
        if not await self._empty_wal():
            return False
        await self.run("DELETE FROM owed_scrubs WHERE id <= ?", owed)
        return True

    async def _empty_wal(self) -> bool:
        try:
            # A checkpoint that waits for a reader holds up every writer meanwhile.
            await self.run("PRAGMA busy_timeout = 0")
            [(busy, _, _)] = await self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            await self.run(f"PRAGMA busy_timeout = {LOCK_WAIT * 1000:.0f}")
        return not busy


def _connect(path: Path, mode: str) -> aiosqlite.Connection:
    return aiosqlite.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        timeout=LOCK_WAIT,
        isolation_level=None,
        detect_types=sqlite3.PARSE_DECLTYPES,
    )


def _creation() -> str:
    return f"""
        BEGIN IMMEDIATE;
        {Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")}
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT_VERSION};
        COMMIT;
    """


async def _inspect(path: Path) -> bool:
    """Refuse a file that is not ours to write. True if it is blank."""
    if not (path.is_file() and os.access(path, os.R_OK | os.W_OK)):
        raise _refusal(path, "unavailable")
    # Closing a writable connection folds an existing WAL into the file, while a read-only one
    # leaves a new WAL lying beside it.
    mode = "ro" if Path(f"{path.resolve()}-wal").exists() else "rw"
    async with _connect(path, mode) as db:
        file = MemoryFile(path, db)
        await file.run("BEGIN")
        names = {name for (name,) in await file.run("SELECT name FROM sqlite_master")}
        [(application,)] = await file.run("PRAGMA application_id")
        [(version,)] = await file.run("PRAGMA user_version")
        # SQLite takes any file of one byte for an empty database.
        if not (names or application or version or path.stat().st_size == 1):
            return True
        if application != APPLICATION_ID:
            raise _refusal(path, "foreign")
        if version > FORMAT_VERSION:
            raise _refusal(path, "newer")
        if _TABLES - names or await file.run("PRAGMA quick_check(1)") != [("ok",)]:
            raise _refusal(path, "damaged")
    return False


@contextmanager
def _translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if reason := _REASONS.get(primary_code):
            raise _refusal(path, reason) from error
        raise StoreError("unavailable", f"{path} cannot be used: {error}") from error


def _refusal(path: Path, reason: str) -> StoreError:
    return StoreError(reason, f"{path} {_EXPLANATIONS[reason]}.")
