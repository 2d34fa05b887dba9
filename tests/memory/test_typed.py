import threading
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from oboete_memory import Memory, RuleExtractor, Unkeepable, typed
from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Edit
from tests.support.stores import Clock, admit, on_disk, pend

NAME, TOKYO = "preferred_name", ZoneInfo("Asia/Tokyo")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
def clock():
    clock = Clock()
    clock.now = datetime.fromisoformat("2030-12-30T20:00Z")  # a Monday, but Tuesday in Tokyo
    return clock


@pytest.fixture
async def memory(path, clock):
    async with Memory.open(path, RuleExtractor(), clock=clock) as memory:
        yield memory


@pytest.fixture
def changes(memory):
    heard = []
    memory.subscribe(OWNER, heard.append)
    return heard


async def test_what_is_typed_is_saved_at_once_and_traced(memory, changes):
    saved = await memory.add(OWNER, "response_style", " Short ", "en")
    assert (saved.preference.value, saved.preference.evidence) == ("short", "Short")
    [change] = changes
    assert (change.snapshot.saved, change.snapshot.pending) == ((saved.preference,), ())
    assert [each.event for each in change.events] == ["candidate_proposed", "candidate_accepted"]
    assert (change.by_button, change.snapshot.forgettings) == (saved, 0)


async def test_the_checks_get_the_sentence_model_and_run_off_the_event_loop(memory, monkeypatch):
    seen = []

    def check(item, turn, day):
        seen.append((turn.embedder, threading.current_thread() is threading.main_thread()))
        return Proposal(item.key, item.value, item.evidence)

    monkeypatch.setattr(typed, "check", check)
    memory.embedder = model = object()
    await memory.add(OWNER, NAME, "Dee", "en")
    assert seen == [(model, False)]


@pytest.mark.parametrize("how", ["add", "edit", "amend"])
@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("I have diabetes", "sensitive"),
        ("<b>cello</b>", "not_a_topic"),
        ("cello \ud800", "not_a_topic"),
        (" ", "value_not_allowed"),
        ("a" * 300, "value_not_allowed"),
        ("I PLAY THE CELLO", "already_saved"),
    ],
    ids=["sensitive", "markup", "surrogate", "blank", "long", "saved"],
)
async def test_what_cannot_be_kept_changes_nothing(memory, how, value, reason):
    await memory.add(OWNER, "about_me", "I play the cello", "en")
    fact = (await memory.add(OWNER, "about_me", "I keep bees", "en")).preference
    candidate = await pend(memory._store, "I can juggle", "about_me")
    before = await memory.snapshot(OWNER), await memory._store.events(OWNER)
    target = {"add": "about_me", "edit": fact.id, "amend": candidate.candidate_id}[how]
    with pytest.raises(Unkeepable) as refusal:
        await getattr(memory, how)(OWNER, target, value, "en")
    assert refusal.value.reason == reason
    assert (await memory.snapshot(OWNER), await memory._store.events(OWNER)) == before


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("plan", "date_unclear"),
        ("password", "unknown_key"),
        ("response_style", "value_not_allowed"),
    ],
)
async def test_the_words_must_suit_the_key(memory, key, reason):
    with pytest.raises(Unkeepable, match=reason):
        await memory.add(OWNER, key, "I am going sailing", "en")


async def test_an_edit_forgets_the_old_words_and_keeps_the_id(memory, changes, path):
    old = (await memory.add(OWNER, NAME, "Catharine", "en")).preference
    new = (await memory.edit(OWNER, old.id, "Katherine", "en")).preference
    assert (new.id, new.value, new.evidence) == (old.id, "Katherine", "Katherine")
    assert (changes[-1].snapshot.saved, changes[-1].snapshot.forgettings) == ((new,), 1)
    assert changes[-1].events[0].event == "preference_forgotten"
    assert b"Catharine" not in on_disk(path)
    assert not await memory.undo(OWNER, Edit((old,), (), 0, is_a_save=True))


async def test_an_edit_may_change_only_the_case_and_one_of_nothing_forgets_nothing(memory):
    old = (await memory.add(OWNER, NAME, "dee", "en")).preference
    assert (await memory.edit(OWNER, old.id, "dee", "en")).preference == old
    assert (await memory.snapshot(OWNER)).forgettings == 0
    assert (await memory.edit(OWNER, old.id, "Dee", "en")).preference.value == "Dee"


async def test_an_amended_candidate_still_waits_for_consent(memory, path):
    old = await pend(memory._store, "Catharine", NAME, evidence="call me Catharine")
    new = await memory.amend(OWNER, old.candidate_id, "Katherine", "en")
    snapshot = await memory.snapshot(OWNER)
    assert (snapshot.pending, snapshot.saved, snapshot.forgettings) == ((new,), (), 0)
    assert (new.value, new.request_id) == ("Katherine", old.request_id)
    assert b"Catharine" not in on_disk(path)
    assert await memory.accept(OWNER, old.candidate_id) is None
    assert await memory.amend(OWNER, old.candidate_id, "Kat", "en") is None


async def test_amending_into_what_already_waits_leaves_one_candidate(memory):
    both = (Proposal("favorite_topic", topic, topic) for topic in ("jars", "jazz"))
    jars, _ = (await admit(memory._store, *both)).proposed
    jazz = await memory.amend(OWNER, jars.candidate_id, "jazz", "en")
    assert (await memory.snapshot(OWNER)).pending == (jazz,)


async def test_nobody_changes_what_is_another_users(memory):
    name = (await memory.add(OWNER, NAME, "Dee", "en")).preference
    candidate = await pend(memory._store, "jazz")
    assert await memory.edit("guest", name.id, "Kat", "en") is None
    assert await memory.amend("guest", candidate.candidate_id, "tea", "en") is None


@pytest.mark.parametrize(
    ("old", "new", "day"),
    [
        ("I have an intervew tomorrow", "I have an interview tomorrow", 1),
        ("明日は京都に生く", "明日は京都に行く", 1),
        ("I have an interview on January 1", "I have an audition on January 1", 1),
        ("I have an interview tomorrow", "I have an interview on Saturday", 4),
        ("I have an interview on Wednesday", "I have an interview tomorrow", 4),
        ("明日は京都に行く", "明後日は京都に行く", 5),
    ],
)
async def test_a_plan_keeps_its_day_unless_the_date_is_reworded(memory, clock, old, new, day):
    plan = (await memory.add(OWNER, "plan", old, "en", TOKYO)).preference
    assert plan.day == date(2031, 1, 1)
    await memory.note_followed_up(OWNER, plan.id)
    clock.advance(days=3)
    edited = (await memory.edit(OWNER, plan.id, new, "en", TOKYO)).preference
    assert (edited.day, edited.followed_up) == (date(2031, 1, day), day == 1)
    assert (await memory.snapshot(OWNER)).saved == (edited,)


async def test_a_plan_whose_date_was_outside_its_words_keeps_its_day(memory):
    heard = Proposal("plan", "I fly to Roam", "On Friday, I fly to Roam", date(2031, 1, 3))
    [candidate] = (await admit(memory._store, heard)).proposed
    amended = await memory.amend(OWNER, candidate.candidate_id, "I fly to Rome", "en")
    assert amended.day == heard.day
