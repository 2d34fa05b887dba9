import asyncio
import sqlite3
from contextlib import closing

import pytest

from oboete_memory.extract.extractor import Extraction, ExtractionError, Item
from oboete_memory.preferences import OWNER
from oboete_memory.service import MAX_EXTRACTIONS, Memory, Outcome, StoreError
from oboete_memory.store.admission import fingerprint
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import Clock, on_disk, save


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
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
def extractor():
    return LastWord()


@pytest.fixture
async def memory(path, extractor):
    async with Memory.open(path, extractor, clock=Clock()) as memory:
        yield memory


@pytest.fixture
async def elsewhere(memory, path):
    """The same file, as the command line has it."""
    async with SqlStore.open(path) as store:
        yield store


@pytest.fixture
def events(memory):
    heard = []
    memory.subscribe(OWNER, lambda change: heard.extend(change.events))
    return heard


def say(memory, text, **options):
    return memory.propose(OWNER, "turn", text, "en", **options)


async def next_change(memory):
    changes = asyncio.Queue()
    memory.subscribe(OWNER, changes.put_nowait)
    return await asyncio.wait_for(changes.get(), 10)


async def test_one_request_traces_a_candidate_to_its_outcome(memory, events):
    [candidate] = (await say(memory, "I love jazz", request_id="r1")).proposed
    await memory.note_ambiguous(OWNER, candidate)
    await memory.accept(OWNER, candidate.candidate_id)
    assert [(e.event, e.request_id, e.source_turn_id, e.value) for e in events] == [
        (name, "r1", "turn", "jazz")
        for name in ("candidate_proposed", "confirmation_ambiguous", "candidate_accepted")
    ]


async def test_a_sensitive_transcript_reaches_no_extractor(memory, extractor, events, path):
    assert await say(memory, "Since my diabetes I love jazz") == Outcome()
    assert [(e.event, e.reason) for e in events] == [("candidate_discarded", "sensitive")]
    assert extractor.heard == []
    assert b"diabetes" not in on_disk(path)


@pytest.mark.parametrize(
    ("error", "reason"),
    [(ExtractionError("broken_json"), "broken_json"), (KeyError("zebrafinch"), "error")],
)
async def test_any_failure_becomes_an_event(memory, extractor, events, caplog, error, reason):
    extractor.error = error
    assert await say(memory, "I love zebrafinch") == Outcome(failed=True)
    assert [(e.event, e.reason) for e in events] == [("extraction_failed", reason)]
    assert "zebrafinch" not in caplog.text


async def test_extraction_has_a_deadline(path, extractor):
    extractor.hold("I love jazz")
    async with Memory.open(str(path), extractor, deadline=0.01) as memory:
        seen = []
        memory.tap_events(seen.append)
        await say(memory, "I love jazz")
    assert [(e.event, e.reason) for e in seen] == [("extraction_failed", "timeout")]


async def test_a_locked_file_still_reports_the_failure(memory, events, path):
    await memory.set_paused(OWNER, False)
    await memory._store._file.run("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(path)) as other:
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
    memory, elsewhere, extractor, path, how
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
    assert b"zebrafinch" not in on_disk(path)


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


async def test_a_write_outlives_its_caller_and_shutdown_waits_for_it(path, extractor):
    changes = []
    async with Memory.open(path, extractor) as memory:
        [candidate] = (await say(memory, "I love jazz")).proposed
        memory.subscribe(OWNER, changes.append)
        accepting = asyncio.create_task(memory.accept(OWNER, candidate.candidate_id))
        await asyncio.sleep(0)
        accepting.cancel()
    assert accepting.cancelled()
    assert [preference.value for preference in changes[-1].snapshot.saved] == ["jazz"]


async def test_expiry_needs_no_call(memory, path):
    await say(memory, "I love zebrafinch")
    memory.now.advance(minutes=10)
    change = await next_change(memory)
    assert [(e.event, e.value) for e in change.events] == [("candidate_expired", None)]
    assert b"zebrafinch" not in on_disk(path)


async def test_subscribers_hear_what_another_process_forgot(memory, elsewhere):
    saved = await save(elsewhere, "jazz")
    await memory.refresh()
    await elsewhere.forget(OWNER, saved.preference.id)
    change = await next_change(memory)
    assert [event.event for event in change.events] == ["preference_forgotten"]
    assert (change.snapshot.saved, change.snapshot.forgettings) == ((), 1)


@pytest.mark.parametrize("failing", ["news", "snapshot"])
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
        await memory.refresh()
    assert changes == []
    await memory.refresh()
    assert changes[0].snapshot.paused
    assert changes[0].events[-1].event == "preference_forgotten"


async def test_a_long_past_that_arrives_at_once_is_not_replayed(memory, events, path):
    await memory.set_paused(OWNER, False)
    with closing(sqlite3.connect(path)) as db, db:
        row = ("preference_forgotten", "2999-01-01T00:00:00+00:00", OWNER, "favorite_topic")
        db.executemany(
            "INSERT INTO events (event, at, user_id, key) VALUES (?, ?, ?, ?)", [row] * 999
        )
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
