"""Whether a sound that passed for a voice was really speech.

Whisper writes words for any noise, and they are words that people also say. So the decision
rests on how sure two independent models were, not on a list of suspect sentences.
"""

import re

from audio.lang import LANGUAGES
from audio.stt.recogniser import Transcription, letters_of

_CERTAIN_VOICE = 0.93
_LIKELY_VOICE = 0.7

_LAUGHTER = re.compile(r"(?:a?h[aeiou]h?){2,}|[あうえ]?(?:[はハふフへヘ][っッ]?){2,}")


def credible_text(heard: Transcription, voice: float, lang: str) -> str:
    """The words, or nothing. `voice` is Silero's highest probability for the sound."""
    letters = letters_of(heard.text)
    if not letters or heard.runaway or _LAUGHTER.fullmatch(letters):
        return ""
    language = LANGUAGES[lang]
    whisper_is_sure = heard.confidence > -1.0 and heard.no_speech < 0.9
    is_likely = voice >= _LIKELY_VOICE and (whisper_is_sure or letters in language.short_answers)
    return language.respell(heard.text) if is_likely or voice >= _CERTAIN_VOICE else ""


def worth_recognising(voice: float) -> bool:
    return voice >= _LIKELY_VOICE
