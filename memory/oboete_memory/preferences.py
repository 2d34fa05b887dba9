"""The shapes that a wish takes on its way to being remembered."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from typing import TYPE_CHECKING, Literal

from oboete_memory.kinds import Kind
from oboete_memory.policy import DEFAULT, Policy

Status = Literal["pending", "accepted", "rejected", "expired"]

OWNER = "owner"
"""The user that everything belongs to until other users are added."""

_LAST_ZONE = timezone(timedelta(hours=-12))


@dataclass(frozen=True)
class Keyed:
    """It carries the policy of the memory that it came from, which says what its key means."""

    policy: Policy = field(default=DEFAULT, kw_only=True, compare=False, repr=False)

    if TYPE_CHECKING:

        @property
        def key(self) -> str: ...

    @property
    def kind(self) -> Kind:
        return self.policy.kind(self.key)


@dataclass(frozen=True)
class Proposal(Keyed):
    """An extractor's item that has passed the checks."""

    key: str
    value: str
    evidence: str
    day: date | None = None  # of a plan


@dataclass(frozen=True)
class Candidate(Keyed):
    """A pending proposal, waiting for the user's decision."""

    candidate_id: str
    request_id: str
    source_turn_id: str
    key: str
    value: str
    evidence: str
    expires_at: datetime
    day: date | None = None


@dataclass(frozen=True)
class Preference(Keyed):
    """What the user approved."""

    id: str
    key: str
    value: str
    evidence: str
    candidate_id: str
    accepted_at: datetime
    day: date | None = None
    followed_up: bool = False  # The user has been asked how this plan went.


def earliest_day_kept(now: datetime, policy: Policy) -> date:
    """No user's zone is stored, so a plan stays until its time is up everywhere on Earth."""
    return now.astimezone(_LAST_ZONE).date() - timedelta(days=policy.retention.plan_days)
