"""A turn's text, and what is worked out from it: each thing once, and off the event loop."""

from bisect import bisect
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from oboete_memory.extract.rules.clauses import split_clauses, split_sentences
from oboete_memory.extract.rules.own_patterns import unframed
from oboete_memory.extract.rules.wishes import Wish, read_wishes
from oboete_memory.extract.sensitive import is_a_secret, is_sensitive, sensitive_category
from oboete_memory.kinds import STYLE
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.grammar import Clause, Grammar
from oboete_memory.lang.lexicon import Span
from oboete_memory.learned.embedder import Embedder
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.text import folded


@dataclass(frozen=True)
class Reading:
    """A property blocks at its first use."""

    text: str
    lang: Lang
    now: datetime = field(default_factory=lambda: datetime.now().astimezone())  # in the user's zone
    asked: bool = False  # The user has asked outright for it to be remembered.
    embedder: Embedder | None = None  # Without one, it is read by its letters alone.
    policy: Policy = DEFAULT

    @property
    def grammar(self) -> Grammar:
        return LANGUAGES[self.lang].grammar

    @cached_property
    def clauses(self) -> list[Clause]:
        return list(split_clauses(self.text, self.grammar))

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text, self.grammar)

    def sentence_at(self, position: int) -> Span:
        return self.sentences[bisect(self.sentences, position, key=lambda each: each.end)]

    @cached_property
    def wishes(self) -> list[Wish]:
        """The choices that rules alone find, which is quick enough for a reply to wait for."""
        return read_wishes(self.text, self.clauses, self.grammar)

    @cached_property
    def sensitive(self) -> list[Span]:
        """The sentences that hold something sensitive, or go on with one that does."""
        found: list[Span] = []
        for start, end in self.sentences:
            follows_on = self.grammar.lexicon["follows_on"].match(folded(self.text[start:end]))
            goes_on = follows_on and found and found[-1].end == start
            if goes_on or self._is_sensitive(self.text[start:end]):
                found.append(Span(start, end))
        # A number may be spread over several.
        return self.sentences if not found and is_a_secret(self.text) else found

    def _is_sensitive(self, sentence: str) -> bool:
        if not is_sensitive(sentence, self.embedder):
            return False
        if self.embedder or sensitive_category(sentence):
            return True
        # Letters alone can take fright at the policy's own words, which tell nothing of the user.
        return is_sensitive(unframed(sentence, self.policy.in_use.values(), self.lang), None)

    @property
    def styles_for_now(self) -> frozenset[str]:
        """As in "shorter, please". A lasting wish changes nothing until it is approved."""
        return frozenset(w.value for w in self.wishes if w.key == STYLE.key and not w.lasting)
