"""Fit the extractor's heads and its span finder to `cases/`. It needs the `fit` extra."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from bench.fitting import Case, fit_head, read_cases
from oboete_memory.extract.rules.clauses import joined, split_clauses
from oboete_memory.kinds import AVOIDED, BUILT_IN, FACT, NAME, PLAN, TOPIC
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.grammar import Clause, Word
from oboete_memory.lang.lexicon import Span
from oboete_memory.learned import spans
from oboete_memory.learned.embedder import Embedder
from oboete_memory.learned.heads import FREE_TEXT, QUESTIONS, SPANS, Name, file_of
from tests.support.rig import loader

KEYS = {
    **{"like": TOPIC.key, "avoid": AVOIDED.key, "name": NAME.key},
    **{"plan": PLAN.key, "fact": FACT.key, "asked": FACT.key},
}
_MARKS = re.compile(r"[][]")
_VALUE = re.compile(r"\[(.*?)\]")
_NO_WISH = "no_wish"  # It is no taste and no choice. It may be of another kind.
_PASSES, _STEP, _SWAPPED, _HIDDEN = 16, 0.06, 0.7, 0.2

Marked = tuple[str, list[Word], int, int]
"""A key, a clause's words, and the first and the last of its value."""


def cases(name: Name, lang: Lang) -> list[Case]:
    found = read_cases(Path(__file__).with_name("cases") / f"{name}-{lang}.txt")
    return [(KEYS.get(label, label), text) for label, text in found]


def clauses_of(text: str, lang: Lang) -> list[tuple[Clause, Span | None]]:
    """A marked case whole, then each clause, with the value's place if it holds all of that."""
    bare = _MARKS.sub("", text)
    start, end = text.index("["), text.rindex("]") + 1 - 2 * text.count("[")
    clauses = list(split_clauses(bare, LANGUAGES[lang].grammar))
    return [
        (
            each,
            Span(start - each.start, end - each.start) if each.start <= start < each.end else None,
        )
        for each in dict.fromkeys([joined(clauses, bare), *clauses])
        if (each.start <= start and end <= each.end) or each.end <= start or end <= each.start
    ]


def with_clauses(lang: Lang) -> Iterator[Case]:
    """The heads also meet clauses on their own: "so I'm up early" is no fact."""
    for label, text in cases("wishes", lang):
        yield label, _MARKS.sub("", text)
        for clause, at in clauses_of(text, lang)[1:] if "[" in text else ():
            if not at or label in (FACT.key, PLAN.key):
                yield (label if at else "none"), clause.text


def fit_heads(embedder: Embedder | None) -> None:
    questions = QUESTIONS["wishes"]
    wishes = list(dict.fromkeys(case for lang in LANGUAGES for case in with_clauses(lang)))
    unknown = [[_NO_WISH] * (each in FREE_TEXT and each != TOPIC.key) for each in questions]
    file = file_of("wishes", bool(embedder))
    fit_head(file, wishes, [[each] for each in questions], embedder, 1, unknown)
    harmless = [case for case in wishes if case[0] not in (_NO_WISH, "none")]
    harmless += [case for case in wishes if case[0] == "none"][::3]
    sensitive = [case for lang in LANGUAGES for case in cases("sensitive", lang)]
    # What is typed on the page is a bare value.
    values = (_VALUE.findall(text) for lang in LANGUAGES for _, text in cases("wishes", lang))
    harmless += [("none", value) for value in sorted(set(chain(*values)))[::2]]
    file = file_of("sensitive", bool(embedder))
    fit_head(file, sensitive + harmless, [["stated", "implied"]], embedder, 1)


def marked(lang: Lang) -> Iterator[Marked]:
    for key, text in cases("wishes", lang):
        for clause, at in clauses_of(text, lang) if key in FREE_TEXT and "[" in text else ():
            words = LANGUAGES[lang].grammar.words(clause)
            if inside := [
                n for n, word in enumerate(words) if at and at.start <= word.start < at.end
            ]:
                yield key, words, inside[0], inside[-1]


def varied(examples: list[Marked], chance: random.Random) -> Iterator[Marked]:
    """With phrases swapped between cases, and some hidden: a value is known by its place."""

    def sort(key: str, words: list[Word]) -> tuple[bool, bool]:
        return key == NAME.key, words[0].text.isascii()

    phrases = defaultdict(list)
    for key, words, first, last in examples:
        if not BUILT_IN[key].is_clause:
            phrases[sort(key, words)].append(words[first : last + 1])
    for key, words, first, last in chance.sample(examples, len(examples)):
        value = words[first : last + 1]
        if not BUILT_IN[key].is_clause and chance.random() < _SWAPPED:
            value = chance.choice(phrases[sort(key, words)])
        value = [word._replace(text="*") if chance.random() < _HIDDEN else word for word in value]
        yield key, [*words[:first], *value, *words[last + 1 :]], first, first + len(value) - 1


def fit_spans(examples: list[Marked]) -> None:
    """Gradient descent on the odds of the right span, in ever smaller steps."""
    weights, chance = np.zeros((spans.BUCKETS, 3), np.float32), random.Random(0)
    for step in np.linspace(_STEP, _STEP / 10, _PASSES):
        for key, words, first, last in varied(examples, chance):
            buckets = spans.features(words, key)
            scores = spans.span_scores(weights[buckets].sum(axis=1))
            odds = np.exp(scores - scores.max())
            error = odds / odds.sum()
            error[first, last] -= 1
            starts, ends = error.sum(axis=1), error.sum(axis=0)
            inside = starts.cumsum() - ends.cumsum() + ends
            np.add.at(weights, buckets, -step * np.stack([starts, ends, inside], 1)[:, None])
    np.savez_compressed(SPANS, weights=weights.round(2).astype(np.float16))


if __name__ == "__main__":
    fit_spans([example for lang in LANGUAGES for example in marked(lang)])
    for embedder in (None, loader().embedder()):
        fit_heads(embedder)
