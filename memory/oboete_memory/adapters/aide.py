"""What the adapters share: when memory speaks in another's call, and that it never breaks one."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from datetime import tzinfo
from functools import partial
from time import monotonic
from typing import Protocol

from oboete_memory.lang import Lang
from oboete_memory.scribe import Answer, Scribe
from oboete_memory.service import Memory
from oboete_memory.store import StoreError

PAUSE = 1.0
"""Seconds of silence before a confirmation. After a question of the bot's, three times as many."""

PATIENCE = 0.5  # seconds for which a turn waits behind a slow write
REOPEN_EVERY = 2.0  # seconds
GLANCE = 0.02  # seconds between looks at the call: neither framework signals every change

log = logging.getLogger("oboete_memory")


class Bot(Protocol):
    """The call, as a framework shows it."""

    @property
    def talking(self) -> bool:
        """Whether the user has the floor, or a reply is on its way or playing."""

    @property
    def using_tools(self) -> bool: ...

    @property
    def last_reply(self) -> str: ...

    async def say(self, words: str) -> bool:
        """Speak, outside the bot's context. True if the words were played to their end."""

    def forget_talk(self) -> None: ...


class Aide:
    """A `Scribe` that finds its own moment to speak, and raises nothing once it is open."""

    def __init__(self, bot: Bot, pause: float) -> None:
        self._bot = bot
        self._pause = pause
        self._scribe: Scribe | None = None  # until the store can be read
        self._responding: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def attending(
        self, memory: Memory, user_id: str, lang: Lang, zone: tzinfo | None
    ) -> AsyncIterator[None]:
        opening = partial(
            Scribe.open, memory, user_id, lang, forget_talk=self._bot.forget_talk, zone=zone
        )
        async with AsyncExitStack() as stack:
            if not await self._open(stack, opening()):
                log.warning("Memory can't be read. The call goes on without it until it can.")
                stack.push_async_callback(stop, asyncio.create_task(self._reopen(stack, opening)))
            try:
                yield
            finally:
                await stop(self._responding)
                self._scribe = None

    def prompt(self) -> str:
        with _Survived():
            return self._scribe.prompt() if self._scribe else ""
        return ""

    async def claims(self, text: str) -> bool:
        """Whether words that are not yet a committed turn must stay out of the bot's model."""
        with _Survived():
            return bool(self._scribe and text.strip() and await self._scribe.handles(text))
        return False

    async def hear(self, text: str) -> bool:
        """Take a committed turn. True if memory answers it, and the bot must not."""
        if not (scribe := self._scribe) or not text.strip():
            return False
        await stop(self._responding)  # It reports what was played, on which the meaning rests.
        handled = await self.claims(text)  # This stands if the store is slow or fails.
        hearing = asyncio.create_task(_heard(scribe, text))
        self._responding = asyncio.create_task(self._respond(scribe, hearing))
        await asyncio.wait([hearing], timeout=PATIENCE)
        answer = hearing.result() if hearing.done() else None
        return answer.handled if answer else handled

    async def _respond(self, scribe: Scribe, hearing: asyncio.Task[Answer | None]) -> None:
        with _Survived():
            if (answer := await asyncio.shield(hearing)) and answer.say_id:
                while self._bot.talking:
                    await asyncio.sleep(GLANCE)
                await self._say(scribe, answer.say_id)
            await self._lull()
            if say_id := (await scribe.due()).say_id:
                if self._busy:  # Extraction outlasted the lull.
                    await self._lull()
                await self._say(scribe, say_id)

    async def _say(self, scribe: Scribe, say_id: str) -> None:
        """Part by part, so that what was heard is known with a voice that times no words."""
        played: list[str] = []
        try:
            # Asked anew each time: a button may have decided meanwhile.
            while (rest := scribe.parts(say_id)[len(played) :]) and await self._bot.say(rest[0]):
                played.append(rest[0])
        finally:
            scribe.played(say_id, up_to=" ".join(played))

    async def _lull(self) -> None:
        quiet_since = monotonic()
        while True:
            await asyncio.sleep(GLANCE)
            asked = self._bot.last_reply.rstrip().endswith(("?", "？"))
            if self._busy:
                quiet_since = monotonic()
            elif monotonic() - quiet_since >= self._pause * (3 if asked else 1):
                return

    @property
    def _busy(self) -> bool:
        return self._bot.talking or self._bot.using_tools

    async def _open(
        self, stack: AsyncExitStack, opening: AbstractAsyncContextManager[Scribe]
    ) -> bool:
        try:
            self._scribe = await stack.enter_async_context(opening)
        except StoreError:
            return False
        return True

    async def _reopen(
        self, stack: AsyncExitStack, opening: Callable[[], AbstractAsyncContextManager[Scribe]]
    ) -> None:
        while not self._scribe:
            await asyncio.sleep(REOPEN_EVERY)
            await self._open(stack, opening())


async def stop(task: asyncio.Task[object] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])


async def _heard(scribe: Scribe, text: str) -> Answer | None:
    with _Survived():
        return await scribe.hear(text, wait=False)
    return None


class _Survived:
    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Exception):  # Its message could quote the user.
            log.error("Memory failed with %s. The call goes on.", type(error).__name__)
        return isinstance(error, Exception)
