"""Roman numerals and abbreviations in English names."""

from audio.lang.en.numbers import cardinal, ordinal
from audio.tts.notation import ROMAN, Match, after, any_of, before, reading, roman

_NUMBERED = (
    r"(?i:\b(?:war|chapter|part|act|scene|volume|vol\.|book|section|article|title|phase|stage|type"
    r"|class|level|grade|episode|season|mark|appendix|bowl)s?) "
)
_TITLE = r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Kaiser|Prince|Pharaoh|Sultan)"
_REGNAL = (
    r"\b(?:Albert|Alexander|Alfonso|Benedict|Carlos|Catherine|Charles|Christian|Clement|Cleopatra"
    r"|Constantine|Darius|Edward|Elizabeth|Felipe|Ferdinand|Francis|Frederick|George|Gregory|Gustaf"
    r"|Henry|Innocent|Isabella|Ivan|James|John|Joseph|Leo|Leopold|Louis|Ludwig|Mary|Mehmed|Napoleon"
    r"|Nicholas|Otto|Paul|Peter|Philip|Pius|Ramesses|Ramses|Richard|Robert|Thutmose|Wilhelm"
    r"|William)"
)
_RULER = rf"(?:{_TITLE}(?: [A-Z]\w+){{1,2}}|{_REGNAL}(?: [A-Z]\w+)?) "
_TOLD = r"(?i:\b(?:t[eo]l[ld]\w*|promised?|assured?|remind\w*|show\w*|thanks?|sorry|hi|the)),? \w+ "
_FIRST_PERSON = (
    r"['’](?!s)| (?:am|have|do|don['’]t|think|know|hope|feel|love|like|mean|want|need|can|will"
    r"|would|just|really|guess|see|met|read|told|understand|agree)\b"
)
_SHORT = {"Mt": "Mount", "vs": "versus", "approx": "approximately", "Prof": "Professor"}


def _numeral(match: Match) -> str:
    numeral, number = match[0], roman(match[0])
    if before(match, "World War "):
        return cardinal(number).capitalize()
    if numeral == "I" and (
        after(match, _FIRST_PERSON) or before(match, _TOLD) or before(match, r"\b[a-z]+ ")
    ):
        return numeral
    if numeral == "L" or after(match, r"-[a-z]|\.[A-Z]"):
        return numeral
    if before(match, _NUMBERED):
        return cardinal(number)
    if before(match, _RULER) and "L" not in numeral:
        initial = len(numeral) == 1 and after(match, r"\. [A-Z]\w+[.,]")
        return numeral if initial else f"the {ordinal(number).capitalize()}"
    if numeral == "IV" and before(match, r"(?i:\b(?:an|the|by|via|your)) |\b[a-z]+ "):
        return "I.V."
    if len(numeral) == 1 or "L" in numeral or numeral in ("XX", "XXX"):
        return numeral
    return ordinal(number) if after(match, " century") else cardinal(number)


READINGS = (
    reading(r"\bWW ?(II|2)\b", "World War II"),
    reading(r"\bWW(I|1)\b", "World War I"),
    reading(r"(?<=\bWars )I(?= and II\b)", "One"),
    reading(rf"\b{ROMAN}\b(?<=\w)", _numeral),
    reading(rf"\b({any_of(_SHORT)})\b\.?(?= )", lambda match: _SHORT[match[1]]),
)
