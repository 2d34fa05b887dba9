"""Times, dates, years and decades in English."""

from audio.lang.en.numbers import START, cardinal, ordinal
from audio.tts.notation import Match, after, before, reading

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_BY_ABBREVIATION = {month[:3]: month for month in _MONTHS}
_MONTH = rf"(?:{'|'.join(_MONTHS)})\b|(?:Sept|{'|'.join(_BY_ABBREVIATION)})\b(?:\.(?= \d))?"
_DAY = r"3[01]|[12]\d|0?[1-9]"
_ERA = r" ?(?:BCE?|CE|B\.C|A\.D)\b"
_DATES = rf"(?i:\b(?:in|since|until|year|the|circa|early|late|mid))[ -]|(?:{_MONTH}) (?:\S+ )?"
_LABELS = r"(?i:\b(?:room|flight|page|number|code|pin|route|extension))(?: is)? "
_MEASURED = (
    r" (?:(?:\w*(?:meter|metre|gram|liter|calorie|byte)|year|day|hour|minute|second|mile|step|word"
    r"|dollar|pound|euro|time|watt|degree)s|yen|feet|square|percent)\b|%"
)
_COUNTED = (
    r" (?:people|men|women|children|(?!(?:was|has|as|its|does|marks|seems|feels|sounds|remains"
    r"|perhaps|onwards|always)\b)[a-z]+[^\Wsiu]s)\b"
)


def _pair(number: int) -> str:
    """The last two digits of a year or a time."""
    return f"oh {cardinal(number)}" if number < 10 else cardinal(number)


def _year(number: int) -> str:
    century, rest = divmod(number, 100)
    if century % 10 == 0 and rest < 10:
        return f"{cardinal(century // 10)} thousand" + (f" {cardinal(rest)}" if rest else "")
    return f"{cardinal(century)} {_pair(rest) if rest else 'hundred'}"


def _year_or_quantity(match: Match) -> str:
    number = int(match[0])
    limit = r"(?: (?:to|and|or) [\d,]{1,7})?"
    counted = after(match, f"{limit}(?:{_COUNTED})") and not before(match, _DATES)
    if counted or after(match, f"{limit}(?:{_MEASURED})") or before(match, r"[=+×÷] ?"):
        # Without its comma, 1908 is "nineteen hundred eight".
        return f"{number:,}" if number // 100 == 19 else match[0]
    return match[0] if before(match, _LABELS) else _year(number)


def _decade(match: Match) -> str:
    number = int(match[1])
    words = _year(number) if number > 100 else cardinal(number)
    return words[:-1] + "ies" if words.endswith("y") else words + "s"


def _time(match: Match) -> str:
    hour, minute = int(match[1]), int(match[2])
    seconds = f" and {int(match[3])} seconds" if match[3] and int(match[3]) else ""
    if minute:
        return f"{cardinal(hour)} {_pair(minute)}{seconds}" + " " * after(match, r"\w")
    if after(match, r"(?i) ?(?:[ap]\.?m\b|o['’]clock)"):
        return str(hour)
    if hour in (0, 24):
        return "midnight"
    return cardinal(hour) + (" o'clock" if hour <= 12 else " hundred") + seconds


def _date(month: int, day: int, year: str) -> str:
    if month > 12:  # The day came first.
        month, day = day, month
    return f"{_MONTHS[month - 1]} {day}, {year}"


def _month_first(match: Match) -> str:
    if after(match, _MEASURED):
        return match[0]
    days = (ordinal(int(day)) for day in match.groups()[1:] if day)
    return f"{_BY_ABBREVIATION[match[1][:3]]} {' to '.join(days)}"


def _day_first(match: Match) -> str:
    article = "" if before(match, r"\b[Tt]he ") else "the "
    return f"{article}{ordinal(int(match[1]))} of {_BY_ABBREVIATION[match[2][:3]]}"


def _short_date(match: Match) -> str:
    dated = before(match, r"(?i:\b(?:on|until|due|since|\w+day,?)) ") and not after(match, " of ")
    return f"{_MONTHS[int(match[1]) - 1]} {match[2]}" if dated else match[0]


_MONTH_NUMBER = "1[0-2]|0?[1-9]"

# Ahead of ranges and fractions, which look the same.
NUMERIC = (
    reading(
        rf"{START}(\d{{4}})[-/]({_MONTH_NUMBER})[-/]({_DAY})\b",
        lambda match: _date(int(match[2]), int(match[3]), match[1]),
    ),
    reading(
        rf"{START}(?=(?:\d\d?[-/])?(?:{_MONTH_NUMBER})[-/])({_DAY})[-/]({_DAY})"
        r"(?:[-/](?=\d{4})|/)(\d{4}|\d\d)\b",
        lambda match: _date(int(match[1]), int(match[2]), match[3]),
    ),
    reading(rf"{START}({_MONTH_NUMBER})/({_DAY})\b(?!/)", _short_date),
)

READINGS = (
    # After a number in words, "am" would be read as the verb.
    reading(r"(?<=:\d\d) ?([ap]m)\b", lambda match: f" {match[1].upper()}"),
    reading(rf"{START}(2[0-4]|[01]?\d):([0-5]\d)(?::([0-5]\d))?(?![\d:])", _time),
    reading(rf"{START}(\d{{1,3}}):(\d)\b", r"\1 to \2"),
    reading(rf"\b({_MONTH}) ({_DAY})(?:st|nd|rd|th)?(?: to ({_DAY}))?\b(?![.,]\d)", _month_first),
    reading(rf"{START}({_DAY})(?:st|nd|rd|th)? ({_MONTH})", _day_first),
    reading(rf"\b({_MONTH})(?= \d{{4}}\b)", lambda match: _BY_ABBREVIATION[match[1][:3]]),
    reading(rf"{START}['’]?((?:1\d|20)\d0|[2-9]0)['’]?s\b", _decade),
    reading(r"\bAD (\d{1,4})\b\.?|\b(\d{1,4}) ?AD\b\.?", r"\1\2 A.D."),
    reading(rf"{START}[1-9]\d{{3}}(?={_ERA})", lambda match: _year(int(match[0]))),
    reading(rf"{START}(?:1\d|20)\d\d\b(?![.,]\d)", _year_or_quantity),
)
