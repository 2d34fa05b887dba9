"""Where a turn ends: what the words so far say about whose turn it is. `floor` does the timing.

Whisper closes unfinished sentences with a full stop too, so grammar has to decide. Doubt costs the
speaker a short wait, where the other mistake cuts in on them. Only certainty earns a long one.
"""

import re

from agent.lang import language
from agent.lang.matching import Completeness
from agent.voice.floor import Ending
from agent.voice.speech import Speech
from oboete_memory.dialogue import Turn
from oboete_memory.lang import Lang
from oboete_memory.text import folded

_TRAILING_OFF = (",", "、", "..", "・・", "-", "–", "—", ":", ";")
_ENDING = 300  # characters; what came earlier says nothing about the end
_LONGEST_BACKCHANNEL = 60
_NEARLY_ASKED = 0.6  # seconds; a "yes" this near the end of a question is its answer
_FRAGMENT = 20  # characters
# "Or" is misheard as "war", and "an" as "him". A longer word in doubt is mostly just a rare one.
_SMALL_WORD = re.compile(r"\b\w{1,3}\W*$")
_IN_OWN_WORDS = ("forget", "remember_private", "errand")  # Other turns for memory are phrases.


def by_grammar(text: str, lang: Lang, unclear: bool) -> Ending:
    """`unclear` if the last word may have been misheard. This blocks."""
    if not text:
        return "nothing"
    if is_backchannel(text, lang):
        return "backchannel"
    found = completeness(text, lang)
    return "unfinished" if unclear and _SMALL_WORD.search(text) else found


def in_context(ending: Ending, turn: Turn, awaiting_consent: bool, over: Speech | None) -> Ending:
    """`over` is what the agent has paused, or has yet to start, for these words."""
    # Over a reply, "yeah" is only listening, even while a candidate waits.
    if ending == "nothing" or (ending == "backchannel" and over and not _nearly_asked(over)):
        return ending
    if turn.for_memory:
        is_open = ending == "unfinished" and turn.meaning.intent in _IN_OWN_WORDS
        return "unfinished_for_memory" if is_open else "for_memory"
    if ending == "backchannel" and not over:
        return ending
    # "Don't…" must be heard together with the phrase that may follow it.
    if awaiting_consent and len(turn.text) < _FRAGMENT and ending != "unfinished":
        return "unclear"
    if ending == "backchannel":  # It answers the question, and is a word or two long.
        return completeness(turn.text, turn.reading.lang)
    return ending


def completeness(text: str, lang: Lang) -> Completeness:
    """Whether the speaker has ended a sentence, or only paused in the middle of one."""
    ending = _normalise(text[-_ENDING:])
    return "unfinished" if ending.endswith(_TRAILING_OFF) else language(lang).ending(ending)


def is_backchannel(text: str, lang: Lang) -> bool:
    """Whether the utterance is nothing but the noises that a listener makes."""
    return len(text) <= _LONGEST_BACKCHANNEL and language(lang).is_backchannel(_normalise(text))


def leans_back(text: str, lang: Lang) -> bool:
    """Whether the words can only be the rest of a sentence."""
    return language(lang).leans_back(_normalise(text[:_ENDING]))


def _normalise(text: str) -> str:
    return folded(text).replace("’", "'").strip()


def _nearly_asked(speech: Speech) -> bool:
    playout = speech.playout
    return playout.complete and playout.seconds_left < _NEARLY_ASKED and speech.asks
