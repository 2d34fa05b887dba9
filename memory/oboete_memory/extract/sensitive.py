"""Our own detection of what must never be remembered, whatever an extractor says.

Word lists find what is named, and a fitted head what is implied. The lists are TOML files for each
language, with a table for each category. Every file is applied to every text, since people mix
languages. A false alarm costs one proposal, and a miss shows a secret on a card.
"""

import unicodedata

from oboete_memory.lang import LANGUAGES
from oboete_memory.learned.embedder import Embedder
from oboete_memory.learned.heads import score
from oboete_memory.text import folded

# The head's score from which a text with no listed word is sensitive.
IMPLIED, BY_LETTERS = 0.45, 0.5

_SECRETS = ("contact", "address", "credentials")  # These have a form, and no head overrules it.
_WARIEST = -1.0  # Below this lie plain jobs, such as a pharmacist's.
_BARE = 15  # bytes, which leave no room for anything to clear a listed word
_WINDOW = 240  # bytes; in a longer text, one remark is lost
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−"), "-")
_PUNCTUATION = _DASHES | {ord("’"): "'"}


def is_sensitive(text: str, embedder: Embedder | None, wary_by: float = 0) -> bool:
    """This blocks. Only a head that knows meaning may clear a listed word: "I'm a surgeon"."""
    data = text.encode(errors="replace")
    starts = range(0, max(1, len(data) - _WINDOW // 2), _WINDOW // 2)
    parts = [data[at : at + _WINDOW].decode(errors="ignore") for at in starts]
    category, least = _listed(text) or (None, IMPLIED if embedder else BY_LETTERS)
    if category and (category in _SECRETS or len(data) <= _BARE or not embedder):
        return True
    least = max(least - wary_by, min(least, _WARIEST))
    return any(score("sensitive", part, embedder)["sensitive"] >= least for part in parts)


def is_a_secret(text: str) -> bool:
    return sensitive_category(text) in _SECRETS


def sensitive_category(text: str) -> str | None:
    """The first category in the word lists that the text has a word of."""
    return found[0] if (found := _listed(text)) else None


def _listed(text: str) -> tuple[str, float] | None:
    visible = "".join(c for c in text if unicodedata.category(c) not in ("Cf", "Cs"))
    plain = folded(visible).translate(_PUNCTUATION)
    spaced = " ".join(plain.split())
    for screening in (each.screening for each in LANGUAGES.values()):
        if category := screening.sensitive.category_of(spaced):
            return category, screening.cleared_below
    return None
