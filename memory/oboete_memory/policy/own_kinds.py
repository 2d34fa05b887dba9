"""A kind of one's own as it is declared, and the `Kind` that is made of that."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from oboete_memory.kinds import Kind, quoting
from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.wording import OwnWording, Templates
from oboete_memory.text import capitalised, folded, letters

# Whoever has a `seat_preference` may say "my seat".
_PADDING = re.compile("^(?:preferred|favou?rite|usual)_(?=[a-z])|_(?:preference|choice)s?$")


@dataclass(frozen=True)
class Words:
    """A kind in one language. What is left out is made from its key and its values."""

    name: str | None = None  # as in "forget my seat"
    other_names: Sequence[str] = ()
    says: str | None = None  # "you prefer the {} seat"
    values: Mapping[str, str] = field(default_factory=dict)  # how each of a closed list is said
    # For the embedded extractor:
    cues: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other words for a value
    phrasings: Sequence[str] = ()  # "my usual is {}"


@dataclass(frozen=True)
class OwnKind:
    description: str  # for a model, whether it extracts or chats
    values: Sequence[str] | None = None  # a closed list, or else free text
    many: bool = False  # Otherwise a new value displaces the old.
    prompt: str = ""  # what the chat model is to do with it
    wording: Mapping[str, Words] = field(default_factory=dict)  # by language


def kind_of(key: str, own: OwnKind) -> Kind:
    values, description = tuple(own.values or ()), own.description.strip().rstrip(".。")
    introduction = f"The user's saved {_spaced(key)} follows: {description}. {own.prompt}"
    return Kind(
        key,
        f"{description}.{' One item for each.' * own.many}",
        quoting(introduction.strip()),
        choices=tuple((value,) for value in values) if own.many or not values else (values,),
        only_one=not own.many,
        wordings={
            code: _wording(key, own, own.wording.get(code, Words()), language.wording.own_kinds)
            for code, language in LANGUAGES.items()
        },
    )


@lru_cache
def stray(key: str) -> Kind:
    """For what was saved under a kind that the policy lacks. It is known by its key alone."""
    return replace(kind_of(key, OwnKind("")), only_one=False, is_on=False)


def _wording(key: str, own: OwnKind, words: Words, templates: Templates) -> OwnWording:
    name = words.name or _spaced(key)
    short = name if words.name else _spaced(_PADDING.sub("", key))
    names = tuple(dict.fromkeys((name, *words.other_names)))
    says = words.says or templates.says[own.many].replace("{name}", name)
    spoken = {value: words.values.get(value, _spaced(value)) for value in own.values or ()}
    cues = {value: (said, *words.cues.get(value, ())) for value, said in spoken.items()}
    usual = (
        each.replace("{name}", called).replace("{head}", called.split()[-1])
        for each in templates.phrasings
        for called in names
    )
    return OwnWording(
        named=templates.named.replace("{name}", _any_of(names)),
        scope=templates.scope.replace("{name}", name),
        says=says,
        choices={
            value: {"says": says.format(said), "cue": _any_of(cues[value])}
            for value, said in spoken.items()
        },
        label=capitalised(name),
        names=names,
        short_name=short,
        partly_named=templates.named.replace("{name}", _any_of([short])),
        cues=cues,
        phrasings=tuple(dict.fromkeys((*words.phrasings, *_echoed(own, words, templates), *usual))),
    )


def _echoed(own: OwnKind, words: Words, templates: Templates) -> list[str]:
    """Who is told "you take oat milk" says "I take oat milk"."""
    said = re.sub(
        r"[\w']+",
        lambda word: templates.first_person.get(word[0], word[0]),
        folded(words.says or ""),
    )
    is_general = not own.values and re.fullmatch(templates.too_general, said)
    return [said] if said.count("{}") == 1 and letters(said) and not is_general else []


def _any_of(spellings: Sequence[str]) -> str:
    longest_first = sorted(map(folded, spellings), key=len, reverse=True)
    patterns = (r"\W*".join(re.findall(r"[^\W_]+", each)) for each in longest_first)
    return f"(?:{'|'.join(patterns)})(?:e?s)?"


def _spaced(key: str) -> str:
    return key.replace("_", " ")
