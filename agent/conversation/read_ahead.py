"""Lets a model go on writing while what it has written waits to be spoken."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Self

_WAITING_PIECES = 64


class ReadAhead:
    """It starts at once, and must be closed."""

    def __init__(self, source: AsyncGenerator[str, None]) -> None:
        self._waiting: asyncio.Queue[str | Exception]
        self._waiting = asyncio.Queue(_WAITING_PIECES)
        self._reading = asyncio.create_task(self._read(source))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        piece = await self._waiting.get()
        if isinstance(piece, Exception):
            raise piece
        return piece

    async def aclose(self) -> None:
        self._reading.cancel()
        await asyncio.wait([self._reading])

    async def _read(self, source: AsyncGenerator[str, None]) -> None:
        try:
            async with aclosing(source):
                async for piece in source:
                    await self._waiting.put(piece)
            await self._waiting.put(StopAsyncIteration())
        except Exception as error:  # It is raised again for the reader, who would wait for ever.
            await self._waiting.put(error)
