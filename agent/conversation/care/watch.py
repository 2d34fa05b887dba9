"""Care for a conversation whose replies another bot writes. Only the user's turns pass here."""

import logging

from agent.conversation.care.carer import Assessment, Care, Carer
from agent.conversation.corrections import without_slips
from agent.conversation.sense import Sense
from oboete_memory.dialogue import Turn
from oboete_memory.scribe import Mood

log = logging.getLogger(__name__)


class Watch:
    def __init__(self, care: Care, region: str | None) -> None:
        self._care = care
        self._region = region
        self._carer: Carer | None = None
        self._latest: Assessment | None = None

    async def screen(self, turn: Turn) -> tuple[Assessment | None, Mood]:
        """Commit a turn. Care's answer counts as heard unless it is reported as cut short."""
        carer = self._carer_for(turn)
        assessment = await carer.overrule(turn)
        if turn.for_memory:
            return assessment, Mood(hushed=carer.state.concerned, upset=carer.upset)
        self._latest = assessment = await carer.assess(turn)
        if assessment.failure:
            log.warning("Only the rules looked for signs of danger: %s.", assessment.failure)
        sense = await self._sense(turn)
        carer.adopt(assessment)
        carer.felt(sense)
        carer.heard(" ".join(assessment.say))
        return assessment, Mood(
            concerning=assessment.concerning,
            hushed=carer.state.concerned or bool(assessment.say) or sense.cue in ("stop", "wait"),
            upset=carer.upset,
            goodbye=sense.cue == "goodbye" and not assessment.say,
        )

    def cut_short(self, played: str) -> None:
        assert self._carer and self._latest
        self._carer.adopt(self._latest)
        if played.strip():
            self._carer.heard(played)

    def _carer_for(self, turn: Turn) -> Carer:
        lang = turn.reading.lang
        if not self._carer:
            self._carer = Carer(self._care, lang, self._region, self._sense)
        self._carer.lang = lang
        return self._carer

    async def _sense(self, turn: Turn) -> Sense:
        lang = turn.reading.lang
        return await self._care.interpreter.sense(without_slips(turn.text, lang), lang)
