"""Users, their sign-in links, and their sessions. Secrets are kept only as hashes."""

import hashlib
import re
import secrets

from oboete_memory.preferences import OWNER
from oboete_memory.store import SESSION_LIFETIME, Clock, User, UserError
from oboete_memory.store.event_log import EventLog
from oboete_memory.store.sqlite.connection import stamp
from oboete_memory.store.sqlite.file import MemoryFile
from oboete_memory.store.tables import Tables
from oboete_memory.text import folded

MAX_SESSIONS = 100  # of one user; past it, the oldest ends


class SqlAccounts:
    """See `Accounts` for what each method promises."""

    _file: MemoryFile
    _tables: Tables
    _log: EventLog
    _clock: Clock

    async def add_user(self, name: str) -> str:
        token = secrets.token_urlsafe(32)
        async with self._file.writing():
            _check_name(name, {OWNER, *(user.user_id for user in await self._users())})
            await self._tables.enrol(name)
            sql = "UPDATE users SET token_hash = ? WHERE user_id = ?"
            await self._file.run(sql, _hash(token), name)
            await self._file.run("DELETE FROM sessions WHERE user_id = ? AND by_link", name)
        return token

    async def users(self) -> list[User]:
        async with self._file.reading():
            return await self._users()

    async def user_for_token(self, token: str) -> str | None:
        async with self._file.reading():
            return await self._holder_of(token)

    async def revoke(self, name: str) -> bool:
        async with self._file.writing():
            await self._file.run("DELETE FROM sessions WHERE user_id = ?", name)
            sql = "UPDATE users SET token_hash = NULL WHERE user_id = ? RETURNING 1"
            return bool(await self._file.run(sql, name))

    async def remove_user(self, name: str) -> bool:
        async with self._file.writing(rebuild=True):
            self._log.note_unlogged_change()
            sql = "DELETE FROM users WHERE user_id = ? RETURNING 1"
            return bool(await self._file.run(sql, name))

    async def sign_in(self, token: str) -> str | None:
        async with self._file.writing():
            user = await self._holder_of(token)
            return await self._begin_session(user, by_link=True) if user else None

    async def sign_in_owner(self) -> str:
        async with self._file.writing():
            await self._tables.enrol(OWNER)
            return await self._begin_session(OWNER, by_link=False)

    async def user_for_session(self, secret: str) -> str | None:
        async with self._file.reading():
            rows = await self._file.run(
                "SELECT user_id FROM sessions WHERE secret_hash = ? AND created_at > ?",
                _hash(secret),
                stamp(self._clock() - SESSION_LIFETIME),
            )
        return next((user for (user,) in rows), None)

    async def sign_out(self, secret: str) -> None:
        async with self._file.writing():
            await self._file.run("DELETE FROM sessions WHERE secret_hash = ?", _hash(secret))

    async def _users(self) -> list[User]:
        sql = "SELECT user_id, created_at, token_hash FROM users ORDER BY rowid"
        return [User(name, at, bool(hashed)) for name, at, hashed in await self._file.run(sql)]

    async def _holder_of(self, token: str) -> str | None:
        sql = "SELECT user_id FROM users WHERE token_hash = ?"
        return next((user for (user,) in await self._file.run(sql, _hash(token))), None)

    async def _begin_session(self, user: str, by_link: bool) -> str:
        secret = secrets.token_urlsafe(32)
        sql = "INSERT INTO sessions VALUES (?, ?, ?, ?)"
        await self._file.run(sql, _hash(secret), user, by_link, stamp(self._clock()))
        await self._file.run(
            "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions WHERE user_id = ?"
            " ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            user,
            MAX_SESSIONS,
        )
        return secret


def _check_name(name: str, known: set[str]) -> None:
    # No colon, which leaves identifiers such as "gateway:alice" free for other callers.
    if not re.fullmatch(r"\w[\w.-]{0,31}", name):
        raise UserError("A name is 1 to 32 letters, digits, dots, dashes or underscores.")
    alike = names_like(name, known)
    if alike and name not in alike:
        raise UserError(
            f"There is a user {alike[0]!r} already. Give that spelling for a link to their"
            " memory, or another name for someone new."
        )


def names_like(name: str, known: set[str]) -> list[str]:
    return sorted(other for other in known if folded(other) == folded(name))


def _hash(secret: str) -> str:
    """256 random bits cannot be guessed, so the hash needs no salt and no stretching."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
