import sqlite3
import subprocess
from contextlib import closing

import pytest

from oboete_memory.preferences import OWNER
from oboete_memory.service import Memory
from oboete_memory.store import Snapshot, StoreError
from oboete_memory.store.transactions import SqlStore
from tests.support.crash import crash
from tests.support.stores import execute, on_disk, pend, save

UNUSABLE = [
    ("foreign", lambda path: path.write_text("a shopping list\n" * 100)),
    ("foreign", lambda path: path.write_text("\n")),
    ("foreign", lambda path: execute(path, "CREATE TABLE notes (text)")),
    ("foreign", lambda path: execute(path, "PRAGMA journal_mode = WAL; CREATE TABLE users (x)")),
    ("newer", lambda path: execute(path, "PRAGMA user_version = 99")),
    ("damaged", lambda path: execute(path, "DROP TABLE events")),
    ("damaged", lambda path: path.write_bytes(path.read_bytes()[:10_000])),
    ("damaged", lambda path: path.write_bytes((b := path.read_bytes())[:-8192] + b[:8192])),
]


@pytest.mark.parametrize(("reason", "make"), UNUSABLE)
async def test_an_unusable_file_is_refused_by_name_and_left_untouched(tmp_path, reason, make):
    path = tmp_path / "some.db"
    if reason != "foreign":
        async with SqlStore.open(path) as store:
            await save(store, "jazz")
    make(path)
    path.chmod(0o644)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(StoreError, match=r"some\.db") as refusal:
        await SqlStore.open(path).__aenter__()
    assert refusal.value.reason == reason
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert list(tmp_path.iterdir()) == [path]


async def test_too_old_a_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35 or newer.* has 3\.34\.1"):
        await SqlStore.open(tmp_path / "some.db").__aenter__()
    assert not list(tmp_path.iterdir())


async def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StoreError, match=tmp_path.name):
        await SqlStore.open(tmp_path).__aenter__()


async def test_the_file_and_its_wal_are_private(tmp_path):
    path = tmp_path / "new folder" / "記憶?#.db"
    async with SqlStore.open(path) as store:
        await save(store, "jazz")
        assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600] * 3


async def test_a_missing_file_can_be_read_without_creating_it(tmp_path):
    async with SqlStore.open(tmp_path / "no" / "memory.db", create=False) as store:
        assert await store.snapshot(OWNER) == Snapshot()
    assert list(tmp_path.iterdir()) == []


def test_a_killed_process_leaves_nothing_half_done(tmp_path):
    _, faults = crash(tmp_path, kills=3)
    assert not faults


async def test_opening_erases_the_words_of_a_commit_that_a_crash_cut_short(tmp_path):
    live, crashed = tmp_path / "live.db", tmp_path / "crashed.db"
    async with SqlStore.open(live) as store:
        await store.set_paused(OWNER, False)
    crashed.write_bytes(live.read_bytes())
    with closing(sqlite3.connect(live, isolation_level=None)) as db:
        db.execute("UPDATE users SET token_hash = 'zebrafinch'")
        wal = (tmp_path / "live.db-wal").read_bytes()
        (tmp_path / "crashed.db-wal").write_bytes(wal[:-1])
    assert b"zebrafinch" in on_disk(crashed)
    async with SqlStore.open(crashed) as store:
        assert await store.snapshot(OWNER) == Snapshot()
        assert b"zebrafinch" not in on_disk(crashed)


async def saved_values(store):
    return {preference.value for preference in (await store.snapshot(OWNER)).saved}


REPLACEMENTS = {
    "moved over": "mv $0 $1",
    "copied over": "cp -p $0 $1",
    "deleted first": "rm $1*; cp $0 $1",
}


@pytest.mark.parametrize("how", REPLACEMENTS)
@pytest.mark.parametrize(("in_backup", "in_use"), [(1, 20), (20, 1)])
async def test_saves_go_to_the_file_that_replaced_the_open_one(tmp_path, how, in_backup, in_use):
    path, backup = tmp_path / "memory.db", tmp_path / "backup.db"
    restored = {f"old{number}" for number in range(in_backup)}
    async with SqlStore.open(backup) as store:
        for value in restored:
            await save(store, value)
    async with Memory.open(path) as memory:
        store, changes = memory._store, []
        memory.subscribe(OWNER, changes.append)
        for number in range(in_use):
            await save(store, f"zebrafinch{number}")
        await memory.refresh()
        subprocess.run(["sh", "-c", REPLACEMENTS[how], backup, path], check=True)
        await save(store, "jazz")
        await memory.refresh()
        latest = [event for change in changes for event in change.events][-1]
        assert (latest.event, latest.value) == ("candidate_accepted", "jazz")
        assert {each.value for each in changes[-1].snapshot.saved} == {"jazz", *restored}
    async with SqlStore.open(path) as store:
        assert await saved_values(store) == {"jazz", *restored}
    assert b"zebrafinch" not in on_disk(path)


@pytest.mark.parametrize(
    ("reason", "command"),
    [("missing", "rm $1"), ("missing", ": > $1"), ("damaged", "head -c 20000 $0 > $1")],
)
async def test_nothing_is_acknowledged_until_the_file_is_back_whole(tmp_path, reason, command):
    path, copy = tmp_path / "memory.db", tmp_path / "copy.db"
    async with SqlStore.open(path) as store:
        await save(store, "jazz")
        candidate = await pend(store, "tea")
        subprocess.run(["sh", "-c", f"cp $1 $0; {command}", copy, path], check=True)
        with pytest.raises(StoreError, match=r"memory\.db") as refusal:
            await store.accept(OWNER, candidate.candidate_id)
        assert refusal.value.reason == reason
        subprocess.run(["cp", copy, path], check=True)
        assert await store.accept(OWNER, candidate.candidate_id)
        assert await saved_values(store) == {"jazz", "tea"}


async def test_a_backup_is_private_and_holds_nothing_unapproved(tmp_path):
    backup = tmp_path / "backups" / "memory.db"
    backup.parent.mkdir()
    async with SqlStore.open(tmp_path / "memory.db") as store:
        await save(store, "jazz")
        await pend(store, "zebrafinch")
        await store.backup(backup)
        assert (await store.snapshot(OWNER)).pending
        for unusable in (backup, tmp_path / "no" / "memory.db"):
            with pytest.raises(StoreError):
                await store.backup(unusable)
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o777 == 0o600
    assert b"zebrafinch" not in on_disk(backup)
    async with SqlStore.open(backup) as store:
        assert await saved_values(store) == {"jazz"}
