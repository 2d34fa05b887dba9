"""Taking calls: who gets a line, and what happens to all of them at shutdown."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from oboete_memory.lang import Lang
from web import limits
from web.auth.access import Visitor
from web.auth.credentials import Credentials
from web.config import ServerConfig
from web.protocol.api import Answer, Offer
from web.protocol.call import CallService
from web.protocol.problems import Refusal
from web.rtc.connection import Connection
from web.telemetry import Telemetry

PREPARE_SECONDS = 60
NUDGE_SECONDS = 0.05  # enough to set a load going, which outlasts the wait
DROPPED_CALL_SECONDS = 60  # how long the agent keeps a conversation for its caller's return


class Calls:
    def __init__(
        self,
        config: ServerConfig,
        service: CallService,
        credentials: Credentials,
        telemetry: Telemetry,
    ) -> None:
        self.closing = False
        self._config = config
        self._service = service
        self._credentials = credentials
        self._telemetry = telemetry
        self._connections: dict[Connection, asyncio.Task[None]] = {}
        self._watches: dict[Visitor, asyncio.Task[None]] = {}
        self._rates: dict[str, limits.Rate] = defaultdict(lambda: limits.Rate(*limits.OFFERS))
        telemetry.live_calls.set_function(self._live)

    async def take(self, visitor: Visitor, offer: Offer) -> Answer:
        if not self._rates[visitor.user_id].allows():
            raise Refusal("too_fast", "Too many offers. Try again in a moment.")
        await self._prepare(offer.lang or self._config.lang)
        if self.closing:
            raise Refusal("closing", "The server is shutting down.")

        # Nothing is awaited between counting the lines and taking one.
        earlier = [
            connection for connection in self._connections if _resumes(offer, visitor, connection)
        ]
        if self._live() - sum(not old.ended for old in earlier) >= self._config.call_limit:
            raise Refusal("busy", "All lines are busy. Try again in a little while.")
        connection = Connection(self._config, self._credentials, self._telemetry, visitor, offer)
        answer = asyncio.create_task(connection.peer.answer())
        for old in earlier:
            old.end("replaced")
        ahead = [self._connections[old] for old in earlier]
        self._connections[connection] = asyncio.create_task(self._run(connection, answer, ahead))
        self._connections[connection].add_done_callback(lambda _: self._connections.pop(connection))
        return Answer(sdp=await asyncio.shield(answer))

    async def close(self) -> None:
        self.closing = True
        for connection in self._connections:
            connection.end("closing")
        await asyncio.gather(*self._connections.values(), return_exceptions=True)
        for watch in self._watches.values():
            watch.cancel()
        await asyncio.gather(*self._watches.values(), return_exceptions=True)

    def _live(self) -> int:
        return sum(not connection.ended for connection in self._connections)

    async def _prepare(self, lang: Lang) -> None:
        if self._service.status(lang).readiness.state == "ready":
            return
        # One of several servers keeps nobody waiting, since the next may be ready.
        patience = NUDGE_SECONDS if self._config.server_id else PREPARE_SECONDS
        with suppress(Exception):  # whatever went wrong, the readiness says it better
            await asyncio.wait_for(self._service.prepare(lang), patience)
        readiness = self._service.status(lang).readiness
        if readiness.state == "failed":
            raise Refusal("not_ready", readiness.detail)
        if readiness.state != "ready":
            raise Refusal("not_ready", "The models for this language are not ready yet.")

    async def _run(
        self, connection: Connection, answer: asyncio.Task[str], earlier: list[asyncio.Task[None]]
    ) -> None:
        try:
            await answer
            # A conversation is on one line at a time.
            await asyncio.gather(*earlier, return_exceptions=True)
            await connection.run(self._service)
        except Refusal:
            connection.end("bad_offer")
        finally:
            if connection.resumable:
                self._watch(connection.visitor)
            await connection.close()

    def _watch(self, visitor: Visitor) -> None:
        """A dropped conversation stays in RAM for a while, but not past its sign-in."""

        async def dismiss_when_revoked() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(DROPPED_CALL_SECONDS):
                    await self._credentials.until_revoked(visitor.credential)
                self._service.dismiss(visitor.user_id)
            del self._watches[visitor]

        if visitor in self._watches:
            self._watches[visitor].cancel()
        self._watches[visitor] = asyncio.create_task(dismiss_when_revoked())


def _resumes(offer: Offer, visitor: Visitor, connection: Connection) -> bool:
    return (
        offer.conversation_id is not None
        and offer.conversation_id == connection.conversation_id
        and visitor.user_id == connection.visitor.user_id
    )
