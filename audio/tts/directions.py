"""Takes stage directions out of a stream of text: *sighs*, (a long pause), （微笑む）.

Only a marked span is held back, until its language can tell it from emphasis or a parenthesis.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

_OPEN, _CLOSE, _STRESS = r"(（\[［【〔", r")）\]］】〕", "*＊_"
_MARK = f"{_OPEN}{_CLOSE}{_STRESS}"
_OPENER = rf"[{_OPEN}][{_STRESS}]{{0,2}}|[{_STRESS}]{{1,3}}"
# A digit, a question or a quotation shows at once that this is speech.
_WORDS = rf"[^\W\d_][^{_MARK}\d\n?？\"“「:：<>`]{{0,100}}"
_CLOSER = rf"[{_CLOSE}{_STRESS}]{{1,4}}"
_UNDECIDED = re.compile(rf"(?:{_OPENER})(?:{_WORDS}(?:{_CLOSER}[ ぁ-ん]?)?)?")
_SPAN = re.compile(rf"({_OPENER})({_WORDS}){_CLOSER}")
_SENTENCE_START = re.compile(r"[.!?…。！？\n>]\W*\Z")
_RUN_ON = re.compile("[ぁ-ヶー一-龥]{2}")  # with no spaces, the direction was the only break
_LOOK_BACK = 24


@dataclass(frozen=True)
class Aside:
    before: str
    mark: str
    words: str
    after: str  # a character or two

    @property
    def bracketed(self) -> bool:
        return self.mark[0] not in _STRESS

    @property
    def opens_sentence(self) -> bool:
        return _SENTENCE_START.search(self.before) is not None


class DirectionFilter:
    def __init__(self, is_direction: Callable[[Aside], bool]) -> None:
        self._is_direction = is_direction
        self._before = "\n"
        self._held = ""

    def feed(self, chunk: str) -> str:
        """A newline releases all that is held."""
        kept = ""
        for character in chunk:
            self._held += character
            while self._held and not self._undecided():
                kept += self._take()
        return kept

    def _undecided(self) -> bool:
        return self._may_open() and _UNDECIDED.fullmatch(self._held) is not None

    def _may_open(self) -> bool:
        """Not inside a word, as in snake_case or friend(s), nor a link's address."""
        return not re.match(r"[A-Za-z0-9][*_(]|\]\(", self._before[-1] + self._held[0])

    def _take(self) -> str:
        span = _SPAN.match(self._held) if self._may_open() else None
        end = span.end() if span else 1
        taken, self._held = self._held[:end], self._held[end:]
        if span and not (taken.endswith("]") and self._held.startswith("(")):
            aside = Aside(self._before, span[1], span[2].strip(), self._held)
            if self._is_direction(aside):
                return "、" if _RUN_ON.match(self._before[-1] + self._held) else ""
        self._before = (self._before + taken)[-_LOOK_BACK:]
        return taken
