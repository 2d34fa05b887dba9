"""The words of an English text that carry its meaning."""

import re
import threading
from dataclasses import replace

import snowballstemmer

from agent.lang.en import word_classes as classes
from agent.lang.matching import words
from agent.lang.talk import Sort, Term

_WORD = re.compile(r"\d+(?:[.,:]\d+)*\w*|[^\W\d_]+(?:['’][a-z]+)?")
_CLITIC = re.compile(r"'(?:s|m|re|ve|ll|d)$")
_EMPTY = frozenset().union(
    *(classes.OPENERS, classes.ANSWERS, classes.CONJUNCTIONS, classes.DETERMINERS),
    *(classes.PRONOUN_DETERMINERS, classes.PRONOUNS, classes.QUESTION_WORDS, classes.DEGREE),
    *(classes.PREPOSITIONS, classes.AUXILIARIES, classes.ADVERBS),
    words(
        """me him us them mine yours myself yourself here up down out off over back again more much
        lot bit thing things something anything nothing everything someone anyone everybody everyone
        people get gets got getting doing done having let please im ive id
        dont cant didnt thats whats way kind sort stuff time last next today tonight dear good
        ah huh wow want need think know say said"""
    ),
)
_SORTS: dict[Sort, frozenset[str]] = {
    "day": words("monday tuesday wednesday thursday friday saturday sunday tomorrow"),
    "month": words(
        "january february march april june july august september october november december"
    ),
    "number": words(
        """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
        hundred thousand million"""
    ),
    "colour": words(
        "red orange yellow green blue purple pink brown black white grey gray silver navy cream"
    ),
}
_NAMING = re.compile(r"(?i)(?:called|named(?: him| her| it)?|name(?:['’]s| is)) $")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?])\W*$")

_stemmer = snowballstemmer.stemmer("english")
_lock = threading.Lock()  # A stemmer keeps its word in itself.


def terms(text: str) -> list[Term]:
    found: list[Term] = []
    for match in _WORD.finditer(text):
        word = _CLITIC.sub("", match[0].lower().replace("’", "'"))
        if word in _EMPTY:
            continue
        start, end = match.start(), match.start() + len(word)
        with _lock:
            stem = _stemmer.stemWord(word)
        term = Term(
            text[start:end],
            stem,
            start,
            end,
            _sort(text, start, word),
            word.endswith("ed") and stem != word,
        )
        if found and found[-1].sort == term.sort == "number" and found[-1].end + 1 == start:
            first = found.pop()  # forty-two
            whole = text[first.start : end]
            term = replace(first, text=whole, stem=f"{first.stem} {stem}", end=end)
        found.append(term)
    return found


def _sort(text: str, start: int, word: str) -> Sort | None:
    if word[0].isdigit():
        return "number"
    if sort := next((sort for sort, listed in _SORTS.items() if word in listed), None):
        return sort
    before = text[max(0, start - 16) : start]
    capital = text[start].isupper() and not _OPENS_SENTENCE.search(before)
    return "name" if capital or _NAMING.search(before) else None
