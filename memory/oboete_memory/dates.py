"""The day that a plan's words name. Code works it out, so that no model can invent one."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.dates import DAY, Clue, Day, Period, Weekday
from oboete_memory.text import plain

_HORIZON = 4 * 366  # days: far enough for the next 29 February


def day_named(text: str, lang: Lang, now: datetime) -> date | None:
    """Today or later, by the calendar of `now`, which is in the user's zone.

    None if the words name no day or several, or one that is vague, past or recurring.
    """
    dates, text, today = LANGUAGES[lang].dates, plain(text), now.date()
    clues = [each.rule(each.phrase, today) for each in dates.mentions(text)]
    if not clues or None in clues or dates.past.search(text):
        return None
    days = _days_meant(clues, today)
    day = days.pop() if len(days) == 1 else None
    if day is None or not all(clue.fits(day) for clue in clues if isinstance(clue, Period)):
        return None
    day += sum((clue for clue in clues if isinstance(clue, timedelta)), timedelta())
    return day if day >= today else None


def _days_meant(clues: Sequence[Clue], today: date) -> set[date | None]:
    periods = [clue for clue in clues if isinstance(clue, Period)]
    bounds = [period for period in periods if not isinstance(period, Weekday)]
    ahead = (today + days * DAY for days in range(_HORIZON))
    possible = [day for day in ahead if all(period.fits(day) for period in bounds)]
    if days := [clue for clue in clues if isinstance(clue, Day)]:
        return {next(filter(day.fits, possible), None) for day in days}
    possible = [day for day in possible if all(period.fits(day) for period in periods)]
    if len(possible) == 1 and len(periods) > 1:  # Tuesday next week
        return {*possible}
    usual = {period.usual for period in periods}
    return usual - {None} if bounds == periods else usual  # "A Friday in May" is no day.
