"""Whether an utterance is one of the phrases. Only equality consents; likeness asks again."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain
from typing import Literal

from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.text import folded, letters

Consent = Literal["accept", "reject", "none"]
PlainOrder = Literal["order", "quoted_order", "dont_save"]
ShortAnswer = Literal["filler", "yes", "no", "second_thought", "retraction", "undo", "protest"]

LONGEST_ANSWER = 160
"""Characters. Anything longer is ordinary talk, and is not looked into."""

_NEAR = 0.75
"""The share of letters in common with a phrase that makes a near miss."""


def consent_of(text: str, lang: Lang, policy: Policy = DEFAULT) -> Consent:
    """What the utterance would decide in the very next turn after a read-out."""
    match plain_order(text, lang, policy):
        case "order" | "quoted_order":
            return "accept"
        case "dont_save":
            return "reject"
    return phrase_of(text, lang, policy)


def phrase_of(text: str, lang: Lang, policy: Policy = DEFAULT) -> Consent:
    """What the utterance decides, if the whole of it is a phrase."""
    answers = LANGUAGES[lang].phrasebook.answers
    spelled = spell(text, lang)
    accept, reject = _phrases(lang, policy)
    openings = answers.fillers | answers.yes
    if _is_one_of(accept, spelled, openings, answers.endings):
        return "none" if is_question(text, lang) else "accept"
    reject |= _negations(policy.accept_phrases(lang), lang)
    if _is_one_of(reject, spelled, openings | answers.refusals, answers.endings):
        return "reject"
    return "none"


def plain_order(text: str, lang: Lang, policy: Policy = DEFAULT) -> PlainOrder | None:
    """Which of the plain orders, or of the words on the page's buttons, the whole utterance is.

    "Save it" needs its yes: without one, it may be what was left of "don't save it".
    """
    answers = LANGUAGES[lang].phrasebook.answers
    spelled, endings = spell(text, lang), answers.endings
    openings = answers.fillers | answers.yes
    if is_question(text, lang):
        return None
    if _is_one_of(answers.dont_save, spelled, openings | answers.no, endings):
        return "dont_save"
    if not _is_one_of(answers.orders | answers.bare_orders, spelled, openings, endings):
        return None
    if _is_one_of(answers.orders - answers.bare_orders, spelled, answers.fillers, endings):
        return None
    return "quoted_order" if _is_quoted(spelled, lang, policy) else "order"


def erasure_of(text: str, lang: Lang) -> Literal["erase_all", "erase_for_good"] | None:
    """Which of the phrases that confirm erasing everything the whole utterance is."""
    answers, phrases = LANGUAGES[lang].phrasebook.answers, LANGUAGES[lang].wording.phrases

    def is_said(phrase: str) -> bool:
        spelled, openings = spell(text, lang), answers.fillers | answers.yes
        return _is_one_of(frozenset({spell(phrase, lang)}), spelled, openings, answers.endings)

    if is_question(text, lang):
        return None
    if is_said(phrases.erase_all):
        return "erase_all"
    return "erase_for_good" if is_said(phrases.erase_for_good) else None


def is_question(text: str, lang: Lang) -> bool:
    """Whether a question mark follows the last word, and no polite ending accounts for it."""
    marked = re.search(r"\?\W*$", folded(text[-LONGEST_ANSWER:]))
    endings = tuple(LANGUAGES[lang].phrasebook.answers.asking_endings)
    return bool(marked) and not spell(text, lang).endswith(endings)


def near_phrase(text: str, lang: Lang, policy: Policy = DEFAULT) -> bool:
    """Whether the utterance holds a phrase or resembles one, without being one."""
    if consent_of(text, lang, policy) != "none":
        return False
    answers = LANGUAGES[lang].phrasebook.answers
    spelled = spell(text, lang)
    core = _core(spelled, answers.fillers | answers.yes, answers.endings)
    # One who says the usual phrase is to be told the policy's.
    phrases = frozenset[str]().union(*_phrases(lang, policy), *_phrases(lang, DEFAULT))
    return any(
        phrase in spelled or SequenceMatcher(None, core, phrase).ratio() >= _NEAR
        for phrase in phrases
    )


def short_answer(text: str, lang: Lang, policy: Policy = DEFAULT) -> ShortAnswer | None:
    """A hesitation, a bare yes or a bare no. An accept phrase that is taken back is a no."""
    answers = LANGUAGES[lang].phrasebook.answers
    spelled = spell(text, lang)
    if not spelled:
        return None
    if spelled not in answers.yes and len(spelled) in _reach(spelled, answers.fillers):
        return "filler"
    ends = _tails(spelled, answers.endings)
    agreeing = answers.fillers | answers.yes
    if any(_reach(spelled, agreeing) & ends):
        return "yes"
    refusals = answers.refusals
    if not any(_reach(spelled, agreeing | refusals | _phrases(lang, policy)[0]) & ends) or not any(
        spelled.endswith(tuple(refusals), 0, end) for end in ends
    ):
        return None
    kinds: dict[ShortAnswer, frozenset[str]] = {
        "undo": answers.undo,
        "protest": answers.protests,
        "retraction": answers.retractions,
        "second_thought": answers.second_thoughts,
    }
    return next((kind for kind in kinds if any(each in spelled for each in kinds[kind])), "no")


def opens_with_yes(text: str, lang: Lang) -> bool:
    """Whether the first word agrees, as in "Yes, by the way…"."""
    answers = LANGUAGES[lang].phrasebook.answers
    return spell(answers.first_word(text[:LONGEST_ANSWER]), lang) in answers.yes


def spell(text: str, lang: Lang) -> str:
    """The sounds of a short utterance, free of case, width, spaces and punctuation."""
    if len(text) > LONGEST_ANSWER:
        return ""
    answers = LANGUAGES[lang].phrasebook.answers
    spelled = answers.sounds(letters(text))
    for written, meant in answers.respellings.items():
        spelled = re.sub(written, meant, spelled)
    return spelled


def _phrases(lang: Lang, policy: Policy) -> tuple[frozenset[str], frozenset[str]]:
    return _spelled(policy.accept_phrases(lang), lang), _spelled(policy.reject_phrases(lang), lang)


@lru_cache
def _spelled(phrases: tuple[str, ...], lang: Lang) -> frozenset[str]:
    return frozenset(spell(phrase, lang) for phrase in phrases)


@lru_cache
def _negations(accept: tuple[str, ...], lang: Lang) -> frozenset[str]:
    """Of the language's own phrases too, which a policy's user may well turn round."""
    language = LANGUAGES[lang]
    phrases = _spelled((*accept, *language.wording.phrases.accept), lang)
    return frozenset(chain.from_iterable(map(language.phrasebook.answers.negated, phrases)))


def _is_quoted(order: str, lang: Lang, policy: Policy) -> bool:
    """Whether an echo of the read-out could be taken for this order."""
    answers = LANGUAGES[lang].phrasebook.answers
    read_out = _spelled((policy.accept_phrases(lang)[0], policy.reject_phrases(lang)[0]), lang)
    return _is_one_of(answers.quoted_orders, order, answers.fillers, answers.endings) or any(
        _core(order, answers.fillers, answers.endings) in phrase for phrase in read_out
    )


def _core(spelled: str, openings: frozenset[str], endings: frozenset[str]) -> str:
    return spelled[max(_reach(spelled, openings)) : min(_tails(spelled, endings))]


def _is_one_of(
    phrases: frozenset[str], spelled: str, openings: frozenset[str], endings: frozenset[str]
) -> bool:
    tails = _tails(spelled, endings)
    return any(
        spelled.startswith(phrase, start) and start + len(phrase) in tails
        for start in _reach(spelled, openings)
        for phrase in phrases
    )


def _reach(spelled: str, words: frozenset[str]) -> set[int]:
    """Every position up to which the text is made of these words alone."""
    reached = {0}
    for at in range(len(spelled)):
        if at in reached:
            reached.update(at + len(word) for word in words if spelled.startswith(word, at))
    return reached


def _tails(spelled: str, words: frozenset[str]) -> set[int]:
    """Every position from which the text is made of these words alone."""
    backwards = _reach(spelled[::-1], frozenset(word[::-1] for word in words))
    return {len(spelled) - length for length in backwards}
