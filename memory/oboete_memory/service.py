"""The one memory service of a process. It owns extraction, writes and expiry.

It outlives every call: its failures cannot cancel a call, nor a hang-up cancel a write.
"""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import asdict
from datetime import tzinfo
from os import PathLike
from typing import Any, Self, TypeVar

from oboete_memory.changes import Change, Subscriber, Subscribers
from oboete_memory.extract.checks import judge
from oboete_memory.extract.extractor import ExtractionError, PreferenceExtractor
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.lang import Lang, usable
from oboete_memory.learned.embedder import Embedder
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.reading import Reading
from oboete_memory.store import (
    Accounts,
    Clock,
    Edit,
    Outcome,
    Request,
    Saved,
    Snapshot,
    Store,
    StoredEvent,
    StoreError,
    Unkeepable,
    utc_now,
)
from oboete_memory.store.location import Url
from oboete_memory.store.transactions import SqlStore
from oboete_memory.typed import checked
from oboete_memory.user_locks import UserLocks
from oboete_memory.warm_up import warm_up

__all__ = ["Change", "Memory", "Outcome", "Saved", "Snapshot", "StoreError", "Unkeepable"]

log = logging.getLogger(__name__)

EXTRACTION_DEADLINE = 60.0  # seconds; an extraction may have to give way to several replies
MAX_EXTRACTIONS = 8  # in flight for one user
POLL_INTERVAL = 0.2  # how soon expiry, a lost connection, or another writer of a file is noticed
SCRUB_PATIENCE = 0.2  # how long a write waits for a reader; after that, every poll tries again

T = TypeVar("T")

Condition = Callable[[], Awaitable[bool]]
"""If it proves false, no extractor sees the turn, and nothing of it is recorded."""


