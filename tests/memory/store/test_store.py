import random
import re
import sqlite3
from contextlib import closing

import pytest

from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Approved, Edit, Outcome, Snapshot, StoreError, UserError
from oboete_memory.store.admission import MAX_PENDING, fingerprint
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import admit, execute, kept, pend, save, sqlite_only

STYLE = "response_style"
CANDIDATES = (
    "preference_candidates (candidate_id, user_id, request_id, source_turn_id, key,"
    " proposed_value, evidence, expires_at)"
)
PREFERENCES = "accepted_preferences (id, user_id, key, value, evidence, candidate_id, accepted_at)"
REFUSALS = "is final|cannot be|needs an accepted|(?i:check|unique) constraint"


@pytest.fixture
def shell(store, db):
    """Another program's connection."""
    with closing(sqlite3.connect(db, isolation_level=None)) as shell:
        yield shell


async def saved_values(store, user=OWNER):
    return [preference.value for preference in (await store.snapshot(user)).saved]


def edit_of(saved):
    return Edit((saved.preference,), saved.displaced, 0)


async def last_reason(store):
    return (await store.events(OWNER))[-1].reason


async def test_only_acceptance_saves(store):
    jazz, chess = await pend(store, "jazz"), await pend(store, "chess")
    assert await saved_values(store) == []
    assert await store.reject(OWNER, chess.candidate_id)
    saved = await store.accept(OWNER, jazz.candidate_id)
    assert await store.snapshot(OWNER) == Snapshot(saved=(saved.preference,))
    assert await store.accept(OWNER, chess.candidate_id) is None
    assert await store.accept(OWNER, jazz.candidate_id) is None
    assert not await store.reject(OWNER, jazz.candidate_id)


async def test_an_overdue_candidate_cannot_be_accepted_before_the_sweep(store, clock):
    candidate = await pend(store, "jazz")
    clock.advance(minutes=10)
    assert await store.accept(OWNER, candidate.candidate_id) is None
    assert await store.snapshot(OWNER) == Snapshot()


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE preference_candidates SET status = 'accepted' WHERE status = 'rejected'",
        "UPDATE preference_candidates SET status = 'pending' WHERE status = 'accepted'",
        "UPDATE preference_candidates SET status = 'maybe' WHERE status = 'pending'",
        "UPDATE preference_candidates SET status = 'accepted', decided_at = expires_at"
        " WHERE status = 'pending'",
        f"INSERT INTO {CANDIDATES} SELECT candidate_id, user_id, request_id, source_turn_id, key,"
        " 'x', 'x', expires_at FROM preference_candidates WHERE status = 'rejected'"
        " ON CONFLICT (candidate_id) DO UPDATE SET status = 'pending'",
        f"INSERT INTO {PREFERENCES} SELECT 'id', user_id, key, 'x', 'x', candidate_id, expires_at"
        " FROM preference_candidates WHERE status = 'pending'",
        f"INSERT INTO {CANDIDATES} SELECT 'twin', user_id, request_id, source_turn_id, key,"
        " proposed_value, evidence, expires_at FROM preference_candidates WHERE status = 'pending'",
    ],
)
async def test_the_database_itself_guards_consent(store, db, sql):
    await save(store, "jazz")
    await store.reject(OWNER, (await pend(store, "chess")).candidate_id)
    await pend(store, "tea")
    with pytest.raises((sqlite3.IntegrityError, RuntimeError), match=REFUSALS):
        execute(db, sql)


@sqlite_only
async def test_replacing_a_candidate_does_not_get_round_its_decision(store, shell):
    await store.reject(OWNER, (await pend(store, "chess")).candidate_id)
    with pytest.raises(sqlite3.IntegrityError):
        shell.execute(
            f"REPLACE INTO {CANDIDATES} SELECT candidate_id, user_id, request_id, source_turn_id,"
            " key, 'x', 'x', expires_at FROM preference_candidates"
        )


async def test_the_database_itself_erases(store, db):
    await save(store, "zebrafinch")
    await pend(store, "zither")
    execute(
        db,
        "DELETE FROM accepted_preferences;"
        " UPDATE preference_candidates SET status = 'rejected' WHERE status = 'pending'",
    )
    await store.scrub(patience=0)
    assert b"zebrafinch" not in kept(db) and b"zither" not in kept(db)


