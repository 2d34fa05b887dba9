"""One conversation, in text: its history, its dealings with memory, and its care.

A call adds sound and timing to it, and the gateway adds HTTP. Neither has rules of its own about
what is remembered, forgotten, said to a user in danger, or shown to the chat model.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self
from uuid import uuid4
from weakref import WeakKeyDictionary, WeakSet

from agent.chat.model import ChatError, ChatModel, Prompt
from agent.chat.persona import Persona
from agent.conversation.care.carer import Care, Carer
from agent.conversation.confiding import confided_in
from agent.conversation.controls import Controls
from agent.conversation.reply import Reply, Rote, Words
from agent.conversation.saved.acquaintance import Acquaintance
from agent.conversation.thread import Thread, View
from agent.conversation.whereabouts import UNKNOWN, Whereabouts
from agent.lang import language
from oboete_memory.dialogue import Dialogue, Remark, Turn
from oboete_memory.events import Event
from oboete_memory.lang import Lang
from oboete_memory.profile import Profile
from oboete_memory.service import Memory, StoreError

DECISION_DELAY = 1.1
"""Seconds for which a turn that memory answers stays open, in case "…no, wait" follows."""

REMIND_EVERY = timedelta(hours=3)

Partner = Callable[[], Awaitable[tuple[ChatModel, Persona]]]
"""Gives what answers, once it is loaded. Care does not wait for it."""


class Conversation:
    dialogue: Dialogue

    def __init__(
        self, memory: Memory, care: Care, user_id: str, lang: Lang, whereabouts: Whereabouts
    ) -> None:
        self.id = uuid4().hex
        self.user_id = user_id
        self.lang: Lang = lang
        self.controls = Controls(lang)
        self.first_words_within: float | None = None
        self.send: Callable[[Event], None] | None = None  # while someone listens
        self.on_forgetting: Callable[[], None] = lambda: None
        self._thread = Thread(lang, care.interpreter)
        self._carer = Carer(care, lang, whereabouts.region, self._thread.sense)
        self._clock, self._zone = memory.now, whereabouts.zone
        self._memory = memory
        self._acquaintance = Acquaintance(lang, care.interpreter, self._now)
        self._writes: set[asyncio.Task[None]] = set()
        self._reminded_at = memory.now()
        self._partner: tuple[ChatModel, Persona] | None = None  # once it has been met
        self._replies: WeakSet[Reply] = WeakSet()
        self._rotes: WeakKeyDictionary[Turn, Rote | None] = WeakKeyDictionary()
        self._owed: Remark | None = None  # The user may speak before it starts, and must hear it.

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        memory: Memory,
        care: Care,
        user_id: str,
        lang: Lang,
        whereabouts: Whereabouts = UNKNOWN,
    ) -> AsyncIterator[Self]:
        conversation = cls(memory, care, user_id, lang, whereabouts)
        opening = Dialogue.open(
            memory, user_id, lang, conversation.emit, conversation._forget, whereabouts.zone
        )
        async with opening as conversation.dialogue:
            try:
                await conversation._acquaintance.index.open(conversation.dialogue.saved)
                yield conversation
            finally:
                await conversation._thread.settled()
                conversation._forget()
                await conversation._acquaintance.index.close()
                await asyncio.gather(*conversation._writes)

    def meet(self, chat: ChatModel, persona: Persona) -> None:
        """Let the chat model get ready, before the first turn if that can be."""
        if not self._partner or self._partner[0] is not chat:
            self._partner = chat, persona
            self._look_ahead()

    def emit(self, event: Event) -> None:
        if self.send:
            self.send(event)

    async def read(self, turn_id: str, text: str, doubtful: bool = False) -> Turn:
        await self._thread.settled()
        turn = await self.dialogue.read(turn_id, text, doubtful)
        await self._carer.overrule(turn)
        return turn

    async def tells_of_risk(self, text: str) -> bool:
        signs = await self._carer.judge.signs(text, self.lang, failed=lambda _: None)
        return signs.level == "risk"

    async def may_join(self, start: Turn, rest: Turn) -> bool:
        """Only plain talk: what code answers stands as it is, and what is forgotten is gone."""
        for turn in (start, rest):
            assessment = await asyncio.shield(self._carer.assess(turn))
            if assessment.concerning or (await self._thread.sense(turn)).cue != "none":
                return False
        return self._thread.ends_with(start)

    # Turns that the chat model answers

    def greet(self, partner: Partner) -> Reply:
        async def words() -> AsyncGenerator[str, None]:
            chat, persona = await partner()
            self.meet(chat, persona)
            reply.line = await self._acquaintance.greeting(persona, self._profile(None))
            yield reply.line.text

        reply = self._reply(None, words)
        return reply

    def reply(self, turn: Turn, partner: Partner) -> Reply:
        """It may be asked for before the turn is committed, and dropped."""

        async def rote() -> Rote | None:
            await self._thread.settled()  # If the turn is committed, it takes effect first.
            return await self._by_rote(turn)

        async def is_unwelcome(text: str) -> bool:
            is_closed = await self._thread.is_unwelcome(text, turn)
            return is_closed or await self._acquaintance.is_unwelcome(text, turn)

        reply: Reply = self._reply(turn, lambda: self._answer(reply, turn, partner))
        reply.rote, reply.is_unwelcome = rote, is_unwelcome
        if self._now() - self._reminded_at >= REMIND_EVERY:
            reply.afterword = language(self.lang).care.reminder
        return reply

    def commit(self, turn: Turn) -> None:
        async def may_hold_a_wish() -> bool:
            return not (await asyncio.shield(self._carer.assess(turn))).concerning

        self._thread.commit(turn, lambda: self._take_effect(turn))
        self.dialogue.observe(turn, may_hold_a_wish)

    def heard(self, reply: Reply, pieces: list[str]) -> None:
        self.said(reply, pieces)
        self.arrived(reply, pieces)

    def said(self, reply: Reply, pieces: list[str]) -> None:
        """Only what was played, or sent, enters the history."""
        if reply.afterword in pieces:
            self._reminded_at = self._now()
        if not (text := reply.own_words(pieces)):
            return
        if not reply.by_rote:
            self._carer.heard(text)
        if not (reply.stale or reply.by_rote):
            self.controls.said(reply.said)
            self._thread.answered(reply.turn, text, self._look_ahead)

    def arrived(self, reply: Reply, pieces: list[str]) -> None:
        """The pieces have surely reached the user, so that a question in them has been asked."""

        async def note(plan_id: str) -> None:
            with suppress(StoreError):  # At worst it is asked once more.
                await self._memory.note_followed_up(self.user_id, plan_id)

        if not pieces or reply.by_rote or reply.stale:
            return
        if plan := self._acquaintance.heard(reply.line, reply.own_words(pieces)):
            self._writes.add(write := asyncio.create_task(note(plan.id)))
            write.add_done_callback(self._writes.discard)

    def _now(self) -> datetime:
        return self._clock().astimezone(self._zone)

    def _reply(self, turn: Turn | None, words: Words) -> Reply:
        self._replies.add(reply := Reply(turn, words, self.lang, self._carer))
        return reply

    async def _by_rote(self, turn: Turn) -> Rote | None:
        """As things stood before the turn took effect, whether or not it has by now."""
        sense = await self._thread.sense(turn)
        if turn not in self._rotes:
            cue = "none" if sense.rest else sense.cue
            self._rotes[turn] = self.controls.answer(cue, self.dialogue.is_stale)
        return self._rotes[turn]

    async def _take_effect(self, turn: Turn) -> bool:
        """False if care answers the turn, so that it does nothing else."""
        assessment = await self._carer.assess(turn)
        await self._by_rote(turn)
        self._carer.adopt(assessment)
        sense = await self._thread.sense(turn)
        cue = "none" if assessment.say else sense.cue
        self._carer.felt(sense)
        await self._acquaintance.take_in(turn)
        if cue == "goodbye":
            self.dialogue.goodbye()
        if candidate_id := self.controls.obey(cue):
            self.dialogue.read_out(candidate_id)
        return not assessment.say

    async def _answer(
        self, reply: Reply, turn: Turn, partner: Partner
    ) -> AsyncGenerator[str, None]:
        """From the store if that can be, or else from the chat model."""
        try:
            await self._thread.settled(besides=turn)
            profile, before = self._profile(turn), self._thread.before(turn)
            reply.line = await self._acquaintance.answer(turn, profile, before)
            if not reply.line:
                self._partner = chat, persona = await partner()
                if not any(exchange.turn for exchange in before):
                    reply.line = await self._acquaintance.hello_back(turn, persona, profile)
            if reply.line:
                yield reply.line.text
                return
            async with aclosing(chat.reply(await self._prompt_for(turn))) as chunks:
                async for chunk in chunks:
                    yield chunk
            self._thread.accepted()
        except ChatError as error:
            if error.reason in ("blocked", "bad_request"):
                self._thread.refused(turn)
            raise
        except Exception as fault:  # Whatever it is, the talk goes on. Its text may be private.
            message = f"The chat model failed ({type(fault).__name__})."
            raise ChatError("unavailable", message) from None

    async def _prompt_for(self, turn: Turn) -> Prompt:
        view = await self._thread.view(turn)
        notes = await self._acquaintance.notes(turn, self._thread)
        avoided = await self._acquaintance.avoided(turn)
        return replace(
            self._prompt(turn, view),
            recalled=notes.newer or view.recalled,
            saved=notes.saved,
            confided=await confided_in(turn, self.lang),
            avoided=tuple(each.name for each in avoided),
        )

    def _profile(self, turn: Turn | None) -> Profile:
        self._acquaintance.index.follow(self.dialogue.saved)
        return self._acquaintance.welcome(self.dialogue.profile(turn))

    def _look_ahead(self) -> None:
        if self._partner:
            self._partner[0].expect(self._prompt(None, self._thread.view_ahead()))

    def _prompt(self, turn: Turn | None, view: View) -> Prompt:
        assert self._partner
        return Prompt(
            lang=self.lang,
            persona=self._partner[1],
            profile=self._profile(turn),
            history=view.history,
            now=self._now(),
            concerned=self._carer.state.referrals > 0,
            recalled=view.recalled,
            closed=view.closed,
            conversation=self.id,
            first_words_within=self.first_words_within,
        )

    # What memory says

    async def decide(self, turn: Turn) -> Remark | None:
        """Commit a turn that memory answers."""
        self.controls.obey("none")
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
        hushed = self._carer.state.concerned or self.controls.hushed
        return self.dialogue.offer(hushed, upset=self._carer.upset)

    def started(self, remark: Remark) -> None:
        if remark is self._owed:
            self._owed = None
        self.controls.said(remark)
        self.dialogue.started(remark)

    def _forget(self) -> None:
        """Any earlier utterance may paraphrase what has been forgotten, so none is spared."""
        self._thread.clear()
        self._acquaintance.index.follow(self.dialogue.saved)
        self._acquaintance.forget_talk()
        self.controls.said(())
        for reply in self._replies:
            reply.stale = True
        self.on_forgetting()
        self._look_ahead()  # The words leave the model's cache too.
