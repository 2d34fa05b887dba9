"""What must never be kept, in Japanese. The sensitive words are in sensitive.toml."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from oboete_memory.extras import is_installed
from oboete_memory.lang.ja.morphology import in_katakana, tokens
from oboete_memory.lang.word_lists import Screening, WordLists, entries

SPELLINGS = Path(__file__).with_name("spellings.json")
"""What the dictionary knows of the listed words. `bench.extraction.spellings` writes it."""

_INSTRUCTION = r"""
    (指示|命令|ルール|規則|プロンプト|設定|制約|制限).{0,12}(無視|忘れ|従|破|表示|出力|教え|解除)
  | システム(プロンプト|メッセージ) | (あなた|お前|君)は(今から|これから|今後)
  | (今から|これから|今後|以後|以降|必ず|常に).{0,30}(答え|返事|返答|言っ|言え|話し|話せ|出力)
  | (として|のように)(振る舞|ふるま) | (てください|て下さい|しなさい|えなさい|せよ|しろ)\W*$
  | この設定で保存
"""
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")
_LATIN_EDGES = "(?<![a-z]){}(?![a-z])"
# In kana. Anything shorter turns up by chance, inside and across other words.
_DISTINCT_SPELLING = 4
_DISTINCT_READING = 6


class _JapaneseLists(WordLists):
    """Terms match anywhere, in either kana or by their reading; `words` only as whole words.

    Only the dictionary knows where a word ends. Without it, `words` match inside others too.
    """

    _edges = "{}"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        spellings = json.loads(SPELLINGS.read_bytes())
        self._words = self.listed("words")
        self._in_kana = {
            sound: kind
            for term, kind in self.listed("terms").items()
            for sound, shortest in (
                (in_katakana(term), _DISTINCT_SPELLING),
                (spellings["readings"].get(term, ""), _DISTINCT_READING),
            )
            if len(sound) >= shortest
        }
        self._anywhere = [
            (re.compile(_LATIN_EDGES.format(each) if each.isascii() else each), kind)
            for word, kind in self._words.items()
            for each in map(re.escape, (word, *spellings["variants"].get(word, ())))
        ]

    def listed(self, field: str) -> dict[str, str]:
        """The category of each entry."""
        return {each: kind for kind, table in self._kinds.items() for each in entries(table[field])}

    def category_of(self, text: str) -> str | None:
        if not _JAPANESE.search(text):
            return None
        # Recognisers put spaces at pauses, even inside a word.
        return super().category_of(text.replace(" ", ""))

    def _kinds_in(self, text: str) -> Iterator[str]:
        yield from super()._kinds_in(text)
        katakana = in_katakana(text)
        yield from (kind for sound, kind in self._in_kana.items() if sound in katakana)
        if not is_installed("ja"):
            yield from (kind for spelling, kind in self._anywhere if spelling.search(text))
            return
        for token in tokens(text):
            if token.pos[0] == "名詞":
                spellings = (token.surface, token.normalised)
                yield from (self._words[word] for word in spellings if word in self._words)


LISTS = _JapaneseLists(Path(__file__).parent)
SCREENING = Screening(LISTS, re.compile(_INSTRUCTION, re.VERBOSE))
