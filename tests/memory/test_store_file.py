import sqlite3
from contextlib import closing

import pytest

from bench.crash import crash
from memory.preferences import OWNER
from memory.store import Snapshot, StoreError
from memory.store.sqlite import SqliteStore
from tests.support.stores import on_disk, pend, save


def execute(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


UNUSABLE = [
    ("foreign", lambda path: path.write_text("a shopping list\n" * 100)),
    ("foreign", lambda path: path.write_text("\n")),
    ("foreign", lambda path: execute(path, "CREATE TABLE notes (text)")),
    ("foreign", lambda path: execute(path, "PRAGMA journal_mode = WAL; CREATE TABLE users (x)")),
    ("newer", lambda path: execute(path, "PRAGMA user_version = 2")),
    ("damaged", lambda path: execute(path, "DROP TABLE events")),
    ("damaged", lambda path: path.write_bytes(path.read_bytes()[:10_000])),
    ("damaged", lambda path: path.write_bytes((b := path.read_bytes())[:-8192] + b[:8192])),
]


@pytest.mark.parametrize(("reason", "make"), UNUSABLE)
async def test_an_unusable_file_is_refused_by_name_and_left_untouched(tmp_path, reason, make):
    path = tmp_path / "some.db"
    if reason != "foreign":
        async with SqliteStore.open(path) as store:
            await save(store, "jazz")
    make(path)
    path.chmod(0o644)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(StoreError, match=r"some\.db") as refusal:
        await SqliteStore.open(path).__aenter__()
    assert refusal.value.reason == reason
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert list(tmp_path.iterdir()) == [path]


async def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StoreError, match=tmp_path.name):
        await SqliteStore.open(tmp_path).__aenter__()


async def test_the_file_and_its_wal_are_private(tmp_path):
    path = tmp_path / "new folder" / "記憶?#.db"
    async with SqliteStore.open(path) as store:
        await save(store, "jazz")
        assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600] * 3


async def test_a_missing_file_can_be_read_without_creating_it(tmp_path):
    async with SqliteStore.open(tmp_path / "no" / "memory.db", create=False) as store:
        assert await store.snapshot(OWNER) == Snapshot()
    assert list(tmp_path.iterdir()) == []


def test_a_killed_process_leaves_nothing_half_done(tmp_path):
    _, faults = crash(tmp_path, kills=3)
    assert not faults


async def test_opening_erases_the_words_of_a_commit_that_a_crash_cut_short(tmp_path):
    live, crashed = tmp_path / "live.db", tmp_path / "crashed.db"
    async with SqliteStore.open(live) as store:
        await pend(store, "zebrafinch")
        crashed.write_bytes(live.read_bytes())
        wal = (tmp_path / "live.db-wal").read_bytes()
        (tmp_path / "crashed.db-wal").write_bytes(wal[:-1])
    assert b"zebrafinch" in on_disk(crashed)
    async with SqliteStore.open(crashed) as store:
        assert await store.snapshot(OWNER) == Snapshot()
        assert b"zebrafinch" not in on_disk(crashed)
