"""The conversation's words on their way to being played, each with its own playout."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from agent.conversation.conversation import Conversation
from agent.conversation.delivery import Delivery
from agent.conversation.reply import OnFailure, Reply
from agent.voice.stopwatch import Stopwatch
from audio.lang import LANGUAGES
from audio.playout import Playout
from oboete_memory.dialogue import Remark


class Speech:
    """One thing said. Late work for it lands in its own playout, which nobody plays any more."""

    candidate_id: str | None = None  # of what it reads out. A read-out never resumes.

    def __init__(self, conversation: Conversation, turn_id: str | None) -> None:
        self._conversation = conversation
        self._space = LANGUAGES[conversation.lang].space
        self.turn_id = turn_id  # of the turn that it answers
        self.playout = Playout()
        self.stopwatch = Stopwatch()

    @property
    def played(self) -> str:
        return self._space.join(self.playout.played)

    @property
    def delivery(self) -> Delivery:
        return self._conversation.controls.delivery or Delivery()

    @property
    def asks(self) -> bool:
        return self.playout.last_piece.rstrip('"”」)）').endswith(("?", "？", "か。"))

    @property
    def stale(self) -> bool:
        """Whether it may rest on something that has since been decided or forgotten."""
        raise NotImplementedError

    def pieces(self, failed: OnFailure) -> AsyncGenerator[str, None]:
        raise NotImplementedError

    def started(self) -> None:
        """Its first sound is playing."""

    def ended(self, interrupted: bool) -> None:
        """Called only if it had started."""


class SpokenReply(Speech):
    """The greeting, the chat model's answer to a turn, or an apology for the lack of one."""

    def __init__(self, conversation: Conversation, reply: Reply, stopwatch: Stopwatch) -> None:
        super().__init__(conversation, reply.turn.id if reply.turn else None)
        self.reply = reply
        self.stopwatch = stopwatch
        reply.on_first_words = lambda: stopwatch.lap("first_token")

    @property
    def delivery(self) -> Delivery:
        return (self.reply.by_rote and self.reply.by_rote.delivery) or super().delivery

    @property
    def stale(self) -> bool:
        return self.reply.stale

    async def pieces(self, failed: OnFailure) -> AsyncGenerator[str, None]:
        async with aclosing(self.reply.pieces(failed)) as pieces:
            async for piece in pieces:
                self.stopwatch.lap("first_clause")
                yield piece

    def ended(self, interrupted: bool) -> None:
        self._conversation.heard(self.reply, self.playout.played)


class SpokenRemark(Speech):
    """Words of the memory dialogue. None of them enters the chat history."""

    def __init__(self, conversation: Conversation, remark: Remark, turn_id: str | None) -> None:
        super().__init__(conversation, turn_id)
        self._remark = remark
        self.candidate_id = remark.candidate_id

    @property
    def stale(self) -> bool:
        return self._conversation.dialogue.is_stale(self._remark)

    @property
    def asks(self) -> bool:
        return self._remark.asks

    async def pieces(self, failed: OnFailure) -> AsyncGenerator[str, None]:
        for part in self._remark.parts:
            yield part

    def started(self) -> None:
        self._conversation.started(self._remark)

    def ended(self, interrupted: bool) -> None:
        self._conversation.dialogue.ended(self._remark, self.playout.whole_pieces, interrupted)
