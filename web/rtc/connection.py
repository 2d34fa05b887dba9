"""One call as the server sees it: a peer joined to the agent, until something ends it."""

import asyncio
import uuid
from typing import Literal

from oboete_memory.events import Event
from oboete_memory.store import StoreError
from web.auth.access import Visitor
from web.auth.credentials import Credentials
from web.config import ServerConfig
from web.protocol.api import Offer
from web.protocol.call import Call, Caller, CallService, HangUp
from web.protocol.events import CallStarted, Failure
from web.races import first_of
from web.rtc.channel import EventChannel
from web.rtc.peer import Peer
from web.telemetry import Telemetry

Ending = Literal[
    "hung_up",
    "closed",
    "vanished",
    "bad_offer",
    "unreachable",
    "flooded",
    "signed_out",
    "replaced",
    "closing",
    "store",
    "internal",
]

FAREWELLS: dict[Ending, str] = {
    "flooded": "A message was far too large.",
    "signed_out": "This sign-in has ended.",
    "replaced": "The conversation was taken up on another connection.",
    "closing": "The server is shutting down.",
    "store": "Memory cannot be read, so no call can begin.",
    "internal": "The call failed on the server.",
}
FAREWELL_SECONDS = 0.1  # closing the connection discards whatever has not been delivered


class Connection:
    def __init__(
        self,
        config: ServerConfig,
        credentials: Credentials,
        telemetry: Telemetry,
        visitor: Visitor,
        offer: Offer,
    ) -> None:
        self.visitor = visitor
        self.conversation_id = offer.conversation_id
        self.resumable = False  # whether the agent keeps the conversation once the line is gone
        self._caller = Caller(
            offer.lang or config.lang, visitor.user_id, offer.conversation_id, offer.time_zone
        )
        self._server_id = config.server_id
        self._credentials = credentials
        self._telemetry = telemetry
        self._id = uuid.uuid4().hex[:12]
        self._ending: Ending | None = None
        self._ended = asyncio.Event()
        self._channel = EventChannel(self._observe)
        self.peer = Peer(config, offer.sdp, self._channel)

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    def end(self, ending: Ending) -> None:
        """The first reason given is the one that stands."""
        self._ending = self._ending or ending
        self._ended.set()

    async def run(self, service: CallService) -> None:
        try:
            if await self._connected():
                async with service.connect(self._caller, self._send) as call:
                    await self._carry(call)
        except StoreError:  # only on opening: a conversation under way takes them in its stride
            self.end("store")
        except Exception as error:
            self._telemetry.fault(error, call_id=self._id)
            self.end("internal")

    async def close(self) -> None:
        ending = self._ending or "internal"
        if farewell := FAREWELLS.get(ending):
            self._channel.send(Failure(source="server", reason=ending, message=farewell))
            await asyncio.sleep(FAREWELL_SECONDS)
        await self.peer.close()
        self._telemetry.call_ended(self._id, self.visitor.user_id, ending)

    async def _connected(self) -> bool:
        await first_of({"tried": self.peer.try_to_connect(), "ended": self._ended.wait()})
        if not self.peer.connected:
            self.end("unreachable")
        elif await self._credentials.is_revoked(self.visitor.credential):
            self.end("signed_out")
        return not self.ended

    async def _carry(self, call: Call) -> None:
        self.resumable = True
        async with asyncio.TaskGroup() as group:
            work = [
                group.create_task(self.peer.inbound.run(call.hear)),
                group.create_task(self.peer.outbound.run(call.speak)),
                group.create_task(self._deliver_messages(call)),
                group.create_task(self._watch()),
            ]
            await self._ended.wait()
            for task in work:
                task.cancel()
        # A page sends its hang-up and closes at once, so the two can arrive together.
        if self._channel.hung_up or self._ending in ("signed_out", "closing"):
            call.receive(HangUp())
            self.resumable = False

    async def _deliver_messages(self, call: Call) -> None:
        while not isinstance(message := await self._channel.messages.get(), HangUp):
            if await self._credentials.is_revoked(self.visitor.credential):
                self.end("signed_out")
                return
            call.receive(message)
        self.end("hung_up")

    async def _watch(self) -> None:
        self.end(
            await first_of(
                {
                    "signed_out": self._credentials.until_revoked(self.visitor.credential),
                    "closed": self.peer.closed(),
                    "vanished": self.peer.vanished(),
                    "flooded": self.peer.flooded(),
                }
            )
        )

    def _send(self, event: Event) -> None:
        if isinstance(event, CallStarted):
            self.conversation_id = event.conversation_id
            event = event.model_copy(update={"server": self._server_id})
        self._channel.send(event)

    def _observe(self, event: Event) -> None:
        self._telemetry.call_event(self._id, self.visitor.user_id, event)
