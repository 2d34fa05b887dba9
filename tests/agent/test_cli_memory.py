import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from agent.cli.memory import app
from memory.preferences import OWNER
from memory.store.sqlite import SqliteStore
from tests.support.stores import on_disk, pend, save


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
async def store(path):
    async with SqliteStore.open(path) as store:
        yield store


@pytest.fixture
def run(path):
    return lambda *words, input=None: asyncio.to_thread(
        CliRunner().invoke, app, [*words, "--db", str(path)], input
    )


def lines(result):
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


async def test_reading_creates_no_file(run, path):
    for command in ("list", "export", "events"):
        assert lines(await run(command, "--json")) == []
    assert (await run("path")).stdout == f"{path}\n"
    assert not path.exists()


async def test_a_listed_id_can_be_forgotten_while_the_file_is_in_use(run, store, path):
    await save(store, "zebrafinch")
    [listed] = lines(await run("list", "--json"))
    assert (listed["key"], listed["value"]) == ("favorite_topic", "zebrafinch")
    assert lines(await run("forget", listed["id"], "--json"))[0]["id"] == listed["id"]
    assert b"zebrafinch" not in on_disk(path)


async def test_an_unknown_id_forgets_nothing(run, store):
    saved = (await save(store, "jazz")).preference
    assert (await run("forget", saved.id, "nonsense")).exit_code == 1
    assert (await run("forget")).exit_code == 2
    assert (await store.snapshot(OWNER)).saved == (saved,)


async def test_forgetting_everything_asks_first(run, store):
    await save(store, "jazz")
    assert (await run("forget", "--all", input="n\n")).exit_code == 1
    assert (await store.snapshot(OWNER)).saved
    assert (await run("forget", "--all", "--yes")).exit_code == 0
    assert not (await store.snapshot(OWNER)).saved


async def test_forget_admits_when_a_reader_keeps_the_bytes(run, store, path, monkeypatch):
    monkeypatch.setattr("agent.cli.store.LOCK_WAIT", 0)
    saved = (await save(store, "jazz")).preference
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM events")
        result = await run("forget", saved.id)
    assert result.exit_code == 1
    assert "still in the file" in result.stderr


async def test_the_table_shows_words_as_text(run, store):
    await save(store, "将棋", evidence="[red]将棋\x1b[2Jが好き")
    assert "[red]将棋 [2Jが好き" in (await run("list")).stdout


async def test_events_can_be_traced(run, store):
    candidate = await pend(store, "jazz")
    await pend(store, "chess")
    [event] = lines(await run("events", "--request-id", candidate.request_id, "--json"))
    assert event["candidate_id"] == candidate.candidate_id
    assert candidate.request_id in (await run("events", "--turn-id", "turn")).stdout
    assert lines(await run("events", "--turn-id", "other", "--json")) == []


async def test_each_user_has_their_own_list(run, store):
    await store.add_user("guest")
    await save(store, "jazz", user="guest")
    assert lines(await run("list", "--json")) == []
    assert "jazz" in (await run("export", "--format", "csv", "--user", "guest")).stdout
    assert (await run("list", "--user", "nobody")).exit_code == 1


async def test_a_foreign_file_is_named(run, path):
    path.write_text("notes\n" * 100)
    result = await run("list", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert path.name in result.stderr
