"""`oboete memory`: inspect and edit the memory file, whether or not Oboete is running."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from agent.cli.options import DbOption, JsonOption, fail, settings_from
from memory.export import Format, as_record, export
from memory.preferences import OWNER
from memory.store import Store, StoreError
from memory.store.file import LOCK_WAIT
from memory.store.sqlite import SqliteStore

app = typer.Typer(help="Inspect and edit the memory file.", no_args_is_help=True)

UserOption = Annotated[str, typer.Option("--user", envvar="OBOETE_USER", help="Whose memory.")]


@app.command("list")
def list_saved(db: DbOption = None, user: UserOption = OWNER, as_json: JsonOption = False) -> None:
    """Show what is saved, newest first."""
    with _open(db, user) as store:
        saved = store.snapshot(user).saved
    if as_json:
        _print_lines([as_record(preference) for preference in saved])
    elif saved:
        rows = [(p.id, p.key, _local(p.accepted_at), p.value, p.evidence) for p in saved]
        _print_table(("id", "key", "saved", "value", "from the words"), rows)
    else:
        typer.echo("Nothing is saved.")


@app.command(epilog="Example: oboete memory forget p3f9a1c07b2e4")
def forget(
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
    with _open(db, user) as store:
        saved = {preference.id: preference for preference in store.snapshot(user).saved}
        if unknown := [id for id in ids or () if id not in saved]:
            fail(f"no saved preference has the id {unknown[0]!r}. See `oboete memory list`.")
        if everything:
            if not yes:
                typer.confirm(f"Forget everything ({len(saved)} saved)?", abort=True, err=True)
            gone = store.forget_all(user)
        else:
            gone = tuple(filter(None, (store.forget(user, id) for id in ids or ())))
        if as_json:
            _print_lines(
                [{"event": "preference_forgotten", "id": p.id, "key": p.key} for p in gone]
            )
        else:
            typer.echo(f"Forgot {len(gone)} preference{'' if len(gone) == 1 else 's'}.")
        if not store.scrub(patience=LOCK_WAIT):
            fail(
                "the words are still in the file's bytes: another program is reading it, or the"
                " disk is full. A running Oboete erases them as soon as it can; so does the next"
                " `oboete memory list`."
            )


@app.command("export", epilog="Example: oboete memory export --format csv > memory.csv")
def export_saved(
    format: Annotated[Format, typer.Option(envvar="OBOETE_FORMAT")] = "json",
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Write what is saved to standard output, as JSON or as CSV for a spreadsheet."""
    if as_json and format == "csv":
        fail("--json and --format csv exclude each other.", status=2)
    with _open(db, user) as store:
        saved = store.snapshot(user).saved
    if as_json:
        _print_lines([as_record(preference) for preference in saved])
    else:
        typer.echo(export(saved, format), nl=False)


@app.command()
def events(
    request_id: Annotated[str | None, typer.Option(help="Trace one extraction.")] = None,
    turn_id: Annotated[str | None, typer.Option(help="Trace one turn.")] = None,
    db: DbOption = None,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Show the last 30 days of decisions. Events hold nobody's words."""
    with _open(db, user) as store:
        found = store.events(user, request_id=request_id, turn_id=turn_id)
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
    location = str(settings_from(db=db).db.absolute())
    typer.echo(json.dumps({"path": location}) if as_json else location)


@contextmanager
def _open(db: DbOption, user: str) -> Iterator[Store]:
    try:
        with closing(SqliteStore(settings_from(db=db).db, create=False)) as store:
            if user != OWNER and user not in {known.user_id for known in store.users()}:
                fail(f"there is no user {user!r}. See `oboete user list`.")
            yield store
    except StoreError as error:
        fail(error)


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def _print_lines(records: Sequence[Mapping[str, object]]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    typer.echo("".join(lines).encode(), nl=False)


def _print_table(headings: Sequence[str], rows: Sequence[Sequence[str | None]]) -> None:
    """Plain columns: rich's Table is slow on a thousand rows, and would cut the ids short."""
    from rich.cells import cell_len

    lines = [[_printable(cell or "-") for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    heading, *body = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
    typer.secho(heading, bold=True)
    typer.echo("\n".join(body))


def _printable(text: str) -> str:
    """Nothing a user said can move the cursor or recolour the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
