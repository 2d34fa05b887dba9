"""`oboete models`: the model files."""

import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options
from agent.cli.options import settings_from
from agent.cli.running import complete, download_bars

if TYPE_CHECKING:
    from agent.settings import Settings

app = typer.Typer(help="Download, verify and repair the models.", no_args_is_help=True)


@app.command(epilog="Example: oboete models fetch --lang ja")
@options.taking(options.MODELS | options.REPLYING)
def fetch(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(help="Only these models, such as whisper-base.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Download what the language needs. Verify what is there, and repair it if it is damaged."""
    settings = settings_from(**context.params)
    complete(_fetch(settings, names or [], as_json))


async def _fetch(settings: "Settings", asked: list[str], as_json: bool) -> None:
    from agent.chat.backends import open_backends
    from agent.conversation.loader import UnknownModel
    from agent.models.library import ModelError
    from agent.voice.engines import EngineLoader
    from audio.worker import Worker
    from oboete_memory.models.embedding import EMBEDDING_MODEL

    loader = EngineLoader(settings, Worker())
    library = loader.library
    known = {name.lower(): name for name in library.names()}
    if unknown := [name for name in asked if name.lower() not in known]:
        raise UnknownModel(f"{unknown[0]} is not one of {', '.join(known.values())}.")
    async with open_backends(settings) as backends:
        needed = [*loader.needs(settings.lang, backends), EMBEDDING_MODEL]
        chat_model = None if asked else backends.model_name(settings.lang)

    def show(name: str, path: Path, repaired: bool) -> None:
        if as_json:
            typer.echo(json.dumps({"model": name, "path": str(path), "repaired": repaired}))
        else:
            typer.echo(f"{name:<24}{path}{'  (damaged, now repaired)' if repaired else ''}")

    with download_bars() as progress:
        for name in [known[name.lower()] for name in asked] or needed:
            repaired = await asyncio.to_thread(library.repair, name, progress)
            show(name, library.path(name), repaired)
        if chat_model:
            try:
                show(
                    chat_model,
                    *await asyncio.to_thread(loader.repair_chat_model, chat_model, progress),
                )
            except ModelError as error:
                typer.echo(f"oboete: the listener will answer instead. {error}", err=True)
