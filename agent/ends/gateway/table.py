"""The conversations that are under way. No request waits for another's to open or to end."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Protocol, Self, TypeVar

from oboete_memory.store import Clock

IDLE = timedelta(minutes=10)
"""A bot may never say that its user has hung up, so this much silence ends a conversation."""

_SWEEP_SECONDS = 10


class Conversation(Protocol):
    async def close(self) -> None: ...


C = TypeVar("C", bound=Conversation)


@dataclass(eq=False)
class _Entry:
    opening: asyncio.Future[Any]
    last_turn_at: datetime
    requests: set[asyncio.Future[None]] = field(default_factory=set)  # It outlasts them.


class Table:
    def __init__(self, clock: Clock, size: int) -> None:
        self._now = clock
        self._size = size
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()  # the longest silent first
        self._endings: set[asyncio.Task[None]] = set()

    @classmethod
    @asynccontextmanager
    async def open(cls, clock: Clock, size: int) -> AsyncIterator[Self]:
        table = cls(clock, size)
        sweeping = asyncio.create_task(table._sweep())
        try:
            yield table
        finally:
            sweeping.cancel()
            for key in list(table._entries):
                table.end(key)
            await asyncio.wait([sweeping, *table._endings])

    def find(self, key: Hashable, kind: type[C]) -> C | None:
        """The conversation, if it is open now."""
        self._end_idle()
        entry = self._entries.get(key)
        opened = _opened(entry.opening) if entry else None
        return opened if isinstance(opened, kind) else None

    @asynccontextmanager
    async def using(self, key: Hashable, opener: Callable[[], Awaitable[C]]) -> AsyncIterator[C]:
        """The conversation, opened if need be. It is not closed before the block ends."""
        self._end_idle()
        entry = self._entries.get(key) or self._add(key, opener)
        entry.requests.add(request := asyncio.get_running_loop().create_future())
        try:
            yield await asyncio.shield(entry.opening)
        finally:
            entry.requests.remove(request)
            request.set_result(None)

    def touch(self, key: Hashable) -> None:
        """Its user has spoken."""
        if entry := self._entries.get(key):
            entry.last_turn_at = self._now()
            self._entries.move_to_end(key)

    def end(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._endings.add(ending := asyncio.create_task(_close(entry)))
            ending.add_done_callback(self._endings.discard)

    def _add(self, key: Hashable, opener: Callable[[], Awaitable[C]]) -> _Entry:
        async def opening() -> C:
            try:
                return await opener()
            except Exception:
                if self._entries.get(key) is entry:  # The next request tries afresh.
                    del self._entries[key]
                raise

        if len(self._entries) >= self._size:
            self.end(next(iter(self._entries)))
        entry = self._entries[key] = _Entry(asyncio.create_task(opening()), self._now())
        return entry

    def _end_idle(self) -> None:
        cutoff = self._now() - IDLE
        while self._entries:
            key, entry = next(iter(self._entries.items()))
            if entry.last_turn_at > cutoff:
                return
            self.end(key)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            self._end_idle()


async def _close(entry: _Entry) -> None:
    await asyncio.wait([entry.opening, *entry.requests])
    if conversation := _opened(entry.opening):
        await conversation.close()


def _opened(opening: asyncio.Future[C]) -> C | None:
    succeeded = opening.done() and not opening.cancelled() and not opening.exception()
    return opening.result() if succeeded else None
