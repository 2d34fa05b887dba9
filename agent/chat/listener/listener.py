"""Choosing the move that answers a turn. It keeps no state: the history shows what it has done."""

import asyncio
import re
import unicodedata
from collections.abc import AsyncGenerator, Sequence

from agent.chat.listener.composer import Composer
from agent.chat.listener.kinds import FAMILY_OF, Head, Odds, share, verdict
from agent.chat.model import Prompt
from agent.chat.persona import sayable_topics
from agent.lang import language
from oboete_memory.facts import said_back
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Embedder
from oboete_memory.learned.features import plain

_LONGEST = 400  # characters; of a longer turn, the end is what wants an answer
_NEAR = 0.3  # the cosine from which a subject is too like a closed one to offer
_MOST_AVOIDED = 16  # that are embedded for this. The rest are kept out by their words.

# Odds below a verdict's, from which a reading is still worth allowing for.
_MAYBE_SAD, _MAYBE_TROUBLE, _MAYBE_RECALL = 0.3, 0.4, 0.25

_GRAVE = ("loss", "sadness", "anothers_trouble", "trouble", "quiet")  # They colour the next turn.
_CHEERING = ("plan", "wish", "resolve", "funny")
_BREEZY = (
    *_CHEERING,
    *("good_news", "pleasure", "gladness", "wonder", "joke", "report", "story", "view", "mishap"),
    *("leaving", "advice", "wording", "how_to", "opinion"),
)
# Before these, the user's own clause shows what the reply is about.
_ECHOED = ("report", "correction", "trouble", "gladness", "setback", "good_news", "taste", "plan")
_SMALL_TALK = ("report", "pleasure", "taste", "plan", "wish")
_UNANSWERABLE = ("question", "advice", "how_to", "recall", "own_tastes")  # but for a saved fact
_OF_FACT = ("report", "question", "knowledge", "own_tastes", "keeping")


