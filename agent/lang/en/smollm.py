"""English small talk with SmolLM2-360M, held to what is true by code.

The work before a reply's first token does not grow with the conversation: the model reads a
cached preamble, and then only the last exchange. Nothing is spoken until the guards have read it.
"""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING

from agent.chat.history import alternating
from agent.chat.model import Prompt
from agent.chat.persona import Persona
from agent.chat.script import RECENT_TURNS, Composer, plain
from agent.lang.en import guards
from agent.lang.en.tones import TONES, Tone

if TYPE_CHECKING:  # CTranslate2 is slow to import.
    from agent.chat.decoder import Decoder, Tokens

WORDS_HEARD = 45
WORDS_OF_CONTEXT = 14  # for each side of the exchange before
CLAUSE_WORDS = 5  # saying this many takes longer than writing the rest of their sentence
TOKENS_A_SENTENCE = 28
SAMPLING = {"sampling_topk": 20, "sampling_temperature": 0.5, "repetition_penalty": 1.1}

_SENTENCE_END = re.compile(r"(?:[!?]|(?<!\d)(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|vs))(?<!Mrs)\.)\"?$")
_BAD_NEWS = re.compile(
    r"\b(?:(?<!phone )(?<!battery )(?<!car )(?<!laptop )(?<!computer )died"
    r"|passed away|funeral|(?:in|to) (?:the )?hospital|broke up|divorc\w+|got fired"
    r"|laid off|lost my job|(?:terrible|awful|horrible|bad|rough) (?:day|week|news)"
    r"|yelled at me|can't sleep"
    r"|(?:i'm|i am|feel|feeling|felt) (?:so |really |very )?(?:sad|lonely|depressed|down|upset))\b",
    re.IGNORECASE,
)
_COMMON = frozenset(
    guards.words_of(
        "what what's when where that this have about remember recall tell told said know "
        "your with earlier before mention talk talked last time"
    )
)


