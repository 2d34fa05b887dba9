"""Whether a sound that passed for a voice was really speech.

Whisper writes words for any noise, and they are words that people also say. So the decision
rests on how sure two independent models were, not on a list of suspect sentences. Silero's
probability for a cough moves by 0.1 with where its windows fall, so no one step in it decides:
the less sure Silero is, the surer Whisper must be.
"""

import re

import numpy as np

from audio.lang import LANGUAGES
from audio.pcm import Pcm
from audio.pitch import has_pitch
from audio.stt.hum import FAINTEST_VOICE, hummed_tune
from audio.stt.recogniser import Transcription, letters_of

_CERTAIN_VOICE = 0.97
_CLEAR_VOICE = 0.93
_LIKELY_VOICE = 0.7
# Silero's probability, and the confidence that Whisper then needs.
_NEEDED = ((_LIKELY_VOICE, 0.85, 0.9, _CLEAR_VOICE, _CERTAIN_VOICE), (-0.3, -0.6, -1.0, -1.1, -1.6))

_SHORT_ANSWER = 14  # characters

_LAUGHTER = re.compile(r"(?:a?h[aeiou]h?){2,}|[あうえ]?(?:[はハふフへヘ][っッ]?){2,}")


def credible_text(heard: Transcription, frames: Pcm, voice: float, lang: str) -> str:
    """The words, or nothing. `voice` is Silero's highest probability for the sound."""
    language, letters = LANGUAGES[lang], letters_of(heard.text)
    is_speech = bool(letters) and not heard.runaway and _are_sure(heard, voice, lang)
    if _LAUGHTER.fullmatch(letters):
        return ""
    text = language.respell(heard.text) if is_speech else ""
    if language.spell_hum and (tune := hummed_tune(frames)):
        return language.spell_hum(letters_of(text), tune) or text
    return text


def worth_recognising(frames: Pcm, voice: float, lang: str) -> bool:
    if voice >= _LIKELY_VOICE:
        return voice >= _CLEAR_VOICE or has_pitch(frames)
    return is_hum(frames, voice, lang)


def may_be_speech(voice: float) -> bool:
    """Even with no pitch, as a whisper has none."""
    return voice >= _LIKELY_VOICE


def may_be_a_yes(text: str, lang: str) -> bool:
    """Whether it is a short no that rests on a hum."""
    no = LANGUAGES[lang].hummed_no
    return bool(no) and text.startswith(no) and len(text) <= _SHORT_ANSWER


def is_hum(frames: Pcm, voice: float, lang: str) -> bool:
    return voice >= FAINTEST_VOICE and bool(LANGUAGES[lang].spell_hum and hummed_tune(frames))


def _are_sure(heard: Transcription, voice: float, lang: str) -> bool:
    if voice >= _CERTAIN_VOICE or (voice >= _CLEAR_VOICE and heard.no_speech < 0.7):
        return True
    whisper_is_sure = heard.confidence > np.interp(voice, *_NEEDED) and heard.no_speech < 0.9
    is_answer = letters_of(heard.text) in LANGUAGES[lang].short_answers
    return voice >= _LIKELY_VOICE and bool(whisper_is_sure or is_answer)
