"""Oboete behind another bot: as its whole model, or as its memory alone."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp.web import RouteDef

from agent.conversation.care.carer import Care
from agent.ends.gateway.exchanges import ChatFor, Exchanges
from agent.ends.gateway.table import Table
from agent.ends.gateway.talks import Talks
from agent.settings import BotLimits
from oboete_memory.lang import Lang
from oboete_memory.service import Memory
from web.http.v1.access import Refusal
from web.http.v1.chat import Reply, Request
from web.http.v1.routes import routes


@asynccontextmanager
async def open_gateway(
    memory: Memory,
    care: Care,
    token: str,
    lang: Lang,
    chat_for: ChatFor,
    limits: BotLimits | None = None,
) -> AsyncIterator[list[RouteDef]]:
    """The routes to mount. `chat_for` is called for every turn, so it should keep its models."""
    limits = limits or BotLimits()
    async with Table.open(memory.now, limits.max_conversations) as table:
        gateway = _Gateway(memory, care, chat_for, table, limits.max_replies)
        talks = Talks(memory, care, lang, table, limits.max_turns)
        try:
            yield routes(gateway.ask, talks, memory, lang, token, limits.max_requests)
        finally:
            talks.close()


class _Gateway:
    def __init__(
        self, memory: Memory, care: Care, chat_for: ChatFor, table: Table, max_replies: int
    ) -> None:
        self._memory = memory
        self._care = care
        self._chat_for = chat_for
        self._table = table
        self._max_replies = max_replies
        self._replying = 0

    async def ask(self, request: Request) -> Reply:
        party = request.party
        if not self._table.find(party, Exchanges):  # It is refused before it crowds another out.
            self._refuse_if_busy()
        async with self._table.using(
            party, lambda: Exchanges.open(self._memory, self._care, party, self._chat_for)
        ) as exchanges:
            if earlier := exchanges.earlier_reply(request):
                return earlier
            self._refuse_if_busy()
            if not exchanges.is_cue(request):
                self._table.touch(party)
            self._replying += 1
            return exchanges.reply_to(request, then=self._replied)

    def _replied(self) -> None:
        self._replying -= 1

    def _refuse_if_busy(self) -> None:
        if self._replying >= self._max_replies:
            raise Refusal("busy", "Too many replies are under way. Try again.")
