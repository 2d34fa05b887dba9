import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest

from oboete_memory.extract.extractor import Extraction, ExtractionError, Item
from oboete_memory.preferences import OWNER
from oboete_memory.service import MAX_EXTRACTIONS, Memory, Outcome, StoreError
from oboete_memory.store import Discarded
from oboete_memory.store.admission import fingerprint
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import Clock, admit, execute, kept, save, sqlite_only


class LastWord:
    """Proposes the last word of whatever it hears. A text in `held` waits for its event."""

    def __init__(self):
        self.heard = []
        self.held = {}
        self.error = None

    def hold(self, text):
        return self.held.setdefault(text, asyncio.Event())

    async def extract(self, turn):
        text = turn.text
        self.heard.append(text)
        if text in self.held:
            await self.held[text].wait()
        if self.error:
            raise self.error
        value = text.split()[-1]
        key = "response_style" if value in ("short", "detailed") else "favorite_topic"
        return Extraction(items=[Item(key=key, value=value, evidence=text, sensitive=False)])


@pytest.fixture
def extractor():
    return LastWord()


@pytest.fixture
async def memory(db, extractor):
    async with Memory.open(db, extractor, clock=Clock()) as memory:
        yield memory


@pytest.fixture
async def elsewhere(memory, db):
    """The same database, as the command line has it."""
    async with SqlStore.open(db) as store:
        yield store


@pytest.fixture
def events(memory):
    heard = []
    memory.subscribe(OWNER, lambda change: heard.extend(change.events))
    return heard


def say(memory, text, **options):
    return memory.propose(OWNER, "turn", text, "en", **options)


def next_change(memory):
    changes = asyncio.Queue()
    memory.subscribe(OWNER, changes.put_nowait)
    return asyncio.wait_for(changes.get(), 10)


async def test_one_request_traces_a_candidate_to_its_outcome(memory, events):
    [candidate] = (await say(memory, "I love jazz", request_id="r1")).proposed
    await memory.note_ambiguous(OWNER, candidate)
    await memory.accept(OWNER, candidate.candidate_id)
    assert [(e.event, e.request_id, e.source_turn_id, e.value) for e in events] == [
        (name, "r1", "turn", "jazz")
        for name in ("candidate_proposed", "confirmation_ambiguous", "candidate_accepted")
    ]


async def test_a_sensitive_transcript_reaches_no_extractor(memory, extractor, events, db):
    assert await say(memory, "Since my diabetes I love jazz") == Outcome()
    assert [(e.event, e.reason) for e in events] == [("candidate_discarded", "sensitive")]
    assert extractor.heard == []
    assert b"diabetes" not in kept(db)


@pytest.mark.parametrize(
    ("error", "reason"),
    [(ExtractionError("broken_json"), "broken_json"), (KeyError("zebrafinch"), "error")],
)
async def test_any_failure_becomes_an_event(memory, extractor, events, caplog, error, reason):
    extractor.error = error
    assert await say(memory, "I love zebrafinch") == Outcome(failed=True)
    assert [(e.event, e.reason) for e in events] == [("extraction_failed", reason)]
    assert "zebrafinch" not in caplog.text


async def test_extraction_has_a_deadline(db, extractor):
    extractor.hold("I love jazz")
    async with Memory.open(str(db), extractor, deadline=0.01) as memory:
        seen = []
        memory.tap_events(seen.append)
        await say(memory, "I love jazz")
    assert [(e.event, e.reason) for e in seen] == [("extraction_failed", "timeout")]


