"""Transactions on a pool of connections. Writers take turns by user, with advisory locks."""

import itertools
import random
import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import asyncpg

from oboete_memory.store import Listener, StoreError
from oboete_memory.store.database import Dialect, folded_id, storable, topic
from oboete_memory.store.location import Url
from oboete_memory.store.postgres import schema
from oboete_memory.store.postgres.connection import DEADLINE, create_pool, refusal, translated
from oboete_memory.store.postgres.notifications import Notifications

USERS_PER_SWEEP = 100


class PostgresDatabase:
    """See `Database` for what each method promises."""

    dialect = Dialect(
        overdue="expires_at <= ?",
        pending="preference_candidates",
        plans_before="accepted_preferences WHERE day < ?",
    )

    def __init__(self, url: Url, pool: asyncpg.Pool, deadline: float) -> None:
        self._url = url
        self._pool = pool
        self._deadline = deadline
        self._notifications = Notifications(url)
        self._held = ContextVar[asyncpg.Connection]("held")  # by the task at hand

    @classmethod
    @asynccontextmanager
    async def open(cls, url: Url, deadline: float | None = None) -> AsyncIterator[Self]:
        deadline = deadline or DEADLINE
        database = cls(url, await create_pool(url, deadline), deadline)
        try:
            async with database.writing(None):
                with translated(url):
                    await schema.check_server(database._held.get(), url)
                    await schema.migrate(database._held.get(), url)
            yield database
        finally:
            database._notifications.close()
            database._pool.terminate()

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        with translated(self._url):
            rows = await self._held.get().fetch(_numbered(sql), *map(storable, parameters))
        return [tuple(row) for row in rows]

    @asynccontextmanager
    async def reading(self, *, at_one_moment: bool = True) -> AsyncIterator[None]:
        async with self._connection():
            if at_one_moment:
                await self._execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
            if at_one_moment:
                await self._execute("COMMIT")

    @asynccontextmanager
    async def writing(self, user: str | None, *, rebuild: bool = False) -> AsyncIterator[None]:
        async with self._connection():
            # At this level, each statement sees what the lock's last holder committed.
            await self._execute(
                "BEGIN ISOLATION LEVEL READ COMMITTED;"
                f"SET LOCAL oboete.writer = '{self._notifications.writer}';"
                + ("" if user is None else f"SELECT pg_advisory_xact_lock({_lock_key(user)})")
            )
            yield
            try:
                await self._execute("COMMIT")
            except StoreError as error:
                if error.reason != "away":
                    raise
                self._notifications.disown()  # It may commit yet, and subscribers must hear.
                raise refusal(self._url, "uncertain") from None

    async def claim(self, user: str) -> bool:
        return await self.run("SELECT pg_try_advisory_xact_lock(?)", _lock_key(user)) == [(True,)]

    def batches(self, users: Collection[str]) -> list[list[str]]:
        """One each, so that none waits for another, and at random, so that servers share them."""
        return [[user] for user in random.sample([*users], min(len(users), USERS_PER_SWEEP))]

    async def listen(self, listener: Listener) -> None:
        await self._notifications.listen(listener)

    async def scrub(self, patience: float) -> bool:
        """Nothing is owed that a client could pay: dead rows and the WAL are the server's."""
        return True

    async def copy_to(self, empty_file: Path) -> None:
        raise StoreError(
            "unavailable",
            f"{self._url} is no file to copy. Back it up with pg_dump, or save one user's memory"
            " with `oboete memory export`.",
        )

    async def _execute(self, statements: str) -> None:
        with translated(self._url):
            await self._held.get().execute(statements)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[None]:
        with translated(self._url):
            connection = await self._pool.acquire(timeout=self._deadline)
        outer = self._held.set(connection)
        try:
            yield
        except BaseException:
            # Hanging up rolls back, and unlike ROLLBACK it needs no answer.
            with suppress(asyncpg.InterfaceError):  # The other end hung up first.
                connection.terminate()
            raise
        finally:
            self._held.reset(outer)
            await self._pool.release(connection)


def _lock_key(user: str) -> int:
    """Folded, so that "Dee" and "dee" cannot both be added at once."""
    return int(topic(folded_id(user))[:15], 16)


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)
