"""Oboete's memory behind another voice platform: the conversations that are under way."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from aiohttp.web import RouteDef

from agent.conversation.care.carer import Care
from agent.ends.gateway.exchanges import ChatFor, Exchanges
from oboete_memory.lang import Lang
from oboete_memory.service import Memory, StoreError
from web.http.gateway import Party, Refusal, Reply, Request, routes

MAX_CONVERSATIONS = 200
MAX_REPLYING = 16

IDLE = timedelta(minutes=10)
"""A platform never says that its user has hung up, so this much silence ends a conversation."""

_SWEEP_INTERVAL = timedelta(seconds=10)


@asynccontextmanager
async def open_gateway(
    memory: Memory, care: Care, token: str, lang: Lang, chat_for: ChatFor
) -> AsyncIterator[list[RouteDef]]:
    """The routes to mount. `chat_for` is called for every turn, so it should keep its models."""
    gateway = _Gateway(memory, care, chat_for)
    sweeping = asyncio.create_task(gateway.sweep())
    try:
        yield routes(gateway.ask, token, lang)
    finally:
        await gateway.close(sweeping)


class _Gateway:
    def __init__(self, memory: Memory, care: Care, chat_for: ChatFor) -> None:
        self._care = care
        self._memory = memory
        self._chat_for = chat_for
        self._conversations: dict[Party, Exchanges] = {}  # the longest silent first
        self._changing = asyncio.Lock()

    async def ask(self, request: Request) -> Reply:
        async with self._changing:
            await self._end_idle()
            conversation = self._conversations.get(request.party)
            if conversation and (reply := conversation.earlier_reply(request)):
                return reply
            if sum(each.replying for each in self._conversations.values()) >= MAX_REPLYING:
                raise Refusal(503, "busy", "Too many replies are under way. Try again.")
            conversation = self._conversations.pop(request.party, None) or await self._open(
                request.party
            )
            self._conversations[request.party] = conversation
            return conversation.reply_to(request)

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_INTERVAL.total_seconds())
            async with self._changing:
                await self._end_idle()

    async def close(self, sweeping: asyncio.Task[None]) -> None:
        async with self._changing:
            sweeping.cancel()
            for party in list(self._conversations):
                await self._end(party)
        await asyncio.wait([sweeping])

    async def _open(self, party: Party) -> Exchanges:
        if len(self._conversations) >= MAX_CONVERSATIONS:
            await self._end(next(iter(self._conversations)))
        try:
            return await Exchanges.open(self._memory, self._care, party, self._chat_for)
        except StoreError:
            raise Refusal(503, "store", "The memory file can't be read.") from None

    async def _end_idle(self) -> None:
        cutoff = self._memory.now() - IDLE
        for party, conversation in list(self._conversations.items()):
            if conversation.last_turn_at <= cutoff:
                await self._end(party)

    async def _end(self, party: Party) -> None:
        await self._conversations.pop(party).close()
