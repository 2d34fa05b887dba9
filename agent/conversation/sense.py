"""What a turn does in the conversation: it steers the voice, closes a subject, corrects or asks."""

import asyncio
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar, get_args

import numpy as np

from agent.chat.listener.kinds import odds_of
from agent.lang import language
from agent.lang.talk import Control, Sort, Term
from oboete_memory.lang import Lang
from oboete_memory.learned import Scores
from oboete_memory.learned.embedder import Embedder, Tensor
from oboete_memory.learned.features import plain
from oboete_memory.learned.head import Head

HEAD = Path(__file__).with_name("cues.npz")
DEADLINE = 1.0  # seconds

Cue = Control | Literal["closes", "corrects", "none"]
T = TypeVar("T")

CONTROLS: tuple[Cue, ...] = get_args(Control)
CUES: tuple[Cue, ...] = (*CONTROLS, "closes", "corrects")

# The score from which each holds. A correction must also find a word to replace.
_SURE: dict[Cue, float] = {"corrects": -0.2, "closes": -0.1}
_SURE_OF_A_CONTROL = -0.1
_MAY_CORRECT = -0.7
_DOUBT = 0.7  # how much more it takes where no word hints at the cue
_LONGEST_CONTROL = 90  # bytes. More than that says something else too.
_SENTENCE = re.compile(r".+?(?:[!?。！？]|\.(?= )|$)")
_LONGEST_CLOSING = 120  # The head has seen few longer turns, and is unsure of them all.

_SAD = ("loss", "illness", "anothers_trouble", "setback", "sadness", "worry")
_LIKELY_SAD = 0.5
_BATCH = 4  # texts, which take about as long as one turn does


@dataclass(frozen=True)
class Sense:
    cue: Cue
    may_correct: bool  # though that is not its cue
    rest: str  # what a turn goes on to, once it has closed a subject
    is_question: bool
    wants: frozenset[Sort]  # what would answer it
    terms: list[Term]
    about: list[Term]  # those by which to look for an earlier statement
    meaning: Tensor | None
    is_sad: bool = False


class Interpreter:
    """One for the process. Without an embedder, or if it fails or is late, rules decide alone."""

    def __init__(self, embedder: Embedder | None = None) -> None:
        self.embedder = embedder
        self._thread = ThreadPoolExecutor(1, "sense")
        self._at_leisure = asyncio.Lock()
        self._turns: set[asyncio.Future[Sense | None]] = set()  # that are being read

    async def sense(self, text: str, lang: Lang) -> Sense:
        self._turns.add(
            sensing := asyncio.ensure_future(self.run(lambda: self.sense_now(text, lang)))
        )
        sensing.add_done_callback(self._turns.discard)
        return await sensing or await asyncio.to_thread(Interpreter().sense_now, text, lang)

    async def embed(self, texts: list[str]) -> Tensor | None:
        return await self.run(lambda: self.embed_now(texts))

    async def embed_at_leisure(self, texts: list[str]) -> Tensor | None:
        """A few at a time and between turns, since care's judge needs the same embedder."""
        rows = []
        for start in range(0, len(texts), _BATCH):
            async with self._at_leisure:
                while self._turns:
                    await asyncio.wait(self._turns)
                rows.append(await asyncio.to_thread(self.embed_now, texts[start : start + _BATCH]))
            if rows[-1] is None:
                return None
        return np.concatenate([each for each in rows if each is not None])

    async def run(self, work: Callable[[], T]) -> T | None:
        """None if it is late: care's answer waits for this too."""
        with suppress(TimeoutError):
            async with asyncio.timeout(DEADLINE):
                return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        return None

    def sense_now(self, text: str, lang: Lang) -> Sense:
        talk, words = language(lang).talk, plain(text)
        meanings = self.embed_now([text])
        scores = {} if meanings is None else _scores(words, meanings, lang)
        cue, rest = _by_rule(words, lang) or _by_score(words, scores), ""
        if talk.hints["closes"].search(words) and (pivot := talk.pivots.search(text, 1)):
            before, after = text[: pivot.start()], text[pivot.end() :]
            if topical(language(lang).terms(after), lang) and self._closes(before, lang):
                cue, rest = "closes", after
        asks = talk.is_question(text)
        odds = {} if meanings is None else odds_of(words, meanings, asks)
        # "Did I say" is in every such question, and says nothing of what it is about.
        question = _question_in(text, lang) if asks else text
        if asks and (point := talk.asks_back.sub("", plain(question)).strip()) not in ("", words):
            meanings = self.embed_now([point])
        return Sense(
            cue=cue or "none",
            rest=rest,
            may_correct=scores.get("corrects", -1) >= _MAY_CORRECT,
            is_question=asks,
            wants=frozenset(
                sort for sort, rule in talk.wants.items() if asks and rule.search(words)
            ),
            terms=language(lang).terms(text),
            about=topical(language(lang).terms(question), lang),
            meaning=None if meanings is None else meanings[0],
            is_sad=sum(odds.get(kind, 0) for kind in _SAD) >= _LIKELY_SAD,
        )

    def _closes(self, text: str, lang: Lang) -> bool:
        words, meanings = plain(text), self.embed_now([text])
        scores = {} if meanings is None else _scores(words, meanings, lang)
        return (_by_rule(words, lang) or _by_score(words, scores)) == "closes"

    def embed_now(self, texts: list[str]) -> Tensor | None:
        try:
            return self.embedder.embed([plain(text) for text in texts]) if self.embedder else None
        except Exception:  # Care meets the same fault in the same turn, and reports it.
            return None


def topical(terms: Sequence[Term], lang: Lang) -> list[Term]:
    """Without the words for talking itself."""
    return [term for term in terms if term.stem not in _about_talk(lang)]


def _question_in(text: str, lang: Lang) -> str:
    """Without the sentences around it, "it's gone clean out of my head", if it can stand alone."""
    sentences = _SENTENCE.findall(text)
    question = "".join(filter(language(lang).talk.is_question, sentences))
    return question if topical(language(lang).terms(question), lang) else text


def _by_rule(words: str, lang: Lang) -> Cue | None:
    talk = language(lang).talk
    order = talk.courtesies.sub("", words)
    for control, rule in talk.controls.items():
        if rule.fullmatch(order) or rule.fullmatch(words):
            return control
    if talk.closes.search(words) and not talk.reports.search(words):
        return "closes"
    return "corrects" if talk.corrects.search(words) else None


def _scores(words: str, meanings: Tensor, lang: Lang) -> Scores:
    [scores] = _head().score([words], meanings)
    if language(lang).talk.reports.search(words) or len(words.encode()) > _LONGEST_CLOSING:
        scores["closes"] -= _DOUBT
    for name, hint in language(lang).talk.hints.items():
        scores[name] -= 0 if hint.search(words) else _DOUBT
    return scores


def _by_score(words: str, scores: Scores) -> Cue | None:
    cue = max(CUES, key=lambda each: scores.get(each, -1))
    is_brief = cue in _SURE or len(words.encode()) <= _LONGEST_CONTROL
    return cue if is_brief and scores.get(cue, -1) >= _SURE.get(cue, _SURE_OF_A_CONTROL) else None


@cache
def _head() -> Head:
    return Head(HEAD, CUES)


@cache
def _about_talk(lang: Lang) -> frozenset[str]:
    listed = language(lang).talk.about_talk
    return frozenset(listed.split()) | {term.stem for term in language(lang).terms(listed)}
