"""The bodies of the routes for other bots. The OpenAPI document is made from these."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from oboete_memory.export import Format
from oboete_memory.lang import Lang
from oboete_memory.scribe import MAX_ID
from web.protocol.api import MemoryView
from web.protocol.events import Helpline

MAX_TEXT = 2000  # characters in one turn

Code = Literal[
    "bad_request",
    "bad_id",
    "no_user",
    "no_turn",
    "reused_id",
    "invalid_api_key",
    "not_found",
    "model_not_found",
    "too_slow",
    "too_large",
    "too_fast",
    "busy",
    "store",
]

STATUSES: dict[Code, int] = {
    "bad_request": 400,
    "bad_id": 400,
    "no_user": 400,
    "no_turn": 400,
    "reused_id": 400,
    "invalid_api_key": 401,
    "not_found": 404,
    "model_not_found": 404,
    "too_slow": 408,
    "too_large": 413,
    "too_fast": 429,
    "busy": 503,
    "store": 503,
}


def _printable(identifier: str) -> str:
    if not identifier.isprintable():
        raise ValueError("an id has only printable characters")
    return identifier


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("a turn has words")
    return text.strip()


Id = Annotated[str, Field(min_length=1, max_length=MAX_ID), AfterValidator(_printable)]


class _Body(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,  # A bot may well count its turns.
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class InConversation(_Body):
    conversation: Id
    """Any name, which stays the same for as long as the conversation lasts."""


class Turn(InConversation):
    turn_id: Id
    """New for each turn of the conversation, and the same on a retry."""
    text: Annotated[str, Field(min_length=1, max_length=MAX_TEXT), AfterValidator(_not_blank)]
    """The final transcript of all that the user said."""
    lang: Lang | None = None
    """By default that of the turn before, or else the server's."""
    wait: bool = True
    """If false, the answer comes before extraction has ended, and `due` gives the rest."""


class Played(InConversation):
    say_id: Id
    up_to: str | None = None
    """If they were cut short: the words that were played, from the start."""


class Reading(_Body):
    conversation: Id | None = None
    """Fits the prompt to what is being talked about there."""
    lang: Lang | None = None
    """Of the descriptions."""


class Exporting(_Body):
    format: Format = "json"


class Say(_Body):
    say: str | None = None
    """To be spoken word for word, and kept out of the bot's model."""
    say_id: str | None = None
    """To report them as played."""


class Help(_Body):
    """Where someone in danger can reach a person."""

    helplines: list[Helpline]
    emergency: str | None
    """Null when the user's region is unknown."""
    directory: str


class TurnAnswer(Say):
    handled: bool = False
    """The turn was about memory, and must stay out of the bot's model."""
    replaces_reply: bool = False
    """Play no reply of the bot's own: memory has handled the turn, or `say` is care's."""
    care: Literal["risk", "unsure", "none"] = "none"
    """Whether the user may be about to harm themselves."""
    help: Help | None = None
    """The numbers to show, if `say` gives one."""
    forgot: bool = False
    """The user has forgotten something since the last turn, so the bot must clear its history."""


class Receipt(_Body):
    counted: bool
    """False if it was reported before, or the user has spoken since."""


class Prompt(_Body):
    prompt: str
    """The saved items, as text for the bot's own instructions. Empty if there are none."""
    forgettings: int
    """Whenever this changes, the bot must clear all that it holds of the user's words."""


class UserMemory(Prompt, MemoryView):
    pass


class Error(_Body):
    message: str
    type: str
    param: None = None
    code: Code


class Failure(_Body):
    """The body of every refusal, in OpenAI's shape."""

    error: Error
