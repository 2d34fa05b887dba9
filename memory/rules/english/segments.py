"""Where English clauses begin, with or without punctuation."""

import re
from collections.abc import Iterator

from memory.rules.english.words import pattern
from memory.rules.grammar import either

_HESITATION = r"\b(?:u+[hm]+|erm?|hm+|a+h+)\b"
FILLER = re.compile(
    rf",? ?{_HESITATION}[,.…]{{0,3}}|, (?:like|you know),"
    # A pause after a word that needs a complement ends nothing: "I really love... hiking".
    r"|(?:(?<=\blove)|(?<=\bprefer)|(?<=\binto)|(?<=\babout)|(?<=\bis))(?:\.\.\.|…|,(?! i\b))"
)

_ABBREVIATION = r"(?<!\b[a-z])(?<!\b(?:mr|dr|st|jr|vs))(?<!\bmrs)"
SENTENCE_END = re.compile(rf"[!?]|;(?!dr)|{_ABBREVIATION}(?<!\.)\.(?![\d.])")

_RETRACTION = either("""
    no,? wait | wait,? no | actually,? no | no,? actually | no,? sorry | sorry,? no | oh,? wait
    (?:scratch|strike|forget|cancel) that(?! (?:i|my)) | never mind | nevermind | on second thoughts?
    i take (?:that|it) back | or (?:maybe )?not | or maybe | (?:well|actually),? (?:maybe not|not really)
    no,? not really | no,? i don't(?=[,.]|$) | that's not (?:true|right) | oops | hang on,? no
""")
_CORRECTION = either(f"""
    {_RETRACTION} | i meant?(?: to say)? | sorry | or rather | make that | actually(?![.!]?$) | wait | well(?=,? (?:\\w+,? ){{1,3}}(?:actually|really)[.!]?$)
    no(?=,| i | make | not | the | always ) | correction | let's say | let's make (?:it|that)
""")
_GAP = r"(?:[\s,.…—-]*)"
RETRACTS = pattern(rf"(?:(?:oh|well|{_CORRECTION})\b{_GAP}){{0,2}}{_RETRACTION}\b")
CORRECTIONS = rf"(?:{_CORRECTION}\b{_GAP}){{1,4}}"
CORRECTS = pattern(CORRECTIONS)

_SUBJECT = either("""
    i | i'm | i've | i'd | you | it's | that's | they're | he's | she's | there's | let's | please(?![.!]?$)
    my | (?:do|did|are|have|can|could|would) you | (?:what|how) about
""")
_COMMAND = "(?:keep|give|be|talk|speak|call|don't|just|always|never|make|use|no need|you can)"
# A subject after one of these continues the clause: "that's when I like to talk".
_EMBEDS = pattern(
    r"\b(?:what|when|whenever|how|that|if|time|way|things?|topics?|subjects?|something|nothing"
    r"|anything|all|where|whether|do|did|am|would|should|and|but|so|because"
    r"|is|are|\w+\x27re|not|been|of|\w+\x27s|hands down|by far|easily|definitely|probably|still"
    r"|(?:is|are) (?:the|a|one) (?:one |only )?\w+|happier)\s+$"
)
_BOUNDARY = pattern(
    rf"(?P<subject>\b(?:i|i'm|i've|i'd|it's|that's|they're|let's)(?![\w'])(?! mean)"
    r"|\bmy(?= fav)|\b(?:do|did|are|have) you\b|\b(?:what|how) about\b)"
    r"|\b(?:but|even if|because|cause|although|whereas|anyway|plus|by the way|oh and)\b"
    r"|(?<!\bi\s)(?<!\Wm\s)(?<!\bam\s)\balso\b"
    r"|, (?=once )"
    rf"|(?:\b(?:and|so|then)|,) (?={_SUBJECT}\b|{_COMMAND}\b)|, (?:and|so)\b(?= (?:\S+ ){{1,3}}(?:is|are|works?|suits?)\b)"
    r"|\b(?<!short\s)(?:and|so) (?=(?:\S+ ){1,2}(?:is|are|works?|suits?)\b)|, so\b|\s[—–-]\s|—"
)
_MARKER = pattern(rf"(?<!\bi\s)(?<!\Wm\s)(?<!\Wd\s)\b{CORRECTIONS}")


def clause_starts(text: str) -> Iterator[int]:
    yield from (end.end() for end in SENTENCE_END.finditer(text))
    inside_marker: set[int] = set()
    for marker in _MARKER.finditer(text):
        yield marker.start()
        inside_marker.update(range(*marker.span()))
    for boundary in _BOUNDARY.finditer(text):
        start = boundary.start()
        embedded = boundary["subject"] and _EMBEDS.search(text[max(0, start - 20) : start])
        if not embedded and start not in inside_marker:
            yield start
