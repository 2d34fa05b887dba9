import sqlite3
from contextlib import closing
from datetime import date, datetime

import pytest

from oboete_memory.kinds import PLAN
from oboete_memory.preferences import OWNER
from oboete_memory.store import Approved, Edit
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import admit, kept, pend, sqlite_only, typed

INTERVIEW = typed(PLAN, "I have an interview on Tuesday", date(2030, 12, 31))
LAST_SECOND = datetime.fromisoformat("2031-01-07T23:59:59-12:00")


@pytest.fixture(autouse=True)
def _the_day_before(clock):
    clock.now = datetime.fromisoformat("2030-12-30T09:00+09:00")


async def test_a_plan_is_erased_once_its_week_has_ended_in_every_zone(store, db, clock):
    [candidate] = (await admit(store, INTERVIEW)).proposed
    plan = (await store.accept(OWNER, candidate.candidate_id)).preference
    assert candidate.day == plan.day == INTERVIEW.day
    clock.now = LAST_SECOND
    await store.sweep()
    assert (await store.snapshot(OWNER)).saved == (plan,)
    clock.advance(seconds=1)
    await store.sweep()
    await store.scrub(patience=0)
    snapshot, event = await store.snapshot(OWNER), (await store.events(OWNER))[-1]
    assert (snapshot.saved, snapshot.forgettings) == ((), 0)
    assert (event.event, event.key, event.reason) == ("preference_forgotten", "plan", "past")
    assert b"interview" not in kept(db) and b"2030-12-31" not in kept(db)


@sqlite_only
async def test_a_backup_keeps_a_plan_to_its_last_second(store, db, clock):
    await store.add(OWNER, INTERVIEW)
    clock.now = LAST_SECOND
    await store.backup(backup := db.with_name("backup"))
    assert b"interview" in kept(backup)


async def test_the_day_of_a_refused_plan_is_erased_with_its_words(store, db):
    [candidate] = (await admit(store, INTERVIEW)).proposed
    assert b"2030-12-31" in kept(db)
    await store.reject(OWNER, candidate.candidate_id)
    await store.scrub(patience=0)
    assert b"2030-12-31" not in kept(db)


@sqlite_only
async def test_an_idle_sweep_takes_no_lock_and_reads_no_plan_or_candidate(store, db, clock):
    async def steps_to_sweep():
        steps = []
        await store._db._db.set_progress_handler(lambda: steps.append(1), 1)
        await store.sweep()
        await store._db._db.set_progress_handler(None, 1)
        return len(steps)

    await store.add(OWNER, INTERVIEW)
    await pend(store, "jazz")
    with_one = await steps_to_sweep()
    plans = [Approved(typed(PLAN, f"trip {n}", INTERVIEW.day), clock()) for n in range(20)]
    await store.import_preferences(OWNER, plans)
    for number in range(20):
        await pend(store, "jazz", user=f"user{number}")
    with closing(sqlite3.connect(db)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert await steps_to_sweep() <= with_one


async def test_a_follow_up_is_remembered_across_a_restart_and_an_undo(store, db, clock):
    plan = (await store.add(OWNER, INTERVIEW)).preference
    await store.note_followed_up("guest", plan.id)
    assert (await store.snapshot(OWNER)).saved == (plan,)
    await store.note_followed_up(OWNER, plan.id)
    assert await store.undo(OWNER, Edit((), (await store.forget(OWNER, plan.id),), forgettings=1))
    async with SqlStore.open(db, clock=clock) as later:
        assert (await later.snapshot(OWNER)).saved[0].followed_up is True


async def test_an_import_keeps_a_follow_up_and_skips_a_plan_long_past(store, clock):
    old = typed(PLAN, "I fly on Monday", date(2030, 12, 2))
    items = [Approved(INTERVIEW, clock(), followed_up=True), Approved(old, clock())]
    assert await store.import_preferences(OWNER, items) == [None, "past"]
    [plan] = (await store.snapshot(OWNER)).saved
    assert (plan.day, plan.followed_up) == (INTERVIEW.day, True)
