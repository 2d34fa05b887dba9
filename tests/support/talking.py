"""A conversation in text. All that the agent says is heard to its end."""

from typing import Any
from uuid import uuid4

from agent.chat.persona import Persona
from agent.conversation.conversation import Conversation
from audio.lang import LANGUAGES
from oboete_memory.dialogue import Remark


class Talk:
    def __init__(self, conversation: Conversation, chat: Any, persona: Persona) -> None:
        self.conversation, self.chat, self._persona = conversation, chat, persona

    @property
    def prompt(self) -> Any:
        return self.chat.prompts[-1]

    @property
    def shown(self) -> str:
        return " ".join([*(each.text for each in self.prompt.history), *self.prompt.recalled])

    async def say(self, text: str, doubtful: bool = False) -> str:
        """The answer. With no text, the greeting."""
        conversation = self.conversation
        turn = await conversation.read(uuid4().hex, text, doubtful)
        if turn.for_memory:
            return self.play(await conversation.decide(turn))
        reply = (
            conversation.reply(turn, self._partner) if text else conversation.greet(self._partner)
        )
        if text:
            conversation.commit(turn)
        pieces = [piece async for piece in reply.pieces(print)]
        conversation.heard(reply, pieces)
        return LANGUAGES[conversation.lang].space.join(pieces)

    def play(self, remark: Remark | None) -> str:
        if not remark:
            return ""
        self.conversation.started(remark)
        self.conversation.dialogue.ended(remark, len(remark.parts), interrupted=False)
        return LANGUAGES[self.conversation.lang].space.join(remark.parts)

    async def _partner(self) -> tuple[Any, Persona]:
        return self.chat, self._persona
