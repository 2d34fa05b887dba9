"""`oboete memory`: inspect and edit the memory file, whether or not Oboete is running."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from agent.cli.options import DbOption, JsonOption, fail, printable
from agent.cli.store import blocking, finish_erasing, open_store
from agent.paths import memory_file
from oboete_memory.export import Format, as_record, export
from oboete_memory.preferences import OWNER
from oboete_memory.store import utc_now

app = typer.Typer(help="Inspect and edit the memory file.", no_args_is_help=True)

UserOption = Annotated[str, typer.Option("--user", envvar="OBOETE_USER", help="Whose memory.")]

_SKIPPED = {"already_saved": "already saved", "contradicts_saved": "it contradicts what is saved"}


@app.command("list")
@blocking
async def list_saved(
    db: DbOption = None, user: UserOption = OWNER, as_json: JsonOption = False
) -> None:
    """Show what is saved, newest first."""
    async with open_store(db, user) as store:
        saved = (await store.snapshot(user)).saved
    if as_json:
        _print_lines([as_record(preference) for preference in saved])
    elif saved:
        rows = [(p.id, p.key, _local(p.accepted_at), p.value, p.evidence) for p in saved]
        _print_table(("id", "key", "saved", "value", "from the words"), rows)
    else:
        typer.echo("Nothing is saved.")


@app.command(epilog="Example: oboete memory forget p3f9a1c07b2e4")
@blocking
async def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="From `oboete memory list`.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Forget everything, pending candidates too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --all, do not ask first.")] = False,
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Erase preferences for good, from the file and from any call under way."""
    if bool(ids) == everything:
        fail("give the id of a preference, or --all.", status=2)
    async with open_store(db, user) as store:
        saved = {preference.id: preference for preference in (await store.snapshot(user)).saved}
        if unknown := [id for id in ids or () if id not in saved]:
            fail(f"no saved preference has the id {unknown[0]!r}. See `oboete memory list`.")
        if everything:
            if not yes:
                typer.confirm(f"Forget everything ({len(saved)} saved)?", abort=True, err=True)
            gone = await store.forget_all(user)
        else:
            gone = tuple([p for id in ids or () if (p := await store.forget(user, id))])
        if as_json:
            _print_lines(
                [{"event": "preference_forgotten", "id": p.id, "key": p.key} for p in gone]
            )
        else:
            typer.echo(f"Forgot {len(gone)} preference{'' if len(gone) == 1 else 's'}.")
        await finish_erasing(store)


@app.command("export", epilog="Example: oboete memory export --format csv > memory.csv")
@blocking
async def export_saved(
    format: Annotated[Format, typer.Option(envvar="OBOETE_FORMAT", case_sensitive=False)] = "json",
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Write what is saved to standard output, as JSON or as CSV for a spreadsheet."""
    if as_json and format == "csv":
        fail("--json and --format csv exclude each other.", status=2)
    async with open_store(db, user) as store:
        saved = (await store.snapshot(user)).saved
    if as_json:
        _print_lines([as_record(preference) for preference in saved])
    else:
        typer.echo(export(saved, format), nl=False)


@app.command("import", epilog="Example: oboete memory import memory.csv")
@blocking
async def import_saved(
    file: Annotated[Path, typer.Argument(help="An export: JSON, JSON Lines or CSV.")],
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Add the preferences of an export. What is already saved stays as it is."""
    from oboete_memory.export_reader import MAX_BYTES, BadExport, read_export

    try:
        with file.open("rb") as content:
            items = read_export(content.read(MAX_BYTES + 1), utc_now())
    except OSError as error:
        fail(f"can't read {file}: {error.strerror}.")
    except BadExport as error:
        fail(printable(f"nothing was imported from {file}: {error}."))
    # Anyone else is made by `oboete user add`, so an unknown name is a slip.
    async with open_store(db, user, create=user == OWNER or user.startswith("gateway:")) as store:
        reasons = await store.import_preferences(user, items)
    results = [(item.proposal, reason) for item, reason in zip(items, reasons, strict=True)]
    if as_json:
        _print_lines(
            [
                {"key": item.key, "value": item.value, "imported": not reason, "reason": reason}
                for item, reason in results
            ]
        )
        return
    for item, reason in results:
        if reason:
            typer.echo(printable(f"Skipped {item.key} = {item.value}: {_SKIPPED[reason]}."))
    typer.echo(f"Imported {sum(not reason for reason in reasons)} of {len(items)}.")


@app.command(epilog="Example: oboete memory backup memory-2026-01-31.sqlite3")
@blocking
async def backup(
    file: Annotated[Path, typer.Argument(help="The copy. It must not exist yet.")],
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy the memory file, with every user's preferences. It is safe while Oboete runs."""
    if not (source := db or memory_file()).exists():
        fail(f"there is no memory file at {source}.")
    async with open_store(source) as store:
        await store.backup(file)
    location = str(file.absolute())
    typer.echo(json.dumps({"path": location}) if as_json else f"Backed up to {location}.")


@app.command()
@blocking
async def events(
    request_id: Annotated[str | None, typer.Option(help="Trace one extraction.")] = None,
    turn_id: Annotated[str | None, typer.Option(help="Trace one turn.")] = None,
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Show the last 30 days of decisions. Events hold nobody's words."""
    async with open_store(db, user) as store:
        found = await store.events(user, request_id=request_id, turn_id=turn_id)
    if as_json:
        records = (asdict(event) | {"at": event.at.isoformat()} for event in found)
        _print_lines([{k: v for k, v in record.items() if v is not None} for record in records])
    elif found:
        rows = [
            (_local(e.at), e.event, e.key, e.reason, e.candidate_id, e.source_turn_id, e.request_id)
            for e in found
        ]
        _print_table(("at", "event", "key", "reason", "candidate", "turn", "request"), rows)
    else:
        typer.echo("No events.")


@app.command()
def path(db: DbOption = None, as_json: JsonOption = False) -> None:
    """Print where the memory file is, or would be."""
    location = str((db or memory_file()).absolute())
    typer.echo(json.dumps({"path": location}) if as_json else location)


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def _print_lines(records: Sequence[Mapping[str, object]]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    typer.echo("".join(lines).encode(), nl=False)


def _print_table(headings: Sequence[str], rows: Sequence[Sequence[str | None]]) -> None:
    """Plain columns: rich's Table is slow on a thousand rows, and would cut the ids short."""
    from rich.cells import cell_len

    lines = [[printable(cell or "-") for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    heading, *body = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
    typer.secho(heading, bold=True)
    typer.echo("\n".join(body))
