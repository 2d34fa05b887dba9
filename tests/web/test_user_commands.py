import asyncio
import json
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from agent.cli import users


@pytest.fixture
def user(db):
    """Runs a command on a thread, since it starts an event loop of its own."""
    return lambda *words, **options: asyncio.to_thread(
        CliRunner().invoke, users.app, [*words, "--db", str(db)], **options
    )


def file_bytes(db):
    return b"".join(path.read_bytes() for path in db.parent.iterdir())


async def test_add_prints_a_link_and_its_code_and_keeps_only_a_hash(user, db):
    output = (await user("add", "first", "--public-url", "https://oboete.test/")).stdout
    token = output.partition("https://oboete.test/#token=")[2].split()[0]
    assert len(token) == 43
    assert "▀" in output
    assert token.encode() not in file_bytes(db)


async def test_a_link_works_until_it_is_revoked(user, server):
    token = json.loads((await user("add", "first", "--json")).stdout)["token"]
    assert (await server.ask("GET", "/api/memory", token)).status == 200
    assert "has a link  first" in (await user("list")).stdout
    assert (await user("revoke", "first")).exit_code == 0
    assert (await server.ask("GET", "/api/memory", token)).status == 401
    assert json.loads((await user("list", "--json")).stdout)["can_sign_in"] is False


async def test_remove_asks_and_then_erases_the_bytes(user, server, db, monkeypatch):
    monkeypatch.setattr(users, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    await user("add", "first")
    await server.save("first", "I love zithers")
    await server.save("owner", "I love kites")
    assert (await user("remove", "first", input="n\n")).exit_code == 1
    assert (await server.memory.snapshot("first")).saved
    assert (await user("remove", "first", "--yes")).exit_code == 0
    assert b"zithers" not in file_bytes(db)
    assert b"kites" in file_bytes(db)


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["add", "two words"], 2),
        (["add", "first", "--public-url", "oboete.test"], 2),
        (["revoke", "nobody"], 1),
        (["remove", "nobody"], 1),
    ],
)
async def test_a_mistake_is_one_sentence(user, words, status):
    result = await user(*words)
    assert (result.exit_code, result.stderr.count("\n")) == (status, 1)
