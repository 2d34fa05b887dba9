"""The boundary that every chat backend stands behind."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from agent.chat.persona import Persona
from agent.lang import language
from oboete_memory.lang import Lang
from oboete_memory.preferences import Preference
from oboete_memory.profile import Profile

Reason = Literal[
    "timeout",
    "unreachable",
    "bad_key",
    "bad_model",
    "bad_request",
    "rate_limited",
    "unavailable",
    "blocked",
    "empty",
    "cut_off",
]

Confided = Literal["request", "name"]
"""A request to remember, or the bare giving of a name. Memory speaks next."""


class ChatError(Exception):
    """A model failed. The message says what to do, and holds no key and nobody's words."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True)
class Utterance:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Prompt:
    lang: Lang
    persona: Persona
    profile: Profile
    history: tuple[Utterance, ...]  # ends with the user; either role may come twice in a row
    now: datetime  # in the user's zone
    concerned: bool = False  # The user has shown signs of danger in this conversation.
    # What the user said earlier in the call that bears on this turn, as they last corrected it.
    # The closest in meaning is first.
    recalled: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()  # subjects that the user does not want to talk about
    saved: tuple[Preference, ...] = ()  # facts and plans that bear on this turn, the closest first
    avoided: tuple[str, ...] = ()  # the profile's, less any that the user has just brought up
    confided: Confided | None = None
    conversation: str = ""  # its id
    first_words_within: float | None = None  # seconds, where whoever asks would give up


class ChatModel(Protocol):
    def expect(self, prompt: Prompt) -> None:
        """A prompt that begins like this one will follow: get ready, in the background.

        Its history is empty when a call starts or ends, and may end with either speaker.
        """

    def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        """Stream the reply or raise ChatError, in bounded time. Closing it stops the work."""


_APOLOGIES: dict[Reason, str] = {
    "unreachable": "later",
    "rate_limited": "later",
    "unavailable": "later",
    "bad_key": "settings",
    "bad_model": "settings",
    "blocked": "blocked",
}


def apology(lang: Lang, reason: Reason) -> str:
    """What is said aloud when a model fails. The page shows the ChatError's own message."""
    return language(lang).apologies[_APOLOGIES.get(reason, "again")]
