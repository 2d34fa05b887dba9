"""The words that a policy gives for a kind, as patterns for a clause's text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from oboete_memory.kinds import Kind
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.text import folded, letters, plain

Pattern = re.Pattern[str]


@dataclass(frozen=True)
class Patterns:
    name: Pattern
    context: Pattern  # The words that belong with the kind: its names, and those that describe it.
    cues: list[tuple[str, Pattern]]  # each with its value
    phrasings: list[tuple[Pattern | None, Pattern | None]]  # what stands before and after the slot


@lru_cache(maxsize=1024)
def patterns_of(kind: Kind, lang: Lang) -> Patterns:
    language, wording = LANGUAGES[lang], kind.wordings[lang]

    def any_of(*texts: str) -> Pattern:
        longest_first = sorted({folded(plain(text)) for text in texts}, key=len, reverse=True)
        return re.compile("|".join(map(language.grammar.loosely, longest_first)))

    def side(text: str) -> Pattern | None:
        return any_of(text) if letters(text) else None

    names = language.phrasebook.names
    described = names.words(names.plain(f"{wording.says} {kind.description}"))
    nouns = (word.text for word in described if word.role == "noun")
    # The wordiest first: "my {name} is always {}" before "my {name} is {}".
    sides = (each.split("{}") for each in sorted(wording.phrasings, key=len, reverse=True))
    return Patterns(
        name=any_of(*wording.names, wording.short_name),
        context=any_of(*wording.names, wording.short_name, *nouns),
        cues=[(value, any_of(*cues)) for value, cues in wording.cues.items()],
        phrasings=[(side(before), side(after)) for before, after in sides],
    )


def unframed(sentence: str, kinds: Iterable[Kind], lang: Lang) -> str:
    """Without the opening of a phrasing that names its kind: "my usual order is".

    One that names none stays, since it may be what tells: "I take {}".
    """
    text = folded(sentence)
    for patterns in (patterns_of(kind, lang) for kind in kinds if kind.is_own):
        for before, _ in patterns.phrasings:
            if before and (opening := before.search(text)) and patterns.name.search(opening[0]):
                return text[: opening.start()] + text[opening.end() :].lstrip()
    return sentence
