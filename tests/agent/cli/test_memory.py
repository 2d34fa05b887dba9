import asyncio
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta

import pytest
from typer.testing import CliRunner

from agent.cli.memory import app
from agent.models.library import ModelError
from oboete_memory.preferences import OWNER
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import on_disk, pend, save


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
async def store(path):
    async with SqlStore.open(path) as store:
        yield store


@pytest.fixture
def run(path):
    return lambda *words, input=None: asyncio.to_thread(
        CliRunner().invoke, app, [*words, "--db", str(path)], input
    )


@pytest.fixture(autouse=True)
def _no_sentence_model(request, monkeypatch):
    def absent(*_):
        raise ModelError("It could not be fetched.")

    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("agent.voice.engines.EngineLoader.embedder", absent)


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


async def test_what_is_added_can_be_edited(run, path):
    added = await run("add", "preferred_name", "Catharine", "--json")
    assert "miss more than usual" in added.stderr
    [edited] = lines(await run("edit", lines(added)[0]["id"], "Katherine", "--json"))
    assert lines(await run("list", "--json")) == [
        {k: edited[k] for k in edited if k != "displaced"}
    ]
    assert edited["value"] == "Katherine" and b"Catharine" not in on_disk(path)
    result = await run("add", "preferred_name", "Dee")
    assert "It replaces preferred_name = Katherine." in result.stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["add", "about_me", "I have diabetes"], 1, "sensitive"),
        (["add", "plan", "I am going sailing"], 1, "no clear day"),
        (["add", "response_style", "loud"], 2, "short, detailed"),
        (["add", "pet", "Rex"], 2, "about_me"),
        (["edit", "p1", "Rex"], 1, "no saved preference"),
        (["list", "--kind", "pet"], 2, "about_me"),
    ],
)
async def test_what_cannot_be_done_is_explained_and_makes_no_file(
    run, path, words, status, message
):
    result = await run(*words)
    assert result.exit_code == status and message in result.stderr
    assert not path.exists()


async def test_the_list_is_narrowed_by_kind_and_by_words(run, store):
    async def listed(*options):
        return [each["value"] for each in lines(await run("list", "--json", *options))]

    await save(store, "ジャズ piano")
    await save(store, "I play the piano", "about_me")
    assert await listed("--kind", "about_me") == ["I play the piano"]
    assert await listed("--search", "PIANO ｼﾞｬｽﾞ") == ["ジャズ piano"]
    assert await listed("--kind", "plan", "--search", "piano") == []
    assert "of 2 saved" in (await run("list", "--search", "%")).stdout


async def test_the_list_shows_the_day_of_a_plan(run):
    await run("add", "plan", "明後日は京都に行く")
    assert f"  {date.today() + timedelta(days=2)}  明後日" in (await run("list")).stdout


@pytest.mark.slow
async def test_listing_imports_nothing_heavy(store, path):
    await save(store, "I play the piano", "about_me")
    code = (  # Typer itself takes pydantic to parse the options, so this goes round it.
        "import sys, pathlib; sys.modules.update(numpy=None, pydantic=None);"
        "from agent.cli.memory import list_saved;"
        "list_saved(search='piano', db=pathlib.Path(sys.argv[1]))"
    )
    assert "the piano" in subprocess.check_output([sys.executable, "-c", code, path], text=True)


async def test_the_sentence_model_screens_what_is_typed_or_imported(run, tmp_path, monkeypatch):
    await run("add", "about_me", "I keep bees")
    await run("add", "about_me", "I can juggle")
    (file := tmp_path / "export").write_bytes((await run("export")).stdout_bytes)
    await run("forget", "--all", "--yes")
    monkeypatch.setattr("agent.voice.engines.EngineLoader.embedder", lambda *_: "bees")
    monkeypatch.setattr(
        "oboete_memory.reading.is_sensitive", lambda text, model: bool(model) and model in text
    )
    results = lines(await run("import", str(file), "--json"))
    assert [each["reason"] for each in results] == [None, "sensitive"]
    [kept] = lines(await run("list", "--json"))
    for command in (["add", "about_me"], ["edit", kept["id"]]):
        assert "sensitive" in (await run(*command, "I keep bees")).stderr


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


@pytest.mark.parametrize("options", [[], ["--json"], ["--format", "CSV"]])
async def test_an_export_can_be_imported_for_another_user(run, store, tmp_path, options):
    await store.add_user("guest")
    await save(store, "将棋", evidence="=将棋が好き")
    await save(store, "short", "response_style")
    [plan] = lines(await run("add", "plan", "I fly tomorrow", "--json"))
    await store.note_followed_up(OWNER, plan["id"])
    (file := tmp_path / "export").write_bytes((await run("export", *options)).stdout_bytes)
    assert "Imported 3 of 3" in (await run("import", str(file), "--user", "guest")).stdout

    async def kept(user):
        saved = (await store.snapshot(user)).saved
        return [(p.key, p.value, p.evidence, p.accepted_at, p.day, p.followed_up) for p in saved]

    assert await kept("guest") == await kept(OWNER)


async def test_an_import_displaces_nothing_and_says_what_it_skipped(run, store, tmp_path):
    await save(store, "jazz")
    await save(store, "short", "response_style")
    (file := tmp_path / "export").write_bytes((await run("export")).stdout_bytes)
    await save(store, "detailed", "response_style")
    before = (await store.snapshot(OWNER)).saved
    results = lines(await run("import", str(file), "--json"))
    assert [result["reason"] for result in results] == ["contradicts_saved", "already_saved"]
    assert "jazz: already saved" in (await run("import", str(file))).stdout
    assert (await store.snapshot(OWNER)).saved == before


async def test_a_bad_import_changes_nothing(run, path, tmp_path):
    good = "key,value,evidence,accepted_at\nfavorite_topic,jazz,I love jazz,2025-01-01\n"
    (file := tmp_path / "export.csv").write_text(f"{good}favorite_topic,chess,,2025-01-01")
    result = await run("import", str(file))
    assert result.exit_code == 1 and "export.csv: line 3" in result.stderr
    assert "absent.csv" in (await run("import", str(tmp_path / "absent.csv"))).stderr
    assert not path.exists()
    file.write_text(good)
    assert (await run("import", str(file))).exit_code == 0
    assert lines(await run("list", "--json"))[0]["value"] == "jazz"


async def test_a_backup_holds_what_is_saved_and_replaces_no_file(run, store, tmp_path):
    saved = (await save(store, "jazz")).preference
    copy = tmp_path / "copy.sqlite3"
    assert lines(await run("backup", str(copy), "--json")) == [{"path": str(copy)}]
    await save(store, "chess")
    again = await run("backup", str(copy))
    assert again.exit_code == 1 and copy.name in again.stderr
    async with SqlStore.open(copy) as restored:
        assert (await restored.snapshot(OWNER)).saved == (saved,)


async def test_a_mistyped_memory_file_is_not_backed_up_as_an_empty_one(run, tmp_path):
    assert (await run("backup", str(tmp_path / "copy.sqlite3"))).exit_code == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_pipe_gets_utf_8_whatever_the_systems_code_page(tmp_path):
    db = tmp_path / "記憶.sqlite3"
    command = [sys.executable, "-c", "from agent.cli import main; main()", "memory", "path"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert subprocess.check_output([*command, "--db", db], env=environment).decode() == f"{db}\n"
