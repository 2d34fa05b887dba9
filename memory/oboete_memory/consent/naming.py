"""Where a text names the things that are kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from oboete_memory.kinds import Kind
from oboete_memory.lang import Language
from oboete_memory.lang.phrasebook import Names, Word
from oboete_memory.lang.wording import OwnWording
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.text import folded

Thing = Candidate | Preference


@dataclass(frozen=True)
class Naming:
    whole: tuple[Thing, ...]  # Named in full.
    partly: tuple[Thing, ...]
    qualified: bool  # A word beside the name makes it another thing: "jazz piano" is not jazz.
    rest: tuple[Word, ...]  # The words that name none of `whole`, or else none of `partly`.


def naming(text: str, known: Sequence[Thing], language: Language) -> Naming:
    names = language.phrasebook.names
    words = names.words(text)
    spelled = {thing: _name(thing, words, language) for thing in known}
    runs = {thing: next(_runs(spelled[thing], words), None) for thing in known}
    spans = {thing: run for thing, run in runs.items() if run}
    spans = {
        thing: span
        for thing, span in spans.items()
        if not any(_outranks(other, thing, spans, text) for other in spans)
    }
    for kind in {thing.kind for thing in spans if thing.kind.is_own}:
        words = _framed(words, kind, language)
    content = [word for word in words if word.role in ("noun", "other")]
    partly = [
        thing
        for thing, name in spelled.items()
        if any(a.matches(b) for a in name if a.role != "grammar" for b in content)
    ]
    if spans:
        rest = (word for at, word in enumerate(words) if not any(at in s for s in spans.values()))
    else:
        named = [word for thing in partly for word in spelled[thing] if word.role != "grammar"]
        rest = (word for word in words if not any(map(word.matches, named)))
    return Naming(
        whole=tuple(spans),
        partly=tuple(partly),
        qualified=any(_is_qualified(span, words, names) for span in spans.values()),
        rest=tuple(rest),
    )


def telling_of(text: str, known: Sequence[Thing], language: Language) -> tuple[Thing, ...]:
    """Those that hold every noun of the text, as "my dog is called Rex" holds "my dog"."""
    names = language.phrasebook.names
    nouns = [word for word in names.words(text) if word.role == "noun"]

    def holds_them(thing: Thing) -> bool:
        own = names.words(names.plain(thing.value))
        return all(any(map(noun.matches, own)) for noun in nouns)

    return tuple(filter(holds_them, known)) if nouns else ()


def _name(thing: Thing, said: list[Word], language: Language) -> list[Word]:
    """Free text is named by its own words, and a choice by whichever cue for it was said."""
    names, wording = language.phrasebook.names, language.wording.of(thing.kind)
    if isinstance(wording, OwnWording) and thing.value in wording.cues:
        cues = [names.words(names.plain(cue)) for cue in wording.cues[thing.value]]
        return max(cues, key=lambda cue: max(map(len, _runs(cue, said)), default=0))
    if choice := wording.choices.get(thing.value):
        return [w for w in said if any(re.fullmatch(choice["cue"], each) for each in w.lemmas)][:1]
    return names.words(names.plain(thing.value))


def _framed(words: list[Word], kind: Kind, language: Language) -> list[Word]:
    """A kind's own words make no other thing of its value: "the window seat" is the window."""
    names, wording = language.phrasebook.names, kind.wordings[language.wording.code]
    own = names.words(names.plain(" ".join((wording.says, *wording.names, *wording.phrasings))))
    return [
        replace(word, role="frame") if word.role == "noun" and any(map(word.matches, own)) else word
        for word in words
    ]


def _runs(name: list[Word], words: list[Word]) -> Iterator[range]:
    """Where the name occurs: letter for letter ("bird watching"), or word for word ("hikes")."""
    letters = "".join(word.text for word in name)
    for start in range(len(words) if name else 0):
        for stop in range(start + 1, min(start + len(name) + 1, len(words)) + 1):
            if "".join(word.text for word in words[start:stop]) == letters:
                yield range(start, stop)
    name = [word for word in name if word.role != "grammar"]
    said = [at for at, word in enumerate(words) if word.role != "grammar"]
    for start in range(len(said) - len(name) + 1 if name else 0):
        run = said[start : start + len(name)]
        if all(map(Word.matches, name, (words[at] for at in run))):
            yield range(run[0], run[-1] + 1)


def _outranks(one: Thing, other: Thing, spans: dict[Thing, range], text: str) -> bool:
    """Of two that are named by the same words, the longer is meant, or the one spelled so."""
    if spans[one] == spans[other]:
        a, b = folded(one.value), folded(other.value)
        return a in text and (b not in text or len(a) > len(b))
    return set(spans[one]) > set(spans[other])


def _is_qualified(span: range, words: list[Word], names: Names) -> bool:
    for side in (words[: span.start][::-1], words[span.stop :]):
        neighbour = next((word for word in side if word.text not in names.links), None)
        if neighbour and neighbour.role == "noun":
            return True
    return False
