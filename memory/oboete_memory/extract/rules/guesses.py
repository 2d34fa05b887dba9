"""What the fitted heads make of a turn's sentences, and where in each its value stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby
from math import inf

from oboete_memory.dates import day_named
from oboete_memory.extract.rules.clauses import joined
from oboete_memory.extract.rules.own_kinds import own_correction
from oboete_memory.extract.rules.wishes import Wish
from oboete_memory.kinds import AVOIDED, BUILT_IN, FACT, MAX_EVIDENCE, NAME, PLAN, TOPIC
from oboete_memory.lang.grammar import KEY_OF, Clause
from oboete_memory.lang.lexicon import Span
from oboete_memory.learned import Scores
from oboete_memory.learned.heads import score, span_finder
from oboete_memory.reading import Reading
from oboete_memory.text import letters

# The score from which each holds: with a word that hints at it, and without.
SURE = {
    NAME.key: (-0.2, 0.5),
    AVOIDED.key: (-0.1, 0.4),
    TOPIC.key: (-0.5, 0.5),
    PLAN.key: (-0.2, 0.3),
    FACT.key: (-0.15, 0.5),
} | dict.fromkeys(KEY_OF, (0.8, 0.7))  # Where a choice has its cue, the rules have passed it over.
ASKED = 0.9  # how much less it takes when the user has asked outright
PLAIN = 1.0  # for the plainest wordings, which must never hang on a threshold
NAMING = 0.4  # and when a pet or a relative is named
CONTEXT = 0.7  # how far a sentence may fall short of that, for one of its clauses to count

_MOST_SENTENCES, _MOST_CLAUSES = 40, 4
_PLAINLY = 1.2  # beyond a threshold, either way
_LITTLE = 10  # letters beside a value, as of "actually" or 最近は…かな


def guesses(turn: Reading) -> list[Wish]:
    """This blocks."""
    return [guess for clauses in _sentences(turn) for guess in _in_sentence(clauses, turn)]


def corrected(turn: Reading, clause: Clause, old: Wish) -> list[Wish]:
    """The value that a correction holds, if it holds little else."""
    if old.kind.choices:
        return own_correction(turn, clause, old) if old.kind.is_own else []
    marker = turn.grammar.lexicon["corrects"].match(clause.text)
    skip = marker.end() if marker else 0
    rest = replace(
        clause, text=clause.text[skip:], written=clause.written[skip:], start=clause.start + skip
    )
    like = TOPIC.key if old.kind.is_own else old.key
    found = [] if old.kind.is_clause else list(_values_in(rest, like, turn))
    return [replace(each, kind=old.kind) for each in found if _is_bare(rest, found)]


def _values_in(clause: Clause, key: str, turn: Reading) -> Iterator[Wish]:
    """Given that the clause holds a value of this kind."""
    grammar = turn.grammar
    at = span_finder().find(grammar.words(clause), key)
    for start, end in grammar.values(clause, key, at):
        start, end = clause.start + start, clause.start + end
        own = joined([c for c in turn.clauses if c.start < end and start < c.end], turn.text)
        if grammar.is_meant(own, key, Span(max(0, start - own.start), end - own.start)):
            is_enough = BUILT_IN[key].is_clause and (key != PLAN.key or _names_a_day(own, turn))
            quote = (own if is_enough else clause).written
            yield Wish(BUILT_IN[key], turn.text[start:end], quote, start)


def _sentences(turn: Reading) -> list[list[Clause]]:
    """Speech with no stops in it is taken a few clauses at a time."""
    runs: list[list[Clause]] = []
    by_sentence = groupby(turn.clauses, lambda each: turn.sentence_at(each.start))
    for _, (first, *rest) in by_sentence:
        runs.append([first])
        for clause in rest:
            if len(runs[-1]) == _MOST_CLAUSES or clause.end - runs[-1][0].start > MAX_EVIDENCE:
                runs.append([])
            runs[-1].append(clause)
    return runs[-_MOST_SENTENCES:]


def _in_sentence(clauses: Sequence[Clause], turn: Reading) -> list[Wish]:
    """A clause by itself is the better quote, but its sentence may show that it was not meant."""
    sentence = joined(clauses, turn.text)
    whole = _scores(sentence, turn)
    parts = {clause: _scores(clause, turn) for clause in clauses if len(clauses) > 1}
    labelled: dict[str, list[Clause]] = {}
    # A ramble shows nothing, and nor does a sentence that holds another wish too.
    least = -inf if len(clauses) == _MOST_CLAUSES or _label(whole) in KEY_OF else -CONTEXT
    for clause, scores in parts.items():
        if (label := _label(scores)) and whole.get(label, least) >= least:
            labelled.setdefault(label, []).append(clause)
    label = _label(whole)
    # "It's Robert, but call me Bob" holds one name, and a plan's day may stand outside its clause.
    if label and (not labelled or label in (NAME.key, PLAN.key)):
        labelled[label] = [sentence]
    found = [
        wish
        for kind, holders in labelled.items()
        for holder in holders[: 1 if kind == FACT.key else None]  # Any other follows from it.
        for wish in _guessed(holder, kind, turn)
        if not _is_stray(wish, kind, parts)
        and (kind != TOPIC.key or _is_liked(wish, holder, parts.get(holder, whole), turn))
    ]
    if label and not found and whole[label] >= _PLAINLY:  # "Fishing, now I do love that."
        return _guessed(sentence, label, turn)
    return found


def _is_liked(wish: Wish, clause: Clause, scores: Scores, turn: Reading) -> bool:
    """Chat is full of "like" and 好き. They ease the threshold only for their own object."""
    lexicon, (eased, usual) = turn.grammar.lexicon, SURE[TOPIC.key]
    if not lexicon[TOPIC.key].search(clause.text) or scores[TOPIC.key] >= usual - eased:
        return True
    start = wish.at - clause.start
    frame = f"{clause.text[:start]}@{clause.text[start + len(wish.value) :]}"
    return bool(lexicon["liked"].search(frame))


def _is_stray(wish: Wish, label: str, parts: dict[Clause, Scores]) -> bool:
    """Whether it was found in clauses that plainly say something else."""
    end = wish.at + len(wish.value)
    own = [clause for clause in parts if clause.start < end and wish.at < clause.end]
    return bool(own) and all(
        parts[clause].get(label, 0) < -_PLAINLY
        and (wish.kind.is_clause or not _is_bare(clause, [wish]))
        for clause in own
    )


def _is_bare(clause: Clause, found: Sequence[Wish]) -> bool:
    return len(letters(clause.text)) - sum(len(letters(each.value)) for each in found) <= _LITTLE


def _names_a_day(clause: Clause, turn: Reading) -> bool:
    return day_named(clause.written, turn.lang, turn.now) is not None


def _scores(clause: Clause, turn: Reading) -> Scores:
    """By how much each label is passed, or missed."""
    scores, lexicon = score("wishes", clause.text, turn.embedder), turn.grammar.lexicon
    day = day_named(clause.written, turn.lang, turn.now)
    a_week_on = turn.now + timedelta(weeks=1)
    if not (day or turn.asked):  # Whoever asks is to be told that the day is missing.
        del scores[PLAN.key]
    if lexicon["own_name"].search(clause.text):
        scores[NAME.key] = max(scores[NAME.key], scores.pop(FACT.key))
    elif lexicon["naming"].search(clause.text):
        scores[FACT.key] = max(scores[FACT.key], scores.pop(NAME.key)) + NAMING
    elif day and turn.now.date() < day != day_named(clause.written, turn.lang, a_week_on):
        # "Her birthday is on Sunday" would not stay true.
        scores[PLAN.key] = max(scores[PLAN.key], scores.pop(FACT.key))
    for key in scores.keys() & {TOPIC.key, AVOIDED.key, NAME.key, *[PLAN.key] * bool(day)}:
        scores[key] += PLAIN * lexicon.lists(f"plain_{key}", clause.text)
    eased = ASKED * turn.asked
    return {
        label: value + eased - SURE[label][not lexicon[label].search(clause.text)]
        for label, value in scores.items()
    }


def _label(scores: Scores) -> str | None:
    label = max(scores, key=scores.__getitem__)
    return label if scores[label] >= 0 else None


def _guessed(clause: Clause, label: str, turn: Reading) -> list[Wish]:
    if label in BUILT_IN:
        return list(_values_in(clause, label, turn))
    end = len(clause.text.rstrip(".。!"))
    is_meant = turn.grammar.is_sincere(clause, Span(end, end))
    return [Wish(BUILT_IN[KEY_OF[label]], label, clause.written, clause.start)] if is_meant else []
