"""Which of the user's earlier statements bear on a turn."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from agent.conversation.history import Exchange, stems_of
from agent.conversation.saved.aboutness import Aboutness
from agent.conversation.sense import Sense
from oboete_memory.learned.embedder import Tensor

MOST = 2
LONGEST = 240  # characters of a statement

# A score is the cosine between two meanings, plus these.
_SHARED_WORD = 0.45  # less, the more statements have it
_WANTED_SORT = 0.33  # "which day?", and the statement names one
_JUST_SAID = 0.06
_WAS_A_QUESTION = -0.3
_FOR_A_QUESTION, _FOR_A_STATEMENT = 0.3, 0.85  # the least that counts
_TOO_FEW = 6  # statements, to tell a manner from a subject
_RUNNER_UP = 0.8  # of the best score


def recall(sense: Sense, statements: Sequence[Exchange], about: Aboutness) -> tuple[str, ...]:
    """The closest first."""
    if sense.is_question and about.is_unheard_of(t for each in statements for t in each.terms):
        return ()
    asked = stems_of(sense.about or sense.terms)
    shared = [asked & each.stems for each in statements]
    counts = Counter(stem for stems in shared for stem in stems)
    by_words = [sum(_SHARED_WORD / counts[stem] ** 0.5 for stem in stems) for stems in shared]
    by_meaning = _likeness(sense.meaning, statements)
    scored = []
    for index, statement in enumerate(statements):
        news = [term for term in statement.terms if term.stem not in asked]
        if not news:
            continue
        score = by_meaning[index] + by_words[index] + _JUST_SAID / (len(statements) - index) ** 0.5
        score += _WAS_A_QUESTION * statement.is_question
        if any(term.sort in sense.wants for term in news):
            # "We got a puppy." "He's called Rex."
            score += _WANTED_SORT + (by_words[index - 1] * 0.6 if index else 0)
        scored.append((score, index))
    scored.sort(reverse=True)
    least = _FOR_A_QUESTION if sense.is_question else _FOR_A_STATEMENT

    def may_answer(index: int) -> bool:
        said, before = statements[index], statements[index - 1].terms if index else []
        return not (sense.is_question and about.rules_out(said.heard, said.terms, before))

    scored = list(islice((each for each in scored if may_answer(each[1])), MOST))
    found = [
        each
        for score, index in scored
        if score >= max(least, scored[0][0] * _RUNNER_UP)
        for each in (statements[index].revised_by, statements[index])
        if each in statements
    ]
    return tuple(_part_about(asked, each) for each in dict.fromkeys(found) if each)[:MOST]


def _likeness(meaning: Tensor | None, statements: Sequence[Exchange]) -> list[float]:
    """Less what all of them have in common: a speaker's manner makes any two of theirs alike."""
    if meaning is None or not statements:
        return [0.0] * len(statements)
    rows = np.stack([0 * meaning if each.meaning is None else each.meaning for each in statements])
    manner = rows.sum(axis=0) / (len(rows) + _TOO_FEW)
    likeness: list[float] = ((rows - manner) @ (meaning - manner)).tolist()
    return likeness


def _part_about(asked: set[str], statement: Exchange) -> str:
    text = statement.heard
    at = next((term.start for term in statement.terms if term.stem in asked), 0)
    start = max(0, min(at - LONGEST // 3, len(text) - LONGEST))
    return text[start : start + LONGEST]
