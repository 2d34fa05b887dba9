"""A reply that is made once, however often its request is repeated."""

import asyncio
from collections.abc import AsyncIterator, Callable


class SharedReply:
    def __init__(self, on_sent: Callable[["SharedReply"], None]) -> None:
        self._on_sent = on_sent
        self._chunks: list[str] = []
        self._finished = False
        self._news = asyncio.Event()

    @property
    def text(self) -> str:
        return "".join(self._chunks)

    def add(self, chunk: str) -> None:
        if not self._finished:
            self._chunks.append(chunk)
            self._news.set()

    def finish(self) -> None:
        self._finished = True
        self._news.set()

    def erase(self) -> None:
        self._chunks.clear()
        self.finish()

    async def chunks(self) -> AsyncIterator[str]:
        read = 0
        while read < len(self._chunks) or not self._finished:
            if read < len(self._chunks):
                yield self._chunks[read]
                read += 1
            else:
                self._news.clear()
                await self._news.wait()

    def sent(self) -> None:
        self._on_sent(self)
