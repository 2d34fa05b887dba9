"""The shape of a language's words for days, and the calendar that all languages share.

Each phrase is one clue: "Tuesday", "next week", "the 14th". ../dates.py puts them together.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

SATURDAY, SUNDAY = 5, 6
LAST = -1
DAY, WEEK = timedelta(days=1), timedelta(weeks=1)


@dataclass(frozen=True)
class Day:
    """The first day that fits: "tomorrow", "the 14th"."""

    fits: Callable[[date], bool]


@dataclass(frozen=True)
class Period:
    """The day is one of those that fit: "next week", "in March"."""

    fits: Callable[[date], bool]
    usual: date | None = None  # the day that is meant if nothing else is said


class Weekday(Period):
    """Beside a date it is only a check: "Monday the 6th" is not a Monday months away."""


Clue = Day | Period | timedelta | None
"""A timedelta moves the day, as "a week from" does. None rules one day out, as "every" does."""

Rule = Callable[[re.Match[str], date], Clue]
"""From a phrase and today's date."""


def unclear(phrase: re.Match[str], today: date) -> Clue:
    return None


def set_aside(phrase: re.Match[str], today: date) -> Clue:
    """A day that is not the plan's: "not Monday but Tuesday", "I booked it yesterday"."""
    return timedelta()


def holiday(days: Mapping[str, Day]) -> Rule:
    """For a phrase whose group `name` is one of these patterns."""
    return lambda phrase, today: next(
        day for name, day in days.items() if re.fullmatch(name, phrase["name"], re.IGNORECASE)
    )


@dataclass(frozen=True)
class Mention:
    phrase: re.Match[str]
    rule: Rule


class Dates:
    def __init__(self, rules: Sequence[tuple[str, Rule]], *, frame: str, past: str) -> None:
        """Each rule's pattern is put in `frame`. `past` finds a clause in the past tense."""
        self._patterns = [(frame.format(pattern), rule) for pattern, rule in rules]
        self.past = re.compile(past, re.IGNORECASE)

    @cached_property
    def _rules(self) -> list[tuple[re.Pattern[str], Rule]]:
        """Compiling them is most of a language's loading, and only a plan needs them."""
        return [(re.compile(pattern), rule) for pattern, rule in self._patterns]

    def mentions(self, text: str) -> list[Mention]:
        """In order. Of two that overlap the earlier wins, and then the longer."""
        found = [Mention(m, rule) for pattern, rule in self._rules for m in pattern.finditer(text)]
        kept: list[Mention] = []
        for each in sorted(found, key=lambda each: (each.phrase.start(), -each.phrase.end())):
            if not kept or kept[-1].phrase.end() <= each.phrase.start():
                kept.append(each)
        return kept

    def marked(self, text: str) -> str:
        """With MARK in the place of each mention."""
        for each in reversed(self.mentions(text)):
            text = text[: each.phrase.start()] + MARK + text[each.phrase.end() :]
        return text


MARK = "\N{OBJECT REPLACEMENT CHARACTER}"


def days_on(today: date, days: int) -> Day:
    return Day(lambda day: (day - today).days == days)


def dated(number: int, month: int | None = None, year: int | None = None) -> Day:
    return Day(
        lambda day: (
            (day.day == number or (number == LAST and (day + DAY).day == 1))
            and month in (None, day.month)
            and year in (None, day.year)
        )
    )


def nth_weekday(nth: int, weekday: int, month: int | None = None) -> Day:
    return Day(
        lambda day: (
            day.weekday() == weekday
            and ((day.day + 6) // 7 == nth or (nth == LAST and (day + WEEK).day <= 7))
            and month in (None, day.month)
        )
    )


def coming(weekday: int, earliest: date) -> Weekday:
    usual = earliest + (weekday - earliest.weekday()) % 7 * DAY
    return Weekday(lambda day: day.weekday() == weekday, usual)


def monday(today: date, weeks_on: int) -> date:
    return today - today.weekday() * DAY + weeks_on * WEEK


def week(today: date, weeks_on: int, usual: date | None = None) -> Period:
    """A week starts on Monday, but on a Sunday "this week" can only mean the days ahead."""
    first = today if (weeks_on, today.weekday()) == (0, SUNDAY) else monday(today, weeks_on)
    return Period(lambda day: first <= day < first + WEEK, usual)


def weekend(today: date, weeks_on: int) -> Period:
    saturday = monday(today, weeks_on) + SATURDAY * DAY
    return Period(lambda day: saturday <= day <= saturday + DAY)


def month_named(month: int) -> Period:
    return Period(lambda day: day.month == month)


def month_from(today: date, months_on: int) -> Period:
    return Period(lambda day: (day.year - today.year) * 12 + day.month - today.month == months_on)


def month_end(today: date, month: Period) -> Period:
    """Its last week, for "the Sunday at the end of the month"; or else its last day."""
    ahead = (today + days * DAY for days in range(366))
    last = next(day for day in ahead if month.fits(day) and (day + DAY).day == 1)
    return Period(lambda day: last - WEEK < day <= last, last)


def year_named(year: int) -> Period:
    return Period(lambda day: day.year == year)
