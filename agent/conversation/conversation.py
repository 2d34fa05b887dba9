"""One conversation, in text: its history, its dealings with memory, and its care.

A call adds sound and timing to it, and the gateway adds HTTP. Neither has rules of its own about
what is remembered, forgotten, said to a user in danger, or shown to the chat model.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from typing import Self
from uuid import uuid4
from weakref import WeakSet

from agent.chat.model import ChatError, ChatModel, Prompt, Utterance
from agent.chat.persona import Persona, greeting
from agent.conversation.care.carer import Care, Carer
from agent.conversation.reply import Reply, Words
from agent.lang import language
from oboete_memory.dialogue import Dialogue, Remark, Turn
from oboete_memory.events import Event
from oboete_memory.lang import Lang
from oboete_memory.service import Memory

DECISION_DELAY = 1.1
"""Seconds for which a turn that memory answers stays open, in case "…no, wait" follows."""

REMIND_EVERY = timedelta(hours=3)

_LONGEST_HISTORY = 200  # utterances; more than any backend is shown
_IN_OWN_WORDS = ("forget", "remember_private", "remember_other", "near_miss")

Partner = Callable[[], Awaitable[tuple[ChatModel, Persona]]]
"""Gives what answers, once it is loaded. Care does not wait for it."""


class Conversation:
    dialogue: Dialogue

    def __init__(self, memory: Memory, carer: Carer, user_id: str, lang: Lang) -> None:
        self.id = uuid4().hex
        self.user_id = user_id
        self.lang: Lang = lang
        self.send: Callable[[Event], None] | None = None  # while someone listens
        self.on_forgetting: Callable[[], None] = lambda: None
        self._carer = carer
        self._now = memory.now
        self._reminded_at = memory.now()
        self._history: list[tuple[Turn | None, Utterance]] = []
        self._replies: WeakSet[Reply] = WeakSet()
        self._refused: Turn | None = None  # by the chat model
        self._refusals = 0  # in a row
        self._owed: Remark | None = None  # The user may speak before it starts, and must hear it.

    @classmethod
    @asynccontextmanager
    async def open(
        cls, memory: Memory, care: Care, user_id: str, lang: Lang, region: str | None = None
    ) -> AsyncIterator[Self]:
        conversation = cls(memory, Carer(care, lang, region), user_id, lang)
        opening = Dialogue.open(memory, user_id, lang, conversation.emit, conversation._forget)
        async with opening as conversation.dialogue:
            yield conversation

    def emit(self, event: Event) -> None:
        if self.send:
            self.send(event)

    async def read(self, turn_id: str, text: str, doubtful: bool = False) -> Turn:
        """Care comes before memory: a yes to its question, or "remember that I want to die"."""
        turn = await self.dialogue.read(turn_id, text, doubtful)
        if turn.for_memory and turn.meaning.intent in _IN_OWN_WORDS:
            level = (await asyncio.shield(self._carer.assess(turn))).level
            # A request to forget is not refused on a mere doubt.
            turn.for_memory = (
                level != "risk" if turn.meaning.intent == "forget" else level == "none"
            )
        elif self._carer.state.awaits_answer and turn.meaning.intent in ("yes", "no", "filler"):
            turn.for_memory = False
        return turn

    # Turns that the chat model answers

    def greet(self, partner: Partner) -> Reply:
        async def words() -> AsyncGenerator[str, None]:
            _, persona = await partner()
            yield greeting(persona, self.lang, self.dialogue.profile(), self._now().astimezone())

        return self._reply(None, words)

    def reply(self, turn: Turn, partner: Partner) -> Reply:
        """It may be asked for before the turn is committed, and dropped."""
        reply = self._reply(turn, lambda: self._ask(partner, turn))
        if self._now() - self._reminded_at >= REMIND_EVERY:
            reply.afterword = language(self.lang).care.reminder
        return reply

    def commit(self, turn: Turn) -> None:
        async def raised_no_concern() -> bool:
            assessment = await asyncio.shield(self._carer.assess(turn))
            return assessment.level == "none" and not assessment.say

        self._record(turn, Utterance("user", turn.text))
        self._carer.commit(turn)
        self.dialogue.observe(turn, raised_no_concern)

    def heard(self, reply: Reply, pieces: list[str]) -> None:
        """Only what was played, or sent, enters the history."""
        if reply.afterword in pieces:
            self._reminded_at = self._now()
        if text := reply.own_words(pieces):
            self._carer.heard(text)
            if not reply.stale:
                self._record(reply.turn, Utterance("assistant", text))

    def _reply(self, turn: Turn | None, words: Words) -> Reply:
        self._replies.add(reply := Reply(turn, words, self.lang, self._carer))
        return reply

    def _record(self, turn: Turn | None, utterance: Utterance) -> None:
        if not turn or turn is not self._refused:
            self._history.append((turn, utterance))
        if len(self._history) > _LONGEST_HISTORY:  # Half at once spares a model's prompt cache.
            del self._history[: _LONGEST_HISTORY // 2]

    async def _ask(self, partner: Partner, turn: Turn) -> AsyncGenerator[str, None]:
        try:
            chat, persona = await partner()
            earlier = (utterance for of, utterance in self._history if of is not turn)
            prompt = Prompt(
                lang=self.lang,
                persona=persona,
                profile=self.dialogue.profile(turn),
                history=(*earlier, Utterance("user", turn.text)),
                now=self._now().astimezone(),
                concerned=self._carer.state.referrals > 0,
            )
            async with aclosing(chat.reply(prompt)) as chunks:
                async for chunk in chunks:
                    yield chunk
            self._refusals = 0
        except ChatError as error:
            if error.reason in ("blocked", "bad_request"):
                self._withdraw(turn)
            raise
        except Exception as fault:  # Whatever it is, the talk goes on. Its text may be private.
            message = f"The chat model failed ({type(fault).__name__})."
            raise ChatError("unavailable", message) from None

    def _withdraw(self, turn: Turn) -> None:
        """Left in the history, refused words would have every later turn refused too."""
        self._refused = turn
        self._refusals += 1
        cause_is_earlier = self._refusals > 1
        self._history = [
            each for each in self._history if each[0] is not turn and not cause_is_earlier
        ]

    # What memory says

    async def decide(self, turn: Turn) -> Remark | None:
        """Commit a turn that memory answers."""
        remark = await self.dialogue.answer(turn)
        if remark and remark.reports_a_write:
            self._owed = remark
        return remark

    def due(self, besides: Remark | None = None) -> Remark | None:
        """What memory has to say, unasked, at the next pause."""
        if self._owed and self.dialogue.is_stale(self._owed):
            self._owed = None
        if self._owed and self._owed is not besides:
            return self._owed
        return self.dialogue.offer(only_if_requested=self._carer.state.concerned)

    def started(self, remark: Remark) -> None:
        if remark is self._owed:
            self._owed = None
        self.dialogue.started(remark)

    def _forget(self) -> None:
        """Any earlier utterance may paraphrase what has been forgotten, so none is spared."""
        self._history.clear()
        self._refused = None
        for reply in self._replies:
            reply.stale = True
        self.on_forgetting()
