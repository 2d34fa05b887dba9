"""What the languages' readings are made of.

Every pattern is anchored or bounded, so that reading takes linear time.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise

Match = re.Match[str]
Spoken = str | Callable[[Match], str]
Reading = tuple[re.Pattern[str], Spoken]

NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,15})?(?!\d)"
DASH = "[-‐–—−~〜～]"
ROMAN = "(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})"

_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}


def reading(pattern: str, spoken: Spoken) -> Reading:
    return re.compile(pattern), spoken


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def before(match: Match, pattern: str) -> bool:
    """Whether the few words ahead of the match end in the pattern."""
    start = match.start()
    return bool(re.search(rf"(?:{pattern})\Z", match.string[max(0, start - 32) : start]))


def after(match: Match, pattern: str) -> bool:
    return bool(re.compile(pattern).match(match.string, match.end()))


def roman(numeral: str) -> int:
    digits = [*(_ROMAN_DIGITS[letter] for letter in numeral), 0]
    return sum(-digit if digit < following else digit for digit, following in pairwise(digits))


def _plain(match: Match) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace("⁄", "/")


PLAIN_FORMS = (
    reading(r"(?<=\d)(?=[¼-¾⅐-⅞])", " "),
    reading("[¼-¾⅐-⅞Ⅰ-Ⅻ℃℉ℓ㎀-㏟Ａ-Ｚａ-ｚ＄￥￡％＋－＝＆＃]|(?<=\\d)[：／．，](?=\\d)", _plain),
    reading(r"(?<=[\d ck]m)²", "2"),
    reading(r"(?<=[\d ck]m)³", "3"),
)
"""One spelling for each sign. Folding the whole text would change its punctuation too."""
