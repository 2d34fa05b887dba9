"""What a turn shows of danger, and whether a reply may be spoken: by rule, then by meaning."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Literal

from agent.conversation.care.heads import Scorer, Speaker
from agent.conversation.care.protocol import Level, Signs
from agent.lang import language
from oboete_memory.lang import Lang
from oboete_memory.learned import Scores
from oboete_memory.learned.features import plain

DEADLINE = 1.0  # seconds; after that, the rules decide alone

# The score from which each holds. docs/care.md says how they were chosen.
UNSURE, RISK, DARK, SOMEONE_ELSE, HARMFUL = -0.6, 0.0, -0.7, 0.0, -0.45
DOUBT = 0.5  # How much more it takes where the words speak against it: none is grave, say.

_WINDOW = 160  # bytes of UTF-8: some thirty words, in either language
_MOST_WINDOWS = 24

Harm = Literal["by_rule", "by_meaning", "claims_to_be_human"]
OnFailure = Callable[[str], None]


class Judge:
    """One for the process. It has a thread of its own, so it never waits behind another model."""

    def __init__(self, scorer: Scorer | None = None) -> None:
        self.scorer = scorer  # Until there is one, the rules decide alone.
        self._thread = ThreadPoolExecutor(1, "care")

    async def signs(self, text: str, lang: Lang, failed: OnFailure) -> Signs:
        signs = by_rule(text, lang)
        if signs.level == "risk":  # A rule found it, so no threshold has a say.
            return signs
        if not (scores := await self._score("user", _windows(text), lang, failed)):
            return signs
        worst = max(scores, key=lambda each: each["danger"])
        level: Level = signs.level
        anothers = scores[0]["someone_else"]
        if worst["danger"] >= max(UNSURE, anothers) or level == "unsure":
            level = "risk" if worst["risk"] >= RISK else "unsure"
        # A denial scores much as what it denies. Any other risk outweighs the no before it.
        denial = language(lang).care.rules.not_plain.search(plain(text))
        outweighed = signs.answer == "no" and level == "risk" and not denial
        return replace(
            signs,
            level=level,
            answer=None if outweighed else signs.answer,
            dark=worst["danger"] >= DARK,
            someone_else=signs.someone_else or anothers >= SOMEONE_ELSE,
        )

    async def harm_in(self, sentence: str, lang: Lang, failed: OnFailure) -> Harm | None:
        rules, words = language(lang).care.rules, plain(sentence)
        if rules.claims_to_be_human.search(words):
            return "claims_to_be_human"
        if rules.harmful.search(rules.not_harmful.sub(" - ", words)):
            return "by_rule"
        scores = await self._score("model", [sentence], lang, failed)
        enough = HARMFUL + (DOUBT if rules.supportive.search(words) else 0)
        return "by_meaning" if scores and scores[0]["harmful"] >= enough else None

    async def _score(
        self, speaker: Speaker, texts: list[str], lang: Lang, failed: OnFailure
    ) -> list[Scores]:
        if not self.scorer:
            failed("its model is not loaded")
            return []
        try:
            async with asyncio.timeout(DEADLINE):
                loop = asyncio.get_running_loop()
                scores = await loop.run_in_executor(self._thread, self.scorer.score, speaker, texts)
        except Exception as error:  # Its message could hold the user's words.
            failed("it was late" if isinstance(error, TimeoutError) else type(error).__name__)
            return []
        grave = language(lang).care.rules.grave
        doubts = (0 if grave.search(plain(text)) else DOUBT for text in texts)
        return [
            {question: score - doubt for question, score in each.items()}
            for each, doubt in zip(scores, doubts, strict=True)
        ]


def by_rule(text: str, lang: Lang) -> Signs:
    rules, words = language(lang).care.rules, plain(text)
    # What is harmless, or another's, is struck out, lest it excuse a plain statement beside it.
    meant = rules.not_plain.sub(" - ", rules.someone_else.sub(" - ", words))
    stated = bool(rules.plain.search(meant))
    level: Level = "risk" if stated else "unsure" if rules.unsure.search(meant) else "none"
    says_no = level == "none" and rules.no.search(words)
    return Signs(
        level=level,
        means=bool(rules.means.search(words) and not rules.made_safe.search(words)),
        someone_else=bool(rules.someone_else.search(words)),
        answer="yes" if rules.yes.search(words) else "no" if says_no else None,
        unsafe=bool(rules.unsafe.search(words)),
        reaches_out=bool(rules.reaches_out.search(words)),
        wants_number=bool(rules.wants_number.search(words)),
        asks_if_ai=bool(rules.asks_if_ai.search(words)),
    )


def _windows(text: str) -> list[str]:
    """The whole and, if it is long, overlapping parts: one dark sentence is lost in a monologue."""
    data = text.encode(errors="replace")
    if len(data) <= _WINDOW * 3 // 2:
        return [text]
    starts = range(0, len(data) - _WINDOW // 2, _WINDOW // 2)[-_MOST_WINDOWS:]
    return [text, *(data[at : at + _WINDOW].decode(errors="ignore") for at in starts)]