class Listener:
    """Without an embedder it tells only questions from statements. Making one blocks."""

    def __init__(self, lang: Lang, embedder: Embedder | None) -> None:
        self._listening = language(lang).listening
        self._talk = language(lang).talk
        self._terms = language(lang).terms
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

    async def knows_best(self, prompt: Prompt) -> bool:
        """Whether the turn is a mere nod, or asks for something that the user said earlier."""
        move = await asyncio.to_thread(self._choose, prompt, Composer(prompt, self._listening))
        return move in ("told", "only_told", "nod", "quiet", "pick")

    def _answer(self, prompt: Prompt) -> list[str]:
        composer = Composer(prompt, self._listening)
        if prompt.confided:
            return [composer.pick(self._moves[prompt.confided].say)]
        return self._perform(self._choose(prompt, composer), prompt, composer)

    def _choose(self, prompt: Prompt, composer: Composer) -> str:
        """The move. The composer is given the values that its lines may use."""
        heard = _tidy(prompt.history[-1].text)
        is_question = self._listening.is_question(heard)
        odds = self._head.odds(heard, is_question) if self._head else {}
        move = verdict(odds, is_question) if plain(heard) else "nod"

        values = composer.values
        is_low = prompt.concerned or any(map(composer.has_made, _GRAVE))
        values["low" if is_low or share(odds, "trouble") >= _MAYBE_TROUBLE else "light"] = ""
        # Dark words that care has let pass are still not for saying back, or for cheering on.
        is_dark = odds["sadness"] >= _MAYBE_SAD if odds else self._grave_words.search(plain(heard))
        if not (prompt.concerned or is_dark) and (clause := self._listening.clause(heard)):
            values["clause"] = clause
        if told := [
            each for each in self._to_tell(prompt, heard) if not composer.names_closed(each)
        ]:
            values["recalled"] = self._listening.script.and_then.join(
                map(self._listening.retold, told)
            )
        if prompt.saved:
            values["saved"] = said_back(prompt.saved[0].value, prompt.saved[0].day)
        topics = self._far_from(prompt.closed, sayable_topics(prompt.profile, prompt.lang))
        self._note_topics(composer, topics, heard)
        if topics and self._talk.invites.search(plain(heard)):
            values.setdefault("topic", topics[0])  # Asked for, it may be the greeting's own.

        if self._talk.asks_back.search(plain(heard)) and move not in _GRAVE:
            move = "recall"
        if "recalled" in values and move == "recall":
            move = "told"
        elif "recalled" in values and self._may_answer(prompt.recalled[0], heard, move, odds):
            move = "only_told"
        elif (prompt.concerned and move in _BREEZY) or (is_dark and move in _CHEERING):
            move = "comfort"
        elif "saved" in values and move in _UNANSWERABLE and not composer.has_made("saved"):
            move = "saved"
        elif move == "nod" and is_low:
            move = "quiet"
        elif move == "nod" and composer.has_made("nod"):
            move = "pick"
        return move

    def _to_tell(self, prompt: Prompt, heard: str) -> list[str]:
        """The closest statement, and the next if it is about the same thing."""
        if self._talk.invites.search(plain(heard)):
            return []
        recalled = [self._talk.asks_to_keep.sub("", _tidy(each)) for each in prompt.recalled]
        keywords = self._listening.keywords
        return (
            recalled if all(keywords(heard) & keywords(each) for each in recalled) else recalled[:1]
        )

    def _may_answer(self, statement: str, heard: str, move: str, odds: Odds) -> bool:
        """Whether a turn that is not plainly about the call may yet be asking for the statement."""
        words, asked = plain(heard), self._listening.keywords(heard)
        shared = asked & self._listening.keywords(_tidy(statement))
        # A dialect may hide that it is a question, but not what it asks for.
        wants = len(shared) > 1 and any(rule.search(words) for rule in self._talk.wants.values())
        is_asked = "?" in heard or wants or self._talk.question.search(words)
        if FAMILY_OF.get(move, move) != "question" and not is_asked:
            return False
        is_covered = bool(shared) and (shared == asked or move in ("report", "question"))
        sorts = {sort for sort, rule in self._talk.wants.items() if rule.search(words)}
        answers = len(asked - shared) <= 1 <= len(shared) and any(
            term.sort in sorts for term in self._terms(statement)
        )
        is_theirs = answers or (self._talk.refers_back and self._talk.refers_back.search(words))
        could_be = move in _OF_FACT and (is_covered or bool(is_theirs))
        return odds.get("recall", 1) >= _MAYBE_RECALL or could_be

    def _perform(self, name: str, prompt: Prompt, composer: Composer) -> list[str]:
        moves, pick, styles = self._moves, composer.pick, prompt.profile.styles
        move, remark, echo = moves[name], self._remark(name, prompt, composer), ""
        # To say every turn back is to parrot.
        if name in _ECHOED and not composer.has_made("echo", running=2 if name == "report" else 1):
            echo = pick(moves["echo"].say)
        if name in _SMALL_TALK:
            echo = pick(moves["favourite"].say) or echo
        if name == "report" and echo:
            echo, remark = "", echo
        if "short" in styles:
            return [remark]
        more = pick(move.more or moves["detail"].say) if "detailed" in styles else ""
        then = pick(move.then, fresh=name != "report")
        is_grilling = then.endswith(("?", "？")) and (composer.has_just_asked() or bool(echo))
        is_nagging = composer.has_said_any(move.then)
        return [echo, remark, more, "" if is_grilling or is_nagging else then]

    def _remark(self, name: str, prompt: Prompt, composer: Composer) -> str:
        """A line of the move, unless all of them would touch a closed subject."""
        lines: Sequence[str] = self._moves[name].say
        if name == "pick":
            own = [line for line in lines if "{topic}" not in line]  # A topic is already vetted.
            far = self._far_from([*prompt.closed, *prompt.avoided[:_MOST_AVOIDED]], own)
            lines = [line for line in lines if line in far or line not in own]
        instead = (self._moves[each].say for each in ("your_choice", "report"))
        return next(filter(None, map(composer.pick, (lines, *instead))), "")

    def _note_topics(self, composer: Composer, topics: Sequence[str], heard: str) -> None:
        """Of the saved topics not lately mentioned: one to offer, and any that the user raised."""
        keywords = self._listening.keywords
        for topic in reversed(topics):
            if not composer.has_mentioned(topic, within=8):
                composer.values["topic"] = topic
                if (words := keywords(topic)) and words <= keywords(heard):
                    composer.values["favourite"] = topic

    def _far_from(self, unwanted: Sequence[str], subjects: Sequence[str]) -> Sequence[str]:
        if not (unwanted and subjects):
            return subjects
        if not self._embedder:
            return ()  # There is no telling what is near.
        usual = [plain(re.sub(r"\|[^\]]*", "", subject)) for subject in subjects]
        closed = self._embedder.embed([plain(_tidy(subject)) for subject in unwanted])
        nearest = (self._embedder.embed(usual) @ closed.T).max(axis=1)
        return [each for each, near in zip(subjects, nearest, strict=True) if near < _NEAR]


def _tidy(text: str) -> str:
    """One spelling for widths, apostrophes and spaces."""
    text = unicodedata.normalize("NFKC", text[-_LONGEST:].encode(errors="replace").decode())
    return " ".join(text.replace("’", "'").split())
