"""The database's format: recognising it, and bringing it up to date."""

from pathlib import Path

import asyncpg

from oboete_memory.store import StoreError
from oboete_memory.store.location import Url
from oboete_memory.store.postgres.connection import refusal

OLDEST_SERVER = 14
MIGRATION_DEADLINE = 30.0  # seconds, also for another server that is migrating

_HERE = Path(__file__).parent
FORMAT_VERSION = len(list(_HERE.glob("migrations/*.sql")))

_TABLES = {"users", "sessions", "preference_candidates", "accepted_preferences", "events"}
_TABLES_HERE = """
    SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE nspname = current_schema() AND relkind IN ('r', 'p')
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
"""  # An extension's tables are nobody's data.
_LOGS_PARAMETERS = """
    SELECT current_setting('log_parameter_max_length') != '0' AND (
        current_setting('log_statement') IN ('mod', 'all')
        OR current_setting('log_min_duration_statement') != '-1'
        OR current_setting('log_min_duration_sample') != '-1'
        OR current_setting('log_transaction_sample_rate') != '0'
    )
"""


async def check_server(db: asyncpg.Connection, url: Url) -> None:
    if db.get_server_version().major < OLDEST_SERVER:
        raise refusal(url, "unavailable", f"it needs PostgreSQL {OLDEST_SERVER} or newer")
    if db.get_settings().server_encoding != "UTF8":
        raise refusal(url, "unavailable", "its encoding must be UTF8")
    if await db.fetchval(_LOGS_PARAMETERS):
        role = await db.fetchval("SELECT quote_ident(session_user)")
        raise StoreError(
            "unavailable",
            f"{url} logs statements with their parameters, which would be users' words. Have a"
            f" superuser run: ALTER ROLE {role} SET log_parameter_max_length = 0",
        )


async def migrate(db: asyncpg.Connection, url: Url) -> None:
    """Within a transaction. Servers that start at once take turns, and the first does the work."""
    lock = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'OBOE')}, 0)"
    await db.execute(f"SET LOCAL lock_timeout = 0; {lock}", timeout=MIGRATION_DEADLINE)
    version = await _version(db, url)
    if version == FORMAT_VERSION:
        return
    steps = [f"migrations/{step + 1}.sql" for step in range(version, FORMAT_VERSION)]
    for script in (*steps, "triggers.sql"):
        await db.execute((_HERE / script).read_text(encoding="utf-8"), timeout=MIGRATION_DEADLINE)
    await db.execute("UPDATE oboete_format SET version = $1", FORMAT_VERSION)


async def _version(db: asyncpg.Connection, url: Url) -> int:
    if not (tables := {name for (name,) in await db.fetch(_TABLES_HERE)}):
        return 0
    if "oboete_format" not in tables:
        raise refusal(url, "foreign")
    version: int = await db.fetchval("SELECT coalesce(max(version), 0) FROM oboete_format")
    if version > FORMAT_VERSION:
        raise refusal(url, "newer")
    if _TABLES - tables or not version:
        raise refusal(url, "damaged")
    return version
