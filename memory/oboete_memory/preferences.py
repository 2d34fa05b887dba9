"""The shapes that a wish takes on its way to being remembered."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Literal

Status = Literal["pending", "accepted", "rejected", "expired"]

OWNER = "owner"
"""The user that everything belongs to until other users are added."""

CANDIDATE_LIFETIME = timedelta(minutes=10)

PLAN_LIFETIME = timedelta(days=7)  # after its day
_LAST_ZONE = timezone(timedelta(hours=-12))


@dataclass(frozen=True)
class Proposal:
    """An extractor's item that has passed the checks."""

    key: str
    value: str
    evidence: str
    day: date | None = None  # of a plan


@dataclass(frozen=True)
class Candidate:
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
class Preference:
    """What the user approved."""

    id: str
    key: str
    value: str
    evidence: str
    candidate_id: str
    accepted_at: datetime
    day: date | None = None
    followed_up: bool = False  # The user has been asked how this plan went.


def earliest_day_kept(now: datetime) -> date:
    """No user's zone is stored, so a plan stays until its week has ended everywhere on Earth."""
    return now.astimezone(_LAST_ZONE).date() - PLAN_LIFETIME
