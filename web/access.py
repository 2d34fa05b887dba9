"""Who is asking, and whether they may."""

import asyncio
import socket
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web
from yarl import URL

from memory.preferences import OWNER
from memory.service import Memory
from web import limits
from web.addresses import ip_address, is_loopback, is_origin
from web.api import SignIn
from web.config import ServerConfig
from web.problems import Refusal, read_body

COOKIE = "oboete_token"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")


@dataclass(frozen=True)
class Visitor:
    user_id: str
    token: str | None = field(repr=False)  # None for the owner at this machine
    local: bool


VISITOR = web.RequestKey("visitor", Visitor)


class Door:
    def __init__(self, config: ServerConfig, memory: Memory) -> None:
        self._config = config
        self._memory = memory
        self._public = URL(config.public_url) if config.public_url else None
        self._rates: dict[str, limits.Rate] = defaultdict(lambda: limits.Rate(*limits.REQUESTS))
        self._names = {self._public.raw_host} if self._public else set()
        if not is_loopback(config.host):
            machine = socket.gethostname().lower()
            self._names |= {config.host.lower(), machine, f"{machine}.local"}

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/session", self._sign_in), web.delete("/api/session", self._sign_out)]

    def refuse_foreign(self, request: web.Request) -> None:
        """Keep out other sites' pages, and other sites' names pointed at this address."""
        own = _origin(f"{request.scheme}://{request.headers.get('Host', '')}")
        if not own or not self._answers_to(own.raw_host or ""):
            raise Refusal("foreign", "This server has another name. Set it with --public-url.")
        if "Origin" in request.headers:
            origin = _origin(request.headers["Origin"])
            if not origin or not any(_same(origin, ours) for ours in (own, self._public) if ours):
                raise Refusal("foreign", "Pages from other origins may not use this server.")

    async def admit(self, request: web.Request) -> Visitor:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        token = bearer if scheme.lower() == "bearer" else request.cookies.get(COOKIE)
        local = self._is_local(request)
        if token:
            user_id = await self._user_for(token)
        elif local:
            user_id = OWNER
        else:
            raise _signed_out()
        if not self._rates[user_id].allows():
            raise Refusal("too_fast", "Too many requests. Try again in a moment.")
        return Visitor(user_id, token or None, local)

    async def is_revoked(self, visitor: Visitor) -> bool:
        return bool(visitor.token and not await self._memory.user_for_token(visitor.token))

    async def until_revoked(self, visitor: Visitor) -> None:
        await (self._memory.until_revoked(visitor.token) if visitor.token else asyncio.Future())

    async def _sign_in(self, request: web.Request) -> web.Response:
        token = (await read_body(request, SignIn)).token
        await self._user_for(token)
        response = web.Response(status=204)
        response.set_cookie(
            COOKIE,
            token,
            max_age=COOKIE_SECONDS,
            httponly=True,
            samesite="Strict",
            # Behind a proxy the request itself is plain, but the page's origin tells.
            secure=request.secure or request.headers.get("Origin", "").startswith("https:"),
        )
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        response = web.Response(status=204)
        response.del_cookie(COOKIE)
        return response

    async def _user_for(self, token: str) -> str:
        user_id = await self._memory.user_for_token(token) if token.isascii() else None
        if not user_id:
            raise _signed_out()
        return user_id

    def _answers_to(self, host: str) -> bool:
        # An address, unlike a name, cannot be rebound to this machine by someone else.
        by_address = not is_loopback(self._config.host) and ip_address(host)
        return bool(is_loopback(host) or host in self._names or by_address)

    def _is_local(self, request: web.Request) -> bool:
        # An unconfigured nginx adds no header, but no browser speaks its HTTP/1.0.
        proxied = request.version < (1, 1) or any(
            name.lower().startswith(PROXY_HEADERS) for name in request.headers
        )
        return self._config.private and not proxied and is_loopback(request.remote or "")


def _origin(text: str) -> URL | None:
    return URL(text) if is_origin(text) else None


def _same(a: URL, b: URL) -> bool:
    return (a.scheme, a.raw_host, a.port) == (b.scheme, b.raw_host, b.port)


def _signed_out() -> Refusal:
    return Refusal("signed_out", "Sign in with your link. The owner makes one: oboete user add.")
