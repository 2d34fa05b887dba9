"""The steps that transactions are made of, each with the event that tells of it."""

import secrets
from datetime import datetime

from memory.preferences import CANDIDATE_LIFETIME, Candidate, Preference, Proposal, Status
from memory.store import Clock, Request, Snapshot
from memory.store.event_log import EventLog
from memory.store.file import MemoryFile, stamp

_OVERDUE = "julianday(expires_at) <= julianday(?)"


def _new_id(prefix: str) -> str:
    """The letter in front keeps a spreadsheet from reading it as a number."""
    return prefix + secrets.token_hex(6)


class Tables:
    def __init__(self, file: MemoryFile, log: EventLog, clock: Clock) -> None:
        self._run = file.run
        self._log = log
        self._clock = clock

    async def snapshot(self, user: str) -> Snapshot:
        paused, forgettings = await self.switches(user) or (False, 0)
        return Snapshot(await self.pending(user), await self.saved(user), paused, forgettings)

    # users

    async def enrol(self, user: str) -> None:
        sql = "INSERT OR IGNORE INTO users (user_id, created_at) VALUES (?, ?)"
        await self._run(sql, user, self._now())

    async def switches(self, user: str) -> tuple[bool, int] | None:
        """Whether the user has paused memory, and their count of forgettings."""
        rows = await self._run("SELECT paused, forgettings FROM users WHERE user_id = ?", user)
        return next(((bool(paused), forgettings) for paused, forgettings in rows), None)

    # preference_candidates

    async def pending(self, user: str) -> tuple[Candidate, ...]:
        """Leaves out the overdue, whether or not they have been swept."""
        rows = await self._run(
            "SELECT candidate_id, request_id, source_turn_id, key, proposed_value, evidence,"
            " expires_at FROM preference_candidates"
            f" WHERE user_id = ? AND status = 'pending' AND NOT {_OVERDUE} ORDER BY rowid",
            user,
            self._now(),
        )
        return tuple(Candidate(*row) for row in rows)

    async def find_pending(self, user: str, candidate_id: str) -> Candidate | None:
        return next((c for c in await self.pending(user) if c.candidate_id == candidate_id), None)

    async def overdue(self) -> list[tuple[str, str]]:
        """Pairs of a user and a candidate's id."""
        return await self._run(
            "SELECT user_id, candidate_id FROM preference_candidates"
            f" WHERE status = 'pending' AND {_OVERDUE}",
            self._now(),
        )

    async def has_candidates(self, request: Request) -> bool:
        sql = "SELECT 1 FROM preference_candidates WHERE user_id = ? AND request_id = ?"
        return bool(await self._run(sql, request.user_id, request.request_id))

    async def add_candidate(self, request: Request, proposal: Proposal) -> None:
        candidate_id = _new_id("c")
        await self._run(
            "INSERT INTO preference_candidates (candidate_id, user_id, request_id, source_turn_id,"
            " key, proposed_value, evidence, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            candidate_id,
            request.user_id,
            request.request_id,
            request.source_turn_id,
            proposal.key,
            proposal.value,
            proposal.evidence,
            stamp(self._clock() + CANDIDATE_LIFETIME),
        )
        await self._log.add_for_candidate(request.user_id, candidate_id, "candidate_proposed")

    async def decide(
        self, user: str, candidate_id: str, status: Status, reason: str | None = None
    ) -> None:
        sql = "UPDATE preference_candidates SET status = ?, decided_at = ? WHERE candidate_id = ?"
        await self._run(sql, status, self._now(), candidate_id)
        await self._log.add_for_candidate(user, candidate_id, f"candidate_{status}", reason)

    # accepted_preferences

    async def saved(self, user: str) -> tuple[Preference, ...]:
        rows = await self._run(
            "SELECT id, key, value, evidence, candidate_id, accepted_at FROM accepted_preferences"
            " WHERE user_id = ? ORDER BY accepted_at DESC, rowid DESC",
            user,
        )
        return tuple(Preference(*row) for row in rows)

    async def save(self, user: str, candidate: Candidate) -> Preference:
        preference = Preference(
            _new_id("p"),
            candidate.key,
            candidate.value,
            candidate.evidence,
            candidate.candidate_id,
            accepted_at=datetime.fromisoformat(self._now()),
        )
        await self.add_preference(user, preference)
        return preference

    async def add_preference(self, user: str, preference: Preference) -> None:
        await self._run(
            "INSERT INTO accepted_preferences (id, user_id, key, value, evidence, candidate_id,"
            " accepted_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
            preference.id,
            user,
            preference.key,
            preference.value,
            preference.evidence,
            preference.candidate_id,
            stamp(preference.accepted_at),
        )

    async def displace(self, preference: Preference) -> None:
        await self._run("DELETE FROM accepted_preferences WHERE id = ?", preference.id)

    async def forget(self, user: str, preference_id: str | None) -> None:
        """One preference, or with None all. Either way, extractions in flight are defeated."""
        await self._log.add_for_forgetting(user, preference_id)
        sql = "DELETE FROM accepted_preferences WHERE user_id = ? AND id = coalesce(?, id)"
        await self._run(sql, user, preference_id)
        await self._run("UPDATE users SET forgettings = forgettings + 1 WHERE user_id = ?", user)

    def _now(self) -> str:
        return stamp(self._clock())
