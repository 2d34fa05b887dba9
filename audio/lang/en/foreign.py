"""Other scripts in English, in Latin letters. Japanese goes by its reading, in Hepburn."""

import re
import unicodedata

from anyascii import anyascii

from audio.tts.morphemes import Morpheme, morphemes
from audio.tts.notation import Match, after, before, reading

_JAPANESE = "々〆ぁ-ゖァ-ヺー㐀-鿿ｦ-ﾟ"
_OTHER = "\u0370-\u1dff\u1f00-\u1fff\u3100-\u31ff\ua000-\ud7ff\uf900-\ufdff\U00020000-\U0003ffff"
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
# Unicode names each kana in Kunrei spelling. These turn that into Hepburn, in order.
_HEPBURN = (
    *(("si", "shi"), ("ti", "chi"), ("tu", "tsu"), ("(?<![sc])hu", "fu"), ("[zd]i", "ji")),
    *(("du", "zu"), ("(sh|ch|j)i_y?", r"\1"), ("i_y", "y"), (r"\bu_", "w"), ("[aiueo]_(?!ts)", "")),
    *(("_tsuch", "tch"), ("_tsu([^aiueo]?)", r"\1\1"), ("o[ou]", "o"), ("uu", "u"), ("_", "")),
)
_AS_SAID = {"は": "wa", "へ": "e", "を": "o", "私": "watashi", "日本": "nihon"}


def _hepburn(match: Match) -> str:
    names = (unicodedata.name(kana).partition("LETTER ")[2] for kana in match[0])
    letters = "".join(names).replace("SMALL ", "_").lower()
    for pattern, spelling in _HEPBURN:
        letters = re.sub(pattern, spelling, letters)
    return letters


def _word(word: Morpheme) -> str:
    """In kana, or already in letters."""
    if word.written in _AS_SAID:
        return _AS_SAID[word.written]
    kana = word.katakana or word.written
    if not _KANA.fullmatch(kana):
        return anyascii(word.written).lower()
    greeting = word.part_of_speech == "感動詞" and word.written.endswith("は")
    return kana[:-1] + "ワ" if greeting else kana


def _japanese(match: Match) -> str:
    words = ""
    for word in morphemes(unicodedata.normalize("NFKC", match[0])):
        ending = word.part_of_speech in ("助動詞", "接尾辞") or word.written == "て"
        words += ("" if ending and word.written != "です" else " ") + _word(word)
    return (
        " " * before(match, r"\w") + _KANA.sub(_hepburn, words.strip()) + " " * after(match, r"\w")
    )


def _other(match: Match) -> str:
    lone_greek = re.fullmatch("[Α-ω]", match[0])  # The voice knows π by name.
    return match[0] if lone_greek else anyascii(match[0]).lower()


READINGS = (
    reading(f"[{_JAPANESE}]{{1,200}}", _japanese),
    reading(f"[{_OTHER}]+", _other),
    reading("[āīūēōĀĪŪĒŌ「」『』]", lambda match: anyascii(match[0])),
    reading("[、。！？] ?", lambda match: anyascii(match[0].strip()) + " " * after(match, r"\w")),
    # "bonsai (盆栽)" is said once.
    reading(r"(?i)\b([a-z]{2,30}(?: [a-z]{1,30}){0,3})(\"?) ?[(（]\1[)）]", r"\1\2"),
)
