"""`oboete models`: the model files."""

import json
from typing import TYPE_CHECKING

import typer

from agent.cli import options
from agent.cli.options import settings_from
from agent.cli.running import complete, download_bars

if TYPE_CHECKING:
    from agent.settings import Settings

app = typer.Typer(help="Download the models.", no_args_is_help=True)


@app.command(epilog="Example: oboete models fetch --lang ja")
def fetch(
    context: typer.Context,
    lang: options.LangOption = None,
    as_json: options.JsonOption = False,
    stt_model: options.SttModelOption = None,
    voice: options.VoiceOption = None,
    persona: options.PersonaOption = None,
    chat: options.ChatOption = None,
    models_dir: options.ModelsDirOption = None,
) -> None:
    """Download and verify now what the language needs."""
    complete(_fetch(settings_from(**context.params), as_json))


async def _fetch(settings: "Settings", as_json: bool) -> None:
    from agent.chat.backends import open_backends
    from agent.engines import Workshop
    from audio.worker import Worker

    workshop = Workshop(settings, Worker())
    async with open_backends(settings) as backends:
        with download_bars() as progress:
            names = workshop.fetch(settings.lang, backends, progress)
    for name in names:
        path = str(workshop.library.path(name))
        typer.echo(json.dumps({"model": name, "path": path}) if as_json else f"{name:<24}{path}")
