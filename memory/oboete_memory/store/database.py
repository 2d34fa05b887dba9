"""What the store asks of a database. The transactions themselves are the same on each."""

import hashlib
import re
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from oboete_memory.store import Listener, StoreError
from oboete_memory.store.location import Location
from oboete_memory.text import folded

LOCK_WAIT = 2.0  # seconds

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Dialect(NamedTuple):
    """The few pieces of SQL that the databases do not share."""

    overdue: str  # whether `expires_at` is not after a parameter
    pending: str  # the table of candidates, for looking up one user's pending ones
    plans_before: str  # a FROM and a WHERE, for the plans whose day is before a parameter


class Database(Protocol):
    """Every failure leaves it as a StoreError that names the database, and quotes no data."""

    dialect: Dialect

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        """Within `reading` or `writing`. Each parameter is a ?, and is stored as `storable`."""

    def reading(self, *, at_one_moment: bool = True) -> AbstractAsyncContextManager[None]: ...

    def writing(
        self, user: str | None, *, rebuild: bool = False
    ) -> AbstractAsyncContextManager[None]:
        """A transaction, during which nobody else writes for this user, or for any it claims.

        With `rebuild`, the next scrub also reaches what is not a user's words, such as names.
        """

    async def claim(self, user: str) -> bool:
        """False, at once, if another transaction has that user."""

    def batches(self, users: Collection[str]) -> list[list[str]]:
        """How one sweep divides these users among its transactions."""

    async def listen(self, listener: Listener) -> None:
        """Tell it of all that other processes have committed by now. The caller polls this."""

    async def scrub(self, patience: float) -> bool: ...

    async def copy_to(self, empty_file: Path) -> None: ...


@asynccontextmanager
async def open_database(location: Location, *, create: bool) -> AsyncIterator[Database]:
    """Only the driver that is needed gets imported."""
    opening: AbstractAsyncContextManager[Database]
    if isinstance(location, Path):
        from oboete_memory.store.sqlite.file import MemoryFile

        opening = MemoryFile.open(location, create=create)
    else:
        try:
            from oboete_memory.store.postgres.database import PostgresDatabase
        except ModuleNotFoundError as error:
            advice = f"{location} needs {error.name}: install oboete-memory[postgresql]."
            raise StoreError("unavailable", advice) from error
        opening = PostgresDatabase.open(location)
    async with opening as database:
        yield database


def storable(value: Any) -> Any:
    """What every database holds alike: no NUL or lone surrogate, and UTC to the millisecond."""
    if isinstance(value, str):
        return _UNSTORABLE.sub(REPLACEMENT, value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(microsecond=value.microsecond // 1000 * 1000)
    return value


def folded_id(user: str) -> str:
    """By which names that differ only in case or width are found. It fits any index."""
    return folded(user)[:200]


def topic(user: str) -> str:
    """Stands for a user in a notification, which anyone who can connect may hear."""
    return hashlib.sha256(storable(user).encode()).hexdigest()
