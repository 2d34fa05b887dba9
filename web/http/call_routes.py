"""The routes around a call: is the server ready, and the offer itself."""

import asyncio
from contextlib import suppress
from dataclasses import asdict

from aiohttp import web

from oboete_memory.policy import Policy
from web.auth.access import VISITOR
from web.auth.credentials import Credentials
from web.config import ServerConfig
from web.http.memory_views import kind_views
from web.protocol.api import Lifetimes, Offer, PageStatus, Phrases, Prepare, Query
from web.protocol.call import CallService
from web.protocol.problems import Refusal, read_body, read_query, reply
from web.rtc.calls import NUDGE_SECONDS, Calls
from web.rtc.ice import page_ice_servers


class CallRoutes:
    def __init__(
        self,
        config: ServerConfig,
        service: CallService,
        calls: Calls,
        credentials: Credentials,
        policy: Policy,
    ) -> None:
        self._policy = policy
        self._config = config
        self._service = service
        self._calls = calls
        self._credentials = credentials

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/status", self._status),
            web.post("/api/prepare", self._prepare),
            web.post("/api/offer", self._offer),
        ]

    async def health(self, request: web.Request) -> web.Response:
        self._refuse_unless_open()
        await self._credentials.check_store()
        return web.Response(text="ok\n")

    async def _status(self, request: web.Request) -> web.Response:
        self._give_way()
        visitor, policy = request[VISITOR], self._policy
        lang = read_query(request, Query).lang or self._config.lang
        return reply(
            PageStatus(
                **dict(self._service.status(lang)),
                user=visitor.user_id,
                phrases=Phrases(
                    accept=list(policy.accept_phrases(lang)),
                    reject=list(policy.reject_phrases(lang)),
                ),
                kinds=kind_views(policy, lang),
                lifetimes=Lifetimes(
                    expiry_minutes=policy.expiry_minutes, **asdict(policy.retention)
                ),
                ice_servers=page_ice_servers(self._config, visitor.user_id),
            )
        )

    async def _prepare(self, request: web.Request) -> web.Response:
        self._give_way()
        lang = (await read_body(request, Prepare)).lang
        with suppress(Exception):  # Its progress or failure shows in the status.
            await asyncio.wait_for(self._service.prepare(lang), NUDGE_SECONDS)
        return web.Response(status=202)

    async def _offer(self, request: web.Request) -> web.Response:
        return reply(await self._calls.take(request[VISITOR], await read_body(request, Offer)))

    def _give_way(self) -> None:
        """A page would wait for this server to start, although another could take its call."""
        if self._config.server_id:
            self._refuse_unless_open()

    def _refuse_unless_open(self) -> None:
        if self._calls.closing:
            raise Refusal("closing", "The server is shutting down.")
        if self._service.status(self._config.lang).readiness.state != "ready":
            raise Refusal("not_ready", "The models are not ready yet.")
