"""Which consent phrases deserve a second hearing, when Whisper has written something close."""

import re

from memory.phrases import near_phrase
from memory.preferences import Lang
from memory.wording import PHRASES

_SLIP = 5  # letters that may have been misheard
_ENDING = 3  # letters at the end, where Japanese negates and English retracts

# However the scores fall, a word that may mean the opposite is never heard as consent.
_REFUSING: dict[Lang, re.Pattern[str]] = {
    "en": re.compile(
        r"(?i)n't|\b(?:no|not|never|remove|erase|delete|skip|drop|leave|lose|waive|clear|cancel"
        r"|scrap|ditch|forget|ignore|stop|change)\b"
    ),
    "ja": re.compile("[消削捨忘除止外留変]|ない"),
}


def lookalikes(text: str, lang: Lang) -> list[str]:
    """The phrases that differ from the text in one word, with nothing added and the end intact."""
    if not near_phrase(text, lang):
        return []
    refuses = _REFUSING[lang].search(text)
    phrases = PHRASES[lang].reject if refuses else (*PHRASES[lang].accept, *PHRASES[lang].reject)
    return [
        phrase.capitalize() for phrase in phrases if _one_slip(_letters(text), _letters(phrase))
    ]


def _one_slip(heard: str, phrase: str) -> bool:
    start = _agreement(heard, phrase)
    end = _agreement(heard[::-1], phrase[::-1])
    wrong, missing = len(heard) - start - end, len(phrase) - start - end
    return 0 < wrong <= _SLIP and 0 < missing <= min(_SLIP, len(phrase) / 2) and end >= _ENDING


def _agreement(a: str, b: str) -> int:
    """For how many letters two texts begin alike."""
    pairs = list(zip(a, b, strict=False))
    return next((index for index, (x, y) in enumerate(pairs) if x != y), len(pairs))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
