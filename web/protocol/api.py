"""The bodies of the page's HTTP routes. docs/api.md says which route takes and gives which."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from oboete_memory.export import Format
from oboete_memory.lang import Lang
from web.protocol.call import Status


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


class PageStatus(Status):
    user: str
    phrases: Phrases
    ice_servers: list[IceServer]  # their credentials expire, so ask again before each call


class SavedView(BaseModel):
    id: str
    key: str
    value: str
    description: str  # in plain words, in the language asked for
    evidence: str
    accepted_at: datetime


class PendingView(BaseModel):
    candidate_id: str
    key: str
    value: str
    description: str
    evidence: str
    seconds_left: float  # relative, since the page's clock may be wrong
    displaces: list[str]  # descriptions of what saving it would erase


class MemoryView(BaseModel):
    pending: list[PendingView]
    saved: list[SavedView]
    paused: bool
