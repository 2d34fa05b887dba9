"""Control by voice. Code answers and obeys these, whatever the chat model."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from agent.conversation.delivery import Delivery
from agent.conversation.reply import Rote
from agent.conversation.sense import Cue
from agent.lang import language
from oboete_memory.dialogue import Remark
from oboete_memory.lang import Lang

_REPEATING: tuple[Cue, ...] = ("again", "slower", "louder")  # Whoever asks has missed something.


class Controls:
    def __init__(self, lang: Lang) -> None:
        self.delivery: Delivery | None = None  # None where the voice is another program's
        self.on_delivery: Callable[[Delivery], None] = lambda _: None
        self.parted = False  # The last turn was a goodbye.
        self.hushed = False  # The last turn asked for quiet.
        self._lines = language(lang).talk.lines
        self._times: Counter[Cue] = Counter()
        self._last: tuple[str, ...] | Remark = ()

    def said(self, last: Sequence[str] | Remark) -> None:
        self._last = last if isinstance(last, Remark) else tuple(last)

    def answer(self, cue: Cue, is_stale: Callable[[Remark], bool]) -> Rote | None:
        """It changes nothing, since the turn may yet be dropped."""
        line = partial(self._line, cue)
        match cue:
            case "none" | "corrects":
                return None
            case "again":
                again = self._again(is_stale)
                return Rote((line("nothing_said"),) if again is None else again)
            case "slower" | "faster" | "louder" | "quieter":
                changed = self.delivery and self.delivery.after(cue)
                name = (
                    "no_voice" if not changed else "at_limit" if changed == self.delivery else cue
                )
                again = self._again(is_stale) if cue in _REPEATING else None
                return Rote((line(name), *(again or ())), changed)
            case "later" | "sooner":
                if not self.delivery:
                    return Rote((line("no_timing"),))
                at_limit = self.delivery.after(cue) == self.delivery
                return Rote((line(f"{cue}_at_limit" if at_limit else cue),))
            case _:
                return Rote((line(cue),))

    def obey(self, cue: Cue) -> str | None:
        """The turn is committed. Returns the candidate, if a read-out is wanted again."""
        self.parted, self.hushed = cue == "goodbye", cue in ("stop", "wait", "later")
        if cue == "closes":  # What was said last may well be about that subject.
            self.said([self._line(cue, cue)])
        self._times[cue] += 1
        if self.delivery and cue in ("slower", "faster", "louder", "quieter", "later", "sooner"):
            self.delivery = self.delivery.after(cue)
            self.on_delivery(self.delivery)
        return (
            self._last.candidate_id
            if cue in _REPEATING and isinstance(self._last, Remark)
            else None
        )

    def _line(self, cue: Cue, name: str) -> str:
        return self._lines[name][self._times[cue] % len(self._lines[name])]

    def _again(self, is_stale: Callable[[Remark], bool]) -> tuple[str, ...] | None:
        if not isinstance(self._last, Remark):
            return self._last or None
        if is_stale(self._last):
            return None
        # Memory reads a candidate out afresh, so that what is heard can be consented to.
        return () if self._last.candidate_id else self._last.parts
