"""The bodies of the page's HTTP routes. docs/api.md says which route takes and gives which."""

from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, ConfigDict, Field

from oboete_memory.export import Format
from oboete_memory.lang import Lang
from web.protocol.call import Status

TIME_ZONES = available_timezones()


class _Request(BaseModel):
    # Unknown fields pass, since WebRTC clients add their own to an offer.
    model_config = ConfigDict(frozen=True, strict=True)


class SignIn(_Request):
    token: str = Field(min_length=1, max_length=200)


class Prepare(_Request):
    lang: Lang


class Offer(_Request):
    sdp: str
    type: Literal["offer"]
    lang: Lang | None = None
    time_zone: str | None = Field(default=None, max_length=64)  # for the clock and helplines
    conversation_id: str | None = Field(default=None, max_length=64)


class Paused(_Request):
    paused: bool


class Typed(_Request):
    """The user's own words for an item. Memory judges them, so that a refusal can say why."""

    value: str
    lang: Lang | None = None
    time_zone: str | None = Field(default=None, max_length=64)  # for a plan's date
    may_displace: list[str] | None = None  # the ids of all that it may erase; None for any

    @property
    def zone(self) -> ZoneInfo | None:
        """As in a call, a zone that is not known here counts as this machine's."""
        return ZoneInfo(self.time_zone) if self.time_zone and self.time_zone in TIME_ZONES else None


class Addition(Typed):
    key: str


class Query(BaseModel):
    """What a GET may ask for."""

    lang: Lang | None = None
    format: Format = "json"


class Answer(BaseModel):
    sdp: str
    type: Literal["answer"] = "answer"


class Problem(BaseModel):
    """The body of every refusal."""

    reason: str  # a fixed word, for programs and translations
    message: str  # in English; never repeats the request


class IceServer(BaseModel):
    """As `RTCPeerConnection` takes it."""

    urls: str
    username: str = ""
    credential: str = ""


class Phrases(BaseModel):
    accept: list[str]
    reject: list[str]


class Choice(BaseModel):
    value: str
    description: str


class KindView(BaseModel):
    """What a page needs of a kind of memory, to browse it and to ask for one."""

    key: str
    label: str | None  # of a policy's own kind; a page has its own words for the built-in ones
    choices: list[Choice]  # empty for free text
    max_length: int
    only_one: bool
    is_clause: bool  # a whole clause of the user's, which may have been overheard
    is_dated: bool


class Lifetimes(BaseModel):
    expiry_minutes: float  # of a candidate
    plan_days: int  # after its day
    event_days: int


class PageStatus(Status):
    user: str
    phrases: Phrases
    kinds: list[KindView]
    lifetimes: Lifetimes
    ice_servers: list[IceServer]  # their credentials expire, so ask again before each call


class SavedView(BaseModel):
    id: str
    candidate_id: str  # the one that it came from
    key: str
    label: str | None  # as in `KindView`, which lists only the kinds that are in use
    value: str
    description: str  # in plain words, in the language asked for
    evidence: str
    day: date | None  # of a plan
    accepted_at: datetime


class PendingView(BaseModel):
    candidate_id: str
    key: str
    value: str
    description: str
    evidence: str
    day: date | None
    seconds_left: float  # relative, since the page's clock may be wrong
    displaces: list[str]  # descriptions of what saving it would erase


class DisplacementProblem(Problem):
    displaces: list[SavedView]


class MemoryView(BaseModel):
    pending: list[PendingView]
    saved: list[SavedView]
    paused: bool
