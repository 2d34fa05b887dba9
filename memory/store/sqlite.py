"""The store on SQLite. The triggers in schema.sql do the erasing, and keep decisions final."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from memory.preferences import Candidate, Preference, Proposal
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
from memory.store.file import MemoryFile
from memory.store.tables import Tables
from memory.store.tokens import check_name, new_token, token_hash


class SqliteStore:
    """See `Store` for what each method promises."""

    def __init__(self, file: MemoryFile, clock: Clock) -> None:
        self._file = file
        self._log = EventLog(file, clock)
        self._tables = Tables(file, self._log, clock)
        self._data_version = 0

    @classmethod
    @asynccontextmanager
    async def open(
        cls, path: Path, *, create: bool = True, clock: Clock = utc_now
    ) -> AsyncIterator[Self]:
        """Opening also finishes what a crash left: overdue candidates, and owed scrubs."""
        async with MemoryFile.open(path, create=create) as file:
            store = cls(file, clock)
            await store.sweep()
            await store.scrub(patience=0)
            await store._log.skip_to_end()
            await store.changed_elsewhere()
            yield store

    async def snapshot(self, user: str) -> Snapshot:
        async with self._file.transaction(write=False):
            return await self._tables.snapshot(user)

    # Candidates

    async def begin_extraction(self, user: str) -> int | None:
        async with self._file.lock:
            if not (switches := await self._tables.switches(user)):
                await self._tables.enrol(user)
        paused, forgettings = switches or (False, 0)
        return None if paused else forgettings

    async def admit(
        self,
        request: Request,
        verdicts: Sequence[Proposal | Discarded],
        refused: Collection[bytes],
        forgettings: int,
    ) -> Outcome:
        user = request.user_id
        async with self._file.transaction():
            if await self._tables.has_candidates(request):
                return Outcome()
            if await self._tables.switches(user) != (False, forgettings):
                verdicts = [Discarded(verdict.key, "withdrawn") for verdict in verdicts]
            earlier = await self._tables.pending(user)
            for verdict in verdicts:
                if isinstance(verdict, Discarded):
                    await self._log.add_for_request(request, "candidate_discarded", verdict.reason)
                else:
                    await self._admit_one(request, verdict, refused)
            pending = await self._tables.pending(user)
        twins = [twin(verdict, earlier) for verdict in verdicts if isinstance(verdict, Proposal)]
        return Outcome(
            proposed=tuple(c for c in pending if c.request_id == request.request_id),
            restated=tuple(c for c in pending if c in twins),
        )

    async def _admit_one(
        self, request: Request, proposal: Proposal, refused: Collection[bytes]
    ) -> None:
        user = request.user_id
        for outdated in contradicted(proposal, await self._tables.pending(user)):
            await self._tables.decide(user, outdated.candidate_id, "expired", "contradicted")
        if reason := objection(proposal, await self._tables.snapshot(user), refused):
            await self._log.add_for_request(request, "candidate_discarded", reason)
        else:
            await self._tables.add_candidate(request, proposal)

    async def accept(self, user: str, candidate_id: str) -> Saved | None:
        async with self._file.transaction():
            if not (candidate := await self._tables.find_pending(user, candidate_id)):
                return None
            await self._tables.decide(user, candidate_id, "accepted")
            displaced = next(iter(contradicted(candidate, await self._tables.saved(user))), None)
            if displaced:
                await self._tables.displace(displaced)
            return Saved(await self._tables.save(user, candidate), displaced)

    async def reject(self, user: str, candidate_id: str) -> bool:
        async with self._file.transaction():
            if not await self._tables.find_pending(user, candidate_id):
                return False
            await self._tables.decide(user, candidate_id, "rejected")
            return True

    async def sweep(self) -> None:
        # Each write follows a read, so an idle store never takes the file's write lock.
        async with self._file.lock:
            await self._log.drop_old()
            if not await self._tables.overdue():
                return
        async with self._file.transaction():
            await self._expire_overdue()

    async def _expire_overdue(self) -> None:
        for user, candidate_id in await self._tables.overdue():
            await self._tables.decide(user, candidate_id, "expired", "timeout")

    # Forgetting

    async def undo(self, user: str, saved: Saved) -> bool:
        async with self._file.transaction():
            if not await self._forget(user, saved.preference.id):
                return False
            if restored := saved.displaced:
                if moot := twin(restored, await self._tables.pending(user)):
                    await self._tables.decide(user, moot.candidate_id, "expired", "already_saved")
                await self._tables.add_preference(user, restored)
            return True

    async def forget(self, user: str, preference_id: str) -> Preference | None:
        async with self._file.transaction():
            return await self._forget(user, preference_id)

    async def _forget(self, user: str, preference_id: str) -> Preference | None:
        found = next((p for p in await self._tables.saved(user) if p.id == preference_id), None)
        if found:
            await self._tables.forget(user, preference_id)
        return found

    async def forget_all(self, user: str) -> tuple[Preference, ...]:
        async with self._file.transaction():
            snapshot = await self._tables.snapshot(user)
            for candidate in snapshot.pending:
                await self._tables.decide(user, candidate.candidate_id, "expired", "withdrawn")
            await self._expire_overdue()
            await self._tables.forget(user, None)
            return snapshot.saved

    async def set_paused(self, user: str, paused: bool) -> None:
        async with self._file.transaction():
            await self._tables.enrol(user)
            await self._file.run("UPDATE users SET paused = ? WHERE user_id = ?", paused, user)

    async def scrub(self, patience: float) -> bool:
        return await self._file.scrub(patience)

    # Events

    async def record_failure(self, request: Request, reason: str) -> None:
        async with self._file.transaction():
            await self._log.add_for_request(request, "extraction_failed", reason)

    async def record_ambiguous(self, user: str, candidate: Candidate) -> None:
        async with self._file.transaction():
            await self._log.add_for_candidate(
                user, candidate.candidate_id, "confirmation_ambiguous"
            )

    async def events(
        self, user: str, *, request_id: str | None = None, turn_id: str | None = None
    ) -> list[StoredEvent]:
        async with self._file.lock:
            return await self._log.trace(user, request_id, turn_id)

    async def news(self) -> list[StoredEvent]:
        async with self._file.lock:
            return await self._log.news()

    async def changed_elsewhere(self) -> bool:
        before = self._data_version
        async with self._file.lock:
            [(self._data_version,)] = await self._file.run("PRAGMA data_version")
        return bool(self._data_version != before)

    # Users

    async def add_user(self, name: str) -> str:
        check_name(name)
        token = new_token()
        async with self._file.transaction():
            await self._tables.enrol(name)
            sql = "UPDATE users SET token_hash = ? WHERE user_id = ?"
            await self._file.run(sql, token_hash(token), name)
        return token

    async def users(self) -> list[User]:
        async with self._file.lock:
            sql = "SELECT user_id, created_at, token_hash FROM users ORDER BY rowid"
            return [User(name, at, bool(hashed)) for name, at, hashed in await self._file.run(sql)]

    async def user_for_token(self, token: str) -> str | None:
        async with self._file.lock:
            sql = "SELECT user_id FROM users WHERE token_hash = ?"
            return next((user for (user,) in await self._file.run(sql, token_hash(token))), None)

    async def revoke(self, name: str) -> bool:
        async with self._file.transaction():
            sql = "UPDATE users SET token_hash = NULL WHERE user_id = ? RETURNING 1"
            return bool(await self._file.run(sql, name))

    async def remove_user(self, name: str) -> bool:
        async with self._file.transaction():
            sql = "DELETE FROM users WHERE user_id = ? RETURNING 1"
            return bool(await self._file.run(sql, name))
