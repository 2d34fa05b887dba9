"""Makes one sentence of the words before a pause and the words after it."""

import re

from agent.lang import language
from agent.voice.endpointing import completeness, leans_back
from oboete_memory.lang import Lang

# Not the stop in "3.5" or "example.com".
_BREAK = re.compile(r"((?:[.!?]+ |[。！？…—]|\.{2,}|・{2,}|(?<![ -~])[!?])[ .。…]*)(?=\w)")
_MARKS = " .。…・,、?？!！-–—"


def has_a_break(text: str) -> bool:
    return bool(_BREAK.search(text))


def mended(text: str, lang: Lang) -> str:
    """Without the full stops that Whisper puts where the speaker only paused. This blocks."""
    whole, *rest = _BREAK.split(text)
    for mark, after in zip(rest[::2], rest[1::2], strict=True):
        asked = _is_a_question(mark) and language(lang).talk.is_question(whole)
        is_open = not asked and completeness(whole, lang) == "unfinished"
        whole = joined(whole, after, lang) if is_open else whole + mark + after
    return whole


def continues(before: str, after: str, lang: Lang, cut_in: bool) -> bool:
    """Whether words that came soon after a turn are its rest. `cut_in` if over its reply."""
    match completeness(before, lang):
        case "unfinished":
            return True
        case "unclear":
            return cut_in
        case "finished":  # "But why?" is about the reply.
            asks_back = _is_a_question(after) and not _is_a_question(before)
            return cut_in and not asks_back and leans_back(after, lang)


def joined(before: str, after: str, lang: Lang) -> str:
    before, after = before.rstrip(_MARKS), after.lstrip(_MARKS)
    return language(lang).join(before, after) if before and after else before + after


def _is_a_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))
