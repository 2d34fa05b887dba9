"""What the user types is consent by itself, and passes the same checks as any proposal."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from oboete_memory.dates import day_named
from oboete_memory.extract.checks import check
from oboete_memory.extract.extractor import Item
from oboete_memory.kinds import MAX_VALUE, NAME
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.reading import Reading
from oboete_memory.store import Discarded, Unkeepable

_A_WHILE = timedelta(days=8)  # over which "tomorrow", "Tuesday" and "May 5" all part ways


def checked(key: str, typed: Reading, instead_of: Candidate | Preference | None = None) -> Proposal:
    """The words as their own evidence, or Unkeepable. This blocks."""
    if not (kind := typed.policy.in_use.get(key)):
        raise Unkeepable("unknown_key")
    words = typed.text.strip()
    if not 0 < len(words) <= MAX_VALUE:
        raise Unkeepable("value_not_allowed")
    item = Item(key=key, value=words, evidence=words, sensitive=False)
    if key == NAME.key:  # Alone, "Christian" could be anything.
        says = LANGUAGES[typed.lang].wording.kinds[key].says
        typed = replace(typed, text=says.format(words))
    verdict = check(item, typed, _day(typed, instead_of) if kind.is_dated else None)
    if isinstance(verdict, Discarded):
        raise Unkeepable(verdict.reason)
    return verdict


def _day(typed: Reading, old: Candidate | Preference | None) -> date | None:
    """A plan's "tomorrow" stays the day that it meant, however much later a typo is mended.

    The words of the date are unchanged if they name the same day whenever they are read.
    """
    if old and old.day:
        moments = typed.now, datetime.combine(old.day - _A_WHILE, time(12), typed.now.tzinfo)
        new, *olds = (
            [_day_named(words, typed.lang, moment) for moment in moments]
            for words in (typed.text, old.value, old.evidence)
        )
        if new in olds:
            return old.day
    return _day_named(typed.text, typed.lang, typed.now)


def _day_named(words: str, lang: Lang, now: datetime) -> date | None:
    """What is typed need not be in the language of the page or the terminal."""
    days = (day_named(words, each, now) for each in dict.fromkeys([lang, *LANGUAGES]))
    return next(filter(None, days), None)
