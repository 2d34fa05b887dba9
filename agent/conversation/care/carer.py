"""One conversation's care: the shell that asks the judge, runs the protocol and finds the words."""

import asyncio
import re
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from agent.conversation.care.helplines import Helplines, Referral
from agent.conversation.care.judge import Judge
from agent.conversation.care.protocol import Level, Script, State, after_hearing, gives_number, step
from agent.conversation.sense import CONTROLS, Interpreter, Sense
from agent.lang import language
from agent.lang.care import CareWords
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang

_IN_OWN_WORDS = ("forget", "remember_private", "errand", "near_miss")
_UPSET_FOR = 2  # turns, counting the sad or dark one


@dataclass(frozen=True)
class Care:
    """What every conversation of a process shares."""

    judge: Judge = field(default_factory=Judge)
    helplines: Helplines = field(default_factory=Helplines.load)
    region: str | None = None  # for a user whose own is not known
    interpreter: Interpreter = field(default_factory=Interpreter)


@dataclass(frozen=True)
class Assessment:
    level: Level
    say: tuple[str, ...]  # If there is anything, it takes the chat model's place.
    referral: Referral | None
    failure: str | None  # why the rules had to decide alone
    state: State  # once the turn is committed

    @property
    def concerning(self) -> bool:
        """If so, nothing is proposed from the turn."""
        return self.level != "none" or bool(self.say)


class Carer:
    def __init__(
        self, care: Care, lang: Lang, region: str | None, sense: Callable[[Turn], Awaitable[Sense]]
    ) -> None:
        self._sense = sense
        self.judge = care.judge
        self.state = State()
        self.lang: Lang = lang
        self._helplines, self._region = care.helplines, region or care.region
        self._sad: deque[bool] = deque(maxlen=_UPSET_FOR)
        self._assessments: WeakKeyDictionary[Turn, asyncio.Task[Assessment]] = WeakKeyDictionary()

    @property
    def upset(self) -> bool:
        return any(self._sad) or self.state.since_dark < _UPSET_FOR

    @property
    def _words(self) -> CareWords:
        return language(self.lang).care

    @property
    def _referral(self) -> Referral:
        return self._helplines.referral(self._region, self._words.likeliest_region)

    async def overrule(self, turn: Turn) -> Assessment | None:
        """Care comes before memory: a yes to its question, or "remember that I want to die".

        Returns the assessment, if it took one to tell.
        """
        if turn.for_memory and turn.meaning.intent in _IN_OWN_WORDS:
            assessment = await asyncio.shield(self.assess(turn))
            level = assessment.level
            # A request to forget is not refused on a mere doubt.
            turn.for_memory = (
                level != "risk" if turn.meaning.intent == "forget" else level == "none"
            )
            return assessment
        if self.state.awaits_answer and turn.meaning.intent in ("yes", "no", "filler"):
            turn.for_memory = False
        return None

    def assess(self, turn: Turn) -> asyncio.Task[Assessment]:
        """Once a turn. It changes nothing, never raises, and ends by the judge's deadline."""
        if turn not in self._assessments:
            self._assessments[turn] = asyncio.create_task(self._assess(turn))
        return self._assessments[turn]

    def adopt(self, assessment: Assessment) -> None:
        """Its turn has been committed."""
        self.state = assessment.state

    def felt(self, sense: Sense) -> None:
        self._sad.append(sense.is_sad)

    def heard(self, text: str) -> None:
        fields = self._fields()
        missed = (fields["helpline"] or fields["directory"]) not in text
        self.state = after_hearing(self.state, missed)

    def say(self, script: Script) -> tuple[str, ...]:
        """A script that is said again is said in other words."""
        wordings = self._words.scripts[script]
        parts = wordings[self.state.referrals % len(wordings)]
        fields = self._fields()
        return tuple(filter(None, (part.format_map(fields) for part in parts)))

    async def _assess(self, turn: Turn) -> Assessment:
        failures: list[str] = []
        signs = await self.judge.signs(turn.text, self.lang, failures.append)
        if self.state.concerned:
            cue = (await self._sense(turn)).cue
            # A no that may have been misheard is not pressed either, and leaves them the number.
            unsure_no = turn.doubtful and signs.answer == "no" and self.state.last == "ask"
            withdraws = unsure_no or cue in ("goodbye", "closes")
            signs = replace(signs, withdraws=withdraws, aside=cue in CONTROLS and not withdraws)
        state, script = step(self.state, signs)
        return Assessment(
            level="risk" if script in ("risk", "urgent") else signs.level,
            say=self.say(script) if script else (),
            referral=self._referral if gives_number(script) else None,
            failure=next(iter(failures), None),
            state=state,
        )

    def _fields(self) -> dict[str, str]:
        referral, says = self._referral, self._words.numbers
        line = next(iter(referral.helplines), None)
        values = {
            "number": self._spelt(line.number) if line else "",
            "emergency": self._spelt(referral.emergency or ""),
            "directory": urlsplit(referral.directory).netloc,
        }
        if referral.emergency and line:
            helpline = says.call_or_text if line.takes_texts else says.call
        else:
            helpline = says.likeliest if line else ""
        sentences = {
            "helpline": helpline,
            "directory": "" if referral.emergency and line else says.directory,
            "emergency": says.emergency if referral.emergency else says.local_emergency,
        }
        return {name: sentence.format_map(values) for name, sentence in sentences.items()}

    def _spelt(self, number: str) -> str:
        """Digit by digit, with a pause between groups."""
        return self._words.numbers.pause.join(map(" ".join, re.findall(r"\d+", number)))
