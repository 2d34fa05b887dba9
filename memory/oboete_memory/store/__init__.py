"""The one interface to storage, and the records that cross it.

Nothing in this package imports pydantic: `oboete memory` has to start quickly.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple, Protocol

from oboete_memory.preferences import Candidate, Preference, Proposal

SESSION_LIFETIME = timedelta(days=400)  # the most that browsers allow a cookie

Clock = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


class StoreError(Exception):
    """The file or database could not be used. The message names it.

    `reason` is one of full, locked, damaged, foreign, newer, missing, away and unavailable, and
    nothing was changed. Or it is uncertain: the connection was lost in the middle of a commit.
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class UserError(ValueError):
    """Not a name that a user can have. The message says why."""


class Unkeepable(ValueError):
    """What the user typed was not kept. `reason` is one of the checks', or already_saved."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Snapshot:
    pending: tuple[Candidate, ...] = ()  # oldest first
    saved: tuple[Preference, ...] = ()  # newest first
    paused: bool = False
    forgettings: int = 0  # rises with every forget, edit and undo, in any process
    enrolled_at: datetime | None = field(default=None, compare=False)  # None for an unknown user

    def has_forgotten_since(self, before: "Snapshot") -> bool:
        """Removing the user counts, even if they have come back since and are counted afresh."""
        removed = before.enrolled_at not in (None, self.enrolled_at)
        return removed or self.forgettings != before.forgettings

    def preference(self, preference_id: str) -> Preference | None:
        return next((each for each in self.saved if each.id == preference_id), None)

    def candidate(self, candidate_id: str) -> Candidate | None:
        return next((each for each in self.pending if each.candidate_id == candidate_id), None)


class Standing(NamedTuple):
    """An extraction comes to nothing if any of this changes while it runs."""

    paused: bool
    forgettings: int
    enrolled_at: datetime


@dataclass(frozen=True)
class Saved:
    """The receipt for an acceptance, and the only remaining copy of what it displaced."""

    preference: Preference
    displaced: tuple[Preference, ...] = ()


@dataclass(frozen=True)
class Edit:
    """What one decision did to the saved preferences, so that it can be undone."""

    added: tuple[Preference, ...]
    erased: tuple[Preference, ...]  # the only remaining copies
    forgettings: int  # the user's count after it
    is_a_save: bool = False

    def stands(self, memory: Snapshot) -> bool:
        """Whether nothing since has overtaken it, as forgetting everything would."""
        if not self.added:
            return memory.forgettings == self.forgettings
        saved = {each.candidate_id for each in memory.saved}  # An edit keeps only the `id`.
        return all(each.candidate_id in saved for each in self.added)


@dataclass(frozen=True)
class Approved:
    """A preference as an export tells of it."""

    proposal: Proposal
    at: datetime
    followed_up: bool = False


@dataclass(frozen=True)
class Request:
    """One extraction from one committed turn."""

    user_id: str
    request_id: str
    source_turn_id: str


@dataclass(frozen=True)
class Discarded:
    key: str
    reason: str


@dataclass(frozen=True)
class Outcome:
    """What came of one extraction."""

    proposed: tuple[Candidate, ...] = ()
    restated: tuple[Candidate, ...] = ()  # already pending, and to be offered again
    failed: bool = False


@dataclass(frozen=True)
class StoredEvent:
    """Identifiers, keys, reasons and times: there is no field for a user's words."""

    event: str
    at: datetime
    user_id: str
    candidate_id: str | None = None
    request_id: str | None = None
    source_turn_id: str | None = None
    key: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class News:
    """One user's memory, and the events that led to it, read at one moment."""

    snapshot: Snapshot
    events: dict[int, StoredEvent]  # by id, the oldest first


class Listener(Protocol):
    """Hears of writes once they are committed. A topic stands for a user: see `database.topic`."""

    def changed(self, topic: str, event_id: int = 0) -> None: ...

    def all_changed(self, last_event_id: int) -> None:
        """Anything may have happened unheard, as during a lost connection or a restore."""

    def logged(self, event: StoredEvent) -> None:
        """This store wrote it."""


@dataclass(frozen=True)
class User:
    user_id: str  # the name given to `add_user`
    created_at: datetime
    can_sign_in: bool


class Accounts(Protocol):
    async def add_user(self, name: str) -> str:
        """A new sign-in token. It replaces any earlier one, and ends the sessions made from that.

        Raises UserError for a name that differs from another user's only in case or width.
        """

    async def users(self, like: str | None = None) -> list[User]:
        """All, or those whose name is `like` but for case and width."""

    async def user_for_token(self, token: str) -> str | None: ...

    async def revoke(self, name: str) -> bool:
        """End the user's token, and all their sessions."""

    async def remove_user(self, name: str) -> bool: ...

    async def sign_in(self, token: str) -> str | None:
        """The secret of a new session for the token's user, if it has one."""

    async def sign_in_owner(self) -> str:
        """The same, for a caller that knows the owner by other means."""

    async def user_for_session(self, secret: str) -> str | None: ...

    async def sign_out(self, secret: str) -> None: ...


class Store(Accounts, Protocol):
    """A method that writes is one transaction, or raises StoreError."""

    async def snapshot(self, user: str) -> Snapshot: ...

    async def begin_extraction(self, user: str) -> Standing:
        """What to hand to `admit`. A user who is new gets enrolled."""

    async def admit(
        self,
        request: Request,
        verdicts: Sequence[Proposal | Discarded],
        refused: Collection[bytes],
        standing: Standing,
    ) -> Outcome:
        """Make candidates of the proposals, unless something was forgotten in the meantime."""

    async def record_failure(self, request: Request, reason: str) -> None: ...

    async def record_ambiguous(self, user: str, candidate: Candidate) -> None: ...

    async def accept(self, user: str, candidate_id: str) -> Saved | None:
        """None if the candidate is not this user's, is decided, or is overdue."""

    async def reject(self, user: str, candidate_id: str) -> bool: ...

    async def withdraw(self, user: str, candidate_id: str) -> None:
        """Expire a candidate before its time, if it is pending."""

    async def add(self, user: str, proposal: Proposal) -> Saved:
        """Save what the user typed. This, `edit` and `amend` raise Unkeepable if it is saved."""

    async def edit(self, user: str, preference_id: str, proposal: Proposal) -> Saved | None:
        """Forget a preference's words, and save these under its id. None if it is gone."""

    async def amend(self, user: str, candidate_id: str, proposal: Proposal) -> Candidate | None:
        """Expire a candidate, and put a new one in its place. None if it is not pending."""

    async def note_followed_up(self, user: str, preference_id: str) -> None: ...

    async def undo(self, user: str, edit: Edit) -> bool:
        """Forget what it added and restore what it erased. False if a later change rules it out."""

    async def forget(self, user: str, preference_id: str) -> Preference | None: ...

    async def forget_all(self, user: str) -> tuple[Preference, ...]:
        """Forget every preference and expire every candidate. Returns what was saved."""

    async def forget_talk(self, user: str) -> None:
        """Count a forgetting that erases nothing stored. Live conversations act on the count."""

    async def set_paused(self, user: str, paused: bool) -> None: ...

    async def events(
        self, user: str, *, request_id: str | None = None, turn_id: str | None = None
    ) -> list[StoredEvent]: ...

    async def listen(self, listener: Listener) -> None:
        """Tell it of every write from now on. Polling this finds what would else go unheard."""

    async def news(self, user: str, after_event_id: int) -> News: ...

    async def sweep(self) -> None:
        """Expire overdue candidates, erase plans that are long past, and drop old events."""

    async def scrub(self, patience: float) -> bool:
        """Remove erased words from a file. False if that is still owed after so many seconds."""

    async def backup(self, path: Path) -> None:
        """Write a private copy to a new file, without the words of pending candidates."""

    async def import_preferences(self, user: str, items: Sequence[Approved]) -> list[str | None]:
        """Save them, displacing nothing. For each, None or the reason why it was not saved."""