async def test_consent_just_in_time_is_not_an_error(store, clock, monkeypatch):
    candidate = await pend(store, "jazz")
    find_pending = store._tables.find_pending

    async def slowly(*arguments):
        found = await find_pending(*arguments)
        clock.advance(minutes=10)
        return found

    monkeypatch.setattr(store._tables, "find_pending", slowly)
    assert await store.accept(OWNER, candidate.candidate_id)


@pytest.mark.parametrize("odd", ["\0", "\ud83d"], ids=["NUL", "surrogate"])
async def test_what_is_not_text_is_replaced_and_names_nobody(store, odd):
    saved = await save(store, "jazz", evidence=f"I like{odd} jazz")
    assert saved.preference.evidence == "I like\ufffd jazz"
    assert (await store.snapshot(OWNER)).saved == (saved.preference,)
    assert await store.forget(OWNER, odd) is None
    assert await store.events(OWNER, turn_id=odd) == []
    for user in (OWNER + odd, OWNER + "\ufffd", "x" * 513):
        assert await store.snapshot(user) == Snapshot()
        with pytest.raises(UserError):
            await store.set_paused(user, True)


async def test_a_rival_displaces_and_undo_restores(store):
    short = await save(store, "short", STYLE)
    await save(store, "casual", STYLE)
    detailed = await save(store, "detailed", STYLE)
    assert detailed.displaced == (short.preference,)
    assert await saved_values(store) == ["detailed", "casual"]
    await pend(store, "short", STYLE)
    assert await store.undo(OWNER, edit_of(detailed))
    assert sorted(await saved_values(store)) == ["casual", "short"]
    assert (await store.snapshot(OWNER)).pending == ()


async def test_a_forgetting_is_undone_unless_more_was_forgotten_since(store):
    jazz = await store.forget(OWNER, (await save(store, "jazz")).preference.id)
    assert await store.undo(OWNER, Edit((), (jazz,), forgettings=1))
    assert (await store.snapshot(OWNER)).saved == (jazz,)
    await store.forget(OWNER, jazz.id)
    await store.forget_all(OWNER)
    assert not await store.undo(OWNER, Edit((), (jazz,), forgettings=2))
    assert await saved_values(store) == []


async def test_undo_restores_nothing_after_everything_was_forgotten(store):
    await save(store, "short", STYLE)
    detailed = await save(store, "detailed", STYLE)
    await store.forget_all(OWNER)
    assert not await store.undo(OWNER, edit_of(detailed))
    assert await saved_values(store) == []


@sqlite_only
async def test_a_displacement_that_fails_halfway_changes_nothing(store, shell):
    await save(store, "short", STYLE)
    candidate = await pend(store, "detailed", STYLE)
    before = await store.snapshot(OWNER), await store.events(OWNER)
    shell.execute(
        "CREATE TRIGGER fault BEFORE INSERT ON accepted_preferences"
        " BEGIN SELECT RAISE(ABORT, 'fault'); END"
    )
    with pytest.raises(StoreError):
        await store.accept(OWNER, candidate.candidate_id)
    assert (await store.snapshot(OWNER), await store.events(OWNER)) == before


async def test_what_is_saved_or_refused_is_not_proposed_again(store):
    await save(store, "Formula One")
    assert await admit(store, Proposal("favorite_topic", "ｆｏｒｍｕｌａ one", "…")) == Outcome()
    assert await last_reason(store) == "already_saved"
    refused = {fingerprint("favorite_topic", "Jazz")}
    assert await admit(store, Proposal("favorite_topic", "jazz", "…"), refused=refused) == Outcome()
    assert await last_reason(store) == "refused_earlier"


async def test_a_restated_wish_is_the_same_candidate(store):
    candidate = await pend(store, "jazz")
    assert await admit(store, Proposal("favorite_topic", "jazz", "…")) == Outcome(
        restated=(candidate,)
    )


async def test_a_newer_value_expires_the_pending_one_it_contradicts(store):
    await pend(store, "short", STYLE)
    left = await pend(store, "casual", STYLE), await pend(store, "detailed", STYLE)
    assert (await store.snapshot(OWNER)).pending == left


async def test_restating_what_is_saved_expires_its_pending_rival(store):
    await save(store, "short", STYLE)
    await pend(store, "detailed", STYLE)
    await admit(store, Proposal(STYLE, "short", "…"))
    assert (await store.snapshot(OWNER)).pending == ()


async def test_a_repeated_request_makes_no_second_candidate(store):
    proposal = Proposal("favorite_topic", "jazz", "jazz")
    [candidate] = (await admit(store, proposal, request_id="r")).proposed
    await store.reject(OWNER, candidate.candidate_id)
    assert await admit(store, proposal, request_id="r") == Outcome()


