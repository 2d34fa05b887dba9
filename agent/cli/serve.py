"""`oboete serve`: the page, and the calls made from it."""

import asyncio
import logging
import secrets
import signal
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING

import typer

from agent.cli import options
from agent.cli.browser import open_privately
from agent.cli.options import fail, settings_from
from agent.cli.running import complete, download_bars, report_on
from oboete_memory.lang import Lang

if TYPE_CHECKING:
    from agent.chat.model import ChatModel
    from agent.chat.persona import Persona
    from agent.settings import Settings


@options.taking(options.SERVER | options.CALLS)
def serve(context: typer.Context, db: options.DbOption = None) -> None:
    """Serve the page, and print a link that signs you in."""
    from web.config import CannotServe

    log = logging.getLogger("oboete")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        with suppress(asyncio.CancelledError):
            complete(_serve(settings_from(**context.params)))
    except CannotServe as error:
        fail(error)


async def _serve(settings: "Settings") -> None:
    from agent.ends.calls import CallService
    from agent.ends.gateway import open_gateway
    from web.addresses import sign_in_link
    from web.config import ServerConfig
    from web.http import server

    async def chat_for(lang: Lang) -> tuple["ChatModel", "Persona"]:
        engines = await service.engines(lang)
        return engines.chat, engines.persona

    this_task = asyncio.current_task()
    assert this_task
    with suppress(NotImplementedError):  # Windows has no SIGTERM.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, this_task.cancel)

    async with AsyncExitStack() as stack:
        progress = stack.enter_context(download_bars())
        service = await stack.enter_async_context(CallService.open(settings, progress))
        memory, routes = service.memory, []
        if settings.gateway_token:
            token = settings.gateway_token.get_secret_value()
            gateway = open_gateway(memory, service.care, token, settings.lang, chat_for)
            routes = await stack.enter_async_context(gateway)
        config = ServerConfig.model_validate(settings, from_attributes=True)
        launch_token = secrets.token_urlsafe(32)
        page = await stack.enter_async_context(
            server.serve(config, service, memory, routes, launch_token=launch_token)
        )
        # Unless a language was asked for, the page follows the browser.
        lang = settings.lang if "lang" in settings.model_fields_set else None
        link = sign_in_link(page, launch_token, lang, settings.server_id)
        typer.echo(f"Oboete is at {link}", err=True)
        await report_on(service.backends)
        if not settings.no_browser and config.private:
            stack.callback(asyncio.create_task(open_privately(link)).cancel)
        await service.prepare(settings.lang)
        model = service.backends.describe_chat(settings.lang).model
        if model == "listener" and (coming := service.backends.model_name(settings.lang)):
            model = f"the listener until {coming} is there"
        typer.echo(f"Ready, with replies from {model}. Press Ctrl+C to stop.", err=True)
        await asyncio.Event().wait()
