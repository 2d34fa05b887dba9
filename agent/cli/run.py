"""`oboete run`: a call without a browser."""

import asyncio
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options
from agent.cli.options import fail, settings_from
from agent.cli.running import complete, download_bars, failing_plainly, report_on

if TYPE_CHECKING:
    from agent.ends.scenario import Script
    from agent.settings import Settings

_RECORDING_RATE = 24_000


@options.taking(options.CALLS)
def run(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Recordings, and .toml scenarios.")],
    out: Annotated[
        Path | None,
        typer.Option(envvar="OBOETE_OUT", help="Record a WAV file: you left, Oboete right."),
    ] = None,
    db: Annotated[
        str | None,
        typer.Option(help="A memory file, or a postgresql:// URL. By default, a throwaway file."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Speak recordings or scenarios to Oboete, in one call, and show what happens."""
    from agent.ends.scenario import load_script

    with failing_plainly():
        scripts = [load_script(file) for file in files]
    languages = {context.params["lang"], *(script.scenario.lang for script in scripts)} - {None}
    if len(languages) > 1:
        fail("one call has one language, but --lang and the scenarios name two.", status=2)
    if out:
        _check_output(out, files)
    settings = settings_from(**{**context.params, "lang": next(iter(languages), None)})
    with TemporaryDirectory(prefix="oboete-") as scratch:
        if "db" not in settings.model_fields_set:
            settings = settings.model_copy(update={"db": Path(scratch, "memory.sqlite3")})
        problems = complete(_run(settings, scripts, out, as_json))
    for problem in problems:
        typer.echo(f"oboete: {problem}", err=True)
    raise typer.Exit(1 if problems else 0)


def _check_output(out: Path, files: list[Path]) -> None:
    if out.suffix.lower() != ".wav":
        fail(f"--out {out}: the name must end in .wav.", status=2)
    if not out.parent.is_dir() or out.is_dir():
        fail(f"--out {out}: no file can be written there.", status=2)
    if out.exists() and any(map(out.samefile, files)):
        fail(f"--out {out} would overwrite an input.", status=2)


async def _run(
    settings: "Settings", scripts: list["Script"], out: Path | None, as_json: bool
) -> list[str]:
    from agent.cli.transcript import Transcript, print_json
    from agent.ends.calls import CallService
    from agent.ends.headless import HeadlessLine
    from agent.ends.scenario import perform
    from audio.pcm import HEARING_RATE, SPEAKING_RATE
    from audio.recorder import Recorder
    from web.protocol.call import Caller

    recorder = Recorder(out, _RECORDING_RATE, (HEARING_RATE, SPEAKING_RATE)) if out else None
    with recorder or nullcontext(), download_bars() as progress:
        async with CallService.open(settings, progress) as service:
            await report_on(service.backends)
            await service.prepare(settings.lang)
            lines = [step.say for script in scripts for step in script.scenario.steps if step.say]
            spoken = await asyncio.to_thread(
                service.loader.speak_as_caller, lines, settings.lang, progress
            )
            show = print_json if as_json else Transcript(service.status(settings.lang)).show
            caller = Caller(settings.lang)
            async with HeadlessLine.open(service, caller, show) as line:
                line.tap = recorder.write if recorder else None
                return [p for script in scripts for p in await perform(script, line, spoken)]
