"""The store, on any `Database`. Its triggers do the erasing, and keep decisions final."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from oboete_memory.policy import DEFAULT, LONGEST_EXPIRY, Policy
from oboete_memory.preferences import (
    Candidate,
    Preference,
    Proposal,
    earliest_day_kept,
)
from oboete_memory.quotes import quote_without
from oboete_memory.store import (
    Approved,
    Clock,
    Discarded,
    Edit,
    Listener,
    News,
    Outcome,
    Request,
    Saved,
    Snapshot,
    Standing,
    StoredEvent,
    StoreError,
    Unkeepable,
    utc_now,
)
from oboete_memory.store.accounts import SqlAccounts
from oboete_memory.store.admission import Shelf, Wish, contradicted, objection, twin
from oboete_memory.store.database import Database, open_database
from oboete_memory.store.event_log import EventLog
from oboete_memory.store.location import Url, locate
from oboete_memory.store.sqlite.connection import refusal, translated
from oboete_memory.store.sweeper import Sweeper
from oboete_memory.store.tables import Tables

_NEVER_KEPT = ("refused_earlier", "too_many_pending")


class SqlStore(SqlAccounts):
    """See `Store` for what each method promises."""

    def __init__(self, db: Database, clock: Clock, policy: Policy) -> None:
        self._policy = policy
        self._db = db
        self._clock = clock
        self._log = EventLog(db, clock, policy.retention.event_days)
        self._tables = Tables(db, self._log, clock, policy)
        self._sweeper = Sweeper(db, self._log, self._tables, clock)

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        db: str | PathLike[str] | Url,
        *,
        create: bool = True,
        clock: Clock = utc_now,
        policy: Policy = DEFAULT,
    ) -> AsyncIterator[Self]:
        """Opening also finishes what a crash left: overdue candidates, and owed scrubs."""
        async with open_database(locate(db), create=create) as database:
            store = cls(database, clock, policy)
            await store.sweep()
            await store.scrub(patience=0)
            yield store

    async def snapshot(self, user: str) -> Snapshot:
        async with self._db.reading():
            return await self._tables.snapshot(user)

    # Candidates

    async def begin_extraction(self, user: str) -> Standing:
        async with self._db.reading(at_one_moment=False):
            standing = await self._tables.standing(user)
        if not standing:
            async with self._log.writing(user):
                await self._tables.enrol(user)
                standing = await self._tables.standing(user)
        assert standing
        return standing

    async def admit(
        self,
        request: Request,
        verdicts: Sequence[Proposal | Discarded],
        refused: Collection[bytes],
        standing: Standing,
    ) -> Outcome:
        user = request.user_id
        async with self._log.writing(user):
            if await self._tables.has_candidates(request):
                return Outcome()
            if standing.paused or await self._tables.standing(user) != standing:
                verdicts = [Discarded(verdict.key, "withdrawn") for verdict in verdicts]
            earlier = await self._tables.pending(user)
            unoffered = []
            for verdict in verdicts:
                if isinstance(verdict, Discarded):
                    await self._log.add_for_request(request, "candidate_discarded", verdict.reason)
                elif await self._admit_one(request, verdict, refused) in _NEVER_KEPT:
                    unoffered.append(verdict)
            for proposal in unoffered:
                await self._tables.cut_from_quotes(user, proposal)
            pending = await self._tables.pending(user)
        twins = [twin(verdict, earlier) for verdict in verdicts if isinstance(verdict, Proposal)]
        return Outcome(
            proposed=tuple(c for c in pending if c.request_id == request.request_id),
            restated=tuple(c for c in pending if c in twins),
        )

    async def _admit_one(
        self, request: Request, proposal: Proposal, refused: Collection[bytes]
    ) -> str | None:
        user = request.user_id
        await self._expire_contradicted(user, proposal)
        snapshot = await self._tables.snapshot(user)
        if reason := await asyncio.to_thread(objection, proposal, snapshot, refused):
            await self._log.add_for_request(request, "candidate_discarded", reason)
        else:
            await self._displaced_by(user, proposal)  # Its read-out then has the answer at once.
            await self._tables.add_candidate(request, proposal)
        return reason

    async def _expire_contradicted(self, user: str, newer: Proposal) -> None:
        for outdated in contradicted(newer, await self._tables.pending(user)):
            await self._tables.decide(user, outdated.candidate_id, "expired", "contradicted")

    async def accept(self, user: str, candidate_id: str) -> Saved | None:
        async with self._log.writing(user):
            now = self._clock()  # before it is found pending, and so in time
            if not (candidate := await self._tables.find_pending(user, candidate_id)):
                return None
            await self._tables.decide(user, candidate_id, "accepted", at=now)
            return await self._save(user, candidate_id, candidate)

    async def _save(
        self,
        user: str,
        candidate_id: str,
        wish: Candidate | Proposal,
        preference_id: str | None = None,
    ) -> Saved:
        displaced = await self._displaced_by(user, wish)
        preference = await self._tables.save(user, candidate_id, wish, self._clock(), preference_id)
        for each in displaced:
            await self._tables.erase(user, each)
            preference = replace(preference, evidence=quote_without(preference, each))
        await self._expire_overtaken(user, [preference])
        return Saved(preference, displaced)

    async def _displaced_by(self, user: str, wish: Wish) -> tuple[Preference, ...]:
        """Off the event loop, which a thousand facts would hold up for a tenth of a second."""
        return tuple(await asyncio.to_thread(contradicted, wish, await self._tables.saved(user)))

    async def _expire_overtaken(self, user: str, newly_saved: Sequence[Preference]) -> None:
        """A candidate may have been read out already. It must not come to displace more than
        the read-out named, so it gives way to whatever is saved while it waits.
        """
        for candidate in await self._tables.pending(user):
            if twin(candidate, newly_saved):
                await self._tables.decide(user, candidate.candidate_id, "expired", "already_saved")
            elif contradicted(candidate, newly_saved):
                await self._tables.decide(user, candidate.candidate_id, "expired", "contradicted")

    async def reject(self, user: str, candidate_id: str) -> bool:
        async with self._log.writing(user):
            if not await self._tables.find_pending(user, candidate_id):
                return False
            await self._tables.decide(user, candidate_id, "rejected")
            return True

    async def withdraw(self, user: str, candidate_id: str) -> None:
        async with self._log.writing(user):
            if await self._tables.find_pending(user, candidate_id):
                await self._tables.decide(user, candidate_id, "expired", "withdrawn")

    # What the user types

    async def add(self, user: str, proposal: Proposal) -> Saved:
        async with self._log.writing(user):
            await self._tables.enrol(user)
            return await self._save_typed(user, proposal)

    async def edit(self, user: str, preference_id: str, proposal: Proposal) -> Saved | None:
        async with self._log.writing(user):
            if not (old := await self._tables.find_saved(user, preference_id)):
                return None
            if (proposal.value, proposal.day) == (old.value, old.day):
                return Saved(old)
            await self._tables.forget(user, old, "edited")
            saved = await self._save_typed(user, proposal, old.id)
            if not (old.followed_up and proposal.day == old.day):
                return saved
            await self._tables.note_followed_up(user, old.id)
            return replace(saved, preference=replace(saved.preference, followed_up=True))

    async def amend(self, user: str, candidate_id: str, proposal: Proposal) -> Candidate | None:
        async with self._log.writing(user):
            if not (old := await self._tables.find_pending(user, candidate_id)):
                return None
            await self._refuse_if_saved(user, proposal)
            await self._tables.decide(user, candidate_id, "expired", "amended")
            while same := twin(proposal, await self._tables.pending(user)):
                await self._tables.decide(user, same.candidate_id, "expired", "amended")
            await self._expire_contradicted(user, proposal)
            request = Request(user, old.request_id, old.source_turn_id)
            new_id = await self._tables.add_candidate(request, proposal)
            return await self._tables.find_pending(user, new_id)

    async def _save_typed(
        self, user: str, proposal: Proposal, preference_id: str | None = None
    ) -> Saved:
        await self._refuse_if_saved(user, proposal)
        await self._expire_contradicted(user, proposal)
        candidate_id = await self._add_accepted(user, proposal, "typed", "typed")
        return await self._save(user, candidate_id, proposal, preference_id)

    async def _refuse_if_saved(self, user: str, proposal: Proposal) -> None:
        if await asyncio.to_thread(twin, proposal, await self._tables.saved(user)):
            raise Unkeepable("already_saved")

    async def _add_accepted(self, user: str, proposal: Proposal, turn_id: str, why: str) -> str:
        """The database saves nothing without an accepted candidate. Returns that one's id."""
        request = Request(user, uuid.uuid4().hex, turn_id)
        candidate_id = await self._tables.add_candidate(request, proposal)
        await self._tables.decide(user, candidate_id, "accepted", why)
        return candidate_id

    # Time

    async def note_followed_up(self, user: str, preference_id: str) -> None:
        async with self._log.writing(user):
            await self._tables.note_followed_up(user, preference_id)

    async def sweep(self) -> None:
        await self._sweeper.sweep()

    # Forgetting

    async def undo(self, user: str, edit: Edit) -> bool:
        async with self._log.writing(user):
            now = await self._tables.snapshot(user)
            added = [each for each in now.saved if each.id in {p.id for p in edit.added}]
            others = Shelf(each for each in now.saved if each not in added)
            if not edit.stands(now) or any(map(others.objection, edit.erased)):
                return False
            for preference in edit.erased:
                await self._tables.add_preference(user, preference)
            for preference in added:
                await self._tables.forget(user, preference)
            await self._expire_overtaken(user, edit.erased)
            return True

    async def forget(self, user: str, preference_id: str) -> Preference | None:
        async with self._log.writing(user):
            if found := await self._tables.find_saved(user, preference_id):
                await self._tables.forget(user, found)
            return found

    async def forget_all(self, user: str) -> tuple[Preference, ...]:
        async with self._log.writing(user):
            snapshot = await self._tables.snapshot(user)
            await self._tables.forget_all(user)
            for candidate in snapshot.pending:
                await self._tables.decide(user, candidate.candidate_id, "expired", "withdrawn")
            await self._sweeper.expire_candidates(user, self._clock())
            return snapshot.saved

    async def forget_talk(self, user: str) -> None:
        async with self._log.writing(user):
            await self._tables.count_forgetting(user)

    async def set_paused(self, user: str, paused: bool) -> None:
        async with self._log.writing(user):
            await self._tables.enrol(user)
            await self._db.run("UPDATE users SET paused = ? WHERE user_id = ?", paused, user)

    async def scrub(self, patience: float) -> bool:
        return await self._db.scrub(patience)

    # Events

    async def record_failure(self, request: Request, reason: str) -> None:
        async with self._log.writing(request.user_id):
            await self._log.add_for_request(request, "extraction_failed", reason)

    async def record_ambiguous(self, user: str, candidate: Candidate) -> None:
        async with self._log.writing(user):
            await self._log.add_for_candidate(
                user, candidate.candidate_id, "confirmation_ambiguous"
            )

    async def events(
        self, user: str, *, request_id: str | None = None, turn_id: str | None = None
    ) -> list[StoredEvent]:
        async with self._db.reading():
            return await self._log.trace(user, request_id, turn_id)

    async def listen(self, listener: Listener) -> None:
        await self._log.listen(listener)

    async def news(self, user: str, after_event_id: int) -> News:
        async with self._db.reading():
            snapshot = await self._tables.snapshot(user)
            return News(snapshot, await self._log.after(user, after_event_id))

    # Copies

    async def backup(self, path: Path) -> None:
        if path.exists():
            raise StoreError("unavailable", f"{path} exists already. Name a new file.")
        if not path.parent.is_dir():
            raise StoreError("unavailable", f"There is no folder {path.parent}.")
        with translated(path), TemporaryDirectory(prefix=".oboete-", dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(mode=0o600)
            await self._db.copy_to(draft)
            by = self._clock() + LONGEST_EXPIRY
            async with self.open(draft, clock=self._clock, policy=self._policy) as copy:
                async with copy._log.writing(None):  # Nothing else would expire its candidates.
                    for user in await copy._tables.users_due(by):
                        await copy._sweeper.expire_candidates(user, by)
                if not await copy.scrub(patience=0):
                    raise refusal(path, "full")
            draft.rename(path)

    async def import_preferences(self, user: str, items: Sequence[Approved]) -> list[str | None]:
        reasons: list[str | None] = []
        async with self._log.writing(user):
            await self._tables.enrol(user)
            shelf, imported = Shelf(await self._tables.saved(user)), []
            for item in items:
                day = item.proposal.day
                past = day and day < earliest_day_kept(self._clock(), self._policy)
                reasons.append("past" if past else shelf.objection(item.proposal))
                if not reasons[-1]:
                    imported.append(await self._import(user, item))
                    shelf.add(imported[-1])
            await self._expire_overtaken(user, imported)
        return reasons

    async def _import(self, user: str, item: Approved) -> Preference:
        candidate_id = await self._add_accepted(user, item.proposal, "import", "imported")
        preference = await self._tables.save(user, candidate_id, item.proposal, item.at)
        if item.followed_up:
            await self._tables.note_followed_up(user, preference.id)
        return preference
