"""What hearing and speaking know of a language: one folder here, named by its code."""

import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from audio.tts.directions import Aside
from audio.tts.notation import Reading

OPEN_JTALK = "open-jtalk"


@dataclass(frozen=True)
class MisheardNo:
    """A yes that Whisper writes for a no."""

    written: re.Pattern[str]
    said: str
    worse_by: float  # how much worse the no may fit the sound, in log-probability, and still win


@dataclass(frozen=True)
class Language:
    whisper: str  # the smallest model that gets the consent phrases right
    short_answers: frozenset[str]  # Whisper is unsure of any lone syllable, and these matter.
    voice: str
    caller_voice: str  # for the lines of a scenario
    space: str  # between two pieces of text
    readings: tuple[Reading, ...]  # what is said for what is written, applied in order
    is_direction: Callable[[Aside], bool]  # a stage direction, as against words to be said
    # Where a reply is cut for the voice. Lengths are in characters.
    head_start: int  # an "Oh," is over too soon to cover the making of a whole sentence
    long_clause: int  # from here on, an opening without a comma is cut at a joint
    long_aside: int  # from here on, even a quotation or a bracket is cut
    longest: int
    joint: re.Pattern[str]  # where a speaker could draw breath; the empty group marks the place
    respell: Callable[[str], str] = str  # mends the homophones that Whisper chooses wrongly
    misheard_noes: tuple[MisheardNo, ...] = ()
    # The word for a hum, from Whisper's letters and its pitch in semitones; empty if they stand.
    spell_hum: Callable[[str, Sequence[float]], str] | None = None
    hummed_no: str = ""  # So little sets it apart from the yes that it always leaves a doubt.


LANGUAGES: dict[str, Language] = {
    folder.name: import_module(f"{__name__}.{folder.name}").LANGUAGE
    for folder in pkgutil.iter_modules(__path__)
}
