"""Where the user is, as far as a time zone tells: it sets their clock, and their helplines."""

from dataclasses import dataclass
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from agent.conversation.care.helplines import region_of


@dataclass(frozen=True)
class Whereabouts:
    region: str | None = None
    zone: ZoneInfo | None = None  # None is this machine's

    @classmethod
    def of(cls, time_zone: str | None, region: str | None = None) -> Self:
        zone = ZoneInfo(time_zone) if time_zone and time_zone in _zones() else None
        return cls(region or region_of(time_zone), zone)


UNKNOWN = Whereabouts()


@cache
def _zones() -> set[str]:
    return available_timezones()
