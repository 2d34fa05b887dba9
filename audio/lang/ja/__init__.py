"""Japanese."""

import re

from audio.lang import OPEN_JTALK, Language, MisheardNo
from audio.lang.ja import directions, homophones, hums, latin, numbers
from audio.tts.notation import PLAIN_FORMS

LANGUAGE = Language(
    whisper="small",
    short_answers=frozenset(
        {"はい", "うん", "ええ", "いいえ", "いえ", "いや", "ううん", "だめ", "ダメ"}
    ),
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
    misheard_noes=(
        MisheardNo(re.compile(r"^いいね(?=[。!！]?$)"), "いいえ", 4.0),
        # Whisper so seldom writes ううん that a real one fits worse by 5, and a real うん by 8.
        MisheardNo(re.compile(r"^うん(?!うん)[、。\s]*(?=\w)"), "ううん、", 6.5),
    ),
    spell_hum=hums.spell_hum,
    hummed_no="ううん",
)
