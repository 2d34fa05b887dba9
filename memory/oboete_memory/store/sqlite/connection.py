"""Opening a memory file safely, and putting SQLite's failures into words."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path

import aiosqlite

from oboete_memory.store import StoreError
from oboete_memory.store.database import LOCK_WAIT, folded_id, storable
from oboete_memory.store.sqlite import schema

OLDEST_SQLITE = (3, 35)  # for RETURNING

_SETTINGS = """
    PRAGMA page_size = 4096;  -- what the schema's padding is sized for
    PRAGMA journal_mode = WAL;  -- a reader, such as the sqlite3 shell, blocks no write
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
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
    "missing": "has gone. Put it back, or start Oboete again to begin a new one",
    "unavailable": "is not a file that you may read and write",
}

# At DEBUG, aiosqlite logs each statement's parameters, which are the user's words.
logging.getLogger("aiosqlite").setLevel(logging.INFO)

# Columns declared as UTC_TEXT come back as datetimes, and DAY_TEXT as dates.
sqlite3.register_converter("UTC_TEXT", lambda text: datetime.fromisoformat(text.decode()))
sqlite3.register_converter("DAY_TEXT", lambda text: date.fromisoformat(text.decode()))


def parameter(value: object) -> object:
    value = storable(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds")
    return value.isoformat() if isinstance(value, date) else value


def check_version(path: Path) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            "unavailable",
            f"{path} needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or newer, and this Python has"
            f" {sqlite3.sqlite_version}. Use a Python with a newer one, or PostgreSQL.",
        )


def wal_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


async def connect(path: Path, *, may_be_blank: bool, thorough: bool = True) -> aiosqlite.Connection:
    """To a file in the current format. A missing one is stood in for by an empty one in RAM."""
    with translated(path):
        if on_disk := path.exists() or not may_be_blank:
            await _inspect(path, may_be_blank, thorough)
            if path.stat().st_mode & 0o077:
                path.chmod(0o600)  # SQLite gives the WAL the same mode
        db = await _connect(path, "rw" if on_disk else "memory")
        try:
            await db.executescript(_SETTINGS)
            await db.create_function("folded_id", 1, folded_id)
            await schema.migrate(_runner(db))
            await db.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            await db.close()
            raise
    return db


def _connect(path: Path, mode: str) -> aiosqlite.Connection:
    return aiosqlite.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        timeout=LOCK_WAIT,
        isolation_level=None,
        detect_types=sqlite3.PARSE_DECLTYPES,
    )


def _runner(db: aiosqlite.Connection) -> schema.Run:
    async def run(sql: str) -> list[tuple[object, ...]]:
        return [tuple(row) for row in await db.execute_fetchall(sql)]

    return run


async def _inspect(path: Path, may_be_blank: bool, thorough: bool) -> None:
    """Refuse a file that is not ours to write."""
    if not (path.is_file() and os.access(path, os.R_OK | os.W_OK)):
        raise refusal(path, "unavailable")
    # Closing a writable connection folds an existing WAL into the file, while a read-only one
    # leaves a new WAL lying beside it.
    async with _connect(path, "ro" if wal_of(path).exists() else "rw") as db:
        await db.execute("BEGIN")
        fault = await schema.diagnose(_runner(db), thorough)
    if fault == "blank" and path.stat().st_size == 1:  # SQLite takes any one byte for a database.
        fault = "foreign"
    if fault == "blank":  # A copy that is under way begins as an empty file.
        fault = None if may_be_blank else "missing"
    if fault:
        raise refusal(path, fault)


@contextmanager
def translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if reason := _REASONS.get(primary_code):
            raise refusal(path, reason) from error
        raise StoreError("unavailable", f"{path} cannot be used: {error}") from error


def refusal(path: Path, reason: str) -> StoreError:
    return StoreError(reason, f"{path} {_EXPLANATIONS[reason]}.")
