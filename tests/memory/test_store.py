import random
import re
import sqlite3
from contextlib import closing

import pytest

from memory.preferences import OWNER, Proposal
from memory.store import Outcome, Snapshot, StoreError, UserError
from memory.store.admission import MAX_PENDING, fingerprint
from memory.store.sqlite import SqliteStore
from tests.support.stores import Clock, admit, on_disk, pend, save

STYLE = "response_style"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(path, clock):
    with closing(SqliteStore(path, clock=clock)) as store:
        yield store


@pytest.fixture
def shell(store, path):
    """Another program's connection."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        yield db


def saved_values(store, user=OWNER):
    return [preference.value for preference in store.snapshot(user).saved]


def last_reason(store):
    return store.events(OWNER)[-1].reason


def test_only_acceptance_saves(store):
    jazz, chess = pend(store, "jazz"), pend(store, "chess")
    assert saved_values(store) == []
    assert store.reject(OWNER, chess.candidate_id)
    saved = store.accept(OWNER, jazz.candidate_id)
    assert store.snapshot(OWNER) == Snapshot(saved=(saved.preference,))
    assert store.accept(OWNER, chess.candidate_id) is None
    assert store.accept(OWNER, jazz.candidate_id) is None
    assert not store.reject(OWNER, jazz.candidate_id)


def test_an_overdue_candidate_cannot_be_accepted_before_the_sweep(store, clock):
    candidate = pend(store, "jazz")
    clock.advance(minutes=10)
    assert store.accept(OWNER, candidate.candidate_id) is None
    assert store.snapshot(OWNER) == Snapshot()


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE preference_candidates SET status = 'accepted' WHERE status = 'rejected'",
        "UPDATE preference_candidates SET status = 'pending' WHERE status = 'accepted'",
        "UPDATE preference_candidates SET status = 'maybe' WHERE status = 'pending'",
        "UPDATE preference_candidates SET status = 'accepted', decided_at = expires_at"
        " WHERE status = 'pending'",
        "REPLACE INTO preference_candidates SELECT candidate_id, user_id, request_id,"
        " source_turn_id, key, 'x', 'x', 'pending', expires_at, NULL FROM preference_candidates",
        "INSERT INTO accepted_preferences SELECT 'id', user_id, key, 'x', 'x', candidate_id,"
        " expires_at FROM preference_candidates WHERE status = 'pending'",
    ],
)
def test_the_database_itself_guards_consent(store, shell, sql):
    save(store, "jazz")
    store.reject(OWNER, pend(store, "chess").candidate_id)
    pend(store, "tea")
    with pytest.raises(sqlite3.IntegrityError):
        shell.execute(sql)


def test_a_rival_displaces_and_undo_restores(store):
    short = save(store, "short", STYLE)
    save(store, "casual", STYLE)
    detailed = save(store, "detailed", STYLE)
    assert detailed.displaced == short.preference
    assert saved_values(store) == ["detailed", "casual"]
    pend(store, "short", STYLE)
    assert store.undo(OWNER, detailed)
    assert sorted(saved_values(store)) == ["casual", "short"]
    assert store.snapshot(OWNER).pending == ()


def test_undo_restores_nothing_after_everything_was_forgotten(store):
    save(store, "short", STYLE)
    detailed = save(store, "detailed", STYLE)
    store.forget_all(OWNER)
    assert not store.undo(OWNER, detailed)
    assert saved_values(store) == []


def test_a_displacement_that_fails_halfway_changes_nothing(store, shell):
    save(store, "short", STYLE)
    candidate = pend(store, "detailed", STYLE)
    before = store.snapshot(OWNER), store.events(OWNER)
    shell.execute(
        "CREATE TRIGGER fault BEFORE INSERT ON accepted_preferences"
        " BEGIN SELECT RAISE(ABORT, 'fault'); END"
    )
    with pytest.raises(StoreError):
        store.accept(OWNER, candidate.candidate_id)
    assert (store.snapshot(OWNER), store.events(OWNER)) == before


def test_what_is_saved_or_refused_is_not_proposed_again(store):
    save(store, "Formula One")
    assert admit(store, Proposal("favorite_topic", "ｆｏｒｍｕｌａ one", "…")) == Outcome()
    assert last_reason(store) == "already_saved"
    refused = {fingerprint("favorite_topic", "Jazz")}
    assert admit(store, Proposal("favorite_topic", "jazz", "…"), refused=refused) == Outcome()
    assert last_reason(store) == "refused_earlier"


def test_a_restated_wish_is_the_same_candidate(store):
    candidate = pend(store, "jazz")
    assert admit(store, Proposal("favorite_topic", "jazz", "…")) == Outcome(restated=(candidate,))


def test_a_newer_value_expires_the_pending_one_it_contradicts(store):
    pend(store, "short", STYLE)
    kept = pend(store, "casual", STYLE), pend(store, "detailed", STYLE)
    assert store.snapshot(OWNER).pending == kept


def test_restating_what_is_saved_expires_its_pending_rival(store):
    save(store, "short", STYLE)
    pend(store, "detailed", STYLE)
    admit(store, Proposal(STYLE, "short", "…"))
    assert store.snapshot(OWNER).pending == ()


def test_a_repeated_request_makes_no_second_candidate(store):
    proposal = Proposal("favorite_topic", "jazz", "jazz")
    [candidate] = admit(store, proposal, request_id="r").proposed
    store.reject(OWNER, candidate.candidate_id)
    assert admit(store, proposal, request_id="r") == Outcome()


def test_pending_candidates_are_bounded(store):
    admit(store, *(Proposal("favorite_topic", f"t{n}", "…") for n in range(MAX_PENDING + 1)))
    assert len(store.snapshot(OWNER).pending) == MAX_PENDING
    assert last_reason(store) == "too_many_pending"


def test_events_trace_a_candidate_without_words_for_thirty_days(store, clock):
    candidate = pend(store, "jazz")
    pend(store, "chess")
    store.forget(OWNER, store.accept(OWNER, candidate.candidate_id).preference.id)
    trace = store.events(OWNER, request_id=candidate.request_id)
    assert [e.event for e in trace] == [
        "candidate_proposed",
        "candidate_accepted",
        "preference_forgotten",
    ]
    assert "jazz" not in repr(trace)
    clock.advance(days=29)
    store.sweep()
    assert store.events(OWNER, request_id=candidate.request_id) == trace
    clock.advance(days=1)
    store.sweep()
    assert store.events(OWNER, request_id=candidate.request_id) == []


@pytest.mark.parametrize("how", ["reject", "expire", "forget", "displace", "all", "remove"])
def test_erased_words_leave_the_bytes_of_an_open_file(store, path, clock, how):
    candidate = pend(store, "short", STYLE, evidence="zebrafinch")
    if how not in ("reject", "expire"):
        saved = store.accept(OWNER, candidate.candidate_id)
    assert b"zebrafinch" in on_disk(path)
    {
        "reject": lambda: store.reject(OWNER, candidate.candidate_id),
        "expire": lambda: (clock.advance(minutes=10), store.sweep()),
        "forget": lambda: store.forget(OWNER, saved.preference.id),
        "displace": lambda: save(store, "detailed", STYLE),
        "all": lambda: store.forget_all(OWNER),
        "remove": lambda: store.remove_user(OWNER),
    }[how]()
    assert store.scrub(patience=0)
    assert b"zebrafinch" not in on_disk(path)


def test_no_copy_survives_in_pages_that_rows_have_moved_through(store, path):
    store._run("PRAGMA synchronous = OFF")
    rng = random.Random(1)
    words = [f"marker{rng.getrandbits(32):010}" for _ in range(300)]
    saved = [save(store, word + "x" * rng.randrange(60)).preference for word in words]
    for preference in rng.sample(saved, 200):
        store.forget(OWNER, preference.id)
    store.scrub(patience=0)
    found = set(re.findall(rb"marker\d{10}", on_disk(path)))
    assert found == {value[:16].encode() for value in saved_values(store)}


def test_an_erased_topic_leaves_the_quote_it_shared(store, path):
    quote = "I love zebrafinches and jazz"
    birds, jazz = admit(
        store, *(Proposal("favorite_topic", value, quote) for value in ("zebrafinches", "jazz"))
    ).proposed
    store.accept(OWNER, jazz.candidate_id)
    store.reject(OWNER, birds.candidate_id)
    store.scrub(patience=0)
    assert store.snapshot(OWNER).saved[0].evidence == "I love … and jazz"
    assert b"zebrafinch" not in on_disk(path)


def test_a_reader_delays_the_scrub_but_not_the_forgetting(store, shell, path):
    saved = save(store, "zebrafinch")
    shell.execute("BEGIN")
    shell.execute("SELECT * FROM accepted_preferences").fetchall()
    assert store.forget(OWNER, saved.preference.id)
    assert not store.scrub(patience=0)
    shell.execute("COMMIT")
    SqliteStore(path).close()  # whoever comes next pays the debt
    assert b"zebrafinch" not in on_disk(path)


def test_opening_erases_what_became_overdue_meanwhile(store, path, clock):
    pend(store, "zebrafinch")
    clock.advance(minutes=11)
    SqliteStore(path, clock=clock).close()
    assert b"zebrafinch" not in on_disk(path)


def test_a_full_disk_is_an_error_and_the_candidate_stays_pending(store):
    candidate = pend(store, "jazz", evidence="jazz " * 5000)
    store._run("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError) as refusal:
        store.accept(OWNER, candidate.candidate_id)
    assert refusal.value.reason == "full"
    assert store.snapshot(OWNER) == Snapshot(pending=(candidate,))


def test_a_locked_file_is_an_error_until_the_lock_goes(store, shell):
    candidate = pend(store, "jazz")
    store._run("PRAGMA busy_timeout = 0")
    shell.execute("BEGIN IMMEDIATE")
    with pytest.raises(StoreError) as refusal:
        store.accept(OWNER, candidate.candidate_id)
    assert refusal.value.reason == "locked"
    shell.execute("ROLLBACK")
    assert store.accept(OWNER, candidate.candidate_id)


def test_users_cannot_touch_each_other(store):
    saved, candidate = save(store, "jazz"), pend(store, "chess")
    before = store.snapshot(OWNER)
    store.add_user("guest")
    assert store.snapshot("guest") == Snapshot()
    assert store.events("guest") == []
    assert not store.accept("guest", candidate.candidate_id)
    assert not store.reject("guest", candidate.candidate_id)
    assert not store.forget("guest", saved.preference.id)
    assert not store.undo("guest", saved)
    assert not store.forget_all("guest")
    assert store.remove_user("guest")
    assert store.snapshot(OWNER) == before


def test_a_token_is_kept_as_a_hash_and_works_until_replaced_or_revoked(store, path):
    first, second = store.add_user("ゲスト"), store.add_user("ゲスト")
    save(store, "jazz", user="ゲスト")
    assert second.encode() not in on_disk(path)
    assert [store.user_for_token(token) for token in (first, second, "")] == [None, "ゲスト", None]
    assert store.revoke("ゲスト")
    assert store.user_for_token(second) is None
    assert saved_values(store, "ゲスト") == ["jazz"]


@pytest.mark.parametrize("name", ["", "a b", "gateway:a", "-a", "a\n", "a" * 33])
def test_a_bad_name_is_refused(store, name):
    with pytest.raises(UserError):
        store.add_user(name)
