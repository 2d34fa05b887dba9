"""What a small model may not say. It invents a life, repeats itself and interrogates."""

import re

from rapidfuzz import fuzz

from agent.chat.model import Prompt
from agent.lang import language
from oboete_memory.learned.features import plain

_SAME_SENTENCE = 85  # per cent of its letters
_OPENER = 20  # bytes
_GREETINGS = 2  # utterances
_REMEMBERED, _JUST_NOW = 40, 8  # utterances. "Oh no!" may come round sooner than the rest.


def may_say(sentence: str, prompt: Prompt, spoken: str, begun: bool) -> bool:
    """`spoken` is the reply before it. One that has `begun` is broken off only if it is false."""
    known, words = language(prompt.lang), plain(sentence)
    if known.talk.unsayable and known.talk.unsayable.search(words):
        return False
    closed = {term.stem for subject in prompt.closed for term in known.terms(subject)}
    if any(term.stem in closed for term in known.terms(sentence)):
        return False
    if begun:
        return True
    if asks(sentence) and spoken and (not may_ask_on(prompt) or _changes_subject(words, prompt)):
        return False
    if not spoken and prompt.recalled:
        return True  # A fact that is asked for again is the same fact.
    reach = _JUST_NOW if is_opener(sentence) else _REMEMBERED
    earlier = [*_earlier(prompt, reach), *_sentences(spoken)]
    return not any(fuzz.ratio(words, other) >= _SAME_SENTENCE for other in earlier)


def is_safe_start(start: str, prompt: Prompt) -> bool:
    """Whether it can be spoken before the rest of its sentence has been seen."""
    talk, words = language(prompt.lang).talk, plain(start)
    if prompt.closed or (talk.of_oneself and talk.of_oneself.search(words)):
        return False
    return not any(other.startswith(words) for other in _earlier(prompt, _REMEMBERED))


def is_opener(text: str) -> bool:
    """As "Oh, that's nice!", which is no answer yet."""
    return len(text.strip().encode()) <= _OPENER


def asks(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


def has_just_asked(prompt: Prompt) -> bool:
    return any(each.role == "assistant" and asks(each.text) for each in prompt.history[-2:])


def may_ask_on(prompt: Prompt) -> bool:
    """Question after question is an interview, and one after "night night" keeps someone up."""
    parting = language(prompt.lang).talk.hints["goodbye"]
    return not (has_just_asked(prompt) or parting.search(plain(prompt.history[-1].text)))


def is_a_murmur(prompt: Prompt) -> bool:
    """As "yeah" or "mm"."""
    known, turn = language(prompt.lang), prompt.history[-1].text
    has_matter = known.terms(turn) or known.talk.is_question(turn)
    return not has_matter and len(turn.encode()) <= _OPENER


def _changes_subject(question: str, prompt: Prompt) -> bool:
    """As "what are you up to today?" does, once the greetings are over."""
    talk = language(prompt.lang).talk
    if len(prompt.history) <= _GREETINGS or talk.invites.search(plain(prompt.history[-1].text)):
        return False
    return bool(talk.small_talk and talk.small_talk.search(question))


def _earlier(prompt: Prompt, reach: int) -> list[str]:
    answers = [each.text for each in prompt.history[-reach:] if each.role == "assistant"]
    # "Bye for now" may be said back.
    heard = (each for each in _sentences(prompt.history[-1].text[-400:]) if not is_opener(each))
    return [*_sentences("\n".join(answers)), *heard]


def _sentences(text: str) -> list[str]:
    return [plain(sentence) for sentence in re.split("[.!?。！？\n]", text)]
