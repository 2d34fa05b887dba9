"""From a transcript to clauses, keeping every character's place so that evidence is exact."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from oboete_memory.kinds import MAX_EVIDENCE
from oboete_memory.lang.grammar import Clause, Grammar
from oboete_memory.lang.lexicon import Span

_CONTEXT = 120
_EDGES = " ,、;:-—…"
_SAME_AS = {"’": "'", "‘": "'", "\t": " ", "\r": " ", "\n": " "}


def _fold(character: str) -> str:
    folded = _SAME_AS.get(character) or unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


def split_clauses(transcript: str, grammar: Grammar) -> Iterator[Clause]:
    """The clauses that are short enough to quote, which also bounds the work done on each."""
    text = _spoken(transcript, grammar)
    for start, end in pairwise(sorted({0, *grammar.clause_starts(text), len(text)})):
        rest = text[start:end].lstrip(_EDGES)
        body = rest.rstrip(_EDGES)
        if len(body) <= MAX_EVIDENCE and re.search(r"\w", body):
            first, last = end - len(rest), end - len(rest) + len(body)
            yield Clause(
                text=body,
                written=transcript[first:last],
                start=first,
                before=text[max(0, first - _CONTEXT) : first],
                after=text[last : last + _CONTEXT],
            )


def split_sentences(transcript: str, grammar: Grammar) -> list[Span]:
    """They cover the whole transcript."""
    text = _spoken(transcript, grammar)
    ends = (span.end for span in grammar.lexicon.find("sentence_end", text))
    return [Span(*each) for each in pairwise(sorted({0, *ends, len(text)}))]


def joined(clauses: Sequence[Clause], transcript: str) -> Clause:
    """Neighbours, as one."""
    first, last = clauses[0], clauses[-1]
    gaps = (
        one.after[: other.start - one.end].ljust(other.start - one.end)
        for one, other in pairwise(clauses)
    )
    text = "".join(clause.text + gap for clause, gap in zip(clauses, [*gaps, ""], strict=True))
    return replace(first, text=text, written=transcript[first.start : last.end], after=last.after)


def _spoken(transcript: str, grammar: Grammar) -> str:
    text = "".join(map(_fold, transcript))
    # A recogniser closes each piece of speech with a stop, even where the sentence must go on.
    text = grammar.lexicon["dangling"].sub(lambda words: words[0][:-1] + " ", text)
    return grammar.lexicon["filler"].sub(lambda filler: " " * len(filler[0]), text)


def sentence_around(clause: Clause, grammar: Grammar) -> str:
    """The clause with as much of its sentence as its context holds."""
    opening = grammar.lexicon["sentence_end"].split(clause.before)[-1]
    return opening + grammar.lexicon["sentence_end"].split(clause.text + clause.after)[0]
