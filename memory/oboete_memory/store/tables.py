"""The steps that transactions are made of, each with the event that tells of it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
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
from oboete_memory.store import Clock, Request, Snapshot, Standing, UserError
from oboete_memory.store.admission import contradicted
from oboete_memory.store.database import REPLACEMENT, Database, folded_id, storable
from oboete_memory.store.event_log import EventLog

MAX_USER_ID = 512  # characters; what an index of PostgreSQL can hold of any text

_PREFERENCE = "id, key, value, evidence, candidate_id, accepted_at, day, followed_up"


def _new_id(prefix: str) -> str:
    """The letter in front keeps a spreadsheet from reading it as a number."""
    return prefix + secrets.token_hex(6)


class Tables:
    def __init__(self, db: Database, log: EventLog, clock: Clock, policy: Policy) -> None:
        self._policy = policy
        self._run = db.run
        self._sql = db.dialect
        self._log = log
        self._clock = clock

    async def snapshot(self, user: str) -> Snapshot:
        if not (standing := await self.standing(user)):
            return Snapshot()
        return Snapshot(await self.pending(user), await self.saved(user), *standing)

    # users

    async def enrol(self, user: str) -> None:
        # Two ids that are stored alike would share one memory.
        if REPLACEMENT in storable(user) or not 0 < len(user) <= MAX_USER_ID:
            raise UserError(f"A user's id is 1 to {MAX_USER_ID} characters of valid text.")
        sql = "INSERT INTO users (user_id, folded_id, created_at) VALUES (?, ?, ?)"
        await self._run(f"{sql} ON CONFLICT DO NOTHING", user, folded_id(user), self._clock())

    async def standing(self, user: str) -> Standing | None:
        sql = "SELECT paused, forgettings, created_at FROM users WHERE user_id = ?"
        rows = await self._run(sql, user)
        return next((Standing(bool(paused), *rest) for paused, *rest in rows), None)

    async def count_forgetting(self, user: str) -> None:
        """This defeats the user's extractions in flight, and clears their live chat histories."""
        await self.enrol(user)
        await self._run("UPDATE users SET forgettings = forgettings + 1 WHERE user_id = ?", user)

    # preference_candidates

    async def pending(self, user: str) -> tuple[Candidate, ...]:
        """Leaves out the overdue, whether or not they have been swept."""
        rows = await self._run(
            "SELECT candidate_id, request_id, source_turn_id, key, proposed_value, evidence,"
            f" expires_at, day FROM {self._sql.pending} WHERE user_id = ? AND status = 'pending'"
            f" AND ({self._sql.overdue}) IS FALSE ORDER BY rowid",
            user,
            self._clock(),
        )
        return tuple(Candidate(*row, policy=self._policy) for row in rows)

    async def find_pending(self, user: str, candidate_id: str) -> Candidate | None:
        return next((c for c in await self.pending(user) if c.candidate_id == candidate_id), None)

    async def overdue(self, user: str, by: datetime) -> list[str]:
        rows = await self._run(
            f"SELECT candidate_id FROM {self._sql.pending} WHERE user_id = ?"
            f" AND status = 'pending' AND ({self._sql.overdue}) IS TRUE ORDER BY rowid",
            user,
            by,
        )
        return [candidate_id for (candidate_id,) in rows]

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
            self._clock() + self._policy.expiry,
            proposal.day,
        )
        await self._log.add_for_candidate(request.user_id, candidate_id, "candidate_proposed")
        return candidate_id

    async def decide(
        self,
        user: str,
        candidate_id: str,
        status: Status,
        reason: str | None = None,
        at: datetime | None = None,
    ) -> None:
        """Does nothing if an earlier step of the transaction has decided it."""
        sql = "SELECT key, proposed_value, evidence FROM preference_candidates"
        rows = await self._run(f"{sql} WHERE candidate_id = ? AND status = 'pending'", candidate_id)
        if not rows:
            return
        sql = "UPDATE preference_candidates SET status = ?, decided_at = ? WHERE candidate_id = ?"
        await self._run(sql, status, at or self._clock(), candidate_id)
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

    async def past_plans(self, user: str) -> list[Preference]:
        earliest = earliest_day_kept(self._clock(), self._policy)
        return [each for each in await self.saved(user) if each.day and each.day < earliest]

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
            storable(wish.evidence),
            candidate_id,
            storable(at),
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
            preference.accepted_at,
            preference.day,
            preference.followed_up,
        )

    async def note_followed_up(self, user: str, preference_id: str) -> None:
        sql = "UPDATE accepted_preferences SET followed_up = TRUE WHERE user_id = ? AND id = ?"
        await self._run(f"{sql} AND day IS NOT NULL", user, preference_id)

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

    async def users_due(self, by: datetime) -> set[str]:
        """Those with a candidate that is overdue by then, or a plan that is long past."""
        rows = await self._run(
            "SELECT user_id FROM preference_candidates"
            f" WHERE status = 'pending' AND {self._sql.overdue}"
            f" UNION ALL SELECT user_id FROM {self._sql.plans_before}",
            by,
            earliest_day_kept(self._clock(), self._policy),
        )
        return {user for (user,) in rows}

    async def cut_from_quotes(self, user: str, erased: Quoted) -> None:
        """One quote can hold two wishes. An erased one must not live on in the other's evidence."""
        saved = await self.saved(user)
        holders: list[Candidate | Preference] = [*await self.pending(user), *saved]
        widened = []
        for held in holders:
            if (quote := quote_without(held, erased)) == held.evidence:
                continue
            for table in ("preference_candidates", "accepted_preferences"):
                sql = f"UPDATE {table} SET evidence = ? WHERE candidate_id = ?"
                await self._run(f"{sql} AND evidence IS NOT NULL", quote, held.candidate_id)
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
