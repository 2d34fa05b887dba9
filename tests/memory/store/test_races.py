import asyncio

import pytest

from tests.support.racing import race
from tests.support.stores import kept, pend

USERS = ("first", "second", "third")
RACERS = ("accepted", "accepted", "rejected", "expired", "expired")


@pytest.mark.slow
async def test_of_a_button_a_phrase_and_the_clock_exactly_one_decides(store, db, clock):
    words, candidates = {}, []
    for number, user in enumerate(USERS * 8):
        clock.advance(seconds=2)
        candidate = await pend(store, f"marker{number}x", user=user)
        words[candidate.candidate_id] = candidate.value.encode()
        candidates.append((user, candidate.candidate_id, candidate.expires_at))

    told = sorted(await asyncio.to_thread(race, db, candidates, RACERS))

    assert [candidate_id for candidate_id, _ in told] == sorted(words)
    events = [event for user in USERS for event in await store.events(user)]
    logged = [(each.candidate_id, each.event.removeprefix("candidate_")) for each in events]
    assert told == sorted(each for each in logged if each[1] != "proposed")
    accepted = [candidate_id for candidate_id, status in told if status == "accepted"]
    saved = [each.candidate_id for user in USERS for each in (await store.snapshot(user)).saved]
    assert sorted(saved) == accepted
    await store.scrub(patience=0)
    left = kept(db)
    assert sorted(each for each in words if words[each] in left) == accepted
