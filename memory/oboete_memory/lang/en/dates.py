"""English words for days."""

import re
from datetime import date

from oboete_memory.lang import dates as on
from oboete_memory.lang.dates import DAY, LAST, WEEK, Clue, Dates, Day, Period, Rule

WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
MONTHS = (  # noqa: SIM905
    "January February March April May June July August September October November December"
).split()

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_NUMBERS = {
    **{word: n for row in (_CARDINALS, _ORDINALS) for n, word in enumerate(row.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split("|"), 2)},
    **{"a": 1, "an": 1, "thirtieth": 30, "last": LAST, "final": LAST},
}
CARDINAL = rf"(?:\d{{1,3}}|(?:(?:{_TENS})[ -]?)?(?:{_CARDINALS.replace(' ', '|')})|{_TENS})"
ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:{_TENS})[ -]?)?(?:{_ORDINALS.replace(' ', '|')})|thirtieth)"
)


def number(words: str) -> int:
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    return sum(_NUMBERS[word] for word in re.findall(rf"{_TENS}|\w+", words.casefold()))


def _place(word: str, names: list[str]) -> int:
    return [name[:3].casefold() for name in names].index(word.casefold()[:3])


def _weekday(phrase: re.Match[str]) -> int:
    return _place(phrase["weekday"], WEEKDAYS)


def _month(phrase: re.Match[str]) -> int:
    return _place(phrase["month"], MONTHS) + 1


def _steps(phrase: re.Match[str]) -> int:
    """None for "this", one for "next", two for "after next"."""
    return len(re.findall("next|following|after", phrase[0], re.IGNORECASE))


def _length(phrase: re.Match[str]) -> int:
    unit = {"d": 1, "w": 7, "f": 14}[phrase["unit"].casefold()[0]]
    return number(phrase["count"] or "a") * unit


