"""Latin words in Japanese, as katakana. Open JTalk would spell most of them out."""

import re

from anyascii import anyascii

from audio.tts.morphemes import morphemes
from audio.tts.notation import Match, reading

_LETTER = "A-Za-zÀ-ÖØ-öø-ſ"
# Both the dictionary and the model take these for romaji or for initials.
_KNOWN = {
    **{"oboete": "オボエテ", "to": "トゥー", "of": "オブ", "is": "イズ", "it": "イット"},
    **{"in": "イン", "on": "オン", "at": "アット", "as": "アズ", "an": "アン", "or": "オア"},
    **{"be": "ビー", "me": "ミー", "we": "ウィー", "he": "ヒー", "do": "ドゥー", "so": "ソー"},
    **{"are": "アー", "im": "アイム", "its": "イッツ"},
}
# The dictionary has "app" and "let" as initials.
_LETTER_NAMES = re.compile(
    "(?:エ[ーイフルムヌス]|[ビシイジピテブ]ィ?ー|ディー|エイチ|アイ|ジェ[ーイ]|ケ[ーイ]|オー|キュー|アール"
    "|ユー|ブイ|ダブリュー|エックス|ワイ|ゼット){3,}"
)
_HUMP = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def _looked_up(word: str) -> str | None:
    if word.lower() in _KNOWN:
        return _KNOWN[word.lower()]
    first, *rest = morphemes(word)
    kana = "" if rest else first.katakana or ""
    return kana if re.fullmatch("[ァ-ヶー]+", kana) and not _LETTER_NAMES.fullmatch(kana) else None


def _is_spelled(word: str) -> bool:
    return len(word) == 1 or word.isupper() or not re.search("(?i)[aeiouy]", word)


def _part(word: str) -> str:
    import kanalizer

    if _is_spelled(word):
        return word
    return _looked_up(word) or kanalizer.convert(word.lower(), on_incomplete="ignore")


def _word(match: Match) -> str:
    word = anyascii(match[0]).replace("'", "")
    if _is_spelled(word) or "." in word:  # An address is spelled, so that it can be typed.
        return match[0]
    return _looked_up(word) or "".join(map(_part, _HUMP.findall(word)))


READINGS = (
    reading(r"(?i)wi-?fi", "ワイファイ"),
    reading(r"(?<=[A-Za-z]) ?& ?(?=[A-Za-z])", "アンド"),
    reading(
        rf"[{_LETTER}]{{1,40}}(?:['’][a-z]{{1,2}}|(?:\.[a-z]{{1,40}}){{1,4}}|\.(?= ?\d))?", _word
    ),
)
