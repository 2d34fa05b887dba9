"""Hearing what other processes commit, through LISTEN. triggers.sql sends the notifications."""

import asyncio
import re
import secrets
from functools import partial

import asyncpg

from oboete_memory.store import Listener
from oboete_memory.store.location import Url
from oboete_memory.store.postgres.connection import connect, translated

_PAYLOAD = re.compile(r"(?P<writer>\w*):(?P<topic>\w+):(?P<event_id>\d*)")


class Notifications:
    def __init__(self, url: Url) -> None:
        self._url = url
        self._connection: asyncpg.Connection | None = None
        self._lock = asyncio.Lock()
        self.disown()

    def disown(self) -> None:
        """Take a new name as a writer, and so hear of earlier writes as if they were another's."""
        self.writer = secrets.token_hex(8)

    async def listen(self, listener: Listener) -> None:
        async with self._lock:
            try:
                with translated(self._url):
                    if self._connection and not self._connection.is_closed():
                        # Waiting notifications come before the answer, and silence shows a loss.
                        await self._connection.execute("SELECT")
                    else:
                        await self._begin(listener)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.terminate()

    async def _begin(self, listener: Listener) -> None:
        self._connection = db = await connect(self._url)
        channel = await db.fetchval("SELECT ('oboete_' || current_schema())::name")
        await db.add_listener(channel, partial(self._hear, listener))
        # What was sent while nobody listened is gone.
        sql = "SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM events_id_seq"
        listener.all_changed(await db.fetchval(sql))

    def _hear(self, listener: Listener, db: object, pid: int, channel: str, payload: str) -> None:
        if (said := _PAYLOAD.fullmatch(payload)) and said["writer"] != self.writer:
            listener.changed(said["topic"], int(said["event_id"] or 0))
