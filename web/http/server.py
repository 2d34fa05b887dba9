"""The HTTP server: its routes put together, started and stopped."""

import errno
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

from aiohttp import web

from oboete_memory.service import Memory
from web import limits
from web.addresses import own_url
from web.auth.access import Authenticator
from web.auth.credentials import Credentials
from web.config import CannotServe, ServerConfig
from web.http.call_routes import CallRoutes
from web.http.editing_routes import EditingRoutes
from web.http.guard import add_headers, guard, protocol_logger
from web.http.memory_routes import MemoryRoutes
from web.protocol.call import CallService
from web.rtc.calls import Calls
from web.telemetry import Telemetry

PAGE = Path(__file__).parents[1] / "page"
IDLE_SECONDS = 75
SHUTDOWN_SECONDS = 0.4  # for requests under way; aiohttp waits up to twice this


def build_app(
    config: ServerConfig,
    service: CallService,
    memory: Memory,
    extra_routes: Iterable[web.AbstractRouteDef] = (),
    *,
    launch_token: str | None = None,
) -> web.Application:
    """`extra_routes` check a token of their own. `launch_token` signs the owner in."""
    credentials = Credentials(memory, launch_token)
    authenticator, telemetry = Authenticator(config, credentials), Telemetry()
    calls = Calls(config, service, credentials, telemetry)
    call_routes = CallRoutes(config, service, calls, credentials, memory.policy)
    memory_routes = MemoryRoutes(memory, credentials, config.lang)
    memory.tap_events(telemetry.memory_event)

    async def index(request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def languages(request: web.Request) -> web.Response:
        """A module of all the folders in page/lang, which a browser cannot list."""
        codes = sorted(folder.name for folder in (PAGE / "lang").iterdir())
        imports = "".join(f'export {{ default as {c} }} from "./{c}/strings.js";\n' for c in codes)
        return web.Response(text=imports, content_type="text/javascript")

    async def drain(app: web.Application) -> None:
        memory_routes.end_streams()
        await calls.close()

    app = web.Application(client_max_size=limits.MAX_GATEWAY_BODY_BYTES)
    app.add_routes(
        [web.get("/", index), web.get("/page/lang/index.js", languages), web.static("/page", PAGE)]
    )
    app.add_routes(
        [web.get("/healthz", call_routes.health), web.post("/api/session", authenticator.sign_in)]
    )
    app.add_routes(extra_routes)
    # Only the routes above this line are public.
    app.middlewares.append(guard(authenticator, telemetry, public=frozenset(app.router.routes())))
    app.add_routes(
        [web.delete("/api/session", authenticator.sign_out), web.get("/metrics", telemetry.show)]
    )
    app.add_routes(call_routes.routes())
    app.add_routes(memory_routes.routes())
    app.add_routes(EditingRoutes(memory, config.lang).routes())
    if launch_token:
        app.cleanup_ctx.append(lambda _: credentials.launched())
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(drain)
    return app


def serve(
    config: ServerConfig,
    service: CallService,
    memory: Memory,
    extra_routes: Iterable[web.AbstractRouteDef] = (),
    *,
    launch_token: str | None = None,
) -> AbstractAsyncContextManager[str]:
    """Leaving the block stops taking calls, tells each caller why, and releases everything."""
    return listen(
        config, build_app(config, service, memory, extra_routes, launch_token=launch_token)
    )


@asynccontextmanager
async def listen(config: ServerConfig, app: web.Application) -> AsyncIterator[str]:
    """Serve for as long as the block lasts, and give the address. Raises CannotServe."""
    config.check()
    tls = config.tls()
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=protocol_logger(),
        auto_decompress=False,  # so that the limit on a body's size is a limit on memory
        handler_cancellation=True,  # so that a closed tab ends its stream
        keepalive_timeout=IDLE_SECONDS,
        shutdown_timeout=SHUTDOWN_SECONDS,
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, config.host, config.port, ssl_context=tls).start()
        except OSError as error:
            raise CannotServe(_why_not(config, error)) from error
        yield config.public_url or own_url(config.host, runner.addresses[0][1], bool(tls))
    finally:
        await runner.cleanup()


def _why_not(config: ServerConfig, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {config.port} is in use. Stop what is using it, or choose another with --port."
        )
    return f"Cannot listen on {config.host}, port {config.port}: {error.strerror or error}."
