"""The embedded extractor: grammar rules, with no model and no network."""

import re

from memory.extraction import Extraction, Item
from memory.preferences import Lang

_LIKING = {"en": r"(?i)\bI (?:love|like) ([\w ]{1,60})", "ja": r"([^\sはも、。]{1,30})が大?好き"}
_SHORTER = {"en": r"(?i)\bshorter\b", "ja": "短く"}


class RuleExtractor:
    async def extract(self, text: str, lang: Lang) -> Extraction:
        items = [
            Item(key="favorite_topic", value=match[1], evidence=match[0], sensitive=False)
            for match in re.finditer(_LIKING[lang], text)
        ]
        return Extraction(items=items[:3])


def wishes_for_now(text: str, lang: Lang) -> frozenset[str]:
    """The styles asked for in this conversation only, as in "shorter, please"."""
    return frozenset({"short"} if re.search(_SHORTER[lang], text) else ())
