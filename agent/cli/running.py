"""What the commands that load models share: progress bars, and failing in one sentence."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import typer

from agent.cli.options import fail

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from agent.chat.backends import Backends
    from agent.models.library import Progress
    from agent.settings import Settings
    from oboete_memory.learned.embedder import Embedder

T = TypeVar("T")


def complete(work: Coroutine[None, None, T]) -> T:
    with failing_plainly():
        return asyncio.run(work)


@contextmanager
def failing_plainly() -> Iterator[None]:
    from agent.chat.backends import BadBackend
    from agent.conversation.loader import UnknownModel
    from agent.models.library import ModelError
    from agent.toml_file import BadFile
    from audio.files import BadAudio
    from oboete_memory.store import StoreError

    try:
        yield
    except (BadBackend, UnknownModel) as error:
        fail(error, status=2)
    except (BadAudio, BadFile, ModelError, StoreError) as error:
        fail(error)
    except ExceptionGroup as group:  # from a task of a call
        with failing_plainly():
            raise group.exceptions[0] from group


async def report_on(backends: "Backends") -> None:
    """Say where words will go, and what is wrong with the remote models."""
    for note in (*backends.notes, *await backends.check()):
        typer.echo(note, err=True)


def sentence_model(settings: "Settings") -> "Embedder | None":
    """As in a call, the checks go on without it if it cannot be had."""
    from agent.models.library import ModelError
    from agent.voice.engines import EngineLoader
    from audio.worker import Worker

    try:
        with Worker() as worker, download_bars() as progress:
            return EngineLoader(settings, worker).embedder(progress)
    except ModelError as error:
        typer.echo(f"oboete: the sensitive check will miss more than usual. {error}", err=True)
        return None


@contextmanager
def download_bars() -> Iterator["Progress"]:
    """One bar for each model, on standard error. It is shown only while something arrives.

    Leaving the block, as on Ctrl-C, ends a download that another thread is waiting for.
    """
    bars: dict[str, Bar] = {}
    left = False

    def advance(name: str, done: int, total: int) -> None:
        from rich import progress
        from rich.console import Console

        if left:
            raise asyncio.CancelledError
        if name not in bars:
            bars[name] = progress.Progress(
                progress.TextColumn(f"{name:<24}"),
                progress.BarColumn(),
                progress.DownloadColumn(),
                progress.TimeRemainingColumn(),
                console=Console(stderr=True),
                redirect_stdout=False,
            )
            bars[name].add_task(name, total=total)
            bars[name].start()
        bars[name].update(progress.TaskID(0), completed=done)
        if done == total and bars[name].live.is_started:
            bars[name].stop()

    try:
        yield advance
    finally:
        left = True
        for bar in bars.values():
            if bar.live.is_started:
                bar.stop()
