"""`oboete serve`: the page, the calls made from it, and the routes for other bots."""

import asyncio
import gc
import logging
import secrets
import signal
from contextlib import AsyncExitStack, nullcontext, suppress
from importlib import import_module
from typing import TYPE_CHECKING

import typer

from agent.cli import options
from agent.cli.browser import open_privately
from agent.cli.options import fail, settings_from
from agent.cli.running import complete, download_bars, report_on

if TYPE_CHECKING:
    from contextlib import AbstractAsyncContextManager

    from aiohttp.web import RouteDef

    from agent.ends.text import TextService
    from agent.settings import Settings

# Starting makes many objects that last. Python would search them for garbage again and again,
# and, unless they are frozen, stall every call for a tenth of a second to do so later.
_WHILE_STARTING, _USUALLY = 50_000, gc.get_threshold()[0]  # new objects between two searches

_NO_TOKEN = (
    "--no-calls needs OBOETE_GATEWAY_TOKEN: set it to a long random secret, which your bot will"
    " send as its bearer token."
)


@options.taking(options.SERVER | options.CALLS)
def serve(context: typer.Context, db: options.DbOption = None) -> None:
    """Serve the page, and print a link that signs you in."""
    gc.set_threshold(_WHILE_STARTING)
    from web.config import CannotServe

    log = logging.getLogger("oboete")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    settings = settings_from(**context.params)
    if settings.no_calls and not settings.gateway_token:
        fail(_NO_TOKEN, status=2)
    try:
        with suppress(asyncio.CancelledError):
            complete(_until_stopped(settings))
    except CannotServe as error:
        fail(error)
    finally:
        # Until it is collected, llama.cpp's thread runs on, and would crash as the process exits.
        gc.unfreeze()
        gc.collect()


async def _until_stopped(settings: "Settings") -> None:
    this_task = asyncio.current_task()
    assert this_task
    with suppress(NotImplementedError):  # Windows has no SIGTERM.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, this_task.cancel)
    await (_serve_bots if settings.no_calls else _serve)(settings)


async def _serve(settings: "Settings") -> None:
    from agent.ends.calls import CallService
    from web.addresses import sign_in_link
    from web.config import ServerConfig

    def progress(name: str, done: int, total: int) -> None:
        if link:  # Printed under a bar, it would be broken into lines.
            bars(name, done, total)

    link = ""
    config = ServerConfig.model_validate(settings, from_attributes=True)
    config.check()
    async with AsyncExitStack() as stack:
        bars = stack.enter_context(download_bars())
        service = await stack.enter_async_context(CallService.open(settings, progress))
        async with asyncio.TaskGroup() as starting:
            starting.create_task(service.prepare(settings.lang))
            await asyncio.to_thread(import_module, "web.http.server")  # slow, so beside the models
            from web.http import server

            routes = await stack.enter_async_context(_for_bots(settings, service))
            launch_token = secrets.token_urlsafe(32)
            page = await stack.enter_async_context(
                server.serve(config, service, service.memory, routes, launch_token=launch_token)
            )
            # Unless a language was asked for, the page follows the browser.
            lang = settings.lang if "lang" in settings.model_fields_set else None
            link = sign_in_link(page, launch_token, lang, settings.server_id)
            typer.echo(f"Oboete is at {link}", err=True)
            await report_on(service.backends)
            if not settings.no_browser and config.private:
                stack.callback(asyncio.create_task(open_privately(link)).cancel)
        _keep_what_was_made()
        model = service.backends.describe_chat(settings.lang).model
        if model == "listener" and (coming := service.backends.model_name(settings.lang)):
            model = f"the listener until {coming} is there"
        typer.echo(f"Ready, with replies from {model}. Press Ctrl+C to stop.", err=True)
        await asyncio.Event().wait()


async def _serve_bots(settings: "Settings") -> None:
    from agent.ends.text import TextService
    from web.config import ServerConfig
    from web.http.server import listen
    from web.http.v1.app import build_app

    def is_ready() -> bool:
        return service.status(settings.lang).readiness.state == "ready"

    config = ServerConfig.model_validate(settings, from_attributes=True)
    with download_bars() as progress:
        async with (
            TextService.open(settings, progress) as service,
            _for_bots(settings, service) as routes,
            listen(config, build_app(config, service.memory, routes, is_ready)) as address,
        ):
            typer.echo(f"Oboete is at {address}/v1", err=True)
            await report_on(service.backends)
            await service.prepare(settings.lang)
            _keep_what_was_made()
            typer.echo("Ready for turns, and takes no calls. Press Ctrl+C to stop.", err=True)
            await asyncio.Event().wait()


def _keep_what_was_made() -> None:
    gc.freeze()
    gc.set_threshold(_USUALLY)


def _for_bots(
    settings: "Settings", service: "TextService"
) -> "AbstractAsyncContextManager[list[RouteDef]]":
    if not settings.gateway_token:
        return nullcontext([])
    from agent.ends.gateway import open_gateway

    token = settings.gateway_token.get_secret_value()
    return open_gateway(
        service.memory, service.care, token, settings.lang, service.partner, settings
    )
