"""What outlasts a dropped connection: the chat history, and the dialogue with memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Self
from uuid import uuid4

from agent.chat.model import Prompt, Utterance
from agent.persona import Persona
from memory.dialogue import Dialogue
from memory.events import Event
from memory.service import Memory
from web.line import Caller, Send

_LONGEST_HISTORY = 200  # more than any backend is shown


class Conversation:
    dialogue: Dialogue

    def __init__(self, caller: Caller, persona: Persona) -> None:
        self.id = uuid4().hex
        self.caller = caller
        self.persona = persona
        self.send: Send | None = None  # while a call carries it
        self._history: list[Utterance] = []
        self._forgettings = 0

    @classmethod
    @asynccontextmanager
    async def open(cls, caller: Caller, persona: Persona, memory: Memory) -> AsyncIterator[Self]:
        conversation = cls(caller, persona)
        async with Dialogue.open(
            memory, caller.user_id, caller.lang, conversation.emit
        ) as dialogue:
            conversation.dialogue = dialogue
            yield conversation

    def emit(self, event: Event) -> None:
        if self.send:
            self.send(event)

    def record(self, utterance: Utterance) -> None:
        history = self._current_history()
        history.append(utterance)
        if len(history) > _LONGEST_HISTORY:
            del history[: _LONGEST_HISTORY // 2]

    def prompt(self, text: str) -> Prompt:
        """What the chat model is given, to answer a turn that is not yet recorded."""
        return Prompt(
            lang=self.caller.lang,
            persona=self.persona,
            profile=self.dialogue.profile(text),
            history=(*self._current_history(), Utterance("user", text)),
            now=datetime.now().astimezone(),
        )

    def _current_history(self) -> list[Utterance]:
        # Any earlier line may paraphrase what has been forgotten, so none is spared.
        if self._forgettings != self.dialogue.forgettings:
            self._forgettings = self.dialogue.forgettings
            self._history.clear()
        return self._history