async def test_pending_candidates_are_bounded(store):
    await admit(store, *(Proposal("favorite_topic", f"t{n}", "…") for n in range(MAX_PENDING + 1)))
    assert len((await store.snapshot(OWNER)).pending) == MAX_PENDING
    assert await last_reason(store) == "too_many_pending"


async def test_events_trace_a_candidate_without_words_for_thirty_days(store, clock):
    candidate = await pend(store, "jazz")
    await pend(store, "chess")
    await store.forget(OWNER, (await store.accept(OWNER, candidate.candidate_id)).preference.id)
    trace = await store.events(OWNER, request_id=candidate.request_id)
    assert [e.event for e in trace] == [
        "candidate_proposed",
        "candidate_accepted",
        "preference_forgotten",
    ]
    assert "jazz" not in repr(trace)
    clock.advance(days=29)
    await store.sweep()
    assert await store.events(OWNER, request_id=candidate.request_id) == trace
    clock.advance(days=1)
    await store.sweep()
    assert await store.events(OWNER, request_id=candidate.request_id) == []


@pytest.mark.parametrize("how", ["reject", "expire", "forget", "displace", "all", "remove"])
async def test_erased_words_leave_the_bytes_of_an_open_file(store, db, clock, how):
    candidate = await pend(store, "short", STYLE, evidence="zebrafinch")
    if how not in ("reject", "expire"):
        saved = await store.accept(OWNER, candidate.candidate_id)
    assert b"zebrafinch" in kept(db)
    if how == "expire":
        clock.advance(minutes=10)
    await {
        "reject": lambda: store.reject(OWNER, candidate.candidate_id),
        "expire": store.sweep,
        "forget": lambda: store.forget(OWNER, saved.preference.id),
        "displace": lambda: save(store, "detailed", STYLE),
        "all": lambda: store.forget_all(OWNER),
        "remove": lambda: store.remove_user(OWNER),
    }[how]()
    assert await store.scrub(patience=0)
    assert b"zebrafinch" not in kept(db)


@sqlite_only
async def test_no_copy_survives_in_pages_that_rows_have_moved_through(store, db):
    await store._db.run("PRAGMA synchronous = OFF")
    rng = random.Random(1)  # with this seed, rows without padding leave words behind
    words = [f"marker{number:03}" for number in range(100)]
    rng.shuffle(words)
    saved = [await save(store, w, evidence=" ".join([w] * rng.randint(1, 20))) for w in words]
    rng.shuffle(saved)
    for receipt in saved[:60]:
        await store.forget(OWNER, receipt.preference.id)
    await store.scrub(patience=0)
    found = {word.decode() for word in re.findall(rb"marker\d{3}", kept(db))}
    assert found == set(await saved_values(store))


