"""What a call reports to whichever end carries it."""

from typing import Literal, Protocol

from agent.conversation.delivery import Delivery
from agent.voice.speech import Speech
from oboete_memory.dialogue import Turn

Source = Literal["chat", "care", "hearing", "speech", "message"]


class CallObserver(Protocol):
    def state_changed(self, state: Literal["listening", "thinking", "speaking"]) -> None: ...

    def hearing(self, turn_id: str, text: str) -> None:
        """A partial transcript."""

    def heard(self, turn: Turn, message_id: str | None = None) -> None: ...

    def speech_started(self, speech: Speech) -> None: ...

    def piece_started(self, text: str) -> None: ...

    def speech_ended(self, speech: Speech, interrupted: bool) -> None: ...

    def delivery_changed(self, delivery: Delivery) -> None: ...

    def parted(self) -> None:
        """Both have said goodbye, and nothing has followed."""

    def failed(self, source: Source, reason: str, message: str) -> None: ...
