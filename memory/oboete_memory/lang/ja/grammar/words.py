"""Japanese words, and which of them belong in a wish about talking."""

import re
from dataclasses import replace
from pathlib import Path

from oboete_memory.lang.grammar import KEY_OF, Clause, Word
from oboete_memory.lang.ja.morphology import Token, tokens
from oboete_memory.lang.lexicon import Lexicon, Span

LEXICON = Lexicon(Path(__file__).parent / "lexicon")

_VOCABULARY = (*KEY_OF, "talk", "dislikes", "lasting", "for_now", "stance_word")
_HABITS = "(?:いつも|毎回|普段|たいてい)"  # Each stands for the others.


def split_words(text: str) -> list[Token]:
    """Tokens, with a word that Sudachi misreads replaced by a noun of the same length."""
    found = tokens(LEXICON["misread_parent"].sub("おやじ", text))
    return [part for word in found for part in _parted(word)]


def _parted(word: Token) -> list[Token]:
    """The dictionary has 猫好き as one word."""
    stem = word.surface.removesuffix("好き")
    if stem in (word.surface, "", "大"):
        return [word]
    joint = word.start + len(stem)
    return [
        replace(word, surface=stem, pos=("名詞", "普通名詞", "一般", "*"), end=joint),
        replace(word, surface="好き", pos=("形状詞", "一般", "*", "*"), start=joint),
    ]


def tagged(clause: Clause) -> list[Word]:
    return [
        Word(word.surface, "".join(word.pos[:3]) + word.form[:2], word.start, word.end)
        for word in split_words(clause.text)
        if word.pos[0] != "空白"
    ]


def is_spoken(word: Token) -> bool:
    return word.pos[0] not in ("補助記号", "空白")


def is_person(word: Token) -> bool:
    return word.pos[0] in ("名詞", "代名詞", "接尾辞") and LEXICON.lists("person", word.surface)


def is_name(word: Token) -> bool:
    return word.pos[2] == "人名"


def loosely(text: str) -> str:
    """Without the last word's ending, which is left for the mood to judge: 頼む, 頼んでいた."""
    words = list(filter(is_spoken, tokens(text)))
    while len(words) > 1 and _is_an_ending(words[-1]):
        words.pop()
    adverb = r"(?:[、\s]*(?:いつも|だいたい|大体|基本的に|基本|やっぱり|絶対|断然))?"
    parts = [re.escape(word.surface) + adverb * (word.surface == "は") for word in words]
    if words and words[-1].pos[0] == "動詞":
        stem = re.escape(words[-1].lemma[:-1])
        parts[-1] = (
            "(?:する|し)"
            if words[-1].normalised == "為る"
            else f"{stem}(?:(?!ま[すしせ]|ない|[てた])[ぁ-ん])?"
        )
    pattern = r"[、\s]*".join(parts) or re.escape(text)
    return re.sub(f"^{_HABITS}", _HABITS, pattern)


def _is_an_ending(word: Token) -> bool:
    is_progressive = word.pos[1] == "接続助詞" or word.normalised == "居る"
    return is_progressive or word.lemma in ("です", "ます", "だ", "てる", "でる")


def strangers(clause: Clause) -> list[Span] | None:
    known = LEXICON.find_any(_VOCABULARY, clause.text)
    words = [word for word in split_words(clause.text) if _is_stranger(word, known)]
    if any(is_person(w) or is_name(w) or LEXICON.lists("errand", w.surface) for w in words):
        return None
    return [Span(word.start, word.end) for word in words]


def _is_stranger(word: Token, known: list[Span]) -> bool:
    is_verb = word.pos[0] == "動詞"
    if not (is_verb or word.pos[0] == "名詞" or is_person(word)) or word.pos[2] == "副詞可能":
        return False
    if LEXICON.lists("at_home", word.normalised) or LEXICON.lists("at_home", word.surface):
        return False
    # A verb's ending may run past a known stem, but 朝ドラ is not 朝.
    return not any(
        start <= word.start < end and (is_verb or word.end <= end) for start, end in known
    )
