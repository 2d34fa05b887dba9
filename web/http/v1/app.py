"""The application of a server that takes no calls, and has no page."""

from collections.abc import Callable, Iterable

from aiohttp import web

from oboete_memory.service import Memory
from web import limits
from web.auth.access import Authenticator
from web.auth.credentials import Credentials
from web.config import ServerConfig
from web.http.guard import add_headers, guard
from web.protocol.problems import Refusal
from web.telemetry import Telemetry


def build_app(
    config: ServerConfig,
    memory: Memory,
    routes: Iterable[web.AbstractRouteDef],
    is_ready: Callable[[], bool],
) -> web.Application:
    """`routes` check a token of their own."""
    credentials, telemetry = Credentials(memory, None), Telemetry()
    memory.tap_events(telemetry.memory_event)

    async def health(request: web.Request) -> web.Response:
        if not is_ready():
            raise Refusal("not_ready", "The models are not ready yet.")
        await credentials.check_store()
        return web.Response(text="ok\n")

    async def refuse(request: web.Request) -> web.Response:
        raise Refusal("no_calls", "This server was started with --no-calls. It serves only /v1.")

    app = web.Application(client_max_size=limits.MAX_GATEWAY_BODY_BYTES)
    app.add_routes([web.get("/healthz", health), web.get("/", refuse), *routes])
    app.add_routes([web.post("/api/offer", refuse)])
    public = frozenset(app.router.routes())
    app.middlewares.append(guard(Authenticator(config, credentials), telemetry, public))
    app.add_routes([web.get("/metrics", telemetry.show)])
    app.on_response_prepare.append(add_headers)
    return app
