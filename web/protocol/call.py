"""The line between a caller and the agent. A browser, a WAV file and a test are its ends."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from audio.pcm import Pcm
from oboete_memory.events import Event
from oboete_memory.lang import Lang
from oboete_memory.preferences import OWNER

MAX_TYPED_CHARACTERS = 2000


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Say(_Message):
    """Typed text, which does all that speech does."""

    type: Literal["say"] = "say"
    text: str = Field(min_length=1, max_length=MAX_TYPED_CHARACTERS)
    id: str | None = Field(default=None, max_length=64)  # comes back once the text is taken


class Read(_Message):
    """Read this pending candidate aloud."""

    type: Literal["read"] = "read"
    candidate_id: str = Field(max_length=64)


class Speed(_Message):
    type: Literal["speed"] = "speed"
    value: float = Field(ge=0.5, le=2)


class Patience(_Message):
    """Seconds to add to every wait for a speaker who pauses."""

    type: Literal["patience"] = "patience"
    value: float = Field(ge=0, le=3)


class Hold(_Message):
    """Push-to-talk: while the button is held, a pause does not end the turn."""

    type: Literal["hold"] = "hold"
    held: bool


class NewMicrophone(_Message):
    """What is heard next may be at another level, and still be the caller."""

    type: Literal["new_microphone"] = "new_microphone"


class HangUp(_Message):
    """End the conversation now. A line that closes without this may come back."""

    type: Literal["hang_up"] = "hang_up"


Message = Annotated[
    Say | Read | Speed | Patience | Hold | NewMicrophone | HangUp, Field(discriminator="type")
]
Send = Callable[[Event], None]


@dataclass(frozen=True)
class Caller:
    lang: Lang
    user_id: str = OWNER
    conversation_id: str | None = None  # of a dropped call to take up again
    time_zone: str | None = None


class Call(Protocol):
    """What an end of the line drives. No method blocks."""

    def hear(self, frame: Pcm) -> None:
        """Take the caller's next 20 ms, at HEARING_RATE, with gaps already filled."""

    def speak(self) -> Pcm:
        """Give the agent's next 20 ms, at SPEAKING_RATE. The end calls this every 20 ms."""

    def receive(self, message: Message) -> None: ...

    @property
    def settled(self) -> bool:
        """Whether the agent has nothing more to say, a due confirmation included."""


class Backend(BaseModel):
    """One side's model, as the page names it."""

    kind: Literal["embedded", "gemini", "openai"]
    model: str
    host: str | None = None  # where words go; None when they stay in this process
    problem: str | None = None  # what start-up found wrong, and what to do


class Readiness(BaseModel):
    """How far one language's models are."""

    state: Literal["absent", "downloading", "loading", "ready", "failed"]
    detail: str = ""  # the model in hand, or the failure
    done_bytes: int = 0
    total_bytes: int = 0


class Status(BaseModel):
    lang: Lang
    name: str  # the persona's
    readiness: Readiness
    # The embedded chat model alone. Calls work in any state: until it is ready, the listener talks.
    chat_model: Readiness = Readiness(state="ready")
    chat: Backend
    extractor: Backend
    store: Literal["file", "postgresql"] = "file"
    patience: float = 0  # with which a call begins


class CallService(Protocol):
    """The agent, as the line sees it."""

    def status(self, lang: Lang) -> Status: ...

    async def prepare(self, lang: Lang) -> None:
        """Fetch and load a language's models, once. Cancelling the wait does not stop the work."""

    def connect(self, caller: Caller, send: Send) -> AbstractAsyncContextManager[Call]:
        """Run a call, in a prepared language, for as long as the block lasts."""

    def dismiss(self, user_id: str) -> None:
        """End this user's dropped conversations, so that nothing of them stays in RAM."""
