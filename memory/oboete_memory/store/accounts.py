"""Users, their sign-in links, and their sessions. Secrets are kept only as hashes."""

import hashlib
import re
import secrets

from oboete_memory.preferences import OWNER
from oboete_memory.store import SESSION_LIFETIME, Clock, User, UserError
from oboete_memory.store.database import Database, folded_id
from oboete_memory.store.event_log import EventLog
from oboete_memory.store.tables import Tables

MAX_SESSIONS = 100  # of one user; past it, the oldest ends


class SqlAccounts:
    """See `Accounts` for what each method promises."""

    _db: Database
    _tables: Tables
    _log: EventLog
    _clock: Clock

    async def add_user(self, name: str) -> str:
        token = secrets.token_urlsafe(32)
        async with self._log.writing(name):
            _check_name(name, names_like(name, await self._users(like=name)))
            await self._tables.enrol(name)
            sql = "UPDATE users SET token_hash = ? WHERE user_id = ?"
            await self._db.run(sql, _hash(token), name)
            await self._db.run("DELETE FROM sessions WHERE user_id = ? AND by_link", name)
        return token

    async def users(self, like: str | None = None) -> list[User]:
        async with self._db.reading(at_one_moment=False):
            return await self._users(like)

    async def user_for_token(self, token: str) -> str | None:
        async with self._db.reading(at_one_moment=False):
            return await self._holder_of(token)

    async def revoke(self, name: str) -> bool:
        async with self._log.writing(name):
            await self._db.run("DELETE FROM sessions WHERE user_id = ?", name)
            sql = "UPDATE users SET token_hash = NULL WHERE user_id = ? RETURNING 1"
            return bool(await self._db.run(sql, name))

    async def remove_user(self, name: str) -> bool:
        async with self._log.writing(name, rebuild=True):
            sql = "DELETE FROM users WHERE user_id = ? RETURNING 1"
            return bool(await self._db.run(sql, name))

    async def sign_in(self, token: str) -> str | None:
        if not (user := await self.user_for_token(token)):
            return None
        async with self._log.writing(user):
            if await self._holder_of(token) != user:  # It was revoked before the lock was had.
                return None
            return await self._begin_session(user, by_link=True)

    async def sign_in_owner(self) -> str:
        async with self._log.writing(OWNER):
            await self._tables.enrol(OWNER)
            return await self._begin_session(OWNER, by_link=False)

    async def user_for_session(self, secret: str) -> str | None:
        async with self._db.reading(at_one_moment=False):
            rows = await self._db.run(
                "SELECT user_id FROM sessions WHERE secret_hash = ? AND created_at > ?",
                _hash(secret),
                self._clock() - SESSION_LIFETIME,
            )
        return next((user for (user,) in rows), None)

    async def sign_out(self, secret: str) -> None:
        session = "FROM sessions WHERE secret_hash = ?"
        async with self._db.reading(at_one_moment=False):
            holders = await self._db.run(f"SELECT user_id {session}", _hash(secret))
        for (user,) in holders:
            async with self._log.writing(user):
                await self._db.run(f"DELETE {session}", _hash(secret))

    async def _users(self, like: str | None) -> list[User]:
        sql = "SELECT user_id, created_at, token_hash FROM users"
        if like is None:
            rows = await self._db.run(f"{sql} ORDER BY rowid")
        else:
            rows = await self._db.run(f"{sql} WHERE folded_id = ? ORDER BY rowid", folded_id(like))
        return [User(name, at, bool(hashed)) for name, at, hashed in rows]

    async def _holder_of(self, token: str) -> str | None:
        sql = "SELECT user_id FROM users WHERE token_hash = ?"
        return next((user for (user,) in await self._db.run(sql, _hash(token))), None)

    async def _begin_session(self, user: str, by_link: bool) -> str:
        secret = secrets.token_urlsafe(32)
        sql = "INSERT INTO sessions (secret_hash, user_id, by_link, created_at) VALUES (?, ?, ?, ?)"
        await self._db.run(sql, _hash(secret), user, by_link, self._clock())
        await self._db.run(
            "DELETE FROM sessions WHERE user_id = ? AND rowid NOT IN"
            " (SELECT rowid FROM sessions WHERE user_id = ? ORDER BY rowid DESC LIMIT ?)",
            user,
            user,
            MAX_SESSIONS,
        )
        return secret


def _check_name(name: str, alike: list[str]) -> None:
    # No colon, which leaves identifiers such as "gateway:alice" free for other callers.
    if not re.fullmatch(r"\w[\w.-]{0,31}", name):
        raise UserError("A name is 1 to 32 letters, digits, dots, dashes or underscores.")
    if alike and name not in alike:
        raise UserError(
            f"There is a user {alike[0]!r} already. Give that spelling for a link to their"
            " memory, or another name for someone new."
        )


def names_like(name: str, users: list[User]) -> list[str]:
    """The owner counts, even before they have a row."""
    known = {OWNER, *(user.user_id for user in users)}
    return sorted(other for other in known if folded_id(other) == folded_id(name))


def _hash(secret: str) -> str:
    """256 random bits cannot be guessed, so the hash needs no salt and no stretching."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
