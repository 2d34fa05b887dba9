"""Whether a policy's phrases can decide anything: nobody must say one without meaning it."""

from collections.abc import Iterator

from oboete_memory.consent.meaning import Intent, understand
from oboete_memory.consent.phrases import LONGEST_ANSWER, is_question, spell
from oboete_memory.extract.plain_text import is_plain_text
from oboete_memory.lang import LANGUAGES, Lang, usable
from oboete_memory.policy import Policy
from oboete_memory.policy.errors import PolicyError, check_among, check_list
from oboete_memory.text import letters, plain

LONGEST_PHRASE = LONGEST_ANSWER // 2  # which leaves room for a yes and a please

# What a phrase may mean to a memory with no policy.
_MAY_ACCEPT: tuple[Intent, ...] = ("accept", "near_miss", "save_it", "remember", "yes_and", "talk")
_MAY_REJECT: tuple[Intent, ...] = (
    *("reject", "dont_save", "retraction", "forget_that", "forget", "near_miss", "talk"),
)


def check_phrases(policy: Policy) -> None:
    for lang, phrases in policy.phrases.items():
        check_among("phrases", lang, LANGUAGES)
        usable(lang)
        sides = ("reject", phrases.reject, _not_to_reject), ("accept", phrases.accept, _not_to_save)
        for side, own, objections in sides:
            if own is not None:
                check_list(f"phrases.{lang}.{side}", own)
            for phrase in own or ():
                if why := _unsayable(phrase, lang) or next(objections(phrase, lang, policy), None):
                    raise PolicyError(f"phrases.{lang}.{side}", f"{phrase!r} {why}.")
    for key, own_kind in policy.kinds.items():
        for lang, words in own_kind.wording.items():
            wording = policy.in_use[key].wordings[lang]
            for said in (words.says, *(choice["says"] for choice in wording.choices.values())):
                if said and any(
                    letters(each) in letters(said) for each in policy.accept_phrases(lang)
                ):
                    problem = f"{said!r} holds words that save, so its echo could consent."
                    raise PolicyError(f"kinds.{key}.wording.{lang}.says", problem)


def _unsayable(phrase: str, lang: Lang) -> str | None:
    if len(phrase) > LONGEST_PHRASE or not is_plain_text(phrase):
        return f"must be plain words, of up to {LONGEST_PHRASE} characters"
    return "is a question, which decides nothing" if is_question(phrase, lang) else None


def _not_to_save(phrase: str, lang: Lang, policy: Policy) -> Iterator[str]:
    answers, spelled = LANGUAGES[lang].phrasebook.answers, spell(phrase, lang)
    intent, words = understand(phrase, lang, ()).intent, plain(phrase).lower()
    if intent in ("yes", "filler"):
        yield "is a bare yes or a filler, which never saves"
    if answers.negation.search(words):
        yield "holds a negation"
    for reject in policy.reject_phrases(lang):
        if spelled in spell(reject, lang) or spell(reject, lang) in spelled:
            yield f"overlaps the reject phrase {reject!r}, so a lost word would turn it round"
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
    if understand(phrase, lang, ()).intent not in _MAY_REJECT:
        yield "already asks memory for something else"


def _says_what(words: str, lang: Lang, policy: Policy) -> bool:
    names = (name for key in policy.kinds for name in policy.in_use[key].wordings[lang].names)
    is_named = any(plain(name).lower() in words for name in names)
    return is_named or bool(LANGUAGES[lang].phrasebook.answers.what_is_kept.search(words))


def _too_ordinary(deed: str, example: str) -> str:
    return (
        f"could come up in ordinary talk. Make it an order to {deed} that says what, "
        f"or where it is kept, such as {example!r}"
    )
