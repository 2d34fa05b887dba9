"""One reply, in pieces fit to be spoken: the chat model's, checked, or care's in their place."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from typing import Literal

from agent.chat.model import ChatError, apology
from agent.conversation.care.carer import Carer
from agent.conversation.care.helplines import Referral
from agent.conversation.read_ahead import ReadAhead
from audio.lang import LANGUAGES
from audio.tts.splitter import Splitter
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang

Words = Callable[[], AsyncGenerator[str, None]]
"""A stream of text. It raises ChatError, and nothing else."""

OnFailure = Callable[[Literal["chat", "care"], str, str], None]
"""Told the source, a reason, and a message with nobody's words in it."""

_CLOSERS = "\"”’')」』）"


class Reply:
    def __init__(self, turn: Turn | None, words: Words, lang: Lang, carer: Carer) -> None:
        """Without a turn it is the greeting, which code wrote."""
        self.turn = turn
        self.stale = False  # It may rest on something that has since been forgotten.
        self.by_care = False  # Code's words have taken the model's place.
        self.referral: Referral | None = None  # to be shown when it starts
        self.afterword: str | None = None  # to follow the model's words
        self.on_first_words: Callable[[], None] = lambda: None
        self._words = words
        self._lang = lang
        self._carer = carer
        self._own_pieces = 0  # An apology or an afterword stays out of the history.

    async def pieces(self, failed: OnFailure) -> AsyncGenerator[str, None]:
        try:
            async with aclosing(self._cared_for(self.turn, failed)) as pieces:
                async for piece in pieces:
                    self._own_pieces += 1
                    yield piece
            if self.turn and not self._own_pieces:
                raise ChatError("empty", "The chat model's reply held nothing that can be spoken.")
        except ChatError as error:
            failed("chat", error.reason, str(error))
            yield apology(self._lang, error.reason)
        if self.afterword:
            yield self.afterword

    def own_words(self, pieces: Sequence[str]) -> str:
        return LANGUAGES[self._lang].space.join(pieces[: self._own_pieces])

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
            if not assessment.say:
                async with aclosing(self._checked(written, judge_failed)) as pieces:
                    async for piece in pieces:
                        yield piece
                return
        self.by_care, self.referral, self.afterword = True, assessment.referral, None
        for part in assessment.say:
            yield part

    async def _checked(
        self, pieces: ReadAhead, failed: Callable[[str], None]
    ) -> AsyncGenerator[str, None]:
        """Each piece is judged with the start of its sentence. A doubt waits for the full stop.

        None is judged before it is asked for: that would take a core from the voice.
        """
        sentence: list[str] = []
        held, harm = 0, None
        async for piece in pieces:
            sentence.append(piece)
            held += 1
            text = LANGUAGES[self._lang].space.join(sentence)
            harm = await self._carer.judge.harm_in(text, self._lang, failed)
            whole = piece.rstrip(_CLOSERS).endswith(tuple(".!?。！？"))
            if harm and whole:
                break
            if not harm:
                for each in sentence[-held:]:
                    yield each
                sentence, held = [] if whole else sentence, 0
        if harm:
            await pieces.aclose()
            for part in self._carer.say("an_ai" if harm == "claims_to_be_human" else "withheld"):
                yield part

    async def _split(self) -> AsyncGenerator[str, None]:
        splitter = Splitter(self._lang)
        async with aclosing(self._words()) as chunks:
            async for chunk in chunks:
                self.on_first_words()
                for piece in splitter.feed(chunk):
                    yield piece
        for piece in splitter.flush():
            yield piece
