"""Wishes for the keys with fixed values: how the agent talks, and when.

A word such as "short" or 夜 is only a cue. It becomes a wish when its clause takes a stance on
it, and is about talking with the agent rather than about hair or walks.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from oboete_memory.extract.rules.clauses import sentence_around
from oboete_memory.kinds import BUILT_IN, STYLE
from oboete_memory.lang.grammar import KEY_OF, Clause, Grammar
from oboete_memory.lang.lexicon import Lexicon, Span

Stance = Literal["dislikes", "prefers", "requests"]

_STANCES: tuple[Stance, ...] = ("dislikes", "prefers", "requests")  # The first found decides.
_REGISTERS = ("casual", "polite")
_STRANGERS_BESIDE_TALK = 2


class Choice(NamedTuple):
    key: str
    value: str
    lasting: bool
    leans_on_previous: bool


class _Cue(NamedTuple):
    value: str
    span: Span


def read_choices(
    clause: Clause, previous: Clause | None, corrects: bool, grammar: Grammar
) -> Iterator[Choice]:
    lexicon = grammar.lexicon
    source, cues = clause, _cues(clause, lexicon)
    if previous and not cues and lexicon["refers_back"].search(clause.text):
        source, cues = previous, _cues(previous, lexicon)
    if not cues or (strangers := grammar.strangers(clause)) is None:
        return
    if len(strangers) > (_STRANGERS_BESIDE_TALK if lexicon["talk"].search(clause.text) else 0):
        return

    stance = stance_of(clause, grammar)
    context = sentence_around(clause, grammar)
    amended = previous if corrects and previous and _cues(previous, lexicon) else None
    if amended:
        # "I prefer long answers. No, wait, short ones": a correction inherits what it omits.
        context = f"{amended.text} {context}"
        is_fragment = not lexicon.find_any(_STANCES, clause.text)
        if is_fragment and grammar.is_sincere(clause, cues[-1].span):
            stance = stance_of(amended, grammar)
    if stance is None:
        return

    about_talk = lexicon["talk"].search(clause.before + clause.text + clause.after)
    for cue in cues:
        if source is clause and any(_describes(clause, cue, word, lexicon) for word in strangers):
            continue
        key, value = KEY_OF[cue.value], _wanted(source, cue, stance, lexicon)
        # A bare "keep it short" or "I like detail" can only be about replies.
        of_speech = stance == "requests" or lexicon["of_speech"].search(clause.text)
        if value and (about_talk or (of_speech and key == STYLE.key)):
            lasting = _lasts(clause, context, value, stance, lexicon)
            yield Choice(key, value, lasting, bool(amended) or source is previous)


def keys_named(clause: Clause, grammar: Grammar) -> set[str]:
    """The keys of the values in this clause, whatever it says about them."""
    return {KEY_OF[cue.value] for cue in _cues(clause, grammar.lexicon)}


def _cues(clause: Clause, lexicon: Lexicon) -> list[_Cue]:
    """The values named and not set aside. The longest name wins: "less is more", 昼前."""
    named = [_Cue(value, span) for value in KEY_OF for span in lexicon.find(value, clause.text)]
    cues: list[_Cue] = []
    for cue in sorted(named, key=lambda cue: (cue.span.start, -cue.span.end)):
        if not cues or cue.span.start >= cues[-1].span.end:
            cues.append(cue)
    return [cue for cue in cues if not _is(clause, cue, "set_aside", lexicon)]


def _is(clause: Clause, cue: _Cue, treated: str, lexicon: Lexicon) -> bool:
    """Tests the words around a cue. The lexicon writes @ in the cue's place."""
    marker = lexicon["corrects"].match(clause.text)  # Its "no" does not deny the cue.
    before = clause.text[marker.end() if marker else 0 : cue.span.start]
    frame = f"{before}@{clause.text[cue.span.end :]}"
    return lexicon[treated].search(frame) is not None


def _describes(clause: Clause, cue: _Cue, word: Span, lexicon: Lexicon) -> bool:
    """Whether the cue only modifies this word: "short stories", 夜の散歩."""
    between = clause.text[cue.span.end : word.start]
    return word.end > cue.span.start and lexicon.lists("modifies", between)


def stance_of(clause: Clause, grammar: Grammar) -> Stance | None:
    for stance in _STANCES:
        if found := grammar.lexicon.find(stance, clause.text):
            return stance if grammar.is_sincere(clause, found[0]) else None
    return None


def _wanted(clause: Clause, cue: _Cue, stance: Stance, lexicon: Lexicon) -> str | None:
    """Turning down one of a pair asks for the other. Turning down a time asks for nothing."""
    if (stance == "dislikes") == _is(clause, cue, "waived", lexicon):
        return cue.value  # Neither or both, as in "I hate it when you skip the details".
    others = BUILT_IN[KEY_OF[cue.value]].rivals(cue.value)
    return others[0] if len(others) == 1 else None


def _lasts(clause: Clause, context: str, value: str, stance: Stance, lexicon: Lexicon) -> bool:
    for scope in (clause.text, context):
        if lexicon["for_now"].search(scope):
            return False
        if lexicon["lasting"].search(scope):
            return True
    generic = lexicon["generic"].search(context) is not None
    if lexicon["nudges"].search(clause.text):
        return generic and stance != "requests"
    # A length may be asked of one answer, but nobody means "be casual" for one answer.
    return stance != "requests" or generic or value in _REGISTERS