def _from_now(phrase: re.Match[str], today: date) -> Clue:
    days = _length(phrase)
    if phrase["unit"].casefold().startswith("day"):
        return on.days_on(today, days)
    return on.week(today, days // 7, usual=today + days * DAY)  # "On Friday" may follow.


def _date(phrase: re.Match[str], today: date) -> Clue:
    return on.dated(number(phrase["day"]), _month(phrase), int(phrase["year"] or 0) or None)


def _slashed(phrase: re.Match[str], today: date) -> Clue:
    """3/4 is in March or in April, depending on the country."""
    month, day = sorted((int(phrase[1]), int(phrase[2])))
    return on.dated(day, month, int(phrase[3] or 0) or None) if day > 12 or day == month else None


def _any_month(phrase: re.Match[str], today: date) -> Period:
    if phrase["month"]:
        return on.month_named(_month(phrase))
    return on.month_from(today, _steps(phrase))


def _easter(days_on: int) -> Day:
    def sunday(year: int) -> date:
        """The first after the Paschal full moon, by a rule that holds from 1900 to 2199."""
        moon = (19 * (year % 19) + 24) % 30
        full = date(year, 3, 21) + (moon - (moon >= 28)) * DAY
        return full + (7 - full.isoweekday() % 7) * DAY

    return Day(lambda day: (day - sunday(day.year)).days == days_on)


# Where countries differ, these are the days of the United States.
_HOLIDAYS = {
    "new year'?s(?: day)?": on.dated(1, 1),
    "(?:st\\.? |saint )?valentine'?s(?: day)?": on.dated(14, 2),
    "leap day": on.dated(29, 2),
    "(?:st\\.?|saint) (?:patrick|paddy)'?s day": on.dated(17, 3),
    "april fool'?s'?(?: day)?": on.dated(1, 4),
    "good friday": _easter(-2),
    "easter(?: sunday| day)?": _easter(0),
    "easter monday": _easter(1),
    "may day": on.dated(1, 5),
    "mother'?s'? day": on.nth_weekday(2, on.SUNDAY, 5),
    "memorial day": on.nth_weekday(LAST, 0, 5),
    "father'?s'? day": on.nth_weekday(3, on.SUNDAY, 6),
    "juneteenth": on.dated(19, 6),
    "independence day": on.dated(4, 7),
    "labou?r day": on.nth_weekday(1, 0, 9),
    "hallowe'?en": on.dated(31, 10),
    "bonfire night|guy fawkes night": on.dated(5, 11),
    "veteran'?s'? day": on.dated(11, 11),
    "thanksgiving(?: day)?": on.nth_weekday(4, 3, 11),
    "(?:christ|x)mas eve": on.dated(24, 12),
    "(?:christ|x)mas(?: day)?": on.dated(25, 12),
    "boxing day": on.dated(26, 12),
    "new year'?s'? eve|hogmanay|the last day of (?:the|this) year": on.dated(31, 12),
}

_NAMES = f"(?:{'|'.join(WEEKDAYS)}|tues|weds|thurs?|fri)"
_WEEKDAY = f"(?P<weekday>{_NAMES})"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_ANY_MONTH = f"(?:{_MONTH}|(?:the|this|(?:the )?next) month|the month after next)"
_OF_MONTH = f"(?:{ORDINAL}|{CARDINAL})"
_YEAR = r"(?:,? (?P<year>20\d\d))?"
_LENGTH = f"(?:(?P<count>{CARDINAL}|a)|the) (?P<unit>day|week|fortnight)s?"
_TOMORROW = "(?:tomm?orr?ow|tmrw?)"
_A_DAY = f"(?:(?:this |next )?{_NAMES}|today|tonight|{_TOMORROW}|the {ORDINAL})"
_A_HOLIDAY = f"(?:{'|'.join(_HOLIDAYS)})"
# What may stand around a date, and not around "the third floor" or "a Christmas party".
_LEADS = "on at by for from to till until is 's this next before after starting".split()  # noqa: SIM905
_LED = f"(?:^|(?<=, )|(?<=day )|{'|'.join(f'(?<={word} )' for word in _LEADS)})"
_ENDS = (
    r"(?=$|[^\w\s-]| (?:i|im|we|my|our|me|the|a|an|it|there|is|at|in|on|for|with|to|and|or|but|so"
    r"|because|then|though|which|now|instead|this|next|from|until|after|before|if|when|morning"
    rf"|afternoon|evening|night|\w+ly|of {_ANY_MONTH.replace('?P<month>', '?:')})\b)"
)

_RULES: list[tuple[str, Rule]] = [
    ("(?:later |earlier )?(?:today|tonight|this (?:morning|afternoon|evening|arvo|lunchtime))",
     lambda _, today: on.days_on(today, 0)),
    (_TOMORROW, lambda _, today: on.days_on(today, 1)),
    ("(?:the )?day after (?:tomorrow|next)", lambda _, today: on.days_on(today, 2)),
    (f"in {_LENGTH}(?:'?s?'? time| from now)?(?! from| after| before)", _from_now),
    (f"{_LENGTH} from now", _from_now),
    (f"(?:in )?{_LENGTH} (?:from|after)(?= (?:{_A_DAY}|{_A_HOLIDAY}))",
     lambda m, _: _length(m) * DAY),
    (f"(?<!for )(?P<count>{CARDINAL}|a) (?P<unit>week|fortnight)s?(?: on)?(?= {_A_DAY})",
     lambda m, _: _length(m) * DAY),
    (f"{_LENGTH} before(?= (?:{_A_DAY}|{_A_HOLIDAY}))", lambda m, _: -_length(m) * DAY),
    ("(?:(?<=day )|(?<=tomorrow ))week(?! after)", lambda *_: WEEK),
    ("this time next week", lambda _, today: on.days_on(today, 7)),

    (f"(?:(?:this |the )?(?:up)?coming |the )?{_WEEKDAY}(?: coming)?",
     lambda m, today: on.coming(_weekday(m), today + DAY)),
    (f"this {_WEEKDAY}", lambda m, today: on.coming(_weekday(m), today)),
    (f"(?:this |the )?next {_WEEKDAY}",
     lambda m, today: on.coming(_weekday(m), on.monday(today, 1))),
    (f"(?:the )?{_WEEKDAY} (?:after )?next(?! week| month| year)",
     lambda m, today: on.coming(_weekday(m), on.monday(today, _steps(m)))),
    (f"the (?P<nth>{ORDINAL}|last|final) {_WEEKDAY}(?= of| in| next| this)",
     lambda m, _: on.nth_weekday(number(m["nth"]), _weekday(m))),

    (rf"(?<!\bi )(?<!\bwe ){_MONTH}\.? (?:the )?(?P<day>{_OF_MONTH}){_YEAR}", _date),
    (f"(?:the )?(?P<day>{_OF_MONTH}) (?:(?:day )?of )?{_MONTH}{_YEAR}", _date),
    (f"{_LED}(?:the |(?=\\d))(?P<day>{ORDINAL})(?: day(?= of))?{_ENDS}",
     lambda m, _: on.dated(number(m["day"]))),
    (rf"the (?P<day>\d\d?(?:st|nd|rd|th))(?:{_ENDS}|(?= (?-i:[A-Z])\w+ (?:is|and|will)\b))",
     lambda m, _: on.dated(number(m["day"]))),
    (f"the last day(?= of){_ENDS}", lambda *_: on.dated(LAST)),
    (r"(20\d\d)-(\d\d)-(\d\d)", lambda m, _: on.dated(int(m[3]), int(m[2]), int(m[1]))),
    (rf"{_LED}(\d\d?)/(\d\d?)(?:/(20\d\d))?(?!/)", _slashed),
    (f"{_LED}(?P<name>{_A_HOLIDAY}){_ENDS}", on.holiday(_HOLIDAYS)),

    ("(?:this|next) week|the week after next", lambda m, today: on.week(today, _steps(m))),
    ("(?:this|the) coming week", lambda _, today: on.week(today, 1)),
    ("(?:this(?: coming)?|next|(?:at|on|over) the) weekend|the weekend after next",
     lambda m, today: on.weekend(today, _steps(m))),
    (f"(?:in|of|this|next) {_MONTH}(?!'s|\\.? (?:the )?{_OF_MONTH}\\b)",
     lambda m, _: on.month_named(_month(m))),
    ("(?:this|next|of the) month|the month after next",
     lambda m, today: on.month_from(today, _steps(m))),
    (f"(?:at )?the end of {_ANY_MONTH}",
     lambda m, today: on.month_end(today, _any_month(m, today))),
    ("(?:this|next) year", lambda m, today: on.year_named(today.year + _steps(m))),
    (r"in (20\d\d)", lambda m, _: on.year_named(int(m[1]))),

    ("yesterday|(?<!my )(?<!our )(?<!the )last night", on.set_aside),
    (f"(?:not|instead of|rather than) (?:on )?{_A_DAY}(?: but)?", on.set_aside),
    (f"{_A_DAY}(?:\\W+(?:no|sorry|wait|actually|i mean|make that))+\\W+(?=(?:on )?{_A_DAY})",
     on.set_aside),
    (f"(?:(?<=ed )|(?<=back )|(?<=forward ))from {_A_DAY}(?= to )", on.set_aside),

    (f"{_MONTH} (?:the )?{_OF_MONTH}(?: (?:or|to|and|through) |-)(?:the )?{_OF_MONTH}{_ENDS}",
     on.unclear),
    (f"(?:every|each|most) (?:other |single |{ORDINAL} )?(?:{_NAMES}|day|week|weekend|month|year"
     f"|{_A_HOLIDAY})s?|{_NAMES}s|usually|always|(?:weekly|monthly)(?=$|\\W*$| on)", on.unclear),
    (f"ago|(?<!my )(?<!our )(?:last|this past) (?:{_NAMES}|week|weekend|month|year"
     f"|{_A_HOLIDAY}|{_MONTH})", on.unclear),
    (f"(?:after|before|since|some|one|a|any) (?:{_NAMES}{_ENDS}|the {ORDINAL}{_ENDS}|{_TOMORROW})"
     f"|(?:after|before|around) {_A_HOLIDAY}|(?:around|about) (?=the {ORDINAL}{_ENDS}|{_MONTH} \\d)"
     f"|(?:{_A_DAY}|days|weeks?) or (?:so|thereabouts|two)|{_A_DAY}[ -]?ish"
     f"|{CARDINAL} (?:or|to) {CARDINAL} (?:days|weeks)(?= from)"
     f"|(?:bank holiday|black|cyber) {_NAMES}|or (?:the )?(?:day|week) after"
     f"|(?:or|and|through) (?:the )?(?:next|{ORDINAL}){_ENDS}", on.unclear),
]  # fmt: skip

_PAST = (
    r"^(?!.*(?:'m|'re|'ll|'ve|\b(?:am|is|are|will|have|has|going|gonna|due|next|tomorrow|tonight"
    r"|coming|supposed|meant|moved|postponed|rescheduled|pushed|changed|invited|asked|told)\b))"
    r".*\b(?:was|were|had|did|went|saw|met|took|came|flew|ran|drove|ate|left|gave|won|lost|began"
    r"|visited|played|started|finished|watched|passed|failed|arrived|attended|graduated)\b"
)

DATES = Dates(_RULES, frame=r"(?ai)\b(?:{})(?:(?<!\w)|(?!\w))", past=_PAST)
