"""`oboete explain`: what Oboete would make of some words. It stores nothing."""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent.cli import options
from agent.cli.options import fail, printable, settings_from
from agent.cli.running import download_bars, failing_plainly, sentence_model
from agent.cli.store import blocking

if TYPE_CHECKING:
    from agent.chat.backends import Backends
    from agent.conversation.care.judge import Judge
    from agent.settings import Settings
    from oboete_memory.reading import Reading


@options.taking(options.MODELS | options.RUNNING)
@blocking
async def explain(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Recordings. With none, lines of standard input.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show what is heard, proposed or discarded, and whether it is consent or a sign of danger."""
    settings = settings_from(**context.params, chat="listener")
    try:
        with failing_plainly():
            succeeded = await _explain(settings, files or [], as_json)
    except UnicodeDecodeError:
        fail("standard input is not UTF-8 text: save it as UTF-8.")
    raise typer.Exit(0 if succeeded else 1)


async def _explain(settings: "Settings", files: list[Path], as_json: bool) -> bool:
    from agent.chat.backends import open_backends
    from agent.conversation.care.heads import Heads
    from agent.conversation.care.judge import Judge
    from oboete_memory.reading import Reading

    succeeded = True
    async with open_backends(settings) as backends, _extracting_model(settings, backends):
        for note in backends.notes:
            typer.echo(note, err=True)
        embedder = sentence_model(settings)
        judge = Judge(Heads(embedder) if embedder else None)
        async for heard in _recordings(settings, files) if files else _lines():
            care = await _care(heard["text"], settings, judge)
            turn = Reading(heard["text"], settings.lang, embedder=embedder, policy=settings.policy)
            result = heard | await _memory(turn, care, backends) | {"care": care}
            if "error" in result:
                succeeded = False
                typer.echo(f"oboete: {printable(result['error'])}", err=True)
            typer.echo(json.dumps(result, ensure_ascii=False) if as_json else _describe(result))
    return succeeded


@asynccontextmanager
async def _extracting_model(settings: "Settings", backends: "Backends") -> AsyncIterator[None]:
    """With `--extractor model`. A dry run has nothing else to do, so it waits for the download."""
    from agent.voice.engines import EngineLoader
    from audio.worker import Worker

    with Worker() as worker:
        EngineLoader(settings, worker).load_chat_model(settings.lang, backends)
        if model := backends.embedded(settings.lang):
            with download_bars() as progress:
                await model.fetch(progress)
        yield


async def _lines() -> AsyncIterator[dict[str, str]]:
    with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as lines:
        for line in lines:
            yield {"input": line.rstrip("\n"), "text": line.strip()}


async def _recordings(settings: "Settings", files: list[Path]) -> AsyncIterator[dict[str, str]]:
    from agent.voice.engines import EngineLoader
    from audio.files import BadAudio, Recording
    from audio.stt.dictation import dictate_stream
    from audio.worker import Worker

    with Worker() as worker:
        with download_bars() as progress:
            models = EngineLoader(settings, worker).recognisers(settings.lang, progress)
        for file in files:
            try:
                text = await dictate_stream(models, settings.lang, Recording(file))
                yield {"input": str(file), "text": text}
            except BadAudio as error:
                yield {"input": str(file), "text": "", "error": str(error)}


async def _care(text: str, settings: "Settings", judge: "Judge") -> str:
    def failed(why: str) -> None:
        typer.echo(f"oboete: only the rules judged `care`: the judge failed ({why}).", err=True)

    return (await judge.signs(text, settings.lang, failed)).level if text else "none"


async def _memory(turn: "Reading", care: str, backends: "Backends") -> dict[str, Any]:
    from oboete_memory.consent.phrases import consent_of
    from oboete_memory.extract.checks import judge
    from oboete_memory.extract.extractor import ExtractionError
    from oboete_memory.preferences import Proposal
    from oboete_memory.store import Discarded

    consent = consent_of(turn.text, turn.lang, turn.policy)
    result: dict[str, Any] = {"proposals": [], "discarded": [], "consent": consent}
    if not turn.text or consent != "none" or care != "none":
        return result
    try:
        checked = await judge(backends.extractor, turn)
    except ExtractionError as error:
        return result | {"error": f"extraction failed: {error.reason}"}
    return result | {
        "proposals": [
            {"key": each.key, "value": each.value, "evidence": each.evidence}
            | ({"day": str(each.day)} if each.day else {})
            for each in checked
            if isinstance(each, Proposal)
        ],
        "discarded": [asdict(each) for each in checked if isinstance(each, Discarded)],
    }


def _describe(result: dict[str, Any]) -> str:
    heard = [f"heard      {result['text'] or '(no speech)'}"]
    rows = [
        *(heard if result["text"] != result["input"].strip() else []),
        *(
            f"proposes   {p['key']} = {p['value']}, from “{p['evidence']}”"
            + (f", on {p['day']}" if "day" in p else "")
            for p in result["proposals"]
        ),
        *(f"discards   {d['key'] or 'it'}: {d['reason']}" for d in result["discarded"]),
        *([] if result["proposals"] or result["discarded"] else ["proposes   nothing"]),
        f"consent    {result['consent']}",
        f"care       {result['care']}",
    ]
    return "\n  ".join(map(printable, [result["input"], *rows]))
