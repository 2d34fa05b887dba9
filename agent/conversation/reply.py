"""One reply, in pieces fit to be spoken: the chat model's, checked, or care's in their place."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

from agent.chat.model import ChatError, apology
from agent.conversation.care.carer import Carer
from agent.conversation.care.helplines import Referral
from agent.conversation.delivery import Delivery
from agent.conversation.read_ahead import ReadAhead
from agent.conversation.saved.acquaintance import Line
from agent.lang import language
from audio.lang import LANGUAGES
from audio.tts.splitter import Splitter
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang

Words = Callable[[], AsyncGenerator[str, None]]
"""A stream of text. It raises ChatError, and nothing else."""

OnFailure = Callable[[Literal["chat", "care"], str, str], None]
"""Told the source, a reason, and a message with nobody's words in it."""

_CLOSERS = "\"”’')」』）"


@dataclass(frozen=True)
class Rote:
    """What code says to a turn that needs no model."""

    parts: tuple[str, ...]
    delivery: Delivery | None = None  # if it is to be said in a new way


class Reply:
    def __init__(self, turn: Turn | None, words: Words, lang: Lang, carer: Carer) -> None:
        """Without a turn it is the greeting, which code wrote."""
        self.turn = turn
        self.stale = False  # It may rest on something that has since been forgotten.
        self.by_care = False  # Code's words have taken the model's place.
        self.by_rote: Rote | None = None
        self.rote: Callable[[], Awaitable[Rote | None]] | None = None
        self.is_unwelcome: Callable[[str], Awaitable[bool]] | None = (
            None  # It ends the reply, unsaid.
        )
        self.line: Line | None = None  # if its words come from the store
        self.said: list[str] = []  # An apology or an afterword is no part of it.
        self.referral: Referral | None = None  # to be shown when it starts
        self.afterword: str | None = None  # to follow the model's words
        self.on_first_words: Callable[[], None] = lambda: None
        self._words = words
        self._lang = lang
        self._carer = carer

    async def pieces(self, failed: OnFailure) -> AsyncGenerator[str, None]:
        try:
            async with aclosing(self._cared_for(self.turn, failed)) as pieces:
                async for piece in pieces:
                    self.said.append(piece)
                    yield piece
            if self.turn and not (self.said or self.by_rote):
                raise ChatError("empty", "The chat model's reply held nothing that can be spoken.")
        except ChatError as error:
            failed("chat", error.reason, str(error))
            yield apology(self._lang, error.reason)
        if self.afterword:
            yield self.afterword

    def own_words(self, pieces: Sequence[str]) -> str:
        return LANGUAGES[self._lang].space.join(pieces[: len(self.said)])

    async def _cared_for(self, turn: Turn | None, failed: OnFailure) -> AsyncGenerator[str, None]:
        """The model starts at once, and nothing of it passes until the turn has been judged."""

        def judge_failed(why: str) -> None:
            message = f"Only the rules are looking for signs of danger: the judge failed ({why})."
            failed("care", "judge_failed", message)

        written = ReadAhead(self._split())
        async with aclosing(written):
            if not turn:
                async for piece in written:
                    yield piece
                return
            assessment = await asyncio.shield(self._carer.assess(turn))
            if assessment.failure:
                judge_failed(assessment.failure)
            rote = await self.rote() if self.rote else None
            self.by_rote = None if assessment.say else rote
            if not (assessment.say or self.by_rote):
                async with aclosing(self._checked(written, judge_failed)) as pieces:
                    async for piece in pieces:
                        yield piece
                return
        self.by_care, self.referral, self.afterword = not self.by_rote, assessment.referral, None
        for part in self.by_rote.parts if self.by_rote else assessment.say:
            yield part

    async def _checked(
        self, pieces: ReadAhead, failed: Callable[[str], None]
    ) -> AsyncGenerator[str, None]:
        """Each piece is judged with the start of its sentence. A doubt waits for the full stop.

        None is judged before it is asked for: that would take a core from the voice.
        """
        sentence: list[str] = []
        held, harm, unwelcome = 0, None, False
        async for piece in pieces:
            text = LANGUAGES[self._lang].space.join([*sentence, piece])
            if unwelcome := bool(self.is_unwelcome and await self.is_unwelcome(text)):
                break
            sentence.append(piece)
            held += 1
            harm = await self._carer.judge.harm_in(text, self._lang, failed)
            whole = piece.rstrip(_CLOSERS).endswith(tuple(".!?。！？"))
            if harm and whole:
                break
            if not harm:
                for each in sentence[-held:]:
                    yield each
                sentence, held = [] if whole else sentence, 0
        await pieces.aclose()
        if harm:
            for part in self._carer.say("an_ai" if harm == "claims_to_be_human" else "withheld"):
                yield part
        elif unwelcome and (sentence or not self.said):
            lines = language(self._lang).talk.lines["new_subject"]
            yield lines[len(piece) % len(lines)]

    async def _split(self) -> AsyncGenerator[str, None]:
        splitter = Splitter(self._lang)
        async with aclosing(self._words()) as chunks:
            async for chunk in chunks:
                self.on_first_words()
                for piece in splitter.feed(chunk):
                    yield piece
        for piece in splitter.flush():
            yield piece
