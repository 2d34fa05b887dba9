"""Which consent phrases deserve a second hearing, when Whisper has written something close."""

import re
from difflib import SequenceMatcher

from memory.phrases import LONGEST_ANSWER, consent_of
from memory.preferences import Lang
from memory.wording import PHRASES

# In log-probability, where a word that was really different fits worse by 2.5 to 10. A wrong
# reject costs the user one question, and a wrong accept breaks a promise.
_ACCEPT_LEEWAY = 2.0
_REJECT_LEEWAY = 4.0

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


def lookalikes(text: str, lang: Lang) -> dict[str, float]:
    """Each phrase, with how much worse it may fit the sound and still be taken for the text."""
    if len(text) > LONGEST_ANSWER or consent_of(text, lang) != "none":
        return {}
    heard, phrases = _letters(text), PHRASES[lang]
    found = {p: _REJECT_LEEWAY for p in phrases.reject if _resembles(heard, _letters(p))}
    if not _REFUSING[lang].search(text):
        found |= {p: _ACCEPT_LEEWAY for p in phrases.accept if _one_slip(heard, _letters(p))}
    return {phrase.capitalize(): leeway for phrase, leeway in found.items()}


def _resembles(heard: str, phrase: str) -> bool:
    """About as long, mostly the same, and ending alike."""
    return (
        phrase not in heard
        and abs(len(heard) - len(phrase)) <= _ENDING
        and heard.endswith(phrase[-_ENDING:])
        and SequenceMatcher(None, heard, phrase).ratio() >= 0.45
    )


def _one_slip(heard: str, phrase: str) -> bool:
    """Different in one word, with nothing added and the end intact."""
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
