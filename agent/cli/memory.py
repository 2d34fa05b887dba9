"""`oboete memory`: inspect and edit the memory file, whether or not Oboete is running."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from agent.cli import options
from agent.cli.options import DbOption, JsonOption, PolicyOption, fail, printable, settings_from
from agent.cli.running import sentence_model
from agent.cli.store import blocking, finish_erasing, open_store
from agent.paths import memory_location
from oboete_memory.export import Format, as_record, export
from oboete_memory.kinds import BUILT_IN
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import OWNER, Preference, Proposal
from oboete_memory.reasons import explained
from oboete_memory.store import Approved, Saved, StoreError, Unkeepable, utc_now
from oboete_memory.store.location import MALFORMED_URL, Url, locate
from oboete_memory.text import folded

app = typer.Typer(help="Inspect and edit the memory file.", no_args_is_help=True)

UserOption = Annotated[str, typer.Option("--user", envvar="OBOETE_USER", help="Whose memory.")]

ValueArgument = Annotated[str, typer.Argument(help="In your own words. A plan names its day.")]

checking = options.taking({name: options.MODELS[name] for name in ("lang", "models_dir")})


@app.command("list", epilog="Example: oboete memory list --kind about_me --search dog")
@blocking
async def list_saved(
    kind: Annotated[str | None, typer.Option(envvar="OBOETE_KIND", help="Only this key.")] = None,
    search: Annotated[
        str, typer.Option(envvar="OBOETE_SEARCH", help="Only what holds all of these words.")
    ] = "",
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Show what is saved, newest first."""
    async with open_store(db, user, policy) as store:
        saved = (await store.snapshot(user)).saved
    key = kind and _key(kind, dict.fromkeys([*policy.in_use, *(each.key for each in saved)]))
    found = [each for each in saved if key in (None, each.key) and _mentions(each, search)]
    if as_json:
        _print_lines([as_record(preference) for preference in found])
    elif found:
        rows = [
            (p.id, p.key, _local(p.accepted_at), str(p.day or ""), p.value, p.evidence)
            for p in found
        ]
        _print_table(("id", "key", "saved", "day", "value", "from the words"), rows)
    else:
        typer.echo(f"Nothing matches, of {len(saved)} saved." if saved else "Nothing is saved.")


@app.command(epilog='Example: oboete memory add plan "I have an interview on Tuesday"')
@checking
@blocking
async def add(
    context: typer.Context,
    key: Annotated[str, typer.Argument(help=f"{', '.join(BUILT_IN)}, or a policy's own.")],
    value: ValueArgument,
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Save something. It replaces whatever it contradicts, and says so."""
    with _refusing_plainly():
        proposal = _checked(context, policy, key, value)
        async with open_store(db, user, policy, create=_may_be_new(user)) as store:
            _print_saved(await store.add(user, proposal), as_json)
            await finish_erasing(store)


@app.command(epilog="Example: oboete memory edit p3f9a1c07b2e4 Katherine")
@checking
@blocking
async def edit(
    context: typer.Context,
    id: Annotated[str, typer.Argument(help="From `oboete memory list`.")],
    value: ValueArgument,
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Change a saved value. The old words are erased, as by `forget`."""
    async with open_store(db, user, policy) as store:
        if not (old := (await store.snapshot(user)).preference(id)):
            _fail_for_id(id)
        with _refusing_plainly():
            saved = await store.edit(user, id, _checked(context, policy, old.key, value, old))
        _print_saved(saved or _fail_for_id(id), as_json)
        await finish_erasing(store)


@app.command(epilog="Example: oboete memory forget p3f9a1c07b2e4")
@blocking
async def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="From `oboete memory list`.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Forget everything, pending candidates too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --all, do not ask first.")] = False,
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Erase preferences for good, from the file and from any call under way."""
    if bool(ids) == everything:
        fail("give the id of a preference, or --all.", status=2)
    async with open_store(db, user, policy) as store:
        saved = {preference.id: preference for preference in (await store.snapshot(user)).saved}
        if unknown := [id for id in ids or () if id not in saved]:
            _fail_for_id(unknown[0])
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
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Write what is saved to standard output, as JSON or as CSV for a spreadsheet."""
    if as_json and format == "csv":
        fail("--json and --format csv exclude each other.", status=2)
    async with open_store(db, user, policy) as store:
        saved = (await store.snapshot(user)).saved
    if as_json:
        _print_lines([as_record(preference) for preference in saved])
    else:
        typer.echo(export(saved, format), nl=False)


