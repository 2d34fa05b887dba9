"""Japanese."""

import re

from audio.lang import OPEN_JTALK, Language
from audio.lang.ja import directions, homophones, latin, numbers
from audio.tts.notation import PLAIN_FORMS

LANGUAGE = Language(
    whisper="small",
    short_answers=frozenset({"はい", "うん", "いいえ", "いえ", "いや", "ううん", "だめ", "ダメ"}),
    voice=OPEN_JTALK,
    caller_voice=OPEN_JTALK,
    space="",
    readings=(*PLAIN_FORMS, *numbers.READINGS, *latin.READINGS),
    is_direction=directions.is_direction,
    head_start=7,
    long_clause=10,
    long_aside=30,
    longest=70,
    joint=re.compile(r"(?:から|ので|けど|たら|なら|[はがをもで])()[一-龥ァ-ヶ]"),
    respell=homophones.respell,
)
