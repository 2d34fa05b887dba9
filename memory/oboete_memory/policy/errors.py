"""Refusing a policy, in a sentence that says where it is wrong and what to write instead."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from oboete_memory.text import letters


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
    if not all(map(letters, words)):
        raise PolicyError(where, "one of its entries has no words in it.")


_LONGEST_LIST = 100
