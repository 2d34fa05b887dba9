"""The things that the agent says: where the words of each come from, and what it reports."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from agent.chat.apology import apology
from agent.chat.model import ChatError, ChatModel, Utterance
from agent.conversation import Conversation
from agent.stopwatch import Stopwatch
from audio.languages import LANGUAGES
from audio.playout import Playout
from audio.speakable import Splitter
from memory.dialogue import Line
from web.events import Announcement, Confirmation, Failure, ReplyFinished, ReplyStarted


class Speech:
    """One thing said. Late work for it lands in its own playout, which nobody plays any more."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._forgettings = conversation.dialogue.forgettings
        self.playout = Playout()
        self.stopwatch = Stopwatch()

    @property
    def played(self) -> str:
        return LANGUAGES[self._conversation.caller.lang].space.join(self.playout.played)

    @property
    def resumable(self) -> bool:
        return True

    @property
    def stale(self) -> bool:
        """Whether it may rest on something that has since been forgotten."""
        return self._forgettings != self._conversation.dialogue.forgettings

    @property
    def asks(self) -> bool:
        return self.playout.last_piece.rstrip('"”」)）').endswith(("?", "？", "か。"))

    def pieces(self) -> AsyncGenerator[str, None]:
        raise NotImplementedError

    def started(self) -> None:
        raise NotImplementedError

    def ended(self, interrupted: bool) -> None:
        """Called only if it had started."""
        raise NotImplementedError


class Greeting(Speech):
    def __init__(self, conversation: Conversation, text: str) -> None:
        super().__init__(conversation)
        self._text = text

    async def pieces(self) -> AsyncGenerator[str, None]:
        splitter = Splitter(self._conversation.caller.lang)
        for piece in splitter.feed(self._text) + splitter.flush():
            yield piece

    def started(self) -> None:
        self._conversation.emit(Announcement(event="announcement_started"))

    def ended(self, interrupted: bool) -> None:
        if self.played and not self.stale:
            self._conversation.record(Utterance("assistant", self.played))
        self._conversation.emit(
            Announcement(event="announcement_finished", text=self.played, interrupted=interrupted)
        )


class Reply(Speech):
    """The chat model's answer to a turn, or an apology for the lack of one."""

    def __init__(
        self, conversation: Conversation, chat: ChatModel, turn_id: str, text: str, watch: Stopwatch
    ) -> None:
        super().__init__(conversation)
        self._chat = chat
        self._turn_id = turn_id
        self._prompt = conversation.prompt(text)
        self._own_pieces = 0
        self.stopwatch = watch

    async def pieces(self) -> AsyncGenerator[str, None]:
        try:
            async with aclosing(self._from_model()) as pieces:
                async for piece in pieces:
                    self.stopwatch.lap("first_clause")
                    self._own_pieces += 1
                    yield piece
            if not self._own_pieces:
                raise ChatError("empty", "The chat model's reply held nothing that can be spoken.")
        except Exception as fault:  # Whatever it is, the call goes on. Its text may be private.
            unexpected = f"The chat model failed ({type(fault).__name__})."
            error = fault if isinstance(fault, ChatError) else ChatError("unavailable", unexpected)
            self._conversation.emit(Failure(source="chat", reason=error.reason, message=str(error)))
            yield apology(self._prompt.lang, error.reason)

    def afresh(self) -> "Reply":
        """The same turn's reply, from what the conversation holds now."""
        text = self._prompt.history[-1].text
        return Reply(self._conversation, self._chat, self._turn_id, text, self.stopwatch)

    async def _from_model(self) -> AsyncGenerator[str, None]:
        splitter = Splitter(self._prompt.lang)
        async with aclosing(self._chat.reply(self._prompt)) as chunks:
            async for chunk in chunks:
                self.stopwatch.lap("first_token")
                for piece in splitter.feed(chunk):
                    yield piece
        for piece in splitter.flush():
            yield piece

    def started(self) -> None:
        self._conversation.emit(ReplyStarted(turn_id=self._turn_id, stages=self.stopwatch.stages))

    def ended(self, interrupted: bool) -> None:
        own = LANGUAGES[self._prompt.lang].space.join(self.playout.played[: self._own_pieces])
        if own and not self.stale:
            self._conversation.record(Utterance("assistant", own))
        self._conversation.emit(
            ReplyFinished(turn_id=self._turn_id, text=self.played, interrupted=interrupted)
        )


class MemoryLine(Speech):
    """Words of the memory dialogue. None of them enters the chat history."""

    def __init__(self, conversation: Conversation, line: Line, turn_id: str | None = None) -> None:
        super().__init__(conversation)
        self.line = line
        self._turn_id = turn_id  # of the turn that it answers

    @property
    def resumable(self) -> bool:
        return self.line.candidate_id is None

    @property
    def stale(self) -> bool:
        return self._conversation.dialogue.is_stale(self.line)

    @property
    def asks(self) -> bool:
        return self.line.asks

    async def pieces(self) -> AsyncGenerator[str, None]:
        for part in self.line.parts:
            yield part

    def started(self) -> None:
        emit, candidate_id = self._conversation.emit, self.line.candidate_id
        self._conversation.dialogue.started(self.line)
        if self._turn_id:
            emit(ReplyStarted(turn_id=self._turn_id, stages={}))
        elif candidate_id:
            emit(Confirmation(event="confirmation_started", candidate_id=candidate_id))
        else:
            emit(Announcement(event="announcement_started"))

    def ended(self, interrupted: bool) -> None:
        emit, candidate_id, text = self._conversation.emit, self.line.candidate_id, self.played
        self._conversation.dialogue.ended(self.line, self.playout.whole_pieces, interrupted)
        if self._turn_id:
            emit(ReplyFinished(turn_id=self._turn_id, text=text, interrupted=interrupted))
        elif candidate_id:
            event = "confirmation_interrupted" if interrupted else "confirmation_finished"
            emit(Confirmation(event=event, candidate_id=candidate_id, text=text))
        else:
            emit(Announcement(event="announcement_finished", text=text, interrupted=interrupted))
