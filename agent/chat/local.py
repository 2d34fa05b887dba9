"""The embedded chat model: small, and so held by code to what a companion can honestly say."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from datetime import datetime
from functools import partial
from typing import Any, Literal

from agent.chat.llama import SLOTS, Llama, Message
from agent.chat.local_prompt import for_reply, preamble, so_far
from agent.chat.manners import asks, is_a_murmur, is_opener, is_safe_start, may_ask_on, may_say
from agent.chat.model import ChatError, Prompt
from agent.chat.persona import Persona
from agent.lang import language
from audio.lang import LANGUAGES
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain

# DRY, "don't repeat yourself", bears on runs of words, and leaves a name free to be said again.
_SAMPLING = {"temperature": 0.1, "top_k": 20, "dry_multiplier": 0.8, "dry_allowed_length": 3}
_SECOND_TRY = _SAMPLING | {"temperature": 0.6}
_TRIES = 2
_TOKENS_A_SENTENCE = 48
_EXTRACTION_SLOT = SLOTS - 1
# A reply's opening is spoken while the rest is written. Each part covers the writing of the next.
_HEAD_START, _SHORTEST_PART = 80, 18  # bytes
_HAND_OVER = 0.03  # seconds in which a sentence is judged, and reaches the voice

_SENTENCE = re.compile(
    r"""(?s)\W*\w.*?(?:[!?。！？\n]|(?<![\d.])(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|vs))(?<!Mrs)\.|\.(?=\s))["”」]?"""
)
_COMMA = re.compile(r"[^\d\s][,、]()")


Move = Literal["say", "ask"]


class LocalChat:
    def __init__(self, llama: Llama, persona: Persona, lang: Lang) -> None:
        """This blocks."""
        self._llama = llama
        self._slots: dict[str, int] = {}  # by conversation, the longest silent first
        self._reading: dict[int, asyncio.Task[None]] = {}
        llama.read_now([preamble(persona, lang, datetime.now()), ("user", "")], slot=0)

    def expect(self, prompt: Prompt) -> None:
        self._read(so_far(prompt), self._take_slot(prompt))

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        """Nothing, if nothing that the model wrote may be said."""
        invited = language(prompt.lang).talk.invites.search(plain(prompt.history[-1].text))
        if invited and prompt.profile.topics:  # The listener is sure to offer one of those.
            return
        if is_a_murmur(prompt):  # The model would answer its own question, as the user.
            return
        slot = self._take_slot(prompt)
        spoken = ""  # whole sentences
        sentences = refused = 0
        while refused < _TRIES and (move := _next_move(prompt, spoken, sentences)):
            sampling = _SECOND_TRY if refused else _SAMPLING
            sentence = ""
            async with aclosing(self._sentence(prompt, slot, spoken, move, sampling)) as parts:
                async for part in parts:
                    if move == "ask" and not asks(part):  # "What a shame."
                        break
                    if not may_say(sentence + part, prompt, spoken, begun=bool(sentence)):
                        break
                    sentence += part
                    yield f"{part}\n"  # A line's end tells the splitter not to wait for more.
                    await asyncio.sleep(_HAND_OVER)
            if sentence:
                spoken, sentences = spoken + sentence, sentences + 1
            elif is_opener(spoken):
                refused += 1
            else:
                return

    async def _sentence(
        self, prompt: Prompt, slot: int, spoken: str, move: Move, sampling: dict[str, Any]
    ) -> AsyncGenerator[str, None]:
        """The next sentence, in parts while the voice has no head start."""
        write = partial(self._llama.write, for_reply(prompt), slot, max_tokens=_TOKENS_A_SENTENCE)
        text, given, finished = "", 0, False
        # Its questions are more to the point than its remarks, but it seldom thinks to ask.
        question_words = language(prompt.lang).talk.question_words if move == "ask" else []
        openings = [f" {word}" for word in question_words]

        def cut(new: str) -> int | None:
            if whole := _SENTENCE.match(text + new):
                return whole.end()
            return _breath(text + new, given, spoken, prompt)

        while True:
            if not (finished or cut("")):
                burst = await write(spoken + text, cut, [] if text else openings, **sampling)
                text, finished = text + burst.text, burst.finished
            end = cut("") or len(text)
            # Left open, a quotation would run on through later replies.
            if (part := text[given:end].replace('"', "")).strip():
                yield part
            if _SENTENCE.match(text) or (finished and end == len(text)):
                return
            given = end

    async def ask_json(self, instruction: str, text: str, schema: dict[str, Any]) -> str:
        messages = [("system", instruction), ("user", text)]
        options = {"json_schema": schema, "temperature": 0, "max_tokens": 256}
        try:
            return await self._llama.answer(messages, _EXTRACTION_SLOT, **options)
        finally:  # The user's words leave the cache.
            self._read([messages[0], ("user", "")], _EXTRACTION_SLOT)

    def prepare_to_extract(self, instruction: str) -> None:
        """This blocks."""
        self._llama.read_now([("system", instruction), ("user", "")], _EXTRACTION_SLOT)

    def _read(self, messages: list[Message], slot: int) -> None:
        async def read() -> None:
            with suppress(ChatError):  # The reply will meet it too, and report it.
                await self._llama.read(messages, slot)

        self._reading[slot] = asyncio.create_task(read())

    def _take_slot(self, prompt: Prompt) -> int:
        """A conversation keeps its slot while it has a history, unless others need it more."""
        slot = self._slots.pop(prompt.conversation, None)
        if slot is None:
            free = set(range(_EXTRACTION_SLOT)) - set(self._slots.values())
            slot = min(free) if free else self._slots.pop(next(iter(self._slots)))
        if prompt.history:
            self._slots[prompt.conversation] = slot
        if reading := self._reading.pop(slot, None):
            reading.cancel()
        return slot


def _breath(sentence: str, given: int, spoken: str, prompt: Prompt) -> int | None:
    """Where a speaker could pause, after what has been `given` to the voice."""
    # A later sentence may turn out to be one question too many, and is seen whole first.
    if spoken or len(sentence[:given].encode()) >= _HEAD_START:
        return None
    for pattern in (_COMMA, LANGUAGES[prompt.lang].joint):
        for place in (match.end(1) for match in pattern.finditer(f"{sentence} ", given)):
            if len(sentence[given:place].encode()) >= _SHORTEST_PART:
                return place if is_safe_start(sentence[:place], prompt) else None
    return None


def _next_move(prompt: Prompt, spoken: str, sentences: int) -> Move | None:
    talk, styles = language(prompt.lang).talk, prompt.profile.styles
    if not spoken:
        return "say"
    if asks(spoken):  # "The canoe?" only echoes.
        is_echo = is_opener(spoken) and not talk.question.search(plain(spoken))
        return "say" if is_echo and sentences < 2 else None
    if "short" in styles and not is_opener(spoken):
        return None
    if "detailed" in styles:
        return "say" if sentences < 4 else None
    if sentences >= 2:
        return None
    turn = prompt.history[-1].text
    if talk.invites.search(plain(turn)) and talk.question_words:
        return "ask"
    if talk.is_question(turn):
        return "say" if is_opener(spoken) or not prompt.recalled else None
    if talk.question_words and may_ask_on(prompt):
        return "ask"
    return "say" if is_opener(spoken) or not talk.question_words else None
