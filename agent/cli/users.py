"""`oboete user`: who may sign in. Each command takes effect at once in a running server."""

import json
import sys
from typing import Annotated

import typer

from agent.cli.options import DbOption, JsonOption, fail, settings_from
from agent.cli.store import blocking, finish_erasing, open_store
from oboete_memory.preferences import OWNER

app = typer.Typer(help="Let other people, and your own phone, sign in.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user. `owner` is whoever runs Oboete.")]
PublicUrlOption = Annotated[
    str | None, typer.Option("--public-url", help="The address at which people open the page.")
]


@app.command(epilog="Example: oboete user add owner --public-url https://oboete.example")
@blocking
async def add(
    name: Name, public_url: PublicUrlOption = None, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Print a sign-in link and its QR code. For a known user, this replaces the old link."""
    import segno

    from web.addresses import is_origin, own_url, sign_in_link

    settings = settings_from(public_url=public_url, db=db)
    page = settings.public_url or own_url(settings.host, settings.port, bool(settings.tls_cert))
    if not is_origin(page):
        fail("--public-url must be like https://oboete.example, with no path.", status=2)
    async with open_store(db, create=True) as store:
        alike = await store.users(like=name)
        replaced = any(user.user_id == name and user.can_sign_in for user in alike)
        token = await store.add_user(name)
    link = sign_in_link(page, token)
    if as_json:
        typer.echo(json.dumps({"user": name, "link": link, "token": token, "replaced": replaced}))
        return
    segno.make_qr(link).terminal(compact=True)
    typer.echo(f"{link}\n\nWhoever has this link can sign in as {name}. It is not shown again.")
    if replaced:
        typer.echo(
            f"{name} already had a link, and this one replaces it. The old link no longer works,"
            " and whoever used it is signed out. Their memory is unchanged."
        )
    if not settings.public_url:
        typer.echo("For a link that works on another device, give --public-url.")


@app.command("list")
@blocking
async def list_users(db: DbOption = None, as_json: JsonOption = False) -> None:
    """Show the users, and who has a working link."""
    async with open_store(db) as store:
        users = await store.users()
    if not users and not as_json:
        typer.echo("There are no users yet.")
    for user in users:
        if as_json:
            record = {
                "user": user.user_id,
                "created_at": user.created_at.isoformat(),
                "can_sign_in": user.can_sign_in,
            }
            typer.echo(json.dumps(record))
        else:
            link = "has a link" if user.can_sign_in else "no link"
            # A gateway's users are named by its client, so a name could hold a terminal escape.
            name = user.user_id if user.user_id.isprintable() else repr(user.user_id)
            typer.echo(f"{user.created_at.astimezone():%Y-%m-%d}  {link:10}  {name}")


@app.command()
@blocking
async def revoke(name: Name, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Make a user's links useless, and sign them out everywhere. What they saved stays."""
    async with open_store(db, name) as store:
        await store.revoke(name)
    typer.echo(json.dumps({"revoked": name}) if as_json else f"Revoked and signed out {name!r}.")
    if name == OWNER and not as_json:
        typer.echo("To sign in again, restart `oboete serve` or run `oboete user add owner`.")


@app.command()
@blocking
async def remove(
    name: Name,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="At a terminal, do not ask first.")
    ] = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Revoke a user, and erase for good all that is kept about them."""
    async with open_store(db, name) as store:
        if not yes and sys.stdin.isatty():
            saved = len((await store.snapshot(name)).saved)
            typer.confirm(f"Erase {name!r} ({saved} saved)?", abort=True, err=True)
        await store.remove_user(name)
        typer.echo(json.dumps({"removed": name}) if as_json else f"Removed {name!r}.")
        await finish_erasing(store)
