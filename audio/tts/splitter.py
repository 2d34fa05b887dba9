"""Cuts a chat model's stream of text into pieces for the voice, each as early as is safe.

A reply opens with a clause, since the listener is waiting. Once the voice has a head start on
the model, the pieces are whole sentences, which sound better.
"""

import re

from audio.lang import LANGUAGES
from audio.tts.directions import DirectionFilter
from audio.tts.markup import MarkupFilter

_OPENERS = "(（「『【“〈《"
_CLOSERS = ")）」』】”〉》"
_CLOSER = f"[{_CLOSERS}\"'’]"

# Abbreviations that never end a sentence, and those that do so only before a likely first word.
_TITLE = r"Mrs?|Ms|Mx|Dr|Prof|Rev|Gen|Capt|Lt|Sgt|Sen|Gov|Mt|vs|cf|[Ee]\.g|i\.e"
_SHORTENED = (
    r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|etc|approx|al|No|St|Jr|Sr|Inc|Ltd|Co|Corp|Ave|Rd|Blvd"
    r"|Dept|[Ff]ig|[Vv]ol|pp?|ft|oz|lbs?|min|hrs?|tb?sp"
    r"|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec"
)
_FIRST_WORD = (
    r"I|You|He|She|It|We|They|The|An?|Th(?:is|at|ese|ose|ere|en)|My|Your|And|But|So|If|Not?|Let"
    r"|Wh(?:at|en|ere|ich|o|y)|How|Do|Does|Did|Is|Are|Have|Can|Would|Will|Just|Please|Maybe"
)
_ABBREVIATION = re.compile(rf"(?<![\w.'’°])(?:{_TITLE}|{_SHORTENED})\. \Z")
_FULL_STOP = re.compile(r"(?:[!?]|(?<!\.)\.)() \Z")
_SENTENCE_END = re.compile(
    "(?:{})\\Z".format(
        "|".join(
            (
                rf"(?<![\w.])(?:{_SHORTENED})\.() (?:{_FIRST_WORD})[ ,'’]",
                rf"(?:[.!?]{_CLOSER}+|\.\.|…)() [A-Z]",
                r"。()",
                # 本当？と思った and 「はい。」と答えた go on.
                rf"[！？](?!{_CLOSER})()(?:[^！？!?とっ]|と[^思言聞い])",
                r"(?:[!?]|(?<!\d)[.．])()(?![とっ])[ぁ-んァ-ヶ一-龥]",
                rf"[。！？]{_CLOSER}+(?!{_CLOSER})()[^とっのをがはにでもやなみへ、。]",
            )
        )
    )
)
# "March 5, 1990" and "5 – 10" are each read as one.
_CLAUSE_END = re.compile(
    r"(?<!\d)[,、，;](?<!\dth,)()|(?<!\d)(?<!\d )(?:—()|–() )|:() "
    r"|(?:\d|\dth),() \D|\d ?[–—]() [^\d$£€¥]|\d、()\D"
)
# A number stays with its unit, and a name with its numeral.
_BETWEEN_WORDS = re.compile(r"(?<=[a-z]{2})() (?=[a-z])|[ぁ-ん]()[^ぁ-ん]")
_SPACE = re.compile("() ")
_LOOK_BACK = 32  # no pattern above needs more

# What is left when an emoji or an address has been taken out.
_LEFTOVERS = re.compile(
    rf"^(?:[ ,;:!?、。！？{_CLOSERS}]|\.(?!\w))+| ?[(（] ?[)）]"
    r"| (?=[,.!?;:]+(?: |$)|[、。！？])|(?<=[、。！？]) "
)


class Splitter:
    """Splits one reply. The pieces are the same however its text is cut into chunks."""

    def __init__(self, lang: str) -> None:
        self._language = LANGUAGES[lang]
        self._directions = DirectionFilter(self._language.is_direction)
        self._markup = MarkupFilter()
        self._text = ""
        self._released = 0
        self._brackets = 0
        self._quoting = False

    def feed(self, chunk: str) -> list[str]:
        """The pieces that this chunk completes."""
        return self._split(self._markup.feed(self._directions.feed(chunk)))

    def flush(self) -> list[str]:
        """The rest, once the stream has ended."""
        return self.feed("\n") + self._split(self._markup.flush() + "\n")

    def _split(self, text: str) -> list[str]:
        return [piece for character in text if (piece := self._read(character))]

    def _read(self, character: str) -> str:
        if character == "\n":
            self._brackets, self._quoting = 0, False
            return self._release(len(self._text))
        if character.isspace():
            if self._text[-1:] in ("", " "):
                return ""
            character = " "
        self._text += character
        cut = self._natural_cut() or self._forced_cut()
        self._track_brackets(character)
        return self._release(cut) if cut else ""

    def _track_brackets(self, character: str) -> None:
        if character in _OPENERS:
            self._brackets += 1
        elif character in _CLOSERS:
            self._brackets = max(0, self._brackets - 1)
        elif character == '"':  # after a digit, it is inches
            self._quoting = not self._quoting and not self._text[-2:-1].isdigit()

    def _natural_cut(self) -> int | None:
        """The place to cut, if the newest character has revealed one."""
        text, language = self._text, self._language
        enclosed = self._brackets or self._quoting
        if enclosed and (len(text) < language.long_aside or text.endswith("。")):
            return None
        start = max(0, len(text) - _LOOK_BACK)
        if (stop := _FULL_STOP.search(text, start)) and not _ABBREVIATION.search(text, start):
            return _place(stop)
        if end := _SENTENCE_END.search(text, start):
            return _place(end)
        if self._released >= language.head_start:
            return None
        for clause in _CLAUSE_END.finditer(text, start):
            if clause.end() == len(text):
                return _place(clause)
        return _last_place(language.joint, text, start, at_least=language.long_clause)

    def _forced_cut(self) -> int | None:
        text, language = self._text, self._language
        if len(text) < language.longest:
            return None
        places = (
            _last_place(pattern, text, 0, at_least=language.long_clause)
            for pattern in (_CLAUSE_END, language.joint, _BETWEEN_WORDS, _SPACE)
        )
        return next(filter(None, places), len(text))

    def _release(self, cut: int) -> str:
        piece, self._text = self._text[:cut], self._text[cut:].lstrip()
        if not any(map(str.isalnum, piece)):
            return ""
        self._released += len(piece)
        return _LEFTOVERS.sub("", piece).strip()


def _place(match: re.Match[str]) -> int:
    return match.end(match.lastindex or 0)


def _last_place(pattern: re.Pattern[str], text: str, start: int, at_least: int) -> int | None:
    places = map(_place, pattern.finditer(text, start))
    return max((place for place in places if place >= at_least), default=None)
