"""Edits to a Pipecat context. They are made in place, since the bot's tools share it."""

from itertools import takewhile

from pipecat.processors.aggregators.llm_context import (
    LLMContext,
    LLMContextMessage,
    standard_message_text,
)

HEADING = "Saved with the user's consent:\n\n"
"""Marks our message, also in a context that was copied or stored."""


def instruct(context: LLMContext, saved: str) -> None:
    """Put the saved items after the bot's system prompt, in place of the last ones."""
    messages = [each for each in context.messages if not _is_ours(each)]
    if saved:  # Some services would send a second system message in place of the bot's own.
        place = len(list(takewhile(lambda each: role_of(each) == "system", messages)))
        messages.insert(place, {"role": "developer", "content": HEADING + saved})
    context.set_messages(messages)


def instructions(context: LLMContext) -> list[LLMContextMessage]:
    """The bot's own messages, before the talk begins."""
    opening = takewhile(lambda each: role_of(each) in ("system", "developer"), context.messages)
    return [each for each in opening if not _is_ours(each)]


def drop_talk(context: LLMContext, given: list[LLMContextMessage]) -> None:
    """A developer message that was not `given` before the call may tell of the user."""
    context.set_messages(
        [each for each in instructions(context) if role_of(each) == "system" or each in given]
    )


def remove(context: LLMContext, messages: list[LLMContextMessage]) -> None:
    """These very ones: an earlier turn may have the same words."""
    unwanted = set(map(id, messages))
    context.set_messages([each for each in context.messages if id(each) not in unwanted])


def last_of(role: str, context: LLMContext) -> LLMContextMessage | None:
    return next((each for each in reversed(context.messages) if role_of(each) == role), None)


def role_of(message: LLMContextMessage) -> str | None:
    return message.get("role") if isinstance(message, dict) else None


def _is_ours(message: LLMContextMessage) -> bool:
    return role_of(message) == "developer" and standard_message_text(message).startswith(HEADING)