class Memory:
    """Methods that touch the store raise StoreError; only `propose` never fails."""

    def __init__(
        self,
        store: Store,
        extractor: PreferenceExtractor,
        clock: Clock,
        deadline: float,
        policy: Policy,
    ) -> None:
        self.policy = policy
        self.now = clock
        self.embedder: Embedder | None = None  # It may be given once it has loaded.
        self.accounts: Accounts = store
        self._store = store
        self._extractor = extractor
        self._deadline = deadline
        self._locks = UserLocks()  # A user's subscribers hear of one write before the next begins.
        self._subscribers = Subscribers(store, self._locks)
        self._watchers: set[asyncio.Event] = set()
        self._writes: set[asyncio.Task[Any]] = set()
        self._extractions: set[asyncio.Task[Outcome]] = set()
        self._in_flight: dict[str, set[asyncio.Task[Outcome]]] = {}  # the same, by user

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        db: str | PathLike[str] | Url,
        extractor: PreferenceExtractor | None = None,
        *,
        policy: Policy = DEFAULT,
        embedder: Embedder | None = None,
        clock: Clock = utc_now,
        deadline: float = EXTRACTION_DEADLINE,
    ) -> AsyncIterator[Self]:
        """`db` is a file's path, or a postgresql:// URL. By default, rules do the extracting."""
        async with SqlStore.open(db, clock=clock, policy=policy) as store:
            memory = cls(store, extractor or RuleExtractor(), clock, deadline, policy)
            memory.embedder = embedder
            await store.listen(memory._subscribers)
            polling = asyncio.create_task(memory._poll())
            try:
                yield memory
            finally:
                await memory._close(polling)

    async def prepare(self, lang: Lang) -> None:
        """Load the language's grammar and the heads, as its first conversation otherwise will."""
        await warm_up(lang, by_meaning=bool(self.embedder))

    async def snapshot(self, user: str) -> Snapshot:
        async with self._locks.holding(user):  # or it could arrive after newer news
            return await self._store.snapshot(user)

    def subscribe(self, user: str, subscriber: Subscriber) -> Callable[[], None]:
        """Hear of each change, from any process, also to the user's links and sessions.

        A write returns after its subscribers ran.
        """
        return self._subscribers.add(user, subscriber)

    @contextmanager
    def watching(self, user: str) -> Iterator[asyncio.Event]:
        """It is set at each change, and again and again while changes may be going unheard."""
        woken = asyncio.Event()
        unsubscribe = self.subscribe(user, lambda change: woken.set())
        self._watchers.add(woken)
        try:
            yield woken
        finally:
            self._watchers.remove(woken)
            unsubscribe()

    def tap_events(self, observer: Callable[[StoredEvent], None]) -> None:
        """Hear of the events that this process writes, without words: for metrics and logs."""
        self._subscribers.observers.append(observer)

    def reading(self, text: str, lang: Lang, zone: tzinfo | None = None) -> Reading:
        """With no zone, the user is taken to be in this machine's."""
        usable(lang)  # Later, it would pass for a failed extraction.
        now = self.now().astimezone(zone)
        return Reading(text, lang, now, embedder=self.embedder, policy=self.policy)

    def propose(
        self,
        user: str,
        turn_id: str,
        said: str | Reading,
        lang: Lang,
        refused: Collection[bytes] = (),
        request_id: str | None = None,
        provided: Condition | None = None,
    ) -> asyncio.Task[Outcome]:
        """Start extraction. `refused` holds fingerprints, and may grow until extraction ends."""
        request = Request(user, request_id or uuid.uuid4().hex, turn_id)
        turn = said if isinstance(said, Reading) else self.reading(said, lang)
        in_flight = self._in_flight.setdefault(user, set())

        def landed(task: asyncio.Task[Outcome]) -> None:
            self._extractions.remove(task)
            in_flight.remove(task)
            if not in_flight:
                del self._in_flight[user]

        task = asyncio.create_task(self._extract(request, turn, refused, [*in_flight], provided))
        self._extractions.add(task)
        in_flight.add(task)
        task.add_done_callback(landed)
        return task

    async def accept(self, user: str, candidate_id: str, *, by_words: bool = False) -> Saved | None:
        """None if the candidate is not pending any more."""

        async def save() -> Saved | None:
            saved = await self._store.accept(user, candidate_id)
            if saved and not by_words:
                self._subscribers.note_button(user, saved)
            return saved

        return await self._write(user, save)

    async def reject(self, user: str, candidate_id: str) -> bool:
        return await self._write(user, self._store.reject, user, candidate_id)

    async def withdraw(self, user: str, candidate_id: str) -> None:
        """Expire a candidate that should not have been proposed. That is no refusal of it."""
        await self._write(user, self._store.withdraw, user, candidate_id)

    async def add(
        self, user: str, key: str, value: str, lang: Lang, zone: tzinfo | None = None
    ) -> Saved:
        """Save what the user typed. This, `edit` and `amend` raise Unkeepable, changing nothing."""
        proposal = await self._check(key, value, lang, zone)

        async def save() -> Saved:
            saved = await self._store.add(user, proposal)
            self._subscribers.note_button(user, saved)
            return saved

        return await self._write(user, save)

    async def edit(
        self, user: str, preference_id: str, value: str, lang: Lang, zone: tzinfo | None = None
    ) -> Saved | None:
        """The old words are forgotten, and the id stays. None if it is not saved any more."""
        if not (old := (await self.snapshot(user)).preference(preference_id)):
            return None
        proposal = await self._check(old.key, value, lang, zone, old)
        return await self._write(user, self._store.edit, user, preference_id, proposal)

    async def amend(
        self, user: str, candidate_id: str, value: str, lang: Lang, zone: tzinfo | None = None
    ) -> Candidate | None:
        """A new pending candidate in the old one's place. None if that is not pending any more."""
        if not (old := (await self.snapshot(user)).candidate(candidate_id)):
            return None
        proposal = await self._check(old.key, value, lang, zone, old)
        return await self._write(user, self._store.amend, user, candidate_id, proposal)

    async def note_followed_up(self, user: str, preference_id: str) -> None:
        """The user has been asked how this plan went."""
        await self._write(user, self._store.note_followed_up, user, preference_id)

    async def note_ambiguous(self, user: str, candidate: Candidate) -> None:
        await self._write(user, self._store.record_ambiguous, user, candidate)

    async def undo(self, user: str, edit: Edit) -> bool:
        return await self._write(user, self._store.undo, user, edit)

    async def forget(self, user: str, preference_id: str) -> Preference | None:
        return await self._write(user, self._store.forget, user, preference_id)

    async def forget_all(self, user: str) -> tuple[Preference, ...]:
        return await self._write(user, self._store.forget_all, user)

    async def forget_talk(self, user: str) -> None:
        """Clear the user's live chat histories, and defeat their extractions in flight."""
        await self._write(user, self._store.forget_talk, user)

    async def remove_user(self, user: str) -> bool:
        """Erase all that is kept about them, their name included. False if there was nothing."""
        return await self._write(user, self._store.remove_user, user)

    async def set_paused(self, user: str, paused: bool) -> None:
        """While paused, nothing is extracted. What is saved or pending stays as it is."""
        await self._write(user, self._store.set_paused, user, paused)

    async def refresh(self) -> None:
        """Expire what is overdue, and tell subscribers what other processes have done."""
        await self._see_through(self._upkeep())
        await self._subscribers.told()

    async def _check(
        self,
        key: str,
        value: str,
        lang: Lang,
        zone: tzinfo | None,
        instead_of: Candidate | Preference | None = None,
    ) -> Proposal:
        return await asyncio.to_thread(checked, key, self.reading(value, lang, zone), instead_of)

    async def _extract(
        self,
        request: Request,
        turn: Reading,
        refused: Collection[bytes],
        ahead: list[asyncio.Task[Outcome]],
        provided: Condition | None,
    ) -> Outcome:
        try:
            # The first step, so that any forgetting asked for after `propose` queues behind it.
            async with self._locks.holding(request.user_id):
                standing = await self._store.begin_extraction(request.user_id)
            if standing.paused:
                return Outcome()
            if provided and not await provided():
                return Outcome()
            if len(ahead) >= MAX_EXTRACTIONS:
                raise ExtractionError("busy")
            async with asyncio.timeout(self._deadline):
                verdicts = await judge(self._extractor, turn)
            if not verdicts:
                return Outcome()
            if ahead:  # a slow answer about an older turn must not overrule a newer turn
                await asyncio.wait(ahead)
            return await self._write(
                request.user_id, self._store.admit, request, verdicts, refused, standing
            )
        except Exception as error:
            await self._report_failure(request, error)
            return Outcome(failed=True)

    async def _report_failure(self, request: Request, error: Exception) -> None:
        match error:
            case ExtractionError():
                reason = error.reason
            case StoreError():
                reason = f"store_{error.reason}"
            case TimeoutError():
                reason = "timeout"
            case _:  # its message could hold the user's words
                log.error("Extraction %s failed with %s", request.request_id, type(error).__name__)
                reason = "error"
        user, reachable = request.user_id, reason not in ("store_away", "store_uncertain")
        if reachable:  # or the turn would wait out one deadline after another
            with suppress(StoreError):
                await self._write(user, self._store.record_failure, request, reason)
                return
        # It cannot be stored, but the user can still be told.
        event = StoredEvent("extraction_failed", self.now(), **asdict(request), reason=reason)
        self._subscribers.note_unstored(event)
        if reachable:
            with suppress(StoreError):
                async with self._locks.holding(user):
                    await self._subscribers.tell(user)

    async def _write(
        self, user: str, operation: Callable[..., Awaitable[T]], *arguments: object
    ) -> T:
        """Commit, scrub, then tell subscribers."""

        async def steps() -> T:
            async with self._locks.holding(user):
                result = await operation(*arguments)
                with suppress(StoreError):  # the commit stands, and the next poll catches up
                    await self._store.scrub(SCRUB_PATIENCE)
                    await self._subscribers.tell(user)
                return result

        return await self._see_through(steps())

    async def _see_through(self, work: Coroutine[None, None, T]) -> T:
        """To its end, even if the caller is cancelled."""
        task = asyncio.create_task(work)
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def _upkeep(self) -> None:
        await self._store.listen(self._subscribers)
        self._subscribers.try_again()
        await self._store.sweep()
        await self._store.scrub(patience=0)

    async def _poll(self) -> None:
        trouble = None
        while True:
            await asyncio.sleep(POLL_INTERVAL)
            try:
                await self._see_through(self._upkeep())
                trouble = None
            except Exception as error:  # expiry must go on, and the log must not flood
                problem = str(error) if isinstance(error, StoreError) else type(error).__name__
                if problem != trouble:
                    log.warning("Memory upkeep failed: %s", problem)
                trouble = problem
                for watcher in self._watchers:
                    watcher.set()

    async def _close(self, polling: asyncio.Task[None]) -> None:
        abandoned = [polling, *self._extractions]
        for task in abandoned:
            task.cancel()
        await asyncio.wait([*abandoned, *self._writes])
        await self._subscribers.close()
