"""Refusing a policy, in a sentence that says where it is wrong and what to write instead."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from oboete_memory.kinds import MAX_VALUE
from oboete_memory.text import folded, letters

_LONGEST_LIST = 100
_MARKUP = re.compile("[<>{}]")


class PolicyError(Exception):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(where, problem)

    def __str__(self) -> str:
        return ": ".join(self.args)


def closest(word: str, known: Collection[str]) -> str | None:
    by_letters = {letters(each): each for each in known}
    return next((by_letters[each] for each in get_close_matches(letters(word), by_letters)), None)


def check_among(where: str, word: str, known: Collection[str]) -> None:
    if word not in known:
        hint = f" Did you mean {meant!r}?" if (meant := closest(word, known)) else ""
        raise PolicyError(where, f"{word!r} is not one of {', '.join(known)}.{hint}")


def check_range(where: str, number: float, least: float, most: float, why: str = "") -> None:
    if not least <= number <= most:
        raise PolicyError(where, f"it must be from {least} to {most}, and is {number:g}.{why}")


def check_list(where: str, words: Sequence[str], may_be_empty: bool = False) -> None:
    if isinstance(words, str):
        raise PolicyError(where, f'it must be a list, such as ["{words}"].')
    if not (words or may_be_empty):
        raise PolicyError(where, "the list is empty. Add to it, or leave the key out.")
    if len(words) > _LONGEST_LIST:
        raise PolicyError(where, f"a list may have {_LONGEST_LIST} entries.")


def check_words(where: str, text: str) -> None:
    """They are to be spoken, and listened for."""
    if not letters(text):
        raise PolicyError(where, f"{text!r} has no words in it.")
    if len(text) > MAX_VALUE:
        raise PolicyError(where, f"{text[:20]!r}… is over {MAX_VALUE} characters.")
    if text != text.strip() or not folded(text).isprintable() or _MARKUP.search(text):
        raise PolicyError(where, f"{text!r} must be plain words, with no space at either end.")
