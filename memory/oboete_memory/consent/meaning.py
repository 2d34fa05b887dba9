"""What an utterance would mean to memory. Whether memory answers it is the machine's to say."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from oboete_memory.consent.forgetting import choice_of, target_of
from oboete_memory.consent.naming import Thing
from oboete_memory.consent.outgrown import outgrown_in
from oboete_memory.consent.phrases import (
    LONGEST_ANSWER,
    erasure_of,
    near_phrase,
    opens_with_yes,
    phrase_of,
    plain_order,
    short_answer,
)
from oboete_memory.extract.sensitive import is_a_secret
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.phrasebook import Requests
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.text import folded

Intent = Literal[
    "accept",
    "reject",
    "order",  # "Yes, save it"
    "quoted_order",  # One that a read-out holds, so that it could be an echo.
    "dont_save",
    "near_miss",
    "save_it",  # Wants something saved, but not in the words that would do it.
    "filler",
    "yes",
    "no",
    "second_thought",  # "No, wait"
    "retraction",  # "Don't save that"
    "undo",
    "protest",  # "Don't forget it"
    "yes_and",  # "Yes, by the way…"
    "mend",  # "No, it's Katherine with a K"
    "again",
    "list",
    "go_on",
    "forget_that",
    "forget",
    "forget_all",
    "erase_all",  # The words that confirm it,
    "erase_for_good",  # and those that do if the request was made in these.
    "outgrown",  # "I don't like jazz any more"
    "remember",  # "Remember that I have a beagle": the extractor's to judge.
    "remember_private",  # Contact details, an address or credentials.
    "errand",
    "talk",
]

_CLAUSE = re.compile(r"[^.,:;!?。、]+")
_LAST_CLAUSE = re.compile(r"(?<![^.,:;!?。、])[^.,:;!?。、]++(?![,、])")
_NOT_A_WORD = re.compile(r"[\W_]+")
_APOSTROPHES = str.maketrans("", "", "'’")


@dataclass(frozen=True)
class Meaning:
    intent: Intent
    named: tuple[Thing, ...] = ()  # What `forget`, `outgrown` or `mend` could be about.
    certain: bool = False  # Whether all of `named` is meant, or at most one of them.
    value: str = ""  # What `mend` makes of it.


def understand(
    text: str,
    lang: Lang,
    known: Sequence[Thing],
    options: Sequence[Thing] = (),
    offered: bool = False,
    name: Thing | None = None,
    policy: Policy = DEFAULT,
) -> Meaning:
    """`known` is what can be forgotten by name, and `options` what "Which one?" has just listed,
    or the agent has `offered` to forget. `name` is a pending one that may have been misheard.
    """
    book = LANGUAGES[lang].phrasebook
    if (consent := phrase_of(text, lang, policy)) != "none":
        return Meaning(consent)
    if order := plain_order(text, lang, policy):
        return Meaning(order)
    if (
        offered
        and "?" not in folded(text)
        and book.changes.assent.fullmatch(_words(text, book.requests))
    ):
        return Meaning("forget", tuple(options), certain=True)
    if answer := erasure_of(text, lang) or short_answer(text, lang, policy):
        # Nobody asked for the offer, so a mere "okay" or "mhm" declines it.
        return Meaning("no" if offered and answer == "yes" else answer)
    text, language = unicodedata.normalize("NFKC", text).strip(), LANGUAGES[lang]
    if options and (choice := choice_of(text, language, options)):
        return Meaning("forget", choice.things, choice.certain)
    if len(text) <= LONGEST_ANSWER:
        if command := _command(text, book.requests):
            return Meaning(command)
        if name and (mended := book.changes.mended(text, name.value)):
            return Meaning("mend", (name,), value=mended)
    if target := target_of(text, language, known, policy):
        return Meaning("forget", target.things, target.certain)
    request = _request_to_remember(text, lang)
    if request in (None, "remember") and near_phrase(text, lang, policy):
        return Meaning("near_miss")
    if not request and (outgrown := outgrown_in(text, language, known)):
        return Meaning("outgrown", outgrown)
    return Meaning(request or ("yes_and" if opens_with_yes(text, lang) else "talk"))


def _command(text: str, requests: Requests) -> Intent | None:
    sentence = _sentence(text, requests)
    commands: dict[Intent, re.Pattern[str]] = {
        "list": requests.listing,
        "go_on": requests.go_on,
        "again": requests.again,
        "forget_that": requests.forget_that,
        "forget_all": requests.forget_all,
    }
    return next((each for each, pattern in commands.items() if pattern.fullmatch(sentence)), None)


def _request_to_remember(text: str, lang: Lang) -> Intent | None:
    requests = LANGUAGES[lang].phrasebook.requests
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
    if is_a_secret(text):  # Whatever else may be private is for the checks to judge.
        return "remember_private"
    return "errand" if requests.errand.search(sentence) else "remember"


def _words(text: str, requests: Requests) -> str:
    return _NOT_A_WORD.sub(requests.space, folded(text).translate(_APOSTROPHES)).strip()


def _sentence(text: str, requests: Requests) -> str:
    """The words, without the courtesies at either end."""
    return requests.closing.sub("", requests.opening.sub("", _words(text, requests)))
