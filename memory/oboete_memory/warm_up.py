"""Loading all that a turn needs before the first one, and off the event loop."""

import asyncio
import threading

from oboete_memory.lang import LANGUAGES, Lang, usable
from oboete_memory.learned.heads import load_heads
from oboete_memory.reading import Reading

_warm: set[tuple[Lang, bool]] = set()
_one_at_a_time = threading.Lock()  # Conversations that open together load each thing once.


async def warm_up(lang: Lang, by_meaning: bool) -> None:
    usable(lang)
    if (lang, by_meaning) not in _warm:
        await asyncio.to_thread(_load, lang, by_meaning)
        _warm.add((lang, by_meaning))


def _load(lang: Lang, by_meaning: bool) -> None:
    own = LANGUAGES[lang]
    with _one_at_a_time:
        for each in LANGUAGES.values():  # These apply to every text, since people mix languages.
            _ = each.wording, each.screening, each.facts, each.dates
        _ = own.phrasebook, Reading(own.wording.phrases.accept[0], lang).wishes
        load_heads(by_meaning)
