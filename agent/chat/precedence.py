"""Replies go first on a server that takes one request at a time, as Ollama does by default.

Such a server takes requests in order, and drops one whose client hangs up. So other work is sent
only behind replies that have begun, and hangs up when a new one comes.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from math import inf
from typing import Any, TypeVar

T = TypeVar("T")

OVERLAP = 0.25  # seconds; two answers may seem to overlap by less because we read them late
HEAD_START = 0.5  # seconds; enough for a request to have its place in the queue


class Precedence:
    def __init__(self, parallel: bool, ping: Callable[[], Awaitable[None]]) -> None:
        """`ping` makes the smallest request there is."""
        self.heard_at = -inf  # when the model last produced anything, by the loop's clock
        self._parallel = parallel  # It becomes true once two answers are seen to overlap.
        self._ping = ping
        self._newest_began_at = -inf
        self._waiting: set[object] = set()  # replies that have not begun
        self._none_waiting = asyncio.Event()
        self._attempts: set[asyncio.Task[Any]] = set()

    @contextmanager
    def reply(self) -> Iterator[Callable[[], None]]:
        """Clear the way for a reply. Call what this gives whenever some of the reply arrives."""
        ticket, began_at = object(), inf

        def on_output() -> None:
            nonlocal began_at
            self.heard_at = _now()
            if ticket in self._waiting:
                began_at = self._newest_began_at = self.heard_at
                self._stop_waiting(ticket)
            self._parallel |= began_at < self._newest_began_at < self.heard_at - OVERLAP

        self._waiting.add(ticket)
        self._none_waiting.clear()
        if not self._parallel:
            for attempt in self._attempts:
                attempt.cancel()
        try:
            yield on_output
        finally:
            self._stop_waiting(ticket)

    async def giving_way(self, request: Callable[[], Coroutine[Any, Any, T]], seconds: float) -> T:
        """Make a request, again after each reply that displaces it.

        It times out after `seconds`, not counting its wait while the server answers others.
        """
        sent_at = inf
        while True:
            while self._waiting and not self._parallel:
                await self._none_waiting.wait()
            attempt = asyncio.create_task(request())
            tasks: list[asyncio.Task[Any]] = [attempt]
            # Only once a reply has been heard: those that wait for a model to load keep no order.
            if self.heard_at > sent_at and not self._parallel:
                tasks.append(asyncio.create_task(self._try_overtaking()))
            sent_at = _now()
            self._attempts.update(tasks)
            try:
                await self._wait_for(attempt, seconds)
            finally:
                self._attempts.difference_update(tasks)
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
            if not attempt.cancelled():
                result = attempt.result()
                self.heard_at = self._newest_began_at = _now()
                return result

    async def _try_overtaking(self) -> None:
        """Was there any need to give way? If there was, this is cancelled while still queued."""
        await asyncio.sleep(HEAD_START)
        await self._ping()
        await asyncio.sleep(OVERLAP)
        self._parallel = True

    async def _wait_for(self, attempt: asyncio.Task[Any], seconds: float) -> None:
        since = _now()
        while not attempt.done():
            if not self._parallel:
                since = max(since, self.heard_at)
            if (left := since + seconds - _now()) <= 0:
                raise TimeoutError
            await asyncio.wait([attempt], timeout=left)

    def _stop_waiting(self, ticket: object) -> None:
        self._waiting.discard(ticket)
        if not self._waiting:
            self._none_waiting.set()


def _now() -> float:
    return asyncio.get_running_loop().time()
