"""Facts and plans, which are the user's own clauses: comparing them, and saying them back.

A wrong match loses what the user said, and a missed one only keeps two things. So words that
no rule understands count as a difference.
"""

from datetime import date

from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.facts import HAS, SEVERAL, Claim, Facts
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.text import plain

Thing = Proposal | Candidate | Preference


def restates(new_value: str, old_value: str) -> bool:
    """Whether the new fact adds nothing to the old."""
    new, old = _claim(new_value), _claim(old_value)
    if new.denied or old.denied:  # "No red meat" does not cover "no meat".
        return new.denied == old.denied and _implies(old, new) and _implies(new, old)
    return _implies(old, new)


def restates_plan(new_value: str, old_value: str) -> bool:
    """Of two plans for one day, whether the new adds nothing, however each names the day."""
    new, old = (_language_of(plan).event(plain(plan)) for plan in (new_value, old_value))
    return bool(new) and new <= old


def supersedes(new: Thing, old: Thing) -> bool:
    """Whether the new fact contradicts the old, or the new plan is the old on another day."""
    language, evidence = _language_of(new.value), plain(new.evidence)
    is_added = bool(language.addition.search(evidence))
    is_changed = not is_added and bool(language.change.search(evidence))
    if new.day and old.day:
        is_moved = is_changed and new.day != old.day
        values = new.value, old.value
        return is_moved and (restates_plan(*values) or restates_plan(*reversed(values)))
    if new.day or old.day:
        return False
    return _contradicts(_claim(new.value), _claim(old.value), is_changed, is_added)


def said_back(value: str, day: date | None = None) -> str:
    """A fact, or a plan with its date: "you have an exam on Friday, March 5"."""
    language = _language_of(value)
    return language.plan(plain(value), day) if day else language.fact(plain(value))


def without_day(value: str) -> str:
    """A plan said back with no words for its day: "you have an exam"."""
    return _language_of(value).plan(plain(value), None)


def topic_said_back(value: str) -> str:
    return _language_of(value).topic(value)


def _language_of(text: str) -> Facts:
    """A saved value does not record its language, and need not be in that of the call."""
    known = (language.facts for language in LANGUAGES.values())
    return max(known, key=lambda facts: len(facts.telltale.findall(text)))


def _claim(value: str) -> Claim:
    return _language_of(value).claim(plain(value))


def _implies(known: Claim, other: Claim) -> bool:
    """Denial aside."""
    count = known.count or 1
    if other.count not in (None, count) and not (other.count == SEVERAL and count > 1):
        return False
    if other.aspect == HAS and not other.words:  # Whoever has an old dog called Rex has a dog.
        return known.subject[-len(other.subject) :] == other.subject
    is_alike = (known.subject, known.aspect) == (other.subject, other.aspect)
    return is_alike and (other.words == known.words or frozenset() < other.words < known.words)


def _contradicts(new: Claim, old: Claim, is_changed: bool, is_added: bool) -> bool:
    if new.denied or old.denied:
        denial, statement = (new, old) if new.denied else (old, new)
        return not statement.denied and _implies(statement, denial)
    if is_added or (new.subject, new.aspect) != (old.subject, old.aspect):
        return False
    if new.count and old.count:
        return not _implies(old, new) and (is_changed or min(new.count, old.count) > 1)
    if new.words <= old.words or old.words <= new.words:
        return False
    rooms = {new.room, old.room}
    return rooms == {"one"} or (is_changed and "many" not in rooms)
