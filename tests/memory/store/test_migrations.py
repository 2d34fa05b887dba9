"""Commits 483c2ff, 0c038cd and eab53f0 wrote the files of formats 1 to 3, with a clock in 2030."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from oboete_memory.kinds import PLAN
from oboete_memory.preferences import OWNER
from oboete_memory.store import StoreError
from oboete_memory.store.sqlite import schema
from oboete_memory.store.transactions import SqlStore
from tests.support.data import TESTS
from tests.support.stores import on_disk, typed

ADDED = {"day": None, "followed_up": 0}
TABLES = ("users", "preference_candidates", "accepted_preferences", "events")


@pytest.fixture(params=range(1, schema.FORMAT_VERSION))
def original(request):
    return TESTS / "fixtures" / f"format-{request.param}.sqlite3"


@pytest.fixture
def path(original, tmp_path):
    return Path(shutil.copy(original, tmp_path / "memory.sqlite3"))


def opened(path):
    return SqlStore.open(path, clock=lambda: datetime(2030, 1, 1, 0, 1, tzinfo=UTC))


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        return {
            table: [
                ADDED | dict(row) | {"padding": None, "folded_id": None}
                for row in db.execute(f"SELECT * FROM {table}")
            ]
            for table in TABLES
        }


async def test_a_file_of_an_older_format_opens_whole(path):
    before = contents(path)
    async with opened(path) as store:
        assert contents(path) == before
        snapshot = await store.snapshot(OWNER)
        assert [each.value for each in snapshot.saved] == ["short", "jazz"]
        assert (await store.snapshot("ゲスト")).paused
        assert await store.accept(OWNER, snapshot.pending[0].candidate_id)
        plan = (await store.add(OWNER, typed(PLAN, "I fly today", date(2030, 1, 1)))).preference
        assert (await store.snapshot(OWNER)).saved[0] == plan


@pytest.mark.parametrize("original", [1], indirect=True)
async def test_the_users_of_format_1_can_still_sign_in(path):
    async with opened(path) as store:
        tokens = ("token-of-owner", "token-of-Owner", "token-of-guest")
        assert [await store.user_for_token(t) for t in tokens] == [OWNER, "Owner", "ゲスト"]
        assert [each.user_id for each in await store.users(like="OWNER")] == [OWNER, "Owner"]
        assert await store.add_user("Owner")


async def test_a_migration_leaves_no_copy_of_the_words(path):
    async with opened(path) as store:
        await store.forget_all(OWNER)
        await store.scrub(patience=0)
        for word in (b"jazz", b"zebrafinch", b"opera", b"golf"):
            assert word not in on_disk(path)
    assert list(path.parent.iterdir()) == [path]


async def test_a_migration_that_fails_changes_nothing(original, path, monkeypatch):
    statements = schema._statements
    monkeypatch.setattr(schema, "_statements", lambda script: [*statements(script), "fault"])
    with pytest.raises(StoreError):
        await opened(path).__aenter__()
    assert path.read_bytes() == original.read_bytes()


async def test_two_programs_may_migrate_at_once(path):
    async def saved():
        async with opened(path) as store:
            return len((await store.snapshot(OWNER)).saved)

    assert await asyncio.gather(saved(), saved()) == [2, 2]
