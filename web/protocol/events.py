"""What a call reports, beside memory's own events."""

from typing import Literal

from pydantic import BaseModel, Field

from oboete_memory.events import Event


class CallStarted(Event):
    event: Literal["call_started"] = "call_started"
    conversation_id: str  # offer this again after a dropped connection
    resumed: bool
    server: str | None = None  # among several, the one to name in `?server=` from now on


class StateChanged(Event):
    event: Literal["state"] = "state"
    state: Literal["listening", "thinking", "speaking"]


class Transcript(Event):
    """A later one with the same `turn_id` replaces it. An empty partial withdraws the turn."""

    event: Literal["transcript_partial", "transcript_final"]
    turn_id: str
    text: str
    message_id: str | None = None  # of the typed message that made the turn
    continues: str | None = None  # the turn whose words this one begins with, and replaces


class ReplyStarted(Event):
    """The reply's first sound, with the milliseconds that each stage took before it."""

    event: Literal["reply_started"] = "reply_started"
    turn_id: str
    stages: dict[str, float]


class ReplyFinished(Event):
    event: Literal["reply_finished"] = "reply_finished"
    turn_id: str
    text: str  # what was really played
    interrupted: bool


class Confirmation(Event):
    event: Literal["confirmation_started", "confirmation_finished", "confirmation_interrupted"]
    candidate_id: str
    text: str = ""  # what was really played


class Announcement(Event):
    """The agent spoke unasked, as in its greeting."""

    event: Literal["announcement_started", "announcement_finished"]
    text: str = ""  # what was really played
    interrupted: bool = False


class Caption(Event):
    """The next piece of whatever the agent is saying has begun to play."""

    event: Literal["caption"] = "caption"
    text: str


class VoiceChanged(Event):
    """The user asked, in words, for another voice, or for more or less time."""

    event: Literal["voice_changed"] = "voice_changed"
    speed: float = Field(ge=0.5, le=2)
    patience: float = Field(default=0, ge=0, le=3)


class Goodbye(Event):
    """Both have said goodbye, and nothing has followed. The caller may hang up."""

    event: Literal["goodbye"] = "goodbye"


class Helpline(BaseModel):
    name: str
    number: str  # as written, such as "0120-279-338" or "116 123"
    takes_texts: bool
    region: str  # an ISO 3166 code


class Help(Event):
    """Where someone in danger can reach a person."""

    event: Literal["help"] = "help"
    helplines: list[Helpline]  # may be empty
    emergency: str | None  # None when the region is unknown
    directory: str  # an https address


class Failure(Event):
    event: Literal["error"] = "error"
    source: Literal["care", "chat", "hearing", "speech", "memory", "message", "server"]
    reason: str  # a fixed word, for programs and translations
    message: str  # in English; never the user's words
