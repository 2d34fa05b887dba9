"""Whether an utterance is one of the phrases. Only equality consents; likeness asks again."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache
from typing import Literal

from memory.phrasebook import PHRASEBOOKS
from memory.preferences import Lang
from memory.wording import PHRASES

Consent = Literal["accept", "reject", "none"]
ShortAnswer = Literal["filler", "yes", "no"]

LONGEST_ANSWER = 160
"""Characters. Anything longer is ordinary talk, and is not looked into."""

_NEAR = 0.75
"""The share of letters in common with a phrase that makes a near miss."""


def consent_of(text: str, lang: Lang) -> Consent:
    """What the utterance decides, if the whole of it is a phrase."""
    answers = PHRASEBOOKS[lang].answers
    spelled = _spell(text, lang)
    accept, reject = _phrases(lang)
    openings = answers.fillers | answers.yes
    if _is_one_of(accept, spelled, openings, answers.endings):
        return "accept"
    if _is_one_of(reject | answers.negated, spelled, openings | answers.no, answers.endings):
        return "reject"
    return "none"


def near_phrase(text: str, lang: Lang) -> bool:
    """Whether the utterance holds a phrase or resembles one, without being one."""
    if consent_of(text, lang) != "none":
        return False
    answers = PHRASEBOOKS[lang].answers
    spelled = _spell(text, lang)
    start = max(_reach(spelled, answers.fillers | answers.yes))
    core = spelled[start : min(_tails(spelled, answers.endings))]
    return any(
        phrase in spelled or SequenceMatcher(None, core, phrase).ratio() >= _NEAR
        for phrases in _phrases(lang)
        for phrase in phrases
    )


def short_answer(text: str, lang: Lang) -> ShortAnswer | None:
    """A hesitation, a bare yes or a bare no. An accept phrase that is taken back is a no."""
    answers = PHRASEBOOKS[lang].answers
    spelled = _spell(text, lang)
    if not spelled:
        return None
    if spelled not in answers.yes and len(spelled) in _reach(spelled, answers.fillers):
        return "filler"
    ends = _tails(spelled, answers.endings)
    agreeing = answers.fillers | answers.yes
    if any(_reach(spelled, agreeing) & ends):
        return "yes"
    if any(_reach(spelled, agreeing | answers.no | _phrases(lang)[0]) & ends) and any(
        spelled.endswith(tuple(answers.no), 0, end) for end in ends
    ):
        return "no"
    return None


def opens_with_yes(text: str, lang: Lang) -> bool:
    """Whether the first word agrees, as in "Yes, by the way…"."""
    answers = PHRASEBOOKS[lang].answers
    return _spell(answers.first_word(text[:LONGEST_ANSWER]), lang) in answers.yes


def _spell(text: str, lang: Lang) -> str:
    """The sounds of a short utterance, free of case, width, spaces and punctuation."""
    if len(text) > LONGEST_ANSWER:
        return ""
    answers = PHRASEBOOKS[lang].answers
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
    spelled = answers.sounds(letters)
    for written, meant in answers.respellings.items():
        spelled = re.sub(written, meant, spelled)
    return spelled


@cache
def _phrases(lang: Lang) -> tuple[frozenset[str], frozenset[str]]:
    accept = frozenset(_spell(phrase, lang) for phrase in PHRASES[lang].accept)
    reject = frozenset(_spell(phrase, lang) for phrase in PHRASES[lang].reject)
    return accept, reject


def _is_one_of(
    phrases: frozenset[str], spelled: str, openings: frozenset[str], endings: frozenset[str]
) -> bool:
    tails = _tails(spelled, endings)
    return any(
        spelled.startswith(phrase, start) and start + len(phrase) in tails
        for start in _reach(spelled, openings)
        for phrase in phrases
    )


def _reach(spelled: str, words: frozenset[str]) -> set[int]:
    """Every position up to which the text is made of these words alone."""
    reached = {0}
    for at in range(len(spelled)):
        if at in reached:
            reached.update(at + len(word) for word in words if spelled.startswith(word, at))
    return reached


def _tails(spelled: str, words: frozenset[str]) -> set[int]:
    """Every position from which the text is made of these words alone."""
    backwards = _reach(spelled[::-1], frozenset(word[::-1] for word in words))
    return {len(spelled) - length for length in backwards}
