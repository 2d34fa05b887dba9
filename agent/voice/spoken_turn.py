"""The turn that is being spoken, and what its words so far come to."""

import asyncio
from dataclasses import dataclass, field
from uuid import uuid4

from agent.conversation.conversation import Conversation
from agent.voice import endpointing, joining
from agent.voice.floor import Ending, Floor
from agent.voice.speaker import Speaker
from agent.voice.stopwatch import Stopwatch
from audio.stt.transcriber import Words
from oboete_memory.dialogue import Turn


def new_turn_id() -> str:
    return uuid4().hex[:12]


@dataclass
class SpokenTurn:
    """It keeps its id while its words grow."""

    conversation: Conversation
    previous: Turn | None = None  # the last one that was committed, of which it may be the rest
    id: str = field(default_factory=new_turn_id)
    turn: Turn | None = None
    reading: asyncio.Task[None] | None = None
    shown: bool = False
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    async def read(self, words: Words, floor: Floor, speaker: Speaker) -> Ending:
        turn, ending = await self._read(words.text, words)
        # Memory answers only what was said as it stands: joining neither makes nor spoils consent.
        if not turn.for_memory and ending not in ("nothing", "backchannel"):
            turn, ending = await self._made_whole(turn, words, floor) or (turn, ending)
        awaiting_consent = self.conversation.dialogue.awaiting_consent
        ending = endpointing.in_context(ending, turn, awaiting_consent, speaker.speech)
        turn.for_memory = ending in ("for_memory", "unfinished_for_memory")
        self.turn = turn
        return ending

    async def _read(self, text: str, words: Words) -> tuple[Turn, Ending]:
        lang = self.conversation.lang
        return await asyncio.gather(
            self.conversation.read(self.id, text, words.doubtful),
            asyncio.to_thread(endpointing.by_grammar, text, lang, words.unclear_ending),
        )

    async def _made_whole(
        self, heard: Turn, words: Words, floor: Floor
    ) -> tuple[Turn, Ending] | None:
        lang, start = self.conversation.lang, await self._start_of(heard, floor)
        text = heard.text
        if joining.has_a_break(text):
            text = await asyncio.to_thread(joining.mended, text, lang)
        if start:
            text = await asyncio.to_thread(joining.joined, start.text, text, lang)
        if text == heard.text:
            return None
        whole, ending = await self._read(text, words)
        whole.continues = (*start.continues, start.id) if start else ()
        return None if whole.for_memory else (whole, ending)

    async def _start_of(self, heard: Turn, floor: Floor) -> Turn | None:
        if not (floor.going_on and (start := self.previous)):
            return None
        halves = start.text, heard.text, self.conversation.lang
        fits = await asyncio.to_thread(joining.continues, *halves, floor.barged_in)
        return start if fits and await self.conversation.may_join(start, heard) else None
