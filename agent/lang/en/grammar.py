"""The grammar that the listener needs: telling a question, and saying a statement back."""

import re

from agent.lang import folder_of
from agent.lang.en import word_classes as classes
from agent.lang.listening import Listening, Script
from agent.lang.matching import words
from agent.toml_file import read_toml
from oboete_memory.lang.en.facts.retelling import turned

_SHORTEST, _LONGEST = 4, 14  # words of a clause that is worth saying back

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)(?<!\bSt\.)(?<=[.!?]) +")
_OPENERS = "|".join(
    [
        *sorted((classes.OPENERS | classes.LEAD_INS) - {"no", "now"}),
        *(
            "no(?=,| i| my| it)",
            "by the way",
            "you know",
            "you see",
            "i mean",
            "guess what",
            "sorry",
            "wait",
        ),
    ]
)
_OPENING = re.compile(rf"^(?:(?:{_OPENERS})(?![\w'-])\W*)+", re.IGNORECASE)
_TAG = re.compile(
    r"(?:,? (?:by the way|you know|you see|though|lol|haha|anyway)"
    r"|, (?:right|honestly|actually))?\W*$"
)
_AUXILIARY = "|".join(sorted(classes.AUXILIARIES - {"be", "been", "being", "had"}))
_ASKING = re.compile(
    rf"(?:(?:what|who|where|when|why|how)(?:'s|'d|'re| (?:{_AUXILIARY}))|which|how (?:many|much)"
    rf"|(?:{_AUXILIARY}) (?:i|you|we|they|he|she|there))\b",
    re.IGNORECASE,
)
_STARTERS = classes.SUBJECTS | words(
    "my our the a an his her their it there everyone everybody nobody someone mum mom dad"
)
_SCENE = r"(?:(?:today|yesterday|tomorrow|tonight|now|(?:last|this|next) \w+),? )?"
_SUBJECT = re.compile(rf"{_SCENE}(?:{'|'.join(sorted(_STARTERS))})\b", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(r",? (?:which|because) |, (?:so|and) | (?:and|so) (?=i\b|now |then )")

_FUNCTION_WORDS = (
    classes.OPENERS
    | classes.CONJUNCTIONS
    | classes.DETERMINERS
    | classes.PRONOUN_DETERMINERS
    | classes.PRONOUNS
    | classes.QUESTION_WORDS
    | classes.PREPOSITIONS
    | classes.AUXILIARIES
    | classes.ADVERBS
    | classes.DEGREE
    | words("me him them us up out off get got go going want talk say said tell told thing things")
)


def is_question(text: str) -> bool:
    last = _OPENING.sub("", _SENTENCE_END.split(text)[-1])
    return last.endswith("?") or (not last.endswith((".", "!")) and bool(_ASKING.match(last)))


def clause(text: str) -> str | None:
    """The turn's fullest sentence, turned round, and without an afterthought if it is long."""
    sentence = max(reversed(_SENTENCE_END.split(text)), key=len)
    point = _bare(sentence)
    if len(point.split()) > _LONGEST:
        point = _AFTERTHOUGHT.split(point)[0]
    said = [word.lower().partition("'")[0] for word in _WORD.findall(point)]
    is_sayable = _SHORTEST <= len(said) <= _LONGEST and _SUBJECT.match(point) and keywords(point)
    # "You" may be the listener, anyone at all, or the user in someone else's mouth.
    if not is_sayable or "?" in sentence or {"you", "your", "said", "says"} & set(said):
        return None
    return retold(point)


def retold(text: str) -> str:
    """With I and you turned round, to follow "you said"."""
    text = _bare(text)
    first = _WORD.search(text)
    if first and first[0].lower().partition("'")[0] in _COMMON_FIRST:
        text = text.replace(first[0], first[0].lower(), 1)
    return turned(text)


_COMMON_FIRST = _FUNCTION_WORDS | _STARTERS | classes.SCENE_SETTERS


def keywords(text: str) -> set[str]:
    found = (word for word in _WORD.findall(text.lower()) if word not in _FUNCTION_WORDS)
    stems = (word.partition("'")[0] for word in found)
    return {re.sub(r"(?<=...)(?:ing|ed|s)$", "", s) for s in stems if s not in _FUNCTION_WORDS}


def _bare(text: str) -> str:
    return _TAG.sub("", _OPENING.sub("", text), count=1) or text


LISTENING = Listening(
    script=read_toml(folder_of("en") / "listener.toml", Script),
    is_question=is_question,
    clause=clause,
    retold=retold,
    keywords=keywords,
)
