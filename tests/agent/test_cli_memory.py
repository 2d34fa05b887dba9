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
def store(path):
    with closing(SqliteStore(path)) as store:
        yield store


@pytest.fixture
def run(path):
    return lambda *words, input=None: CliRunner().invoke(app, [*words, "--db", str(path)], input)


def lines(result):
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_reading_creates_no_file(run, path):
    for command in ("list", "export", "events"):
        assert lines(run(command, "--json")) == []
    assert run("path").stdout == f"{path}\n"
    assert not path.exists()


def test_a_listed_id_can_be_forgotten_while_the_file_is_in_use(run, store, path):
    save(store, "zebrafinch")
    [listed] = lines(run("list", "--json"))
    assert (listed["key"], listed["value"]) == ("favorite_topic", "zebrafinch")
    assert lines(run("forget", listed["id"], "--json"))[0]["id"] == listed["id"]
    assert b"zebrafinch" not in on_disk(path)


def test_an_unknown_id_forgets_nothing(run, store):
    saved = save(store, "jazz").preference
    assert run("forget", saved.id, "nonsense").exit_code == 1
    assert run("forget").exit_code == 2
    assert store.snapshot(OWNER).saved == (saved,)


def test_forgetting_everything_asks_first(run, store):
    save(store, "jazz")
    assert run("forget", "--all", input="n\n").exit_code == 1
    assert store.snapshot(OWNER).saved
    assert run("forget", "--all", "--yes").exit_code == 0
    assert not store.snapshot(OWNER).saved


def test_forget_admits_when_a_reader_keeps_the_bytes(run, store, path, monkeypatch):
    monkeypatch.setattr("agent.cli.memory.LOCK_WAIT", 0)
    saved = save(store, "jazz").preference
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM events")
        result = run("forget", saved.id)
    assert result.exit_code == 1
    assert "still in the file" in result.stderr


def test_the_table_shows_words_as_text(run, store):
    save(store, "将棋", evidence="[red]将棋\x1b[2Jが好き")
    assert "[red]将棋 [2Jが好き" in run("list").stdout


def test_events_can_be_traced(run, store):
    candidate = pend(store, "jazz")
    pend(store, "chess")
    [event] = lines(run("events", "--request-id", candidate.request_id, "--json"))
    assert event["candidate_id"] == candidate.candidate_id
    assert candidate.request_id in run("events", "--turn-id", "turn").stdout
    assert lines(run("events", "--turn-id", "other", "--json")) == []


def test_each_user_has_their_own_list(run, store):
    store.add_user("guest")
    save(store, "jazz", user="guest")
    assert lines(run("list", "--json")) == []
    assert "jazz" in run("export", "--format", "csv", "--user", "guest").stdout
    assert run("list", "--user", "nobody").exit_code == 1


def test_a_foreign_file_is_named(run, path):
    path.write_text("notes\n" * 100)
    result = run("list", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert path.name in result.stderr
