"""The SQLite file itself: opening it safely, transactions, and erasing down to the bytes."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memory.store import StoreError

APPLICATION_ID = int.from_bytes(b"OBOE")
FORMAT_VERSION = 1
LOCK_WAIT = 2.0  # seconds

_TABLES = {"users", "preference_candidates", "accepted_preferences", "events", "owed_scrubs"}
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
}

# Columns declared as UTC_TEXT come back as datetimes.
sqlite3.register_converter("UTC_TEXT", lambda text: datetime.fromisoformat(text.decode()))


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


class MemoryFile:
    """One connection. Every failure leaves it as a StoreError that names the file."""

    def __init__(self, path: Path, *, create: bool) -> None:
        """Without `create`, a missing file reads as an empty one, and stays missing."""
        self.path = path
        with self._translated():
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            on_disk = path.exists()
            blank = not on_disk or self._inspect()
            if on_disk and path.stat().st_mode & 0o077:
                path.chmod(0o600)  # SQLite gives the WAL the same mode
            self._db = self._connect("rw" if on_disk else "memory")
            try:
                self._prepare(blank)
            except sqlite3.Error:
                self._db.close()
                raise

    def run(self, sql: str, *parameters: object) -> list[Any]:
        with self._translated():
            return self._db.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        with self._translated(), self._db:
            yield

    def scrub(self, patience: float) -> bool:
        """Pay what is in `owed_scrubs`. False if a reader or a full disk is still in the way."""
        deadline = time.monotonic() + patience
        while owed := self.run("SELECT max(id) FROM owed_scrubs")[0][0]:
            with suppress(StoreError), self._without_waiting():
                # secure_delete misses the copies that SQLite leaves when it moves rows between
                # pages, hence the VACUUM. It waits for an empty WAL, or else each try under a
                # long reader would add another copy of the whole file there.
                if self._empty_wal():
                    self.run("VACUUM")
                    if self._empty_wal():
                        self.run("DELETE FROM owed_scrubs WHERE id <= ?", owed)
                        return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.01)
        return True

    def close(self) -> None:
        self._db.close()

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?mode={mode}"
        return sqlite3.connect(
            uri,
            uri=True,
            timeout=LOCK_WAIT,
            isolation_level=None,
            detect_types=sqlite3.PARSE_DECLTYPES,
        )

    def _inspect(self) -> bool:
        """Refuse a file that is not ours to write. True if it is blank."""
        # Closing a writable connection folds an existing WAL into the file, while a read-only
        # one leaves a new WAL lying beside it.
        mode = "ro" if Path(f"{self.path.resolve()}-wal").exists() else "rw"
        with closing(self._connect(mode)) as db:
            db.execute("BEGIN")
            names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            (application,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            # SQLite takes any file of one byte for an empty database.
            if not (names or application or version or self.path.stat().st_size == 1):
                return True
            if application != APPLICATION_ID:
                raise self._refusal("foreign")
            if version > FORMAT_VERSION:
                raise self._refusal("newer")
            if _TABLES - names or db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._refusal("damaged")
        return False

    def _prepare(self, blank: bool) -> None:
        self._db.executescript(
            """
            PRAGMA journal_mode = WAL;  -- a reader, such as the sqlite3 shell, blocks no write
            PRAGMA synchronous = FULL;
            PRAGMA secure_delete = ON;
            PRAGMA foreign_keys = ON;
            PRAGMA temp_store = MEMORY;  -- VACUUM makes no copy in the temporary folder
            """
        )
        if blank:
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            self._db.executescript(
                f"""
                BEGIN IMMEDIATE;
                {schema}
                PRAGMA application_id = {APPLICATION_ID};
                PRAGMA user_version = {FORMAT_VERSION};
                COMMIT;
                """
            )

    def _empty_wal(self) -> bool:
        [(busy, _, _)] = self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy

    @contextmanager
    def _without_waiting(self) -> Iterator[None]:
        """A checkpoint that waits for a reader holds up every writer meanwhile."""
        self.run("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            self.run(f"PRAGMA busy_timeout = {LOCK_WAIT * 1000:.0f}")

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if reason := _REASONS.get(primary_code):
                raise self._refusal(reason) from error
            raise StoreError("unavailable", f"{self.path} cannot be used: {error}") from error

    def _refusal(self, reason: str) -> StoreError:
        return StoreError(reason, f"{self.path} {_EXPLANATIONS[reason]}.")
