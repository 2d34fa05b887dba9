"""The one memory service of a process. It owns extraction, writes and expiry.

It outlives every call: its failures cannot cancel a call, nor a hang-up cancel a write.
"""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from datetime import tzinfo
from os import PathLike
from typing import Any, Self, TypeVar

from oboete_memory.changes import Change, Subscriber, Subscribers, deliver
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
from oboete_memory.warm_up import warm_up

__all__ = ["Change", "Memory", "Outcome", "Saved", "Snapshot", "StoreError", "Unkeepable"]

log = logging.getLogger(__name__)

EXTRACTION_DEADLINE = 60.0  # seconds; an extraction may have to give way to several replies
MAX_EXTRACTIONS = 8  # in flight for one user
POLL_INTERVAL = 0.2  # how soon expiry, and the writes of other processes, are noticed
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
        self._subscribers = Subscribers()
        self._observers: list[Callable[[StoredEvent], None]] = []
        self._writing = asyncio.Lock()  # subscribers hear of one write before the next begins
        self._writes: set[asyncio.Task[Any]] = set()
        self._extractions: dict[asyncio.Task[Outcome], str] = {}  # to their users, oldest first
        self._untold: dict[str, list[StoredEvent]] = {}  # kept until their subscribers have heard
        self._by_button: dict[str, Saved] = {}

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
            polling = asyncio.create_task(memory._poll())
            try:
                yield memory
            finally:
                await memory._close(polling)

    async def prepare(self, lang: Lang) -> None:
        """Load the language's grammar and the heads, as its first conversation otherwise will."""
        await warm_up(lang, by_meaning=bool(self.embedder))

    async def snapshot(self, user: str) -> Snapshot:
        return await self._store.snapshot(user)

    def subscribe(self, user: str, subscriber: Subscriber) -> Callable[[], None]:
        """Hear of each change, from any process. A write returns after its subscribers ran."""
        return self._subscribers.add(user, subscriber)

    def tap_events(self, observer: Callable[[StoredEvent], None]) -> None:
        """Hear of every user's events, without their words: for metrics and logs."""
        self._observers.append(observer)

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
        ahead = [task for task, owner in self._extractions.items() if owner == user]
        turn = said if isinstance(said, Reading) else self.reading(said, lang)
        task = asyncio.create_task(self._extract(request, turn, refused, ahead, provided))
        self._extractions[task] = user
        task.add_done_callback(self._extractions.pop)
        return task

    async def accept(self, user: str, candidate_id: str, *, by_words: bool = False) -> Saved | None:
        """None if the candidate is not pending any more."""

        async def save() -> Saved | None:
            saved = await self._store.accept(user, candidate_id)
            if saved and not by_words:
                self._by_button[user] = saved
            return saved

        return await self._write(user, save)

    async def reject(self, user: str, candidate_id: str) -> bool:
        return await self._write(user, self._store.reject, user, candidate_id)

    async def add(
        self, user: str, key: str, value: str, lang: Lang, zone: tzinfo | None = None
    ) -> Saved:
        """Save what the user typed. This, `edit` and `amend` raise Unkeepable, changing nothing."""
        proposal = await self._check(key, value, lang, zone)

        async def save() -> Saved:
            self._by_button[user] = await self._store.add(user, proposal)
            return self._by_button[user]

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

    async def set_paused(self, user: str, paused: bool) -> None:
        """While paused, nothing is extracted. What is saved or pending stays as it is."""
        await self._write(user, self._store.set_paused, user, paused)

    async def refresh(self) -> None:
        """Expire what is overdue, and tell subscribers what other processes have done."""
        await self._write(None, self._store.sweep, patience=0)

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
            if (forgettings := await self._store.begin_extraction(request.user_id)) is None:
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
                request.user_id, self._store.admit, request, verdicts, refused, forgettings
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
        try:
            await self._write(request.user_id, self._store.record_failure, request, reason)
        except StoreError:  # it cannot be stored, but the user can still be told
            event = StoredEvent("extraction_failed", self.now(), **asdict(request), reason=reason)
            self._take_note(event)
            with suppress(StoreError):
                await self._write(None, self._tell_subscribers)

    async def _write(
        self,
        user: str | None,
        operation: Callable[..., Awaitable[T]],
        *arguments: object,
        patience: float = SCRUB_PATIENCE,
    ) -> T:
        """Commit, scrub, then tell subscribers: all three, even if the caller is cancelled."""

        async def steps() -> T:
            async with self._writing:
                result = await operation(*arguments)
                if user:
                    self._untold.setdefault(user, [])
                with suppress(StoreError):  # the commit stands, and the next poll catches up
                    await self._store.scrub(patience)
                    await self._announce()
                return result

        task = asyncio.create_task(steps())
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def _announce(self) -> None:
        news = await self._store.news()
        for user in self._subscribers.users if news.unlogged else ():
            self._untold.setdefault(user, [])
        for event in news.events:
            self._take_note(event)
        await self._tell_subscribers()

    def _take_note(self, event: StoredEvent) -> None:
        self._untold.setdefault(event.user_id, []).append(event)
        for observer in self._observers:
            deliver(observer, event)

    async def _tell_subscribers(self) -> None:
        for user in list(self._untold):
            snapshot = await self.snapshot(user) if user in self._subscribers.users else Snapshot()
            events, by_button = self._untold.pop(user), self._by_button.pop(user, None)
            self._subscribers.tell(user, snapshot, events, by_button)

    async def _poll(self) -> None:
        trouble = None
        while True:
            await asyncio.sleep(POLL_INTERVAL)
            try:
                await self.refresh()
                trouble = None
            except Exception as error:  # expiry must go on, and the log must not flood
                problem = str(error) if isinstance(error, StoreError) else type(error).__name__
                if problem != trouble:
                    log.warning("Memory upkeep failed: %s", problem)
                trouble = problem

    async def _close(self, polling: asyncio.Task[None]) -> None:
        abandoned = [polling, *self._extractions]
        for task in abandoned:
            task.cancel()
        await asyncio.wait([*abandoned, *self._writes])
