"""A turn's text, and what is worked out from it: each thing once, and off the event loop."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from oboete_memory.extract.rules.wishes import Wish, read_wishes
from oboete_memory.extract.sensitive import sensitive_category
from oboete_memory.kinds import STYLE
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.learned.embedder import Embedder


@dataclass(frozen=True)
class Reading:
    """A property blocks at its first use."""

    text: str
    lang: Lang
    now: datetime = field(default_factory=lambda: datetime.now().astimezone())  # in the user's zone
    asked: bool = False  # The user has asked outright for it to be remembered.
    embedder: Embedder | None = None  # Without one, rules alone read it.

    @cached_property
    def wishes(self) -> list[Wish]:
        return read_wishes(self.text, LANGUAGES[self.lang].grammar)

    @cached_property
    def sensitive(self) -> bool:
        return sensitive_category(self.text) is not None

    @property
    def styles_for_now(self) -> frozenset[str]:
        """As in "shorter, please". A lasting wish changes nothing until it is approved."""
        return frozenset(w.value for w in self.wishes if w.key == STYLE.key and not w.lasting)