@app.command("import", epilog="Example: oboete memory import memory.csv")
@checking
@blocking
async def import_saved(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="An export: JSON, JSON Lines or CSV.")],
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Add the preferences of an export. What is already saved stays as it is."""
    from oboete_memory.export_reader import MAX_BYTES, BadExport, read_export

    settings = settings_from(**context.params)
    try:
        with file.open("rb") as content:
            data = content.read(MAX_BYTES + 1)
    except OSError as error:
        fail(f"can't read {file}: {error.strerror}.")
    try:
        items = read_export(data, utc_now(), settings.lang, sentence_model(settings), policy)
    except BadExport as error:
        fail(printable(f"nothing was imported from {file}: {error}."))
    approved = [item for item in items if isinstance(item, Approved)]
    async with open_store(db, user, policy, create=_may_be_new(user)) as store:
        reasons = iter(await store.import_preferences(user, approved))
    results = [
        (item.proposal, next(reasons) if isinstance(item, Approved) else item.reason)
        for item in items
    ]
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
            typer.echo(f"Skipped {_named(item)}: {explained(reason)}.")
    typer.echo(f"Imported {sum(not reason for _, reason in results)} of {len(items)}.")


@app.command(epilog="Example: oboete memory backup memory-2026-01-31.sqlite3")
@blocking
async def backup(
    file: Annotated[Path, typer.Argument(help="The copy. It must not exist yet.")],
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    as_json: JsonOption = False,
) -> None:
    """Copy the memory file, with every user's preferences. It is safe while Oboete runs."""
    if isinstance(source := memory_location(db), Path) and not source.exists():
        fail(f"there is no memory file at {source}.")
    async with open_store(db, policy=policy) as store:
        await store.backup(file)
    location = str(file.absolute())
    typer.echo(json.dumps({"path": location}) if as_json else f"Backed up to {location}.")


@app.command(epilog="Example: oboete memory move memory.sqlite3 --db postgresql://oboete@db/oboete")
@blocking
async def move(
    file: Annotated[str, typer.Argument(help="The memory file. Stop whatever is using it first.")],
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a whole memory file into an empty PostgreSQL database. Links and sessions still work."""
    from oboete_memory.store.postgres.move import move as move_file

    source, target = locate(file), memory_location(db)
    if not (isinstance(source, Path) and isinstance(target, Url)):
        fail("name the memory file, and with --db a postgresql:// URL.", status=2)
    try:
        counts = await move_file(source, target)
    except StoreError as error:
        fail(error)
    if as_json:
        _print_lines([{"moved": counts is not None, **(counts or {})}])
        return
    if counts is None:
        typer.echo(f"{source} has been moved to {target} already. Nothing was changed.")
    else:
        rows = ", ".join(f"{table}: {count}" for table, count in counts.items())
        typer.echo(f"Moved to {target}, and checked ({rows}).")
    typer.echo(f"Delete {source} once you are satisfied: forgetting no longer reaches it.")


@app.command()
@blocking
async def events(
    request_id: Annotated[str | None, typer.Option(help="Trace one extraction.")] = None,
    turn_id: Annotated[str | None, typer.Option(help="Trace one turn.")] = None,
    db: DbOption = None,
    policy: PolicyOption = DEFAULT,
    user: UserOption = OWNER,
    as_json: JsonOption = False,
) -> None:
    """Show the last 30 days of decisions. Events hold nobody's words."""
    async with open_store(db, user, policy) as store:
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
    """Print where the memory file is, or would be. A URL is printed without its password."""
    place = memory_location(db)
    if isinstance(place, Url) and not place.is_postgresql:
        fail(MALFORMED_URL)
    location = str(place.absolute() if isinstance(place, Path) else place)
    typer.echo(json.dumps({"path": location}) if as_json else location)


def _checked(
    context: typer.Context,
    policy: Policy,
    key: str,
    value: str,
    instead_of: Preference | None = None,
) -> Proposal:
    from oboete_memory.reading import Reading
    from oboete_memory.typed import checked

    kind = policy.in_use[_key(key, policy.in_use)]
    if kind.values and kind.value_of(value) not in kind.values:
        fail(f"a {kind.key} is one of {', '.join(kind.values)}.", status=2)
    settings = settings_from(**context.params)
    typed = Reading(value, settings.lang, embedder=sentence_model(settings), policy=policy)
    return checked(kind.key, typed, instead_of)


def _key(typed: str, known: Collection[str]) -> str:
    if typed.lower() not in known:
        problem = f"{typed!r} is not one of {', '.join(known)}"
        fail(printable(f"{problem}. Another kind needs the --policy that has it."), status=2)
    return typed.lower()


@contextmanager
def _refusing_plainly() -> Iterator[None]:
    try:
        yield
    except Unkeepable as error:
        fail(f"nothing was changed: {explained(error.reason)}.")


def _may_be_new(user: str) -> bool:
    """Anyone else is made by `oboete user add`, so an unknown name is a slip."""
    return user == OWNER or user.startswith("gateway:")


def _fail_for_id(id: str) -> NoReturn:
    fail(f"no saved preference has the id {id!r}. See `oboete memory list`.")


def _print_saved(saved: Saved, as_json: bool) -> None:
    if as_json:
        displaced = [as_record(each) for each in saved.displaced]
        _print_lines([{**as_record(saved.preference), "displaced": displaced}])
        return
    typer.echo(f"Saved {_named(saved.preference)}, as {saved.preference.id}.")
    for each in saved.displaced:
        typer.echo(f"It replaces {_named(each)}.")


def _named(item: Preference | Proposal) -> str:
    return printable(f"{item.key} = {item.value}{f' ({item.day})' if item.day else ''}")


def _mentions(preference: Preference, words: str) -> bool:
    text = folded(f"{preference.value} {preference.evidence}")
    return all(word in text for word in folded(words).split())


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
