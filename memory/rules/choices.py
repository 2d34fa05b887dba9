"""Wishes for the keys with fixed values: how the agent talks, and when.

A word such as "short" or 夜 is only a cue. It becomes a wish when its clause takes a stance on
it, and is about talking with the agent rather than about hair or walks.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from memory.preferences import RIVALS, Key, rivals
from memory.rules.clauses import sentence_around
from memory.rules.grammar import Clause, Cues, Grammar, Pattern, Span

_KEY_OF = {value: key for key, groups in RIVALS.items() for group in groups for value in group}
_REGISTERS = ("casual", "polite")
_STRANGERS_BESIDE_TALK = 2


class Choice(NamedTuple):
    key: Key
    value: str
    lasting: bool
    leans_on_previous: bool


class _Stance(Enum):
    PREFERS = auto()
    REQUESTS = auto()
    DISLIKES = auto()


class _Cue(NamedTuple):
    value: str
    span: Span


def read_choices(
    clause: Clause, previous: Clause | None, corrects: bool, grammar: Grammar
) -> Iterator[Choice]:
    words = grammar.cues
    cues = _cues(clause, words)
    source = clause
    if not cues and previous and words.refers_back.search(clause.text):
        source, cues = previous, _cues(previous, words)
    if not cues or (strangers := grammar.strangers(clause)) is None:
        return
    if len(strangers) > (_STRANGERS_BESIDE_TALK if words.talk.search(clause.text) else 0):
        return

    stance = _stance(clause, grammar)
    context = sentence_around(clause, grammar)
    amended = previous if corrects and previous and _cues(previous, words) else None
    if amended:
        # "I prefer long answers. No, wait, short ones": the correction inherits what it omits.
        context = amended.text + " " + context
        if not _states_anything(clause, words) and grammar.is_sincere(clause, cues[-1].span):
            stance = _stance(amended, grammar)
    if stance is None:
        return

    about_talk = words.talk.search(clause.before + clause.text + clause.after) is not None
    for cue in cues:
        if source is clause and any(_touches(clause, cue.span, word) for word in strangers):
            continue  # It describes something else: "short stories", 夜の散歩.
        value = _wanted(source, cue, stance, words)
        if value is None:
            continue
        key = _KEY_OF[value]
        if about_talk or (stance is _Stance.REQUESTS and key == "response_style"):
            lasting = _lasts(clause, context, value, stance, words)
            yield Choice(key, value, lasting, leans_on_previous=bool(amended) or source is previous)


def _cues(clause: Clause, words: Cues) -> list[_Cue]:
    """The values named and not set aside. The longest name wins: "after lunch", 午後の遅く."""
    named = [
        _Cue(value, Span(*match.span()))
        for value, pattern in words.values.items()
        for match in pattern.finditer(clause.text)
    ]
    cues: list[_Cue] = []
    for cue in sorted(named, key=lambda cue: (cue.span.start, -cue.span.end)):
        if not cues or cue.span.start >= cues[-1].span.end:
            cues.append(cue)
    return [cue for cue in cues if not _is_flanked(clause, cue.span, words.contrasted)]


def _touches(clause: Clause, cue: Span, word: Span) -> bool:
    return word.end > cue.start and clause.text[cue.end : word.start] in ("", " ", "の", "な")


def _is_flanked(clause: Clause, span: Span, patterns: tuple[Pattern, Pattern]) -> bool:
    before, after = patterns
    return bool(before.search(clause.text[: span.start]) or after.match(clause.text, span.end))


def _stances(clause: Clause, words: Cues) -> Iterator[tuple[_Stance, re.Match[str]]]:
    for stance, pattern in (
        (_Stance.DISLIKES, words.dislikes),
        (_Stance.PREFERS, words.prefers),
        (_Stance.REQUESTS, words.requests),
    ):
        if match := pattern.search(clause.text):
            yield stance, match


def _states_anything(clause: Clause, words: Cues) -> bool:
    return next(_stances(clause, words), None) is not None


def _stance(clause: Clause, grammar: Grammar) -> _Stance | None:
    for stance, match in _stances(clause, grammar.cues):
        return stance if grammar.is_sincere(clause, Span(*match.span())) else None
    return None


def _wanted(clause: Clause, cue: _Cue, stance: _Stance, words: Cues) -> str | None:
    """Turning down one of a pair asks for the other. Turning down a time asks for nothing."""
    if (stance is _Stance.DISLIKES) == _is_flanked(clause, cue.span, words.waived):
        return cue.value  # Neither or both, as in "I hate it when you skip the details".
    others = rivals(_KEY_OF[cue.value], cue.value)
    return others[0] if len(others) == 1 else None


def _lasts(clause: Clause, context: str, value: str, stance: _Stance, words: Cues) -> bool:
    for scope in (clause.text, context):
        if words.for_now.search(scope):
            return False
        if words.lasting.search(scope):
            return True
    generic = words.generic.search(context) is not None
    if words.nudges.search(clause.text):
        return generic and stance is not _Stance.REQUESTS
    if stance is _Stance.REQUESTS:
        # A length is asked of one answer, but nobody means "be casual with me" for one answer.
        return generic or value in _REGISTERS
    return True
