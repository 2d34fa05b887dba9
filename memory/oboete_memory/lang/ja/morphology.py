"""Japanese morphology: the process's one Sudachi dictionary, loaded on first use."""

import threading
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from oboete_memory.extras import require

if TYPE_CHECKING:
    from sudachipy import Tokenizer

_PIECE = 1_000
"""Characters analysed at a time. Sudachi refuses input that normalises to over 64 kB."""

_lock = threading.Lock()  # A Sudachi tokenizer serves one thread at a time.


@dataclass(frozen=True, slots=True)
class Token:
    """One morpheme. The examples are for ハマっ in 「ハマってる」."""

    surface: str  # ハマっ, which is text[start:end]
    lemma: str  # ハマる
    normalised: str  # 嵌まる, the same for every spelling
    reading: str  # ハマッ; a word that the dictionary lacks reads as it is written
    pos: tuple[str, ...]  # ("動詞", "一般", "*", "*")
    form: str  # 連用形-促音便, or * for a word that does not conjugate
    start: int
    end: int


@cache
def _tokenizer() -> "Tokenizer":
    require("ja", "Reading Japanese")
    from sudachipy import Dictionary

    return Dictionary().tokenizer()


def tokens(text: str) -> list[Token]:
    """Split text into morphemes. Spaces and punctuation are tokens too."""
    with _lock:
        return [
            Token(
                surface=morpheme.surface(),
                lemma=morpheme.dictionary_form(),
                normalised=morpheme.normalized_form(),
                reading=morpheme.reading_form() or morpheme.surface(),
                pos=morpheme.part_of_speech()[:4],
                form=morpheme.part_of_speech()[5],
                start=offset + morpheme.begin(),
                end=offset + morpheme.end(),
            )
            for offset in range(0, len(text), _PIECE)
            for morpheme in _tokenizer().tokenize(text[offset : offset + _PIECE])
        ]


_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}


def in_katakana(text: str) -> str:
    return text.translate(_KATAKANA)


def reading(text: str) -> str:
    """How text is read, in katakana, without its spaces and punctuation."""
    spoken = (token for token in tokens(text) if token.pos[0] not in ("補助記号", "空白"))
    return in_katakana("".join(token.reading for token in spoken))
