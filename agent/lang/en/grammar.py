"""The grammar that the listener needs: telling a question, and saying a statement back."""

import re

from agent.lang import folder_of
from agent.lang.en import word_classes as classes
from agent.lang.listening import Listening, Script
from agent.lang.matching import words
from agent.toml_file import read_toml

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

_TURNED = {
    **dict.fromkeys(("i", "me", "we", "us"), "you"),
    **dict.fromkeys(("my", "our"), "your"),
    **dict.fromkeys(("mine", "ours"), "yours"),
    **dict.fromkeys(("i'm", "im", "we're"), "you're"),
    **{f"{who}'{verb}": f"you'{verb}" for who in ("i", "we") for verb in ("ve", "ll", "d")},
    **{f"you'{verb}": f"I'{verb}" for verb in ("ve", "ll", "d")},
    **{"myself": "yourself", "ourselves": "yourselves", "yourself": "myself"},
    **{"your": "my", "yours": "mine", "you're": "I'm"},
}
_AGREEING = {"am": "are", "was": "were", "wasn't": "weren't"}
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
    before: list[str] = []

    def turn(match: re.Match[str]) -> str:
        word, rest = match[0], text[match.end() :]
        lower = word.lower()
        subject = next((each for each in reversed(before) if each not in classes.ADVERBS), "")
        opens = not before or text[: match.start()].rstrip().endswith((".", "!", "?"))
        is_name = word[0].isupper() and not opens and lower.partition("'")[0] != "i"
        if is_name or (lower == "mine" and subject in classes.DETERMINERS):
            turned = word  # the US, My Fair Lady
        elif lower == "you":
            is_subject = opens or subject in classes.CONJUNCTIONS or _AUXILIARY_NEXT.match(rest)
            turned = "I" if is_subject else "me"
        elif subject == "i" and lower in _AGREEING:
            turned = _AGREEING[lower]
        elif subject == "you" and lower in ("are", "were"):
            turned = "am" if lower == "are" else "was"
        else:
            turned = _TURNED.get(lower, word)
        if not before and turned == word and lower.partition("'")[0] in _COMMON_FIRST:
            turned = lower
        elif before and opens:
            turned = turned[0].upper() + turned[1:]
        before.append(lower)
        return turned

    return _WORD.sub(turn, text)


_AUXILIARY_NEXT = re.compile(rf" (?:{_AUXILIARY})\b")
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
