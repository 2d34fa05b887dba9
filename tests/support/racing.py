"""Processes that go for the same candidates, one round for each, all setting off together."""

import asyncio
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

from oboete_memory.store import StoreError
from oboete_memory.store.transactions import SqlStore

STATUSES = ("accepted", "rejected", "expired")


def race(db, candidates, racers):
    """Pairs of a candidate's id and a status, for each time that a process was told it had won.

    A candidate is its user, its id and its expiry. A racer is the status that it tries for.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([SqlStore.__module__])
    with ProcessPoolExecutor(len(racers), context, _join, (context.Barrier(len(racers)),)) as pool:
        running = [(status, pool.submit(_run, db, status, candidates)) for status in racers]
        return [(won, status) for status, racer in running for won in racer.result()]


def _join(barrier):
    global _start_line
    _start_line = barrier


def _run(db, status, candidates):
    async def rounds():
        nonlocal now
        async with SqlStore.open(db, clock=lambda: now) as store:
            await store.listen(Mock(logged=written.append))
            decide = store.accept if status == "accepted" else store.reject
            for number, (user, candidate_id, expiry) in enumerate(candidates):
                now = expiry if status == "expired" else expiry - timedelta(seconds=1)
                _start_line.wait(60)
                if number % 2 and status != STATUSES[number % 3]:  # Each gets some head starts.
                    time.sleep(random.uniform(0, 0.02))
                try:
                    if status == "expired":
                        await store.sweep()
                    elif await decide(user, candidate_id):
                        won.append(candidate_id)
                except StoreError as error:
                    assert error.reason == "locked"
                _start_line.wait(60)

    now, written, won = candidates[0][2] - timedelta(seconds=1), [], []
    asyncio.run(rounds())
    return [event.candidate_id for event in written] if status == "expired" else won
