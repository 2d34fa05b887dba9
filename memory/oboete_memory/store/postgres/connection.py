"""Connecting to PostgreSQL, and putting its failures into words that quote no data."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import asyncpg

from oboete_memory.store import StoreError
from oboete_memory.store.database import LOCK_WAIT
from oboete_memory.store.location import MALFORMED_URL, Url

DEADLINE = 3.0  # seconds: for a connection, and for the answer to each statement
POOL_SIZE = 10

_SETTINGS = """
    SET lock_timeout = '{lock_wait}s';
    -- A server that has frozen, or lost its network, lets go of its users.
    SET idle_in_transaction_session_timeout = '30s';
    -- A plan is kept, and one made for a small table must still suit it once it has grown.
    SET enable_seqscan = off;
    SET jit = off;
    -- What is acknowledged is on the disk.
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
    -- Parameters are the user's words. Where the second is not allowed, schema.py looks further.
    SET log_parameter_max_length_on_error = 0;
    SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name = 'log_parameter_max_length' AND current_setting('is_superuser') = 'on';
"""
_REASONS = {  # by SQLSTATE, or its class
    "08": "away",
    "57": "away",
    "25P03": "away",
    "53300": "away",
    "53100": "full",
    "55P03": "locked",
    "40P01": "locked",
    "42P01": "damaged",
    "42703": "damaged",
}
_EXPLANATIONS = {
    "away": "does not answer",
    "uncertain": "stopped answering during a commit, so the change may or may not have been made",
    "full": "cannot grow: the disk is full",
    "locked": "is locked by another program",
    "damaged": "lacks some of Oboete's tables or columns. Restore a backup",
    "foreign": "holds another program's tables. Name an empty database, or add"
    " ?search_path=NAME for an empty schema",
    "newer": "was set up by a newer Oboete. Upgrade, or name another database",
    "unavailable": "cannot be used",
}
_QUOTES_NO_DATA = {"08", "25", "28", "3D", "3F", "42", "53", "57"}  # classes of SQLSTATE


async def connect(url: Url) -> asyncpg.Connection:
    with translated(url):
        return await asyncpg.connect(**_options(url, DEADLINE))


async def create_pool(url: Url, deadline: float) -> asyncpg.Pool:
    """It connects on demand, so it needs no mending after the database has been away."""

    async def set_up(connection: asyncpg.Connection) -> None:
        await connection.execute(_SETTINGS.format(lock_wait=LOCK_WAIT))

    async def keep_settings(connection: asyncpg.Connection) -> None:
        """By default each use would end with RESET ALL."""

    return await asyncpg.create_pool(
        min_size=0,
        max_size=POOL_SIZE,
        max_inactive_connection_lifetime=60,
        init=set_up,
        reset=keep_settings,
        **_options(url, deadline),
    )


def _options(url: Url, deadline: float) -> dict[str, Any]:
    if not url.is_postgresql:
        raise StoreError("unavailable", MALFORMED_URL)
    return {
        "dsn": url.secret,
        "timeout": deadline,
        "command_timeout": deadline,
        "target_session_attrs": "primary",
        "server_settings": {"application_name": "oboete"},
    }


@contextmanager
def translated(url: Url) -> Iterator[None]:
    """The driver's errors can quote a row, a parameter or the URL, so none is kept as a cause."""
    try:
        yield
    except asyncpg.PostgresError as error:
        state = error.sqlstate
        reason = _REASONS.get(state) or _REASONS.get(state[:2], "unavailable")
        detail = error.args[0] if state[:2] in _QUOTES_NO_DATA else f"SQLSTATE {state}"
        raise refusal(url, reason, detail) from None
    except OSError as error:  # TimeoutError is one.
        raise refusal(url, "away", error.strerror) from None
    except (ValueError, OverflowError):
        raise refusal(url, "unavailable", "a part of the URL, or a value, is not valid") from None
    except (asyncpg.InterfaceError, asyncpg.InternalClientError):
        raise refusal(url, "away") from None


def refusal(url: Url, reason: str, detail: str | None = None) -> StoreError:
    return StoreError(reason, f"{url} {_EXPLANATIONS[reason]}{f' ({detail})' if detail else ''}.")
