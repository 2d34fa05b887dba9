"""The steps that transactions are made of, each with the event that tells of it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from oboete_memory.policy import Policy
from oboete_memory.preferences import (
    Candidate,
    Preference,
    Proposal,
    Status,
    earliest_day_kept,
)
from oboete_memory.quotes import Quoted, quote_without
from oboete_memory.store import Clock, Request, Snapshot
from oboete_memory.store.admission import contradicted
from oboete_memory.store.event_log import EventLog
from oboete_memory.store.sqlite.connection import stamp
from oboete_memory.store.sqlite.file import MemoryFile

_OVERDUE = "julianday(expires_at) <= julianday(?)"
_PREFERENCE = "id, key, value, evidence, candidate_id, accepted_at, day, followed_up"


def _new_id(prefix: str) -> str:
    """The letter in front keeps a spreadsheet from reading it as a number."""
    return prefix + secrets.token_hex(6)


def _day_text(day: date | None) -> str | None:
    return day.isoformat() if day else None


class Tables:
    def __init__(self, file: MemoryFile, log: EventLog, clock: Clock, policy: Policy) -> None:
        self._policy = policy
        self._run = file.run
        self._log = log
        self._clock = clock

    async def snapshot(self, user: str) -> Snapshot:
        if not (switches := await self.switches(user)):
            return Snapshot()
        return Snapshot(await self.pending(user), await self.saved(user), *switches, enrolled=True)

    # users

    async def enrol(self, user: str) -> None:
        sql = "INSERT OR IGNORE INTO users (user_id, created_at) VALUES (?, ?) RETURNING 1"
        if await self._run(sql, user, self._now()):
            self._log.note_unlogged_change()

    async def switches(self, user: str) -> tuple[bool, int] | None:
        """Whether the user has paused memory, and their count of forgettings."""
        rows = await self._run("SELECT paused, forgettings FROM users WHERE user_id = ?", user)
        return next(((bool(paused), forgettings) for paused, forgettings in rows), None)

    async def count_forgetting(self, user: str) -> None:
        """This defeats the user's extractions in flight, and clears their live chat histories."""
        await self.enrol(user)
        await self._run("UPDATE users SET forgettings = forgettings + 1 WHERE user_id = ?", user)

    # preference_candidates

    async def pending(self, user: str) -> tuple[Candidate, ...]:
        """Leaves out the overdue, whether or not they have been swept."""
        rows = await self._run(
            "SELECT candidate_id, request_id, source_turn_id, key, proposed_value, evidence,"
            " expires_at, day FROM preference_candidates INDEXED BY pending_candidates"
            f" WHERE user_id = ? AND status = 'pending' AND NOT {_OVERDUE} ORDER BY rowid",
            user,
            self._now(),
        )
        return tuple(Candidate(*row, policy=self._policy) for row in rows)

    async def find_pending(self, user: str, candidate_id: str) -> Candidate | None:
        return next((c for c in await self.pending(user) if c.candidate_id == candidate_id), None)

    async def overdue(self, by: datetime) -> list[tuple[str, str]]:
        """Pairs of a user and a candidate's id."""
        return await self._run(
            "SELECT user_id, candidate_id FROM preference_candidates"
            f" WHERE status = 'pending' AND {_OVERDUE}",
            stamp(by),
        )

    async def has_candidates(self, request: Request) -> bool:
        sql = "SELECT 1 FROM preference_candidates WHERE user_id = ? AND request_id = ?"
        return bool(await self._run(sql, request.user_id, request.request_id))

    async def add_candidate(self, request: Request, proposal: Proposal) -> str:
        candidate_id = _new_id("c")
        await self._run(
            "INSERT INTO preference_candidates (candidate_id, user_id, request_id, source_turn_id,"
            " key, proposed_value, evidence, expires_at, day) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            candidate_id,
            request.user_id,
            request.request_id,
            request.source_turn_id,
            proposal.key,
            proposal.value,
            proposal.evidence,
            stamp(self._clock() + self._policy.expiry),
            _day_text(proposal.day),
        )
        await self._log.add_for_candidate(request.user_id, candidate_id, "candidate_proposed")
        return candidate_id

    async def decide(
        self, user: str, candidate_id: str, status: Status, reason: str | None = None
    ) -> None:
        """Does nothing if an earlier step of the transaction has decided it."""
        sql = "SELECT key, proposed_value, evidence FROM preference_candidates"
        rows = await self._run(f"{sql} WHERE candidate_id = ? AND status = 'pending'", candidate_id)
        if not rows:
            return
        sql = "UPDATE preference_candidates SET status = ?, decided_at = ? WHERE candidate_id = ?"
        await self._run(sql, status, self._now(), candidate_id)
        await self._log.add_for_candidate(user, candidate_id, f"candidate_{status}", reason)
        if status != "accepted":
            await self.cut_from_quotes(user, Proposal(*rows[0], policy=self._policy))

    # accepted_preferences

    async def saved(self, user: str) -> tuple[Preference, ...]:
        rows = await self._run(
            f"SELECT {_PREFERENCE} FROM accepted_preferences"
            " WHERE user_id = ? ORDER BY accepted_at DESC, rowid DESC",
            user,
        )
        return tuple(map(self._preference, rows))

    async def find_saved(self, user: str, preference_id: str) -> Preference | None:
        sql = f"SELECT {_PREFERENCE} FROM accepted_preferences WHERE user_id = ? AND id = ?"
        return next(map(self._preference, await self._run(sql, user, preference_id)), None)

    async def past_plans(self) -> list[tuple[str, Preference]]:
        """Each with its user. Naming the padding lets the index go straight to the day."""
        rows = await self._run(
            f"SELECT user_id, {_PREFERENCE} FROM accepted_preferences INDEXED BY plans_by_day"
            " WHERE padding = zeroblob(4096) AND day < ?",
            _day_text(earliest_day_kept(self._clock(), self._policy)),
        )
        return [(row[0], self._preference(row[1:])) for row in rows]

    async def save(
        self,
        user: str,
        candidate_id: str,
        wish: Candidate | Proposal,
        at: datetime,
        preference_id: str | None = None,
    ) -> Preference:
        preference = Preference(
            preference_id or _new_id("p"),
            wish.key,
            wish.value,
            wish.evidence,
            candidate_id,
            datetime.fromisoformat(stamp(at)),
            wish.day,
            policy=self._policy,
        )
        await self.add_preference(user, preference)
        return preference

    async def add_preference(self, user: str, preference: Preference) -> None:
        await self._run(
            f"INSERT INTO accepted_preferences (user_id, {_PREFERENCE})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            user,
            preference.id,
            preference.key,
            preference.value,
            preference.evidence,
            preference.candidate_id,
            stamp(preference.accepted_at),
            _day_text(preference.day),
            preference.followed_up,
        )

    async def note_followed_up(self, user: str, preference_id: str) -> None:
        sql = "UPDATE accepted_preferences SET followed_up = 1 WHERE user_id = ? AND id = ?"
        await self._run(f"{sql} AND day NOT NULL", user, preference_id)

    async def erase(self, user: str, preference: Preference) -> None:
        await self._run("DELETE FROM accepted_preferences WHERE id = ?", preference.id)
        await self.cut_from_quotes(user, preference)

    async def forget(self, user: str, preference: Preference, reason: str | None = None) -> None:
        await self._log.add_for_candidate(
            user, preference.candidate_id, "preference_forgotten", reason
        )
        await self.erase(user, preference)
        await self.count_forgetting(user)

    async def drop_plan(self, user: str, plan: Preference) -> None:
        """Nobody asked to forget it, so the conversations under way keep their history."""
        await self._log.add_for_candidate(user, plan.candidate_id, "preference_forgotten", "past")
        await self.erase(user, plan)

    async def forget_all(self, user: str) -> None:
        await self._log.add_for_forgetting_all(user)
        await self._run("DELETE FROM accepted_preferences WHERE user_id = ?", user)
        await self.count_forgetting(user)

    # both

    async def cut_from_quotes(self, user: str, erased: Quoted) -> None:
        """One quote can hold two wishes. An erased one must not live on in the other's evidence."""
        saved = await self.saved(user)
        holders: list[Candidate | Preference] = [*await self.pending(user), *saved]
        widened = []
        for held in holders:
            if (quote := quote_without(held, erased)) == held.evidence:
                continue
            for table in ("preference_candidates", "accepted_preferences"):
                sql = (
                    f"UPDATE {table} SET evidence = ? WHERE candidate_id = ? AND evidence NOT NULL"
                )
                await self._run(sql, quote, held.candidate_id)
            # Without its "also", a fact may displace one that its read-out did not name.
            if isinstance(held, Candidate):
                now = contradicted(replace(held, evidence=quote), saved)
                if set(now) - set(contradicted(held, saved)):
                    widened.append(held)
        for candidate in widened:
            await self.decide(user, candidate.candidate_id, "expired", "contradicted")

    def _preference(self, row: Sequence[Any]) -> Preference:
        fields: list[Any] = [*row[:-1], bool(row[-1])]  # SQLite has no booleans.
        return Preference(*fields, policy=self._policy)

    def _now(self) -> str:
        return stamp(self._clock())
