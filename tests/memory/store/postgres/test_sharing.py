"""Two servers on one database, and the network between."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from oboete_memory.preferences import OWNER
from oboete_memory.service import Memory, Outcome
from oboete_memory.store import Request, StoreError, UserError
from oboete_memory.store.transactions import SqlStore
from tests.support.dialogues import ACCEPT, GatedExtractor, conversation
from tests.support.relay import Relay
from tests.support.stores import Clock, pend, save

pytestmark = pytest.mark.slow


@pytest.fixture
async def relay(cluster):
    async with Relay.open(cluster.port) as relay:
        yield relay


@pytest.fixture
async def memory(db, cluster, relay, monkeypatch):
    """It never polls, so whatever it hears without `refresh` came as a notification."""
    monkeypatch.setattr("oboete_memory.service.POLL_INTERVAL", 3600)
    url = db.replace(f":{cluster.port}/", f":{relay.port}/")
    async with Memory.open(url, GatedExtractor(), clock=Clock()) as memory:
        yield memory


class Heard:
    def __init__(self, memory, user=OWNER):
        self._changes = asyncio.Queue()
        self.events = []
        memory.subscribe(user, self._changes.put_nowait)

    async def until(self, event):
        while event not in self.events:
            change = await asyncio.wait_for(self._changes.get(), 10)
            self.events += [each.event for each in change.events]
        return change.snapshot


@asynccontextmanager
async def stuck_writing(store, user):
    """With an event that has its id, and is not committed."""
    async with store._log.writing(user):
        await store._log.add_for_request(Request(user, "r", "t"), "extraction_failed", "error")
        yield


async def test_a_save_and_a_forgetting_reach_the_other_server(memory, store):
    heard = Heard(memory)
    jazz = (await save(store, "jazz")).preference
    assert (await heard.until("candidate_accepted")).saved == (jazz,)
    await store.forget(OWNER, jazz.id)
    assert (await heard.until("preference_forgotten")).forgettings == 1
    assert len(heard.events) == 3


@pytest.mark.parametrize("subscribed", ["before", "between"])
async def test_an_event_that_commits_after_a_later_one_is_heard(memory, store, subscribed):
    await store.add_user("slow")
    slow = Heard(memory, "slow") if subscribed == "before" else None
    async with stuck_writing(store, "slow"):
        quick = Heard(memory)
        await save(store, "jazz")
        await quick.until("candidate_accepted")
        slow = slow or Heard(memory, "slow")
    await slow.until("extraction_failed")


async def test_what_happened_during_a_lost_connection_is_heard_once(memory, store, relay):
    heard = Heard(memory)
    jazz = (await save(store, "jazz")).preference
    await heard.until("candidate_accepted")
    relay.refusing = True
    relay.cut()
    await store.forget(OWNER, jazz.id)
    with pytest.raises(StoreError):
        await memory.refresh()
    relay.refusing = False
    await memory.refresh()
    assert (await heard.until("preference_forgotten")).saved == ()
    await store.record_failure(Request(OWNER, "r", "t"), "error")
    await heard.until("extraction_failed")
    assert len(heard.events) == 4


async def test_a_stuck_write_holds_up_its_own_user_alone(memory, store):
    mine, theirs = await pend(store, "jazz", user="stuck"), await pend(store, "tea")
    async with stuck_writing(store, "stuck"):
        waiting = asyncio.create_task(memory.accept("stuck", mine.candidate_id))
        assert await memory.accept(OWNER, theirs.candidate_id)
        await pend(store, "chess")
        heard = Heard(memory)
        memory.now.advance(minutes=11)
        await memory.refresh()
        await heard.until("candidate_expired")
        assert not waiting.done()
    assert await waiting is None


async def test_a_write_does_not_wait_for_ever(store, db, monkeypatch):
    monkeypatch.setattr("oboete_memory.store.postgres.connection.LOCK_WAIT", 0.05)
    candidate = await pend(store, "jazz")
    async with SqlStore.open(db) as other:
        async with stuck_writing(store, OWNER):
            with pytest.raises(StoreError) as refusal:
                await other.accept(OWNER, candidate.candidate_id)
        assert refusal.value.reason == "locked"
        assert await other.accept(OWNER, candidate.candidate_id)


async def test_names_alike_cannot_be_added_at_once(store):
    added = await asyncio.gather(*map(store.add_user, ["Dee", "dee"]), return_exceptions=True)
    assert sum(isinstance(each, UserError) for each in added) == 1


@pytest.fixture
def _impatient(monkeypatch):
    for module in ("connection", "database"):
        monkeypatch.setattr(f"oboete_memory.store.postgres.{module}.DEADLINE", 0.4)


@pytest.mark.parametrize("fault", ["refusing", "silent"])
async def test_a_database_that_is_away_is_an_error_until_it_is_back(
    _impatient, memory, store, relay, fault
):
    candidate = await pend(store, "jazz")
    setattr(relay, fault, True)
    if fault == "refusing":
        relay.cut()
    failures = await asyncio.gather(
        memory.accept(OWNER, candidate.candidate_id),
        memory.snapshot("guest"),
        memory.refresh(),
        memory.propose("other", "turn", "I love tea", "en"),
        return_exceptions=True,
    )
    assert failures.pop() == Outcome(failed=True)
    assert [each.reason for each in failures] == ["away"] * 3
    setattr(relay, fault, False)
    await memory.refresh()
    assert await memory.accept(OWNER, candidate.candidate_id)


@pytest.mark.parametrize("arrives", [True, False])
async def test_a_commit_without_an_answer_is_not_told_as_saved_nor_saved_twice(
    memory, store, relay, arrives
):
    async with conversation(memory, memory._extractor) as talk:
        await talk.propose("jazz")
        await memory.refresh()
        heard = Heard(memory)
        relay.cut_at = b"COMMIT\0"
        assert (await talk.say(ACCEPT)).script == "save_uncertain"
        await memory.refresh()
        if arrives:
            relay.deliver_held()
            assert (await heard.until("candidate_accepted")).saved
        else:
            relay.held[0].close()
        assert ((await talk.say(ACCEPT)).script == "saved") == (not arrives)
    assert [each.value for each in (await store.snapshot(OWNER)).saved] == ["jazz"]


async def test_a_write_that_breaks_off_halfway_changes_nothing(memory, store, relay):
    await save(store, "short", "response_style")
    candidate = await pend(store, "detailed", "response_style")
    before = await store.snapshot(OWNER), await store.events(OWNER)
    relay.cut_at = b"DELETE FROM accepted_preferences"
    with pytest.raises(StoreError) as refusal:
        await memory.accept(OWNER, candidate.candidate_id)
    assert refusal.value.reason == "away"
    assert (await store.snapshot(OWNER), await store.events(OWNER)) == before