class SmolLM:
    def __init__(self, load: Callable[[], "Decoder"], persona: Persona) -> None:
        self._decoder = decoder = load()
        self._unsayable = [
            decoder.encode(space + words) for words in guards.UNSAYABLE for space in ("", " ")
        ]
        # Another tone's preamble is read at its first use, which keeps start-up short.
        decoder.warm(self._preamble(persona, TONES[0]))

    def expect(self, prompt: Prompt) -> None:
        pass

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        composer = Composer(prompt)
        if earlier := _earlier_mention(prompt):
            composer.values["earlier"] = earlier
        if prompt.concerned or any(map(_BAD_NEWS.search, [composer.heard, *composer.told])):
            composer.values["low"] = ""
        if lines := composer.set_piece():
            yield " ".join(lines)
            return
        # The model is written out by a task of its own, so that a slow reader can't keep it from
        # other calls. The queue is bounded by the number of sentences.
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        writer = asyncio.create_task(self._write(prompt, composer, pieces))
        writer.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            writer.result()
        finally:
            writer.cancel()
            await asyncio.wait([writer])

    async def _write(
        self, prompt: Prompt, composer: Composer, pieces: asyncio.Queue[str | None]
    ) -> None:
        moves = composer.script.moves
        spoken = ""
        lead = ""
        if "low" in composer.values:  # left to itself, the model may cheer at a death
            lead = composer.pick(
                moves["sympathy" if _BAD_NEWS.search(composer.heard) else "comfort"].say
            )
            pieces.put_nowait(spoken := f"{lead} ")
        elif not composer.short and (remark := composer.pick(moves["favourite"].say)):
            pieces.put_nowait(f"{remark} ")
        async with aclosing(self._sentences(prompt, composer, lead)) as sentences:
            async for piece in sentences:
                pieces.put_nowait(piece)
                spoken += piece
                await asyncio.sleep(0.005)  # lets the voice reach the executor before the model
        if not spoken:
            move = moves["no_answer" if composer.heard.endswith("?") else "lost_for_words"]
            pieces.put_nowait(" ".join(composer.perform(move)))
        elif not composer.short and "?" not in spoken and len(spoken.split()) <= 4:
            pieces.put_nowait(composer.pick(moves["lost_for_words"].then))  # "I see." ends a talk

    async def _sentences(
        self, prompt: Prompt, composer: Composer, lead: str
    ) -> AsyncGenerator[str, None]:
        """Whole sentences that follow `lead` and pass the guards. The first may come in two."""
        tone = TONES[composer.tone]
        wanted = 1 if composer.short else 4 if composer.detailed else 3
        earlier = [
            sentence for text in composer.said[-8:] for sentence in guards.sentences_of(text)
        ]
        earlier += guards.sentences_of(f"{lead} {composer.heard}".strip())
        stream = self._decoder.generate(
            self._preamble(prompt.persona, tone),
            self._context(prompt) + self._decoder.encode(lead),
            max_length=TOKENS_A_SENTENCE * (wanted + 1),
            min_length=60 if composer.detailed else 0,
            suppress_sequences=self._unsayable,
            **SAMPLING,
        )
        text, ahead, count = "", "", int(bool(lead))
        async with aclosing(stream):
            async for token in stream:
                text += token
                sentence = " ".join(text.split())
                if guards.is_false_claim(sentence) or guards.is_looping(sentence):
                    break
                if _SENTENCE_END.search(sentence):
                    if ahead or not guards.is_repeat(tone.reword(sentence), earlier):
                        yield tone.reword(f"{sentence.removeprefix(ahead).strip()} ")
                        count += 1
                        if _is_enough(sentence, count, wanted, composer):
                            return
                    earlier.append(tone.reword(sentence))
                    text = ahead = ""
                elif not (count or ahead) and _is_long_clause(sentence):
                    ahead = sentence
                    yield tone.reword(f"{ahead} ")

    def _preamble(self, persona: Persona, tone: Tone) -> "Tokens":
        message = self._decoder.message
        role = f"You are {persona.name}, an AI companion on a voice call. {persona.manner}"
        tokens = message("system", f"{role} {tone.instruction}")
        for heard, answer in tone.examples:
            tokens += message("user", heard) + message("assistant", answer)
        return tokens

    def _context(self, prompt: Prompt) -> "Tokens":
        *before, last = alternating(prompt.history[-8:]) or prompt.history[-1:]
        turns = [(turn.role, _ending(turn.text, WORDS_OF_CONTEXT)) for turn in before[-2:]]
        turns.append(("user", _ending(last.text, WORDS_HEARD)))
        tokens = [token for role, text in turns for token in self._decoder.message(role, text)]
        return tokens + self._decoder.opening("assistant")


def _is_enough(sentence: str, count: int, wanted: int, composer: Composer) -> bool:
    """A question hands the turn over. An opening such as "Nice!" does not."""
    if count == 1 and len(sentence.split()) <= 3:
        return False
    return count >= wanted or (sentence.endswith("?") and not composer.detailed)


def _is_long_clause(text: str) -> bool:
    return text.endswith(",") and not text[-2:-1].isdigit() and len(text.split()) >= CLAUSE_WORDS


def _ending(text: str, words: int) -> str:
    """The last sentences that fit in so many words, or else the last words."""
    ending = " ".join(plain(text[-words * 8 :]).split()[-words:])
    first, *rest = guards.sentences_of(ending)
    if rest and not plain(text[: len(first) * 2]).startswith(first):
        ending = " ".join(rest)
    return f"{ending}." if ending[-1:].isalnum() else ending  # or the model finishes the sentence


def _earlier_mention(prompt: Prompt) -> str | None:
    """The user's latest statement in this call that holds every telling word of their question."""
    *before, last = prompt.history[-RECENT_TURNS * 5 :]
    asked = {word for word in _stems(last.text[-200:]) if len(word) > 2} - _COMMON
    asked -= {"you", "did", "was", "the", "say", "who", "and", "are", "can"}
    for turn in reversed(before):
        for sentence in guards.sentences_of(turn.text) if turn.role == "user" else ():
            if asked and len(sentence) < 160 and "?" not in sentence and asked <= _stems(sentence):
                return sentence if sentence.endswith((".", "!")) else f"{sentence}."
    return None


def _stems(text: str) -> set[str]:
    return {word.removesuffix("'s") for word in guards.words_of(plain(text))}
