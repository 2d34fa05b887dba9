"""Kill -9 a process at random moments of saving and forgetting, and audit the file each time.

The child works through a seeded plan, and acknowledges each step on a pipe. Afterwards the file
must hold exactly what the acknowledged steps lead to, or that plus the one step under way.
A killed process leaves the system's page cache intact, so this says nothing about power cuts.
"""

import asyncio
import itertools
import multiprocessing
import random
import re
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from oboete_memory.kinds import BUILT_IN
from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Request, Store, StoreError
from oboete_memory.store.transactions import SqlStore

KILLS = 200
MOST_STEPS = 5  # acknowledged before the timer starts, so that a slow disk is still tested
LONGEST_DELAY = 0.05  # seconds from then to the kill
FAULTS = ("did not open whole", "lost an acknowledged step", "half done", "erased words left")


class Step(NamedTuple):
    action: str
    key: str
    value: str
    saved_after: frozenset[str]


def plan(seed: int, saved: frozenset[str]) -> Iterator[Step]:
    rng = random.Random(seed)
    for number in itertools.count():
        topic = f"marker{seed}x{number}x"
        action = rng.choices(("save", "displace", "reject", "forget", "wipe"), (8, 4, 2, 6, 0.2))[0]
        if action == "displace":
            key: str = "preferred_call_time"
            value = rng.choice([time for time in BUILT_IN[key].values if time not in saved])
            saved = saved.difference(BUILT_IN[key].rivals(value)) | {value}
            yield Step("save", key, value, saved)
            continue
        if action == "save":
            saved |= {topic}
        elif action == "wipe":
            saved = frozenset()
        elif action == "forget":
            if not saved:
                continue
            topic = rng.choice(sorted(saved))
            saved -= {topic}
        yield Step(action, "favorite_topic", topic, saved)


async def perform(store: Store, step: Step, request_id: str) -> None:
    if step.action == "wipe":
        await store.forget_all(OWNER)
    elif step.action == "forget":
        saved = (await store.snapshot(OWNER)).saved
        await store.forget(OWNER, next(p.id for p in saved if p.value == step.value))
    else:
        proposal = Proposal(step.key, step.value, f"I like {step.value}")
        request = Request(OWNER, request_id, "turn")
        outcome = await store.admit(request, [proposal], (), await store.begin_extraction(OWNER))
        [candidate] = outcome.proposed + outcome.restated
        decide = store.accept if step.action == "save" else store.reject
        await decide(OWNER, candidate.candidate_id)
    await store.scrub(patience=1)


def work(path: Path, seed: int, saved: frozenset[str], pipe: Connection) -> None:
    async def steps() -> None:
        async with SqlStore.open(path) as store:
            pipe.send_bytes(b"ready")
            for number, step in enumerate(plan(seed, saved)):
                await perform(store, step, f"{seed}-{number}")
                pipe.send_bytes(b"done")

    asyncio.run(steps())


def kill_at_work(path: Path, seed: int, saved: frozenset[str], rng: random.Random) -> int:
    """Returns the number of steps that the child acknowledged."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([SqlStore.__module__])
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(path, seed, saved, sender))
    child.start()
    sender.close()
    with receiver:
        acknowledged = rng.randint(0, MOST_STEPS)
        for _ in range(1 + acknowledged):
            receiver.recv_bytes()
        time.sleep(rng.uniform(0, LONGEST_DELAY))
        if not child.is_alive():
            raise RuntimeError("The child failed before it was killed.")
        child.kill()
        child.join()
        with suppress(EOFError):
            while receiver.recv_bytes():
                acknowledged += 1
    return acknowledged


_HALF_DONE = """
    SELECT 1 FROM preference_candidates LEFT JOIN accepted_preferences AS p USING (candidate_id)
    WHERE (proposed_value IS NOT NULL) != (status = 'pending' OR p.id IS NOT NULL)
        OR (status != 'pending' AND (candidate_id, 'candidate_' || status) NOT IN (
            SELECT candidate_id, event FROM events WHERE candidate_id IS NOT NULL
        ))
"""


async def audit(path: Path, allowed: list[frozenset[str]]) -> tuple[frozenset[str], list[str]]:
    """What is saved now, and the faults found."""
    try:
        async with SqlStore.open(path) as store:
            snapshot = await store.snapshot(OWNER)
            with closing(sqlite3.connect(path)) as db:
                whole = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                half_done = db.execute(_HALF_DONE).fetchall()
            disk = b"".join(file.read_bytes() for file in path.parent.iterdir())
            for candidate in snapshot.pending:
                await store.reject(OWNER, candidate.candidate_id)
    except StoreError:
        return frozenset(), [FAULTS[0]]
    saved = frozenset(preference.value for preference in snapshot.saved)
    kept = saved | {candidate.value for candidate in snapshot.pending}
    left = {word.decode() for word in re.findall(rb"marker\d+x\d+x", disk)} - kept
    found = (not whole, saved not in allowed, half_done, left)
    return saved, [fault for fault, present in zip(FAULTS, found, strict=True) if present]


def crash(folder: Path, kills: int) -> tuple[int, Counter[str]]:
    """The number of acknowledged steps, and how many kills led to each fault."""
    path, rng = folder / "memory.sqlite3", random.Random(0)
    saved: frozenset[str] = frozenset()
    steps, faults = 0, Counter[str]()
    for seed in range(kills):
        done = kill_at_work(path, seed, saved, rng)
        states = [saved, *(s.saved_after for s in itertools.islice(plan(seed, saved), done + 1))]
        saved, found = asyncio.run(audit(path, allowed=states[-2:]))
        steps += done
        faults.update(found)
    return steps, faults


def figures(data_dir: Path) -> list[tuple[str, str, str]]:
    """Needs no data, and is the same in either language."""
    with tempfile.TemporaryDirectory() as folder:
        steps, faults = crash(Path(folder), KILLS)
    return [
        ("kill -9: steps acknowledged", "-", str(steps)),
        *((f"kill -9: {fault}", "-", f"{faults[fault]}/{KILLS}") for fault in FAULTS),
    ]
