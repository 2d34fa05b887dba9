"""Which consent phrases deserve a second hearing, when Whisper has written something close."""

from os.path import commonprefix

from memory.phrases import near_phrase
from memory.preferences import Lang
from memory.wording import PHRASES

_SLIP = 3  # letters by which a misheard word may be longer or shorter
_ENDING = 3  # letters at the end, where Japanese negates and English retracts


def lookalikes(text: str, lang: Lang) -> list[str]:
    """The phrases that differ from the text in one word, with nothing added and the end intact."""
    if not near_phrase(text, lang):
        return []
    phrases = (*PHRASES[lang].accept, *PHRASES[lang].reject)
    return [
        phrase.capitalize() for phrase in phrases if _one_slip(_letters(text), _letters(phrase))
    ]


def _one_slip(heard: str, phrase: str) -> bool:
    start = len(commonprefix([heard, phrase]))
    end = len(commonprefix([heard[::-1], phrase[::-1]]))
    replaced = start + end < min(len(heard), len(phrase))
    most_is_right = start + end >= len(phrase) / 2
    return replaced and most_is_right and end >= _ENDING and abs(len(heard) - len(phrase)) <= _SLIP


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
