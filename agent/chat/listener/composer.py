"""Choosing among scripted lines, so that a conversation does not repeat itself."""

import re
import zlib
from collections.abc import Sequence

from agent.chat.model import Prompt
from agent.chat.persona import PLACEHOLDER, hello, sayable_topics, time_name
from agent.lang.listening import Listening
from oboete_memory.call_times import is_call_time

_RECENT_TURNS = 80
_TONES = re.compile(r"\[([^\[\]]*)\]")


class Composer:
    """Words one reply, in the saved style and in the light of what has been said."""

    def __init__(self, prompt: Prompt, listening: Listening) -> None:
        history, styles = prompt.history[-_RECENT_TURNS:], prompt.profile.styles
        self._script, self._keywords = listening.script, listening.keywords
        self._heard = history[-1].text
        self._said = [turn.text for turn in history if turn.role == "assistant"]
        self._tone = 1 if "casual" in styles else 2 if "polite" in styles else 0
        self._closed = {word for subject in prompt.closed for word in self._keywords(subject)}
        self._avoided = [words for topic in prompt.avoided if (words := self._keywords(topic))]
        self.values = self._values(prompt)

    def pick(self, lines: Sequence[str], *, fresh: bool = False) -> str:
        """The line said longest ago; among unsaid ones, the most personal. Empty if none fits."""

        def staleness(line: str) -> tuple[int, int, int]:
            shuffle = zlib.crc32(f"{line}{self._heard}".encode(errors="replace"))
            return self._last_said(_fixed_words(line)), -line.count("{"), shuffle

        usable = [line for line in map(self._in_tone, lines) if self._is_usable(line)]
        if fresh:
            usable = [line for line in usable if self._last_said(_fixed_words(line)) < 0]
        return self._filled(min(usable, key=staleness, default=""))

    def has_made(self, move: str, running: int = 1) -> bool:
        return self.has_said_any(self._script.moves[move].say, running)

    def has_said_any(self, lines: Sequence[str], running: int = 1) -> bool:
        """Whether the last reply had one of these lines, or each of the last few did."""
        known = [_fixed_words(self._in_tone(line)) for line in lines]
        return sum(any(each in text for each in known) for text in self._said[-running:]) == running

    def has_mentioned(self, words: str, within: int) -> bool:
        return any(words in text for text in self._said[-within:])

    def has_just_asked(self) -> bool:
        return any(text.rstrip().endswith(("?", "？")) for text in self._said[-1:])

    def names_closed(self, text: str) -> bool:
        """Or an avoided topic, as a whole."""
        words = self._keywords(text) if self._closed or self._avoided else set()
        return bool(self._closed & words) or any(topic <= words for topic in self._avoided)

    def _is_usable(self, line: str) -> bool:
        names = PLACEHOLDER.findall(line)
        return set(names) <= set(self.values) and not self.names_closed(self._filled(line))

    def _filled(self, line: str) -> str:
        return PLACEHOLDER.sub(lambda match: self.values[match[1]], line)

    def _in_tone(self, line: str) -> str:
        return _TONES.sub(lambda match: (each := match[1].split("|"))[self._tone % len(each)], line)

    def _last_said(self, words: str) -> int:
        return max((at for at, text in enumerate(self._said) if words in text), default=-1)

    def _values(self, prompt: Prompt) -> dict[str, str]:
        lang, profile, now, script = prompt.lang, prompt.profile, prompt.now, self._script
        moment = {"now": now, "hour": now.hour % 12 or 12, "day": script.weekdays[now.weekday()]}
        values = {
            "name": prompt.persona.name,
            "hello": hello(lang, profile, now).rstrip("。!"),
            "clock": script.clock.format(**moment),
            "date": script.date.format(**moment),
        }
        if topics := sayable_topics(profile, lang):
            values["topics"] = script.conjunction.join(topics[:3])
        if profile.call_time:
            values["time"] = time_name(lang, profile.call_time)
            if is_call_time(profile.call_time, now):
                values["time_now"] = values["time"]
        return values


def _fixed_words(line: str) -> str:
    """What a line is known by, whatever its values were."""
    return max(PLACEHOLDER.split(line)[::2], key=len)
