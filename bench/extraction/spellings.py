"""Write down how the dictionary reads and spells the sensitive Japanese words.

Run `python -m bench.extraction.spellings` after changing their lists, or the dictionary.
"""

import json
from typing import Any

from sudachipy import Dictionary

from oboete_memory.lang.ja.morphology import reading
from oboete_memory.lang.ja.screening import LISTS, SPELLINGS
from oboete_memory.text import folded


def from_the_dictionary() -> dict[str, Any]:
    variants: dict[str, set[str]] = {word: set() for word in LISTS.listed("words")}
    for entry in Dictionary().entries():
        if (word := entry.normalized_form()) in variants and entry.part_of_speech()[0] == "名詞":
            variants[word].add(folded(entry.surface()))
    return {
        "readings": {term: reading(term) for term in LISTS.listed("terms")},
        "variants": {word: sorted(some - {word}) for word, some in variants.items()},
    }


if __name__ == "__main__":
    text = json.dumps(from_the_dictionary(), ensure_ascii=False, indent=1)
    SPELLINGS.write_text(f"{text}\n", "utf-8")
