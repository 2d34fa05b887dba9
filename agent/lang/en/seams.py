"""Where two halves of an English sentence meet."""

import re

from agent.lang.en import word_classes as en
from agent.lang.matching import words

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_LINKS = en.CONJUNCTIONS | en.PREPOSITIONS | words("especially while since before")
_REACTIONS = (
    (en.OPENERS - _LINKS) | en.ANSWERS | words("wait sorry stop not thanks thank please hello hi")
)
_COMMON = frozenset().union(
    *(_LINKS, _REACTIONS, en.DETERMINERS, en.PRONOUN_DETERMINERS, en.PRONOUNS - {"i"}),
    *(en.QUESTION_WORDS, en.ADVERBS, en.DEGREE, en.ADJECTIVES),
)
_BEFORE_A_VERB = en.SUBJECTS | (en.AUXILIARIES - en.BE) | en.ADVERBS | {"to", "you"}
_LONGEST_PHRASE = 4  # words


def leans_back(text: str) -> bool:
    """True of "with my sister", and of a bare "old trains"."""
    said = _WORD.findall(text)
    if not said or said[0] in _LINKS:
        return bool(said)
    stands_alone = _REACTIONS | en.QUESTION_WORDS | en.PRONOUNS | en.VERBS | en.BACKCHANNELS
    stems = (word.partition("'")[0] for word in said if not word.endswith("ing"))
    has_an_object = not (en.DETERMINERS | en.PARTICLES | {"me", "up"}).isdisjoint(said[1:])
    return len(said) <= _LONGEST_PHRASE and not has_an_object and stands_alone.isdisjoint(stems)


def join(before: str, after: str) -> str:
    last = ["", *_WORD.findall(before.lower())][-1]
    first, second, *rest = [*_WORD.findall(after), "", ""][:4]
    word = re.split("['’]", first.lower())[0]
    is_a_verb = word in en.VERBS and last in _BEFORE_A_VERB  # and not Rose, or Drew
    is_common = (
        is_a_verb or word in _COMMON or (word.endswith("ing") and len(word) > len("Beijing"))
    )
    is_a_name = word in en.ADJECTIVES and second.istitle()  # New York
    if is_common and first[1:] == first[1:].lower() and not is_a_name:
        after = after[:1].lower() + after[1:]
    # A fresh start is no object: "I love, no, I hate jazz".
    is_a_subject = word in en.DETERMINERS and not en.AUXILIARIES.isdisjoint(rest)
    starts_afresh = is_a_subject or word in (_REACTIONS - {"really"}) | en.SUBJECTS
    leads_on = last in en.CONJUNCTIONS | words("that so think")
    return f"{before}{',' * (last in en.FILLERS or (starts_afresh and not leads_on))} {after}"
