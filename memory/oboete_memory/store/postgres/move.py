"""Moving a memory file into PostgreSQL: whole, checked, and in one transaction."""

import hashlib
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Any

from oboete_memory.preferences import OWNER
from oboete_memory.store import StoreError
from oboete_memory.store.database import Database, storable
from oboete_memory.store.location import Url
from oboete_memory.store.postgres.database import PostgresDatabase
from oboete_memory.store.sqlite.file import MemoryFile

DEADLINE = 60.0  # seconds, for each statement
BATCH = 1000  # rows

# In the order that foreign keys need. The first column numbers the rows.
_TABLES = {
    "users": "rowid user_id folded_id created_at token_hash paused forgettings",
    "sessions": "rowid secret_hash user_id by_link created_at",
    "preference_candidates": "rowid candidate_id user_id request_id source_turn_id key"
    " proposed_value evidence status expires_at decided_at day",
    "accepted_preferences": "rowid id user_id key value evidence candidate_id accepted_at day"
    " followed_up",
    "events": "id event at user_id candidate_id request_id source_turn_id key reason",
}
_BOOLEANS = {"paused", "by_link", "followed_up"}  # SQLite has none.

Row = tuple[Any, ...]


async def move(path: Path, url: Url) -> dict[str, int] | None:
    """The number of rows in each table, or None if the same memory was moved there before.

    The file keeps what it holds. A database in use is refused: nobody can tell whether two users
    of one name are one person, or whether what it lacks has been forgotten since.
    """
    if not path.is_file():
        raise StoreError("missing", f"There is no memory file at {path}.")
    async with (
        MemoryFile.open(path, create=False) as source,
        PostgresDatabase.open(url, DEADLINE) as target,
        source.reading(),
        target.writing(None),
    ):
        await target.run(f"LOCK oboete_moves, {', '.join(_TABLES)} IN EXCLUSIVE MODE")
        fingerprint = await _fingerprint(source)
        if await target.run("SELECT FROM oboete_moves WHERE fingerprint = ?", fingerprint):
            return None
        if await _in_use(target):
            advice = "Name an empty one, or use `oboete memory export` and `import` for one user."
            raise StoreError("unavailable", f"{url} is in use, so nothing was moved. {advice}")
        await target.run("DELETE FROM users")
        await target.run("INSERT INTO oboete_moves VALUES (?)", fingerprint)
        counts = {}
        for table in _TABLES:
            counts[table], checksum = await _copy(source, target, table)
            if await _read_back(target, table) != (counts[table], checksum):
                raise StoreError("damaged", f"{url} changed the {table}, so nothing was moved.")
        return counts


async def _fingerprint(source: Database) -> str:
    """Of who is there and what they have saved, which time alone hardly changes."""
    users = await source.run("SELECT user_id, created_at, token_hash, paused FROM users")
    saved = await source.run("SELECT candidate_id FROM accepted_preferences")
    return hashlib.sha256(ascii(sorted(map(ascii, users + saved))).encode()).hexdigest()


async def _in_use(target: Database) -> bool:
    """A server that was only started and stopped leaves an owner who has nothing."""
    others = "SELECT FROM users WHERE user_id != ? OR token_hash IS NOT NULL OR paused"
    rest = (f"SELECT FROM {table}" for table in _TABLES if table != "users")
    return bool(await target.run(f"{' UNION ALL '.join([others, *rest])} LIMIT 1", OWNER))


async def _copy(source: Database, target: Database, table: str) -> tuple[int, int]:
    columns = _TABLES[table].split()
    count = checksum = 0
    async for rows in _batches(source, table):
        values = ", ".join([f"({', '.join('?' * len(columns))})"] * len(rows))
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES {values}"
        await target.run(sql, *(value for row in rows for value in row))
        count, checksum = count + len(rows), checksum + _checksum(rows)
    sequence = f"pg_get_serial_sequence('{table}', '{columns[0]}')"
    await target.run(f"SELECT setval({sequence}, max({columns[0]})) FROM {table}")
    return count, checksum


async def _batches(source: Database, table: str) -> AsyncIterator[list[Row]]:
    columns, last = _TABLES[table].split(), 0
    sql = f"SELECT {', '.join(columns)} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {BATCH}"
    casts = [bool if column in _BOOLEANS else storable for column in columns]
    while rows := await source.run(sql, last):
        yield [tuple(cast(value) for cast, value in zip(casts, row, strict=True)) for row in rows]
        last = rows[-1][0]


async def _read_back(target: Database, table: str) -> tuple[int, int]:
    columns = ", ".join(_TABLES[table].split())
    await target.run(f"DECLARE moved_{table} CURSOR FOR SELECT {columns} FROM {table}")
    count = checksum = 0
    while rows := await target.run(f"FETCH {BATCH} FROM moved_{table}"):
        count, checksum = count + len(rows), checksum + _checksum(rows)
    return count, checksum


def _checksum(rows: Iterable[Row]) -> int:
    """The same in any order."""
    return sum(map(hash, rows))
