"""What an utterance would mean to memory. Whether memory answers it is the machine's to say."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from memory.phrasebook import PHRASEBOOKS
from memory.phrasebook.shape import Names, Phrasebook, Requests
from memory.phrases import LONGEST_ANSWER, consent_of, near_phrase, opens_with_yes, short_answer
from memory.preferences import Candidate, Key, Lang, Preference
from memory.sensitive import sensitive_kind

Intent = Literal[
    "accept",
    "reject",
    "near_miss",
    "save_it",  # Wants something saved, but not in the words that would do it.
    "filler",
    "yes",
    "no",
    "yes_and",  # "Yes, by the way…"
    "list",
    "forget_that",
    "forget",
    "forget_all",
    "remember_taste",  # "Remember that I like jazz": the extractor's to judge.
    "remember_private",
    "remember_other",
    "talk",
]

Thing = Candidate | Preference

_CLAUSE = re.compile(r"[^.,:;!?。、]+")
_LAST_CLAUSE = re.compile(r"(?<![^.,:;!?。、])[^.,:;!?。、]++(?![,、])")
_NOT_A_WORD = re.compile(r"[\W_]+")
_APOSTROPHES = str.maketrans("", "", "'’")


@dataclass(frozen=True)
class Meaning:
    intent: Intent
    named: tuple[Thing, ...] = ()  # What `forget` could be about.
    certain: bool = False  # Whether all of `named` is meant, or at most one of them.


def understand(text: str, lang: Lang, known: Sequence[Thing], asked_which: bool = False) -> Meaning:
    """`known` is what can be forgotten by name; after "Which one?", the name is enough."""
    if (consent := consent_of(text, lang)) != "none":
        return Meaning(consent)
    if answer := short_answer(text, lang):
        return Meaning(answer)
    text = unicodedata.normalize("NFKC", text).strip()
    if len(text) <= LONGEST_ANSWER and (command := _command(text, lang, known, asked_which)):
        return command
    request = _request_to_remember(text, lang)
    if request in (None, "remember_other") and near_phrase(text, lang):
        return Meaning("near_miss")
    return Meaning(request or ("yes_and" if opens_with_yes(text, lang) else "talk"))


def _command(text: str, lang: Lang, known: Sequence[Thing], asked_which: bool) -> Meaning | None:
    requests = PHRASEBOOKS[lang].requests
    sentence = _sentence(text, requests)
    if requests.listing.fullmatch(sentence):
        return Meaning("list")
    if requests.forget_that.fullmatch(sentence):
        return Meaning("forget_that")
    if requests.forget_all.fullmatch(sentence):
        return Meaning("forget_all")
    if asked_which and requests.all_of_them.fullmatch(sentence):
        return Meaning("forget_all")
    if match := requests.forget.fullmatch(sentence):
        sentence = match["what"]
        meaning = _pick(sentence, lang, known)
        # "Forget the weather" names nothing that is kept, and is only a turn of phrase.
        if meaning.certain or requests.own_taste.search(sentence) or _key(sentence, lang):
            return meaning
    if asked_which and (meaning := _pick(sentence, lang, known)).named:
        return Meaning("forget", meaning.named, meaning.certain or len(meaning.named) == 1)
    return None


def _request_to_remember(text: str, lang: Lang) -> Intent | None:
    requests = PHRASEBOOKS[lang].requests
    words = _words(text, requests)
    if text.endswith("?") and not requests.asks_nicely.search(words):
        return None
    sentence = _sentence(text, requests)
    if requests.save_it.fullmatch(sentence):
        return "save_it"
    # In mid-sentence, 写真を保存して tells a story and asks for nothing.
    endings = (_sentence(clause, requests) for clause in _LAST_CLAUSE.findall(text))
    clauses = (_sentence(clause, requests) for clause in _CLAUSE.findall(text))
    if not (
        any(map(requests.remember.fullmatch, [sentence, *endings]))
        or any(map(requests.save_it.fullmatch, clauses))
    ):
        return None
    if sensitive_kind(text):
        return "remember_private"
    return "remember_taste" if requests.taste.search(sentence) else "remember_other"


def _pick(what: str, lang: Lang, known: Sequence[Thing]) -> Meaning:
    """The things that these words name: in full if there are any, or else in part."""
    book = PHRASEBOOKS[lang]
    if key := _key(what, lang):
        of_key = tuple(thing for thing in known if thing.key == key)
        return Meaning("forget", of_key, certain=len(of_key) == 1)
    said = _terms(what, book.names)
    if not said:
        return Meaning("forget")
    terms = {thing: _name(thing, book) for thing in known}
    if same := tuple(thing for thing in known if terms[thing] == said):
        return Meaning("forget", same, certain=True)
    several = tuple(thing for thing in known if terms[thing] and terms[thing] < said)
    if {term for thing in several for term in terms[thing]} == said:
        return Meaning("forget", several, certain=True)
    return Meaning("forget", tuple(thing for thing in known if said < terms[thing]))


def _key(what: str, lang: Lang) -> Key | None:
    """The key that is named in place of a value, as in "my call time"."""
    patterns = PHRASEBOOKS[lang].names.keys
    return next((key for key in patterns if patterns[key].fullmatch(what)), None)


def _name(thing: Thing, book: Phrasebook) -> set[str]:
    if thing.key != "favorite_topic":
        return {thing.value}
    return _terms(_words(thing.value, book.requests), book.names)


def _terms(sentence: str, names: Names) -> set[str]:
    words = (word for word in names.words(sentence) if word not in names.framing)
    return {names.synonyms.get(word, word) for word in words}


def _words(text: str, requests: Requests) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_APOSTROPHES)
    return _NOT_A_WORD.sub(requests.space, folded).strip()


def _sentence(text: str, requests: Requests) -> str:
    """The words, without the courtesies at either end."""
    return requests.closing.sub("", requests.opening.sub("", _words(text, requests)))
