"""Numbers in English: their words, and telephone numbers, ranges, fractions and signs."""

import re

from audio.tts.notation import DASH, NUMBER, Match, after, before, reading

START = r"(?<![\w.,:/])"

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"},
    **{"nine": "ninth", "twelve": "twelfth", "y": "ieth", "": "th"},
}
_SIGNS = {"<": "is less than", ">": "is greater than", "x": "by", "^": "to the power of"}


def cardinal(number: int) -> str:
    """Below a hundred."""
    if number < 20:
        return _SMALL[number]
    tens, ones = divmod(number, 10)
    return _TENS[tens - 2] + (f"-{_SMALL[ones]}" if ones else "")


def ordinal(number: int) -> str:
    word = cardinal(number)
    ending = next(ending for ending in _ORDINAL_ENDINGS if word.endswith(ending))
    return word.removesuffix(ending) + _ORDINAL_ENDINGS[ending]


def _digits(match: Match) -> str:
    return ", ".join(" ".join(group) for group in re.findall(r"\d+", match[0]))


def _local_number(match: Match) -> str:
    """555-0134, but not 500-1000."""
    return match[0] if match[0].endswith("0") and match[0][2] == "0" else _digits(match)


def _dialled(match: Match) -> str:
    called = before(match, r"(?i:\b(?:call|calling|dial|text|ring|phone)) (?:or text )?")
    counted = after(match, r" (?:people|times)\b")
    return _digits(match) if called and not counted else match[0]


def _range(match: Match) -> str:
    low, dash, high = match.groups()
    if after(match, rf"{DASH}\d") or before(match, rf"\d{DASH}"):
        return match[0]
    if after(match, " ?="):
        return f"{low} minus {high}"
    if low == high and dash == "-":  # fifty-fifty
        return f"{low} {high}"
    return f"{low} {'and' if before(match, '[Bb]etween .?') else 'to'} {high}"


def _fraction(match: Match) -> str:
    whole, above, below = match[1], int(match[2]), int(match[3])
    if (above, below) in ((24, 7), (9, 11), (50, 50), (20, 20)):
        return f"{above} {below}"
    rating = below in (5, 10) and not after(match, " of ")
    if not 0 < above < below or rating or not (below <= 10 or below in (12, 16, 32, 64)):
        return f"{match[0].partition('/')[0]} {'out of' if above <= below else 'over'} {below}"
    part = {2: "half", 4: "quarter"}.get(below) or ordinal(below)
    if above > 1:
        words = f"{cardinal(above)} {part}s"
    else:
        words = f"{'one' if not whole else 'an' if below == 8 else 'a'} {part}"
    return f"{whole} and {words}" if whole else words


TELEPHONE = (
    reading(rf"{START}(?:\d{{1,3}}-)?(?:\(\d{{3}}\) ?|\d{{3,4}}-)\d{{3,4}}-\d{{3,4}}\b", _digits),
    reading(rf"{START}(?:1[38]00 \d{{2,3}} \d{{2,4}}|\d-\d-\d)\b", _digits),
    reading(rf"{START}\d{{3}}-\d{{4}}\b", _local_number),
    reading(rf"{START}\d{{3,6}}\b(?![.,]\d)", _dialled),
)

RANGES = (
    reading(
        rf"{START}({NUMBER}(?::\d\d|/\d)?"
        r"(?:s|st|nd|rd|th|%|°[CF]?| ?[ap]\.?m\.?| ?[AP]M|[a-z]m|k?g)?)"
        rf"({DASH}| {DASH} )([$£€¥]?\d{{1,15}})",
        _range,
    ),
    reading(rf"(?<=day){DASH}(?=[A-Z][a-z]{{2,5}}day)", " to "),
)

SIGNS = (
    reading(rf"{START}(?:(\d{{1,3}})[ -])?(\d{{1,2}})/(\d{{1,3}})(?:th|rd)?s?\b(?!/)", _fraction),
    reading(r"(?<![\w.,%°)-])[-−–](?=[$£€¥]?\.?\d)", "minus "),
    reading(r"(?<![\w.])\.(?=\d)", "0."),
    reading(r"[~≈] ?(?=[$£€¥]?\d)", "about "),
    reading(r"(?:#|\bNo\. ?)(?=\d)", "number "),
    reading(r"(?<=\d) ?([<>^]|(?<!\b0)x) ?(?=\d)", lambda match: f" {_SIGNS[match[1]]} "),
    reading("(?<=\\w)[²³]", lambda match: " squared" if match[0] == "²" else " cubed"),
    reading(rf"{START}({NUMBER})x\b", r"\1 times"),
)
