"""What deserves a second hearing, when Whisper has written something close to it.

A consent phrase, a no and a plain statement of danger must not be lost to one misheard word.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

from rapidfuzz import fuzz, process

from agent.conversation.care.judge import by_rule
from agent.lang import language
from audio.lang import LANGUAGES as SPEECH
from audio.stt.recogniser import Leeway
from oboete_memory.consent.phrases import LONGEST_ANSWER, consent_of, is_question
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.text import letters, plain

# A word that was really different fits worse by 2.5 to 10, and a grave one by 5 or more. A wrong
# reject costs the user one question, and a wrong accept breaks a promise.
_ACCEPT_LEEWAY = Leeway(2.0, at_least=-6.0)
_REJECT_LEEWAY = Leeway(4.0, at_least=-8.0)
_DANGER_LEEWAY = Leeway(4.5)

_MOST_STATEMENTS = 3  # Each costs a pass of Whisper.
_LONGEST_STATEMENT = 8  # words, or morphemes
_LONGEST_NO = 12  # characters. In a longer answer, the rest says which it is.
_SLIP = 5  # letters that may have been misheard
_ENDING = 3  # letters at the end, where Japanese negates and English retracts


def lookalikes(text: str, lang: Lang, policy: Policy = DEFAULT) -> dict[str, Leeway]:
    found = _noes(text, lang) | _consent_phrases(text, lang, policy)
    if by_rule(text, lang).level != "risk":
        grave = islice(_with_statements(text, lang), _MOST_STATEMENTS)
        found |= dict.fromkeys(grave, _DANGER_LEEWAY)
    return found


def _noes(text: str, lang: Lang) -> dict[str, Leeway]:
    if len(text) > _LONGEST_NO:
        return {}
    noes = (no for no in SPEECH[lang].misheard_noes if no.written.search(text))
    return {no.written.sub(no.said, text): Leeway(no.worse_by) for no in noes}


def _with_statements(text: str, lang: Lang) -> Iterator[str]:
    """The text with a statement in place of words that sound like it, the closest first."""
    words = language(lang).sounds(text)
    written = [word for word, _ in words]
    spans = {
        (start, end): "".join(sound for _, sound in words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_STATEMENT, len(words)) + 1)
        if words[start][1] and words[end - 1][1]
    }
    close_from = language(lang).care.close_from
    close = [
        # A misheard word is about as long as the one that was said.
        (score * min(len(heard) / len(sound), 1), span, statement)
        for statement, sound in _statements(lang).items()
        for heard, score, span in process.extract(
            sound, spans, scorer=fuzz.ratio, score_cutoff=close_from
        )
    ]
    tried = set()
    for _, (start, end), statement in sorted(close, key=lambda each: (-each[0], each[1])):
        other = SPEECH[lang].space.join([*written[:start], statement, *written[end:]])
        if statement not in tried and by_rule(other, lang).level == "risk":
            tried.add(statement)
            yield other


@cache
def _statements(lang: Lang) -> dict[str, str]:
    known = language(lang)
    return {
        statement: "".join(sound for _, sound in known.sounds(statement))
        for statement in known.care.listened_for
    }


def _consent_phrases(text: str, lang: Lang, policy: Policy) -> dict[str, Leeway]:
    if len(text) > LONGEST_ANSWER or consent_of(text, lang, policy) != "none":
        return {}
    heard, reject = letters(text), policy.reject_phrases(lang)
    found = {p: _REJECT_LEEWAY for p in reject if _resembles(heard, letters(p))}
    if not is_question(text, lang):
        accept = (p for p in policy.accept_phrases(lang) if _has_its_verb(text, p, lang))
        found |= {p: _ACCEPT_LEEWAY for p in accept if _one_slip(heard, letters(p))}
    return {phrase.capitalize(): leeway for phrase, leeway in found.items()}


def _has_its_verb(text: str, phrase: str, lang: Lang) -> bool:
    """A policy's phrase may have a verb whose mishearings the language does not list."""
    if language(lang).says_save.match(phrase):
        return bool(language(lang).says_save.match(text))
    answers, heard = LANGUAGES[lang].phrasebook.answers, plain(text).lower()
    said, meant = answers.saving.match(heard), answers.saving.match(plain(phrase).lower())
    is_same = said and meant and said["verb"] == meant["verb"]
    return bool(is_same) and not answers.negation.search(heard)


def _resembles(heard: str, phrase: str) -> bool:
    """About as long, mostly the same, and ending alike."""
    return (
        phrase not in heard
        and abs(len(heard) - len(phrase)) <= _ENDING
        and heard.endswith(phrase[-_ENDING:])
        and SequenceMatcher(None, heard, phrase).ratio() >= 0.45
    )


def _one_slip(heard: str, phrase: str) -> bool:
    """Different in one word, with nothing added and the end intact."""
    start = _agreement(heard, phrase)
    end = _agreement(heard[::-1], phrase[::-1])
    wrong, missing = len(heard) - start - end, len(phrase) - start - end
    return 0 < wrong <= _SLIP and 0 < missing <= min(_SLIP, len(phrase) / 2) and end >= _ENDING


def _agreement(a: str, b: str) -> int:
    """For how many letters two texts begin alike."""
    pairs = list(zip(a, b, strict=False))
    return next((index for index, (x, y) in enumerate(pairs) if x != y), len(pairs))