@sqlite_only
async def test_a_locked_file_still_reports_the_failure(memory, events, db):
    await memory.set_paused(OWNER, False)
    await memory._store._db.run("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert await say(memory, "I love jazz") == Outcome(failed=True)
    assert [(e.event, e.reason) for e in events] == [("extraction_failed", "store_locked")]


async def test_one_users_backlog_is_bounded_and_holds_up_nobody_else(memory, extractor, events):
    extractor.hold("slow")
    for _ in range(MAX_EXTRACTIONS):
        say(memory, "slow")
    await say(memory, "I love jazz")
    assert (await memory.propose("guest", "turn", "I love tea", "en")).proposed
    assert [(e.event, e.reason) for e in events] == [("extraction_failed", "busy")]


async def test_a_slow_older_turn_does_not_overrule_a_newer_one(memory, extractor):
    release = extractor.hold("be short")
    older, newer = say(memory, "be short"), say(memory, "be detailed")
    await asyncio.wait([newer], timeout=0.05)
    release.set()
    await asyncio.gather(older, newer)
    assert [c.value for c in (await memory.snapshot(OWNER)).pending] == ["detailed"]


@pytest.mark.parametrize("how", ["forget", "all", "pause", "remove"])
async def test_another_process_defeats_an_extraction_in_flight(
    memory, elsewhere, extractor, db, how
):
    saved = await save(elsewhere, "tea")
    release = extractor.hold("I love zebrafinch")
    task = say(memory, "I love zebrafinch")
    while not extractor.heard:
        await asyncio.sleep(0.001)
    await {
        "forget": lambda: elsewhere.forget(OWNER, saved.preference.id),
        "all": lambda: elsewhere.forget_all(OWNER),
        "pause": lambda: elsewhere.set_paused(OWNER, True),
        "remove": lambda: elsewhere.remove_user(OWNER),
    }[how]()
    release.set()
    assert await task == Outcome()
    assert b"zebrafinch" not in kept(db)


async def test_a_removal_counts_although_the_user_is_back_at_once(memory, elsewhere, extractor, db):
    release = extractor.hold("I love zebrafinch")
    task = say(memory, "I love zebrafinch")
    while not extractor.heard:
        await asyncio.sleep(0.001)
    before = await memory.snapshot(OWNER)
    await elsewhere.remove_user(OWNER)
    await elsewhere.begin_extraction(OWNER)
    release.set()
    assert await task == Outcome()
    assert b"zebrafinch" not in kept(db)
    assert (await memory.snapshot(OWNER)).has_forgotten_since(before)


async def test_removing_a_user_returns_once_their_name_is_gone(memory, db):
    changes = []
    await memory.set_paused("zebrafinch", True)
    memory.subscribe("zebrafinch", changes.append)
    assert await memory.remove_user("zebrafinch")
    assert changes[0].snapshot.enrolled_at is None
    assert b"zebrafinch" not in kept(db)


async def test_forgetting_straight_after_a_turn_defeats_it_but_not_the_next(memory):
    task = say(memory, "I love jazz")
    await memory.forget_all(OWNER)
    assert await task == Outcome()
    assert (await say(memory, "I love jazz")).proposed


async def test_a_refusal_counts_even_if_it_comes_during_extraction(memory):
    refused = set()
    task = say(memory, "I love jazz", refused=refused)
    refused.add(fingerprint("favorite_topic", "jazz"))
    assert await task == Outcome()


async def test_nothing_is_extracted_while_paused(memory, extractor):
    await memory.set_paused(OWNER, True)
    assert await say(memory, "I love jazz") == Outcome()
    assert extractor.heard == []
    await memory.set_paused(OWNER, False)
    assert (await say(memory, "I love jazz")).proposed


async def test_a_write_outlives_its_caller_and_shutdown_waits_for_it(db, extractor):
    changes = []
    async with Memory.open(db, extractor) as memory:
        [candidate] = (await say(memory, "I love jazz")).proposed
        memory.subscribe(OWNER, changes.append)
        accepting = asyncio.create_task(memory.accept(OWNER, candidate.candidate_id))
        await asyncio.sleep(0)
        accepting.cancel()
    assert accepting.cancelled()
    assert [preference.value for preference in changes[-1].snapshot.saved] == ["jazz"]


async def test_expiry_needs_no_call(memory, db):
    await say(memory, "I love zebrafinch")
    memory.now.advance(minutes=10)
    change = await next_change(memory)
    assert [(e.event, e.value) for e in change.events] == [("candidate_expired", None)]
    assert b"zebrafinch" not in kept(db)


async def test_subscribers_hear_what_another_process_forgot(memory, elsewhere):
    saved = await save(elsewhere, "jazz")
    await memory.refresh()
    coming = next_change(memory)
    await elsewhere.forget(OWNER, saved.preference.id)
    change = await coming
    assert [event.event for event in change.events] == ["preference_forgotten"]
    assert (change.snapshot.saved, change.snapshot.forgettings) == ((), 1)


@pytest.mark.parametrize("how", ["pause", "forget_talk", "relink", "revoke", "sign_out", "remove"])
async def test_subscribers_hear_of_what_logs_no_event(memory, elsewhere, how):
    await elsewhere.add_user(OWNER)
    session = await elsewhere.sign_in_owner()
    await memory.refresh()
    coming = next_change(memory)
    await {
        "pause": lambda: elsewhere.set_paused(OWNER, True),
        "forget_talk": lambda: elsewhere.forget_talk(OWNER),
        "relink": lambda: elsewhere.add_user(OWNER),
        "revoke": lambda: elsewhere.revoke(OWNER),
        "sign_out": lambda: elsewhere.sign_out(session),
        "remove": lambda: elsewhere.remove_user(OWNER),
    }[how]()
    now = (await coming).snapshot
    assert (now.paused, now.forgettings) == (how == "pause", how == "forget_talk")
    assert (now.enrolled_at is None) == (how == "remove")


async def test_a_change_reads_nobody_elses_memory(memory, monkeypatch):
    read, news = [], memory._store.news
    monkeypatch.setattr(memory._store, "news", lambda user, at: read.append(user) or news(user, at))
    for user in ("first", "second", "third"):
        memory.subscribe(user, lambda change: None)
    await memory.set_paused("first", True)
    await memory.propose("newcomer", "turn", "I love jazz", "en")
    await memory.accounts.remove_user("newcomer")
    await memory.refresh()
    assert read == ["first"]


async def test_one_users_flood_of_events_costs_another_none(memory, elsewhere, events):
    await save(elsewhere, "jazz")
    await admit(elsewhere, *[Discarded("", "sensitive")] * 101, user="guest")
    await memory.refresh()
    assert [each.event for each in events] == ["candidate_proposed", "candidate_accepted"]


@pytest.mark.parametrize("failing", ["news", "listen"])
async def test_a_passing_error_loses_no_notice_of_a_change(memory, elsewhere, monkeypatch, failing):
    async def fail(*_):
        raise StoreError("locked", "")

    await save(elsewhere, "jazz")
    await memory.refresh()
    changes = []
    memory.subscribe(OWNER, changes.append)
    with monkeypatch.context() as patch:
        patch.setattr(memory._store, failing, fail)
        await elsewhere.set_paused(OWNER, True)
        await elsewhere.forget_all(OWNER)
        with suppress(StoreError):
            await memory.refresh()
    assert failing == "listen" or changes == []
    await memory.refresh()
    assert changes[-1].snapshot.paused
    assert [e for change in changes for e in change.events][-1].event == "preference_forgotten"


async def test_a_long_past_that_arrives_at_once_is_not_replayed(memory, events, db):
    await memory.set_paused(OWNER, False)
    row = "('preference_forgotten', '2999-01-01T00:00:00+00:00', 'owner', 'favorite_topic')"
    execute(db, f"INSERT INTO events (event, at, user_id, key) VALUES {', '.join([row] * 999)}")
    await memory.refresh()
    assert len(events) == 100


async def test_a_failing_subscriber_harms_neither_the_write_nor_the_others(memory):
    changes = []
    memory.subscribe(OWNER, lambda change: 1 / 0)
    unsubscribe = memory.subscribe(OWNER, changes.append)
    await memory.set_paused(OWNER, True)
    unsubscribe()
    await memory.set_paused(OWNER, False)
    assert [change.snapshot.paused for change in changes] == [True]
