"""Whether a policy's phrases can decide anything: nobody must say one without meaning it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from oboete_memory.consent.meaning import Intent, understand
from oboete_memory.consent.phrases import is_question, spell
from oboete_memory.lang import LANGUAGES, Lang, usable
from oboete_memory.policy import Policy
from oboete_memory.policy.errors import PolicyError, check_among, check_list, check_words
from oboete_memory.text import letters, plain

_Objections = Callable[[str, Lang, Policy], Iterator[str]]

# What a phrase may mean to a memory with no policy.
_MAY_ACCEPT: tuple[Intent, ...] = ("accept", "near_miss", "save_it", "remember", "yes_and", "talk")
_MAY_REJECT: tuple[Intent, ...] = (
    *("reject", "dont_save", "retraction", "forget_that", "forget", "near_miss", "talk"),
)


def check_phrases(policy: Policy) -> None:
    for lang, phrases in policy.phrases.items():
        check_among("phrases", lang, LANGUAGES)
        usable(lang)
        if phrases.accept is not None:
            _check(f"phrases.{lang}.accept", phrases.accept, _not_to_save, lang, policy)
        if phrases.reject is not None:
            _check(f"phrases.{lang}.reject", phrases.reject, _not_to_reject, lang, policy)
    for key in policy.kinds:
        for lang, wording in policy.in_use[key].wordings.items():
            accept = [letters(phrase) for phrase in policy.accept_phrases(lang)]
            for said in (wording.says, *(choice["says"] for choice in wording.choices.values())):
                if any(phrase in letters(said) for phrase in accept):
                    problem = f"{said!r} holds an accept phrase, so its echo could consent."
                    raise PolicyError(f"kinds.{key}.wording.{lang}.says", problem)


def _check(
    where: str, phrases: Sequence[str], objections: _Objections, lang: Lang, policy: Policy
) -> None:
    check_list(where, phrases)
    for phrase in phrases:
        check_words(where, phrase)
        if is_question(phrase, lang):
            raise PolicyError(where, f"{phrase!r} is a question, which decides nothing.")
        if why := next(objections(phrase, lang, policy), None):
            raise PolicyError(where, f"{phrase!r} {why}.")


def _not_to_save(phrase: str, lang: Lang, policy: Policy) -> Iterator[str]:
    answers = LANGUAGES[lang].phrasebook.answers
    intent, words = understand(phrase, lang, ()).intent, plain(phrase).lower()
    if intent in ("yes", "filler"):
        yield "is a bare yes or a filler, which never saves"
    if answers.negation.search(words):
        yield "holds a negation, or could mean that nothing should change"
    yield from _overlaps(phrase, "reject", policy.reject_phrases(lang), lang)
    if intent in ("order", "quoted_order"):
        yield "is a plain order, which already saves in the turn straight after a read-out"
    if not (answers.saving.match(words) and _says_what(words, lang, policy)):
        yield _too_ordinary("save", LANGUAGES[lang].wording.phrases.accept[0])
    if intent not in _MAY_ACCEPT:
        yield "already asks memory for something else"


def _not_to_reject(phrase: str, lang: Lang, policy: Policy) -> Iterator[str]:
    """A reject phrase is memory's at any time, and undoes a save, so it must be rare too."""
    answers, words = LANGUAGES[lang].phrasebook.answers, plain(phrase).lower()
    is_an_order = answers.refusing.match(words) or (
        answers.dropping.match(words) and _says_what(words, lang, policy)
    )
    if not is_an_order:
        yield _too_ordinary("drop something", LANGUAGES[lang].wording.phrases.reject[-1])
    yield from _overlaps(phrase, "accept", policy.accept_phrases(lang), lang)
    if understand(phrase, lang, ()).intent not in _MAY_REJECT:
        yield "already asks memory for something else"


def _overlaps(phrase: str, side: str, others: Iterable[str], lang: Lang) -> Iterator[str]:
    for other in others:
        shorter, longer = sorted((spell(phrase, lang), spell(other, lang)), key=len)
        if shorter and shorter in longer:
            yield f"overlaps the {side} phrase {other!r}, so one lost word could turn it round"


def _says_what(words: str, lang: Lang, policy: Policy) -> bool:
    names = (name for key in policy.kinds for name in policy.in_use[key].wordings[lang].names)
    is_named = any(
        re.search(rf"(?<![a-z]){re.escape(plain(name).lower())}s?(?![a-z])", words)
        for name in names
    )
    return is_named or bool(LANGUAGES[lang].phrasebook.answers.what_is_kept.search(words))


def _too_ordinary(deed: str, example: str) -> str:
    return (
        f"could come up in ordinary talk. Make it an order to {deed} that says what, "
        f"or where it is kept, such as {example!r}"
    )
