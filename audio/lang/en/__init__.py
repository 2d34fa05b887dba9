"""English."""

import re

from audio.lang import Language
from audio.lang.en import dates, directions, foreign, measures, names, numbers
from audio.tts.notation import PLAIN_FORMS

_LINKS = (
    "and|but|or|so|because|although|though|while|when|whenever|where|which|who|that|if|unless"
    "|until|since|as|than|after|before|about|with|without|for|from|to|in|into|on|at|by|during"
    "|through|between|around|along|across|near|under|behind|against|towards?|like"
)

LANGUAGE = Language(
    whisper="base",
    short_answers=frozenset({"no", "not", "dont", "donot", "never", "yes", "stop", "wait"}),
    voice="en_US-ljspeech-medium",
    caller_voice="en_US-john-medium",
    space=" ",
    readings=(
        *PLAIN_FORMS,
        *foreign.READINGS,
        *dates.NUMERIC,
        *numbers.TELEPHONE,
        *numbers.RANGES,
        *numbers.SIGNS,
        *measures.READINGS,
        *dates.READINGS,
        *names.READINGS,
    ),
    is_direction=directions.is_direction,
    head_start=16,
    long_clause=22,
    long_aside=60,
    longest=160,
    joint=re.compile(rf"\b(?!(?:{_LINKS}|the|an?|I|you|we|they) )[\w'’]+() (?:{_LINKS}) "),
)
