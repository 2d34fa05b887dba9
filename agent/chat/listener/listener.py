"""Choosing the move that answers a turn. It keeps no state: the history shows what it has done."""

import asyncio
import re
import unicodedata
from collections.abc import AsyncGenerator, Sequence

from agent.chat.listener.composer import Composer
from agent.chat.listener.kinds import FAMILIES, FAMILY_OF, Head, Odds, verdict
from agent.chat.model import Prompt
from agent.chat.persona import sayable_topics
from agent.lang import language
from agent.models.embedding import Embedder
from agent.models.features import plain
from oboete_memory.lang import Lang

_LONGEST = 400  # characters; of a longer turn, the end is what wants an answer
_NEAR = 0.35  # the cosine from which a subject is too like a closed one to offer
_DARK = 0.3  # the odds of sadness from which no reply is breezy

_GRAVE = ("loss", "sadness", "anothers_trouble")  # These colour the next turns.
_BREEZY = (
    *("good_news", "pleasure", "gladness", "funny", "plan", "wish", "resolve", "wonder", "joke"),
    *("report", "story", "view", "mishap", "leaving", "advice", "how_to", "opinion"),
)
# Before these, the user's own clause shows what the reply is about.
_ECHOED = (*FAMILIES["gladness"][:3], "gladness", "trouble", "setback", "illness", "plan", "wish")
_LIGHT = ("report", "pleasure", "taste", "plan", "wish")


class Listener:
    """Without an embedder it tells only questions from statements. Making one blocks."""

    def __init__(self, lang: Lang, embedder: Embedder | None) -> None:
        self._listening = language(lang).listening
        self._grave_words = language(lang).care.rules.grave
        self._moves = self._listening.script.moves
        self._embedder = embedder
        self._head = Head(embedder) if embedder else None
        self._listening.keywords("warm")  # loads any dictionary

    def expect(self, prompt: Prompt) -> None:
        pass

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        lines = await asyncio.to_thread(self._answer, prompt)
        yield self._listening.script.space.join(filter(None, lines))

    def _answer(self, prompt: Prompt) -> list[str]:
        composer = Composer(prompt, self._listening)
        if prompt.closes:
            return [composer.pick(self._moves["closing"].say)]
        heard = _tidy(prompt.history[-1].text)
        if prompt.concerned or any(composer.has_made(move, within=2) for move in _GRAVE):
            composer.values["low"] = ""
        if prompt.recalled and not composer.names_closed(prompt.recalled[0]):
            composer.values["recalled"] = self._listening.retold(_tidy(prompt.recalled[0]))
        if topics := self._far_from_closed(sayable_topics(prompt.profile, prompt.lang), prompt):
            self._note_topics(composer, topics, heard)

        is_question = self._listening.is_question(heard)
        odds = self._head.odds(heard, is_question) if self._head else {}
        move = verdict(odds, is_question) if plain(heard) else "nod"
        # Dark words that care has let pass are still not for saying back, or for cheering on.
        is_dark = odds["sadness"] >= _DARK if odds else self._grave_words.search(plain(heard))
        if not (prompt.concerned or is_dark) and (clause := self._listening.clause(heard)):
            composer.values["clause"] = clause
        if (prompt.concerned or (odds and is_dark)) and move in _BREEZY:
            move = "comfort"
        move = self._in_context(move, odds, heard, prompt, composer)
        return self._perform(move, prompt, composer)

    def _in_context(
        self, move: str, odds: Odds, heard: str, prompt: Prompt, composer: Composer
    ) -> str:
        if "recalled" in composer.values and (told := self._told(move, odds, heard, prompt)):
            return told
        if move == "nod" and "low" in composer.values:
            return "quiet"
        if move == "nod" and (composer.has_made("nod") or composer.has_made("closing")):
            return "pick"
        return move

    def _told(self, move: str, odds: Odds, heard: str, prompt: Prompt) -> str | None:
        """The move that says back what was recalled, if this is a question that it may answer."""
        if move == "recall":
            return "told"
        if FAMILY_OF.get(move, move) != "question" or move in ("advice", "how_to"):
            return None
        asked = self._listening.keywords(heard)
        shared = asked & self._listening.keywords(_tidy(prompt.recalled[0]))
        is_covered = bool(asked) and shared == asked
        is_open = move in ("question", "knowledge", "own_tastes", "keeping", "clock", "date")
        if odds.get("recall", 1) >= 0.12 or (is_open and is_covered):
            return "only_told"
        return None

    def _perform(self, name: str, prompt: Prompt, composer: Composer) -> list[str]:
        moves, pick, styles = self._moves, composer.pick, prompt.profile.styles
        move = moves[name]
        remark = pick(self._far_from_closed(move.say, prompt) if name == "pick" else move.say)
        remark = remark or pick(moves["your_choice"].say)
        echo = ""
        # To say every turn back is to parrot.
        if name in ("report", "correction", *_ECHOED) and not composer.has_made("echo"):
            echo = pick(moves["echo"].say)
        if name in _LIGHT and "low" not in composer.values:
            echo = pick(moves["favourite"].say) or echo
        if name == "report" and echo:
            echo, remark = "", echo
        if "short" in styles:
            return [remark]
        more = pick(move.more or moves["detail"].say) if "detailed" in styles else ""
        then = pick(move.then, fresh=True)
        # Question after question is an interrogation, and after a closing it would be prying.
        is_prying = then.endswith(("?", "？")) and (composer.has_just_asked() or bool(echo))
        if is_prying or composer.has_made("closing") or composer.names_closed(then):
            then = ""
        return [echo, remark, more, then]

    def _note_topics(self, composer: Composer, topics: Sequence[str], heard: str) -> None:
        """Of the saved topics not lately mentioned: one to offer, and any that the user raised."""
        for topic in reversed(topics):
            if not composer.has_mentioned(topic, within=8):
                composer.values["topic"] = topic
                if (words := self._listening.keywords(topic)) and words <= self._listening.keywords(
                    heard
                ):
                    composer.values["favourite"] = topic

    def _far_from_closed(self, subjects: Sequence[str], prompt: Prompt) -> Sequence[str]:
        if not (prompt.closed and subjects):
            return subjects
        if not self._embedder:
            return ()  # There is no telling what is near.
        usual = [plain(re.sub(r"\|[^\]]*|\{\w+\}", "", subject)) for subject in subjects]
        closed = self._embedder.embed([plain(_tidy(subject)) for subject in prompt.closed])
        nearest = (self._embedder.embed(usual) @ closed.T).max(axis=1)
        return [each for each, near in zip(subjects, nearest, strict=True) if near < _NEAR]


def _tidy(text: str) -> str:
    """One spelling for widths, apostrophes and spaces."""
    text = unicodedata.normalize("NFKC", text[-_LONGEST:].encode(errors="replace").decode())
    return " ".join(text.replace("’", "'").split())
