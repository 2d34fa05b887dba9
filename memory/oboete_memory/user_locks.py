"""One user's reads and writes go in the order asked for, and wait for nobody else's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from oboete_memory.store import StoreError

QUEUE_WAIT = 5.0  # seconds


class UserLocks:
    def __init__(self) -> None:
        self._locks = WeakValueDictionary[str, asyncio.Lock]()  # each lasts while it is wanted

    @asynccontextmanager
    async def holding(self, user: str) -> AsyncIterator[None]:
        lock = self._locks.setdefault(user, asyncio.Lock())
        try:
            async with asyncio.timeout(QUEUE_WAIT):
                await lock.acquire()
        except TimeoutError:
            raise StoreError("locked", "An earlier change is taking too long.") from None
        try:
            yield
        finally:
            lock.release()
