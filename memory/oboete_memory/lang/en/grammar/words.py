"""English words, and which of them belong in a wish about talking."""

import re
from pathlib import Path

from oboete_memory.lang.grammar import KEY_OF, Clause, Word
from oboete_memory.lang.lexicon import WORD_EDGE, Lexicon, Span

LEXICON = Lexicon(Path(__file__).parent / "lexicon", WORD_EDGE)

_WORD = re.compile(r"(?:mrs?|ms|dr|st)\.|\w+(?:['&+#/-]\w+|\.\w+)*[+#]*|[^\w\s\"“”]")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ly|'s|s)$|^\d")
CLOSED = ("auxiliary", "preposition", "determiner", "pointer", "frame", "link", "adverb")
_STANCES = ("prefers", "requests", "dislikes", "command", "corrects")
_VOCABULARY = (*KEY_OF, *_STANCES, "talk", "lasting", "for_now")


def tagged(clause: Clause) -> list[Word]:
    """There is no tagger. Function words are a closed class, and the rest go by their shape."""

    def tag(word: re.Match[str]) -> str:
        if not word[0][0].isalnum():
            return "mark"
        closed = next((name for name in CLOSED if LEXICON.lists(name, word[0])), None)
        if closed not in (None, "frame"):
            return closed
        if (
            word.start()
            and clause.written[word.start()].isupper()
            and word[0][:2] not in ("i", "i'")
        ):
            return "name"
        return closed or (ending[0] if (ending := _ENDING.search(word[0])) else "word")

    return [Word(word[0], tag(word), *word.span()) for word in _WORD.finditer(clause.text)]


def loosely(text: str) -> str:
    """Also as a plural, contracted, or with an adverb after "I" or "is". Habits are alike."""
    habits = ("always", "usually", "normally", "generally", "typically")
    adverb = rf"(?:\W+(?:{'|'.join(habits)}|really|definitely|just|still|only))?"
    forms = {
        "i": f"i{adverb}",
        "is": f"(?:is|are|(?<=')s){adverb}",
        **dict.fromkeys(habits, f"(?:{'|'.join(habits)})"),
        **dict.fromkeys(("favorite", "favourite"), "favou?rite"),
    }
    words = (forms.get(word) or f"{word}(?:e?s)?" for word in re.findall(r"[^\W_]+", text))
    return r"\b{}\b".format(r"\W*".join(words))


def strangers(clause: Clause) -> list[Span] | None:
    known = LEXICON.find_any(_VOCABULARY, clause.text)
    words = [
        word
        for word in _WORD.finditer(clause.text)
        if word[0][0].isalpha()
        and not (LEXICON.lists("at_home", word[0]) or LEXICON.lists("adverb", word[0]))
        and not any(start < word.end() and word.start() < end for start, end in known)
    ]
    for word in words:
        before = clause.text[: word.start()]
        if LEXICON.lists("other_business", word[0]) or LEXICON["addressee"].search(before):
            return None
    return [Span(*word.span()) for word in words]