@sqlite_only
async def test_erasing_costs_no_more_in_a_file_with_a_long_past(store, shell):
    async def steps_to_erase():
        saved, candidate = await save(store, "jazz"), await pend(store, "tea")
        steps = []
        await store._db._db.set_progress_handler(lambda: steps.append(1), 1)
        await store.reject(OWNER, candidate.candidate_id)
        await store.forget(OWNER, saved.preference.id)
        assert await store.scrub(patience=0)
        return len(steps)

    await steps_to_erase()
    in_a_new_file = await steps_to_erase()
    shell.executescript(
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
        INSERT INTO preference_candidates
        SELECT i, 'owner', i, i, 'plan', NULL, NULL, 'rejected', '2020', NULL, NULL FROM n;
        INSERT INTO events (event, at, user_id)
        SELECT 'candidate_rejected', '2999-01-01', user_id FROM preference_candidates;
        """
    )
    assert await steps_to_erase() <= in_a_new_file * 1.1


@sqlite_only
async def test_what_another_program_erased_without_zeroing_is_scrubbed_too(store, shell, db):
    await save(store, "zebrafinch")
    shell.executescript("PRAGMA secure_delete = OFF; DELETE FROM accepted_preferences")
    assert await store.scrub(patience=0)
    assert b"zebrafinch" not in kept(db)


@pytest.mark.parametrize("how", ["reject", "expire", "forget", "refused_earlier"])
@pytest.mark.parametrize(
    ("erased", "quote", "left"),
    [
        ("zither", "I love zither and jazz", "jazz"),
        ("zither", "I love jazz, and ZITHER too", "I love jazz"),
        ("Zither", "I love jazz more than ｚｉｔｈｅｒｓ", "jazz"),
        ("tea", "I love jazz instead", "I love jazz instead"),
        ("short", "I love jazz and I prefer brief answers", "I love jazz"),
    ],
)
async def test_erased_words_leave_other_quotes(store, db, clock, how, erased, quote, left):
    key = STYLE if erased == "short" else "favorite_topic"
    if how == "refused_earlier":
        both = Proposal("favorite_topic", "jazz", quote), Proposal(key, erased, quote)
        await admit(store, *both, refused={fingerprint(key, erased)})
    else:
        candidate = await pend(store, erased, key)
        await save(store, "jazz", evidence=quote)
    if how == "reject":
        await store.reject(OWNER, candidate.candidate_id)
    elif how == "forget":
        await store.forget(OWNER, (await store.accept(OWNER, candidate.candidate_id)).preference.id)
    elif how == "expire":
        clock.advance(minutes=10)
        await store.sweep()
    await store.scrub(patience=0)
    snapshot = await store.snapshot(OWNER)
    assert [each.evidence for each in snapshot.saved + snapshot.pending] == [left]
    assert (quote.encode() in kept(db)) == (left == quote)


@sqlite_only
async def test_a_reader_delays_the_scrub_but_not_the_forgetting(store, shell, db):
    saved = await save(store, "zebrafinch")
    shell.execute("BEGIN")
    shell.execute("SELECT * FROM accepted_preferences").fetchall()
    assert await store.forget(OWNER, saved.preference.id)
    assert not await store.scrub(patience=0)
    shell.execute("COMMIT")
    async with SqlStore.open(db):  # whoever comes next pays the debt
        assert b"zebrafinch" not in kept(db)


async def test_opening_erases_what_became_overdue_meanwhile(store, db, clock):
    await pend(store, "zebrafinch")
    clock.advance(minutes=11)
    async with SqlStore.open(db, clock=clock):
        assert b"zebrafinch" not in kept(db)


@sqlite_only
async def test_a_full_disk_is_an_error_and_the_candidate_stays_pending(store):
    candidate = await pend(store, "jazz", evidence="jazz " * 5000)
    await store._db.run("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError) as refusal:
        await store.accept(OWNER, candidate.candidate_id)
    assert refusal.value.reason == "full"
    assert await store.snapshot(OWNER) == Snapshot(pending=(candidate,))


@sqlite_only
async def test_a_locked_file_is_an_error_until_the_lock_goes(store, shell):
    candidate = await pend(store, "jazz")
    await store._db.run("PRAGMA busy_timeout = 0")
    shell.execute("BEGIN IMMEDIATE")
    with pytest.raises(StoreError) as refusal:
        await store.accept(OWNER, candidate.candidate_id)
    assert refusal.value.reason == "locked"
    shell.execute("ROLLBACK")
    assert await store.accept(OWNER, candidate.candidate_id)


async def test_users_cannot_touch_each_other(store):
    saved, candidate = await save(store, "jazz"), await pend(store, "chess")
    before = await store.snapshot(OWNER)
    await store.add_user("guest")
    assert await store.snapshot("guest") == Snapshot()
    assert await store.events("guest") == []
    assert not await store.accept("guest", candidate.candidate_id)
    assert not await store.reject("guest", candidate.candidate_id)
    assert not await store.forget("guest", saved.preference.id)
    assert not await store.undo("guest", edit_of(saved))
    assert not await store.forget_all("guest")
    assert await store.remove_user("guest")
    assert await store.snapshot(OWNER) == before


async def test_an_import_adds_but_never_displaces(store, clock):
    await save(store, "short", STYLE)
    await pend(store, "Jazz")
    topic, then = "favorite_topic", clock().replace(year=2020, microsecond=0)
    wishes = [(topic, "jazz"), (topic, "JAZZ"), (STYLE, "detailed"), (STYLE, "casual")]
    wishes += [(STYLE, "polite")]
    items = [Approved(Proposal(key, value, f"I like {value}"), then) for key, value in wishes]
    assert await store.import_preferences(OWNER, items) == [
        None,
        "already_saved",
        "contradicts_saved",
        None,
        "contradicts_saved",
    ]
    snapshot = await store.snapshot(OWNER)
    assert [(p.value, p.accepted_at == then) for p in snapshot.saved] == [
        ("short", False),
        ("casual", True),
        ("jazz", True),
    ]
    assert snapshot.pending == ()
