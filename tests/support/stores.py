"""Shorthand for putting things into a store, and for looking at its file from outside."""

import subprocess
import uuid
from datetime import UTC, datetime, timedelta

from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Request


class Clock:
    def __init__(self):
        self.now = datetime.now(UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def typed(kind, words, day=None):
    return Proposal(kind.key, words, words, day)


async def admit(store, *proposals, user=OWNER, refused=(), request_id=None):
    request = Request(user, request_id or uuid.uuid4().hex, "turn")
    return await store.admit(request, proposals, refused, await store.begin_extraction(user))


async def pend(store, value, key="favorite_topic", user=OWNER, evidence=None):
    [candidate] = (
        await admit(store, Proposal(key, value, evidence or f"I like {value}"), user=user)
    ).proposed
    return candidate


async def save(store, value, key="favorite_topic", user=OWNER, evidence=None):
    return await store.accept(user, (await pend(store, value, key, user, evidence)).candidate_id)


def on_disk(path):
    """The bytes of the file and its WAL. Reading them in this process would drop SQLite's locks."""
    files = path.parent.glob(f"{path.name}*")
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout
