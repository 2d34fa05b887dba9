"""The one interface to storage, and the records that cross it.

Nothing in this package imports pydantic: `oboete memory` has to start quickly.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from memory.preferences import Candidate, Preference, Proposal

EVENT_LIFETIME = timedelta(days=30)

Clock = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


class StoreError(Exception):
    """The memory file could not be used, and nothing was changed. The message names the file.

    `reason` is one of full, locked, damaged, foreign, newer and unavailable.
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class UserError(ValueError):
    """Not a name that a user can have. The message says why."""


@dataclass(frozen=True)
class Snapshot:
    pending: tuple[Candidate, ...] = ()  # oldest first
    saved: tuple[Preference, ...] = ()  # newest first
    paused: bool = False
    forgettings: int = 0  # rises with every forget and undo, in any process


@dataclass(frozen=True)
class Saved:
    """The receipt for an acceptance, and the only remaining copy of what it displaced."""

    preference: Preference
    displaced: Preference | None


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
class User:
    user_id: str  # the name given to `add_user`
    created_at: datetime
    can_sign_in: bool


class Store(Protocol):
    """A method that writes is one transaction, or raises StoreError."""

    async def snapshot(self, user: str) -> Snapshot: ...

    async def begin_extraction(self, user: str) -> int | None:
        """The count of forgettings to hand to `admit`, or None while the user has paused memory."""

    async def admit(
        self,
        request: Request,
        verdicts: Sequence[Proposal | Discarded],
        refused: Collection[bytes],
        forgettings: int,
    ) -> Outcome:
        """Make candidates of the proposals, unless something was forgotten in the meantime."""

    async def record_failure(self, request: Request, reason: str) -> None: ...

    async def record_ambiguous(self, user: str, candidate: Candidate) -> None: ...

    async def accept(self, user: str, candidate_id: str) -> Saved | None:
        """None if the candidate is not this user's, is decided, or is overdue."""

    async def reject(self, user: str, candidate_id: str) -> bool: ...

    async def undo(self, user: str, saved: Saved) -> bool:
        """Forget what was saved and restore what it displaced. False if it is already gone."""

    async def forget(self, user: str, preference_id: str) -> Preference | None: ...

    async def forget_all(self, user: str) -> tuple[Preference, ...]:
        """Forget every preference and expire every candidate. Returns what was saved."""

    async def set_paused(self, user: str, paused: bool) -> None: ...

    async def events(
        self, user: str, *, request_id: str | None = None, turn_id: str | None = None
    ) -> list[StoredEvent]: ...

    async def news(self) -> list[StoredEvent]:
        """Everyone's events since the last call, whichever process wrote them."""

    async def changed_elsewhere(self) -> bool:
        """Whether another process has written since the last call."""

    async def sweep(self) -> None:
        """Expire overdue candidates, and drop old events."""

    async def scrub(self, patience: float) -> bool:
        """Remove erased words from the disk. False if that is still owed after so many seconds."""

    async def add_user(self, name: str) -> str:
        """A new sign-in token, kept only as a hash. It replaces any earlier one of that user."""

    async def users(self) -> list[User]: ...

    async def user_for_token(self, token: str) -> str | None: ...

    async def revoke(self, name: str) -> bool: ...

    async def remove_user(self, name: str) -> bool: ...
