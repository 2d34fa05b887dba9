"""Japanese words and their readings, from Sudachi's dictionary, loaded on first use."""

from functools import cache
from typing import NamedTuple

from sudachipy import Dictionary


class Morpheme(NamedTuple):
    written: str
    katakana: str | None  # None if the dictionary lacks the word
    part_of_speech: str


def morphemes(phrase: str) -> list[Morpheme]:
    # A tokenizer serves one thread at a time, and costs nothing to make.
    return [
        Morpheme(
            each.surface(), None if each.is_oov() else each.reading_form(), each.part_of_speech()[0]
        )
        for each in _dictionary().tokenizer().tokenize(phrase)
    ]


@cache
def _dictionary() -> Dictionary:
    return Dictionary()
