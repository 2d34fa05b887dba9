"""The store on SQLite. The triggers in schema.sql do the erasing, and keep decisions final."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from memory.preferences import (
    CANDIDATE_LIFETIME,
    Candidate,
    Preference,
    Proposal,
    Status,
)
from memory.store import (
    Clock,
    Discarded,
    Outcome,
    Request,
    Saved,
    Snapshot,
    StoredEvent,
    User,
    utc_now,
)
from memory.store.admission import contradicted, objection, twin
from memory.store.event_log import EventLog
from memory.store.file import MemoryFile, stamp
from memory.store.tokens import check_name, new_token, token_hash

_OVERDUE = "julianday(expires_at) <= julianday(?)"


def _new_id(prefix: str) -> str:
    """The letter in front keeps a spreadsheet from reading it as a number."""
    return f"{prefix}{secrets.token_hex(6)}"


class SqliteStore:
    """See `Store` for what each method promises."""

    def __init__(self, path: Path, *, create: bool = True, clock: Clock = utc_now) -> None:
        self._file = MemoryFile(path, create=create)
        self._run = self._file.run
        self._clock = clock

        try:
            self._log = EventLog(self._file, clock)
            self.sweep()
            self.scrub(patience=0)
            [(self._data_version,)] = self._run("PRAGMA data_version")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def snapshot(self, user: str) -> Snapshot:
        with self._file.transaction(write=False):
            return self._snapshot(user)

    # Candidates

    def begin_extraction(self, user: str) -> int | None:
        if not self._switches(user):
            self._enrol(user)
        paused, forgettings = self._switches(user) or (True, 0)
        return None if paused else forgettings

    def admit(
        self,
        request: Request,
        verdicts: Sequence[Proposal | Discarded],
        refused: Collection[bytes],
        forgettings: int,
    ) -> Outcome:
        user = request.user_id
        with self._file.transaction():
            repeated = self._run(
                "SELECT 1 FROM preference_candidates WHERE user_id = ? AND request_id = ?",
                user,
                request.request_id,
            )
            if repeated:
                return Outcome()
            if self._switches(user) != (False, forgettings):
                self.record(request, "candidate_discarded", "withdrawn")
                return Outcome()
            earlier = self._pending(user)
            restated = []
            for verdict in verdicts:
                if isinstance(verdict, Discarded):
                    self.record(request, "candidate_discarded", verdict.reason)
                    continue
                for outdated in contradicted(verdict, self._pending(user)):
                    self._decide(user, outdated, "expired", "contradicted")
                if reason := objection(verdict, self._snapshot(user), refused):
                    self.record(request, "candidate_discarded", reason)
                else:
                    self._add_candidate(request, verdict)
                restated.append(twin(verdict, earlier))
            pending = self._pending(user)
            return Outcome(
                proposed=tuple(c for c in pending if c.request_id == request.request_id),
                restated=tuple(c for c in pending if c in restated),
            )

    def accept(self, user: str, candidate_id: str) -> Saved | None:
        with self._file.transaction():
            if not (candidate := self._candidate(user, candidate_id)):
                return None
            self._decide(user, candidate, "accepted")
            displaced = next(iter(contradicted(candidate, self._saved(user))), None)
            if displaced:
                self._run("DELETE FROM accepted_preferences WHERE id = ?", displaced.id)
            preference = Preference(
                _new_id("p"),
                candidate.key,
                candidate.value,
                candidate.evidence,
                candidate_id,
                datetime.fromisoformat(self._now()),
            )
            self._add_preference(user, preference)
            return Saved(preference, displaced)

    def reject(self, user: str, candidate_id: str) -> bool:
        with self._file.transaction():
            if candidate := self._candidate(user, candidate_id):
                self._decide(user, candidate, "rejected")
            return candidate is not None

    def sweep(self) -> None:
        # Each write is preceded by a read, so an idle store never takes the write lock.
        now = self._now()
        owners = self._run(
            "SELECT DISTINCT user_id FROM preference_candidates"
            f" WHERE status = 'pending' AND {_OVERDUE}",
            now,
        )
        for (user,) in owners:
            with self._file.transaction():
                for candidate in self._candidates(user, _OVERDUE, now):
                    self._decide(user, candidate, "expired", "timeout")
        self._log.drop_old()

    # Forgetting

    def undo(self, user: str, saved: Saved) -> bool:
        with self._file.transaction():
            if not self._forget(user, saved.preference.id):
                return False
            if old := saved.displaced:
                for candidate in self._pending(user):
                    if (candidate.key, candidate.value) == (old.key, old.value):
                        self._decide(user, candidate, "expired", "already_saved")
                self._add_preference(user, old)
            return True

    def forget(self, user: str, preference_id: str) -> Preference | None:
        with self._file.transaction():
            return self._forget(user, preference_id)

    def forget_all(self, user: str) -> tuple[Preference, ...]:
        with self._file.transaction():
            for candidate in self._candidates(user, "TRUE"):
                self._decide(user, candidate, "expired", "withdrawn")
            saved = self._saved(user)
            for preference in saved:
                self._forget(user, preference.id)
            self._count_forgetting(user)  # with nothing saved, an extraction may still be in flight
            return saved

    def set_paused(self, user: str, paused: bool) -> None:
        with self._file.transaction():
            self._enrol(user)
            self._run("UPDATE users SET paused = ? WHERE user_id = ?", paused, user)

    def scrub(self, patience: float) -> bool:
        return self._file.scrub(patience)

    # Events

    def record(self, request: Request, event: str, reason: str) -> None:
        self._log.add_for_request(request, event, reason)

    def record_ambiguous(self, user: str, candidate: Candidate) -> None:
        self._log.add_for_candidate(user, candidate.candidate_id, "confirmation_ambiguous")

    def events(
        self, user: str, *, request_id: str | None = None, turn_id: str | None = None
    ) -> list[StoredEvent]:
        return self._log.trace(user, request_id, turn_id)

    def news(self) -> list[StoredEvent]:
        return self._log.news()

    def changed_elsewhere(self) -> bool:
        before = self._data_version
        [(self._data_version,)] = self._run("PRAGMA data_version")
        return bool(self._data_version != before)

    # Users

    def add_user(self, name: str) -> str:
        check_name(name)
        token = new_token()
        with self._file.transaction():
            self._enrol(name)
            self._run("UPDATE users SET token_hash = ? WHERE user_id = ?", token_hash(token), name)
        return token

    def users(self) -> list[User]:
        rows = self._run("SELECT user_id, created_at, token_hash FROM users ORDER BY rowid")
        return [User(name, at, bool(hashed)) for name, at, hashed in rows]

    def user_for_token(self, token: str) -> str | None:
        rows = self._run("SELECT user_id FROM users WHERE token_hash = ?", token_hash(token))
        return rows[0][0] if rows else None

    def revoke(self, name: str) -> bool:
        sql = "UPDATE users SET token_hash = NULL WHERE user_id = ? RETURNING 1"
        return bool(self._run(sql, name))

    def remove_user(self, name: str) -> bool:
        return bool(self._run("DELETE FROM users WHERE user_id = ? RETURNING 1", name))

    # Steps, inside the caller's transaction

    def _now(self) -> str:
        return stamp(self._clock())

    def _enrol(self, user: str) -> None:
        sql = "INSERT OR IGNORE INTO users (user_id, created_at) VALUES (?, ?)"
        self._run(sql, user, self._now())

    def _switches(self, user: str) -> tuple[bool, int] | None:
        rows = self._run("SELECT paused, forgettings FROM users WHERE user_id = ?", user)
        return next(((bool(paused), forgettings) for paused, forgettings in rows), None)

    def _snapshot(self, user: str) -> Snapshot:
        paused, forgettings = self._switches(user) or (False, 0)
        return Snapshot(self._pending(user), self._saved(user), paused, forgettings)

    def _saved(self, user: str, condition: str = "TRUE", *values: str) -> tuple[Preference, ...]:
        rows = self._run(
            "SELECT id, key, value, evidence, candidate_id, accepted_at FROM accepted_preferences"
            f" WHERE user_id = ? AND {condition} ORDER BY accepted_at DESC, rowid DESC",
            user,
            *values,
        )
        return tuple(Preference(*row) for row in rows)

    def _candidates(self, user: str, condition: str, *values: str) -> tuple[Candidate, ...]:
        rows = self._run(
            "SELECT candidate_id, request_id, source_turn_id, key, proposed_value, evidence,"
            " expires_at FROM preference_candidates"
            f" WHERE user_id = ? AND status = 'pending' AND {condition} ORDER BY rowid",
            user,
            *values,
        )
        return tuple(Candidate(*row) for row in rows)

    def _pending(self, user: str) -> tuple[Candidate, ...]:
        return self._candidates(user, f"NOT {_OVERDUE}", self._now())

    def _candidate(self, user: str, candidate_id: str) -> Candidate | None:
        return next((c for c in self._pending(user) if c.candidate_id == candidate_id), None)

    def _add_candidate(self, request: Request, proposal: Proposal) -> None:
        candidate_id = _new_id("c")
        self._run(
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
        self._log.add_for_candidate(request.user_id, candidate_id, "candidate_proposed")

    def _decide(
        self, user: str, candidate: Candidate, status: Status, reason: str | None = None
    ) -> None:
        self._run(
            "UPDATE preference_candidates SET status = ?, decided_at = ? WHERE candidate_id = ?",
            status,
            self._now(),
            candidate.candidate_id,
        )
        self._log.add_for_candidate(user, candidate.candidate_id, f"candidate_{status}", reason)

    def _add_preference(self, user: str, preference: Preference) -> None:
        self._run(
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

    def _forget(self, user: str, preference_id: str) -> Preference | None:
        for preference in self._saved(user, "id = ?", preference_id):
            self._run("DELETE FROM accepted_preferences WHERE id = ?", preference_id)
            self._log.add_for_candidate(user, preference.candidate_id, "preference_forgotten")
            self._count_forgetting(user)
            return preference
        return None

    def _count_forgetting(self, user: str) -> None:
        self._run("UPDATE users SET forgettings = forgettings + 1 WHERE user_id = ?", user)
