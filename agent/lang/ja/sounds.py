"""How Japanese sounds, in Latin letters: シ is then nearer to ジ and ス than to カ."""

import unicodedata

from oboete_memory.lang.ja.morphology import in_katakana, tokens


def sounds(text: str) -> list[tuple[str, str]]:
    return [
        (word.surface, "".join(map(_latin, in_katakana(word.reading)))) for word in tokens(text)
    ]


def _latin(kana: str) -> str:
    name = unicodedata.name(kana, "")
    return name.split()[-1].lower() if name.startswith("KATAKANA LETTER") else ""
