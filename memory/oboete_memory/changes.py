"""Telling subscribers what has changed in a user's memory."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import TypeVar

from pydantic import TypeAdapter

from oboete_memory.events import CandidateEvent, Event, ExtractionEvent, PreferenceForgotten
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.store import Saved, Snapshot, Store, StoredEvent, StoreError
from oboete_memory.store.database import topic
from oboete_memory.user_locks import UserLocks

log = logging.getLogger(__name__)

TELLERS = 4  # reading at once in the background, which leaves connections for the turns
MOST_UNSTORED = 8  # failures kept for one user while the store cannot be read

T = TypeVar("T")

_LIVE: TypeAdapter[Event] = TypeAdapter(CandidateEvent | ExtractionEvent | PreferenceForgotten)


@dataclass(frozen=True)
class Change:
    snapshot: Snapshot
    events: tuple[Event, ...]
    by_button: Saved | None = None  # A save that no conversation made, and any may undo.


Subscriber = Callable[[Change], None]


def live(stored: StoredEvent, snapshot: Snapshot) -> Event:
    """The event with its candidate's words, as long as the store still holds them."""
    fields = asdict(stored)
    holders: tuple[Candidate | Preference, ...] = snapshot.pending + snapshot.saved
    for held in holders:
        if held.candidate_id == stored.candidate_id:
            fields |= {"value": held.value, "evidence": held.evidence}
    return _LIVE.validate_python(fields)


@dataclass(eq=False)
class _Audience:
    """One user's subscribers, and what they have yet to hear."""

    user: str
    joined_after: int  # an event's id: what came before is not for them
    told_up_to: int = 0
    behind: bool = False
    subscribers: list[Subscriber] = field(default_factory=list)
    unstored: deque[StoredEvent] = field(default_factory=lambda: deque(maxlen=MOST_UNSTORED))
    by_button: Saved | None = None


class Subscribers:
    """The store's `Listener`. A change costs one read, and none if its user has no subscriber."""

    def __init__(self, store: Store, locks: UserLocks) -> None:
        self.observers: list[Callable[[StoredEvent], None]] = []
        self._tellers: dict[_Audience, asyncio.Task[None]] = {}
        self._store = store
        self._locks = locks
        self._by_topic: dict[str, _Audience] = {}
        self._missed: set[_Audience] = set()
        self._last_event_id = 0
        self._few_at_once = asyncio.Semaphore(TELLERS)

    def add(self, user: str, subscriber: Subscriber) -> Callable[[], None]:
        audience = self._by_topic.setdefault(topic(user), _Audience(user, self._last_event_id))
        audience.subscribers.append(subscriber)

        def remove() -> None:
            if subscriber in audience.subscribers:
                audience.subscribers.remove(subscriber)
                if not audience.subscribers:
                    self._by_topic.pop(topic(user), None)
                    self._missed.discard(audience)

        return remove

    def changed(self, topic: str, event_id: int = 0) -> None:
        self._last_event_id = max(self._last_event_id, event_id)
        if audience := self._by_topic.get(topic):
            if event_id:  # It may have been numbered before they joined, and committed after.
                audience.joined_after = min(audience.joined_after, event_id - 1)
            self._tell_soon(audience)

    def all_changed(self, last_event_id: int) -> None:
        self._last_event_id = last_event_id
        for audience in self._by_topic.values():
            # A restored backup ends earlier than what it replaces.
            audience.joined_after = min(audience.joined_after, last_event_id)
            audience.told_up_to = min(audience.told_up_to, last_event_id)
            self._tell_soon(audience)

    def logged(self, event: StoredEvent) -> None:
        for observer in self.observers:
            deliver(observer, event)

    def note_unstored(self, event: StoredEvent) -> None:
        self.logged(event)
        if audience := self._by_topic.get(topic(event.user_id)):
            audience.unstored.append(event)
            self._tell_soon(audience)

    def note_button(self, user: str, saved: Saved) -> None:
        if audience := self._by_topic.get(topic(user)):
            audience.by_button = saved

    def try_again(self) -> None:
        """For those who could not be told, because the store could not be read."""
        while self._missed:
            self._tell_soon(self._missed.pop())

    async def told(self) -> None:
        """Wait for the telling that is under way."""
        if self._tellers:
            await asyncio.wait(self._tellers.values())

    async def close(self) -> None:
        self._by_topic.clear()
        for teller in self._tellers.values():
            teller.cancel()
        await self.told()

    async def tell(self, user: str) -> None:
        """What is untold, now. The caller holds the user's lock, so no news overtakes another."""
        if audience := self._by_topic.get(topic(user)):
            await self._tell(audience)

    async def _tell(self, audience: _Audience) -> None:
        if not audience.behind:
            return
        audience.behind = False  # A change during the read sets it again.
        try:
            after = max(audience.joined_after, audience.told_up_to)
            news = await self._store.news(audience.user, after)
        except BaseException:
            audience.behind = True
            raise
        audience.told_up_to = max(news.events, default=audience.told_up_to)
        events = (live(e, news.snapshot) for e in (*audience.unstored, *news.events.values()))
        change = Change(news.snapshot, tuple(events), audience.by_button)
        audience.unstored.clear()
        audience.by_button = None
        for subscriber in tuple(audience.subscribers):
            deliver(subscriber, change)

    def _tell_soon(self, audience: _Audience) -> None:
        audience.behind = True
        if audience not in self._tellers:
            self._tellers[audience] = asyncio.create_task(self._keep_telling(audience))

    async def _keep_telling(self, audience: _Audience) -> None:
        try:
            while audience.behind and audience.subscribers:
                async with self._few_at_once, self._locks.holding(audience.user):
                    await self._tell(audience)
        except StoreError:
            self._missed.add(audience)
        except Exception as error:  # its message could hold the user's words
            log.error("Telling of a change failed with %s", type(error).__name__)
        finally:
            del self._tellers[audience]


def deliver(listener: Callable[[T], None], message: T) -> None:
    """A listener's fault must not make a committed write look failed."""
    try:
        listener(message)
    except Exception as error:  # its message could hold the user's words
        log.error("A listener to memory failed with %s", type(error).__name__)
