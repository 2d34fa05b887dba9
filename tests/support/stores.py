"""Shorthand for putting things into a store, and for looking at it from outside."""

import sqlite3
import subprocess
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Request
from tests.support.postgres import emptied_database, rows_as_text, shared_cluster

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
TABLES = ("users", "sessions", "preference_candidates", "accepted_preferences", "events")

sqlite_only = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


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


def empty(database, folder):
    """The path or the URL of an empty one of DATABASES."""
    return folder / "memory.sqlite3" if database == "sqlite" else emptied_database()


def execute(db, sql):
    """As another program would."""
    if isinstance(db, Path):
        with closing(sqlite3.connect(db)) as shell:
            shell.executescript(sql)
    else:
        shared_cluster().sql(db, sql)


def kept(db):
    """All that erasing promises to reach: a file's bytes, or PostgreSQL's rows."""
    if isinstance(db, Path):
        return on_disk(db)
    return "\n".join(rows_as_text(db, TABLES)).encode()


def on_disk(path):
    """The bytes of the file and its WAL. Reading them in this process would drop SQLite's locks."""
    files = path.parent.glob(f"{path.name}*")
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout
