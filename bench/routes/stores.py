"""Stores with many users, each of whom has one saved item and the events that led to it."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from oboete_memory.service import Memory
from tests.support.postgres import Cluster

_SEED = """
BEGIN;
WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {users})
INSERT INTO users (user_id, folded_id, created_at)
SELECT 'gateway:' || n, 'gateway:' || n, '{now}' FROM numbers;

INSERT INTO preference_candidates (candidate_id, user_id, request_id, source_turn_id, key,
    proposed_value, evidence, status, expires_at, decided_at)
SELECT user_id, user_id, user_id, 'seed', 'favorite_topic', 'opera', 'I love opera', 'accepted',
    created_at, created_at FROM users;

INSERT INTO accepted_preferences (id, user_id, key, value, evidence, candidate_id, accepted_at)
SELECT candidate_id, user_id, key, proposed_value, evidence, candidate_id, decided_at
FROM preference_candidates;

INSERT INTO events (event, at, user_id, candidate_id, request_id, source_turn_id, key)
SELECT event, decided_at, user_id, candidate_id, request_id, source_turn_id, key
FROM preference_candidates,
    (SELECT 'candidate_proposed' AS event UNION SELECT 'candidate_accepted') AS both_events;
COMMIT;
"""


async def in_sqlite(folder: Path, users: int) -> str:
    path = str(folder / f"{users}.sqlite3")
    async with Memory.open(path):
        pass
    with closing(sqlite3.connect(path)) as file:
        file.executescript(
            "PRAGMA journal_mode = OFF;" + _seed(users) + "PRAGMA journal_mode = WAL"
        )
    return path


async def in_postgres(cluster: Cluster, users: int) -> str:
    url = cluster.database()
    async with Memory.open(url):
        pass
    as_superuser = cluster.url(url.rpartition("/")[2], "postgres")
    without_triggers = "SET session_replication_role = replica;"
    cluster.sql(as_superuser, without_triggers + _seed(users) + "VACUUM ANALYZE; CHECKPOINT;")
    return url


def _seed(users: int) -> str:
    return _SEED.format(users=users, now=datetime.now(UTC).isoformat(timespec="milliseconds"))
