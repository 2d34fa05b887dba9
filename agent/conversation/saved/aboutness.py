"""Whom a question is about. To the embedder, a sister's name is as good as a dog's."""

from collections.abc import Iterable, Sequence

from agent.conversation.history import stems_of
from agent.conversation.saved.groups import is_listed, standing_for
from agent.conversation.saved.questions import area_asked_in
from agent.conversation.sense import topical
from agent.lang import language
from agent.lang.talk import Term
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain


class Aboutness:
    def __init__(self, question: str, lang: Lang) -> None:
        known, words = language(lang), plain(question)
        naming = known.life.details["name"].asks
        self._lang: Lang = lang
        self._is_of_the_user = bool(area_asked_in(words, lang))
        self._stems = stems_of(topical(known.terms(naming.sub(" ", words)), lang))
        self._beings = {stem for stem in self._stems if is_listed(stem, lang)}
        self._asks_a_name = bool(self._stems and naming.search(words))

    def rules_out(self, text: str, terms: Sequence[Term], before: Sequence[Term] = ()) -> bool:
        """Whether a statement is plainly about another. The one `before` may say who "she" is."""
        lang, life, words = self._lang, language(self._lang).life, plain(text)
        is_own_name = bool(life.gives_name.search(words))
        is_bare_name = [term.sort for term in terms] == ["name"] and not (
            (of_a_place := life.details["place"].told) and of_a_place.search(words)
        )
        if self._is_of_the_user:
            is_anothers = any(is_listed(term.stem, lang) for term in terms[:1])
            is_naming = life.details["name"].asks.search(words) and not self._mentions(terms)
            return bool(is_anothers or is_own_name or is_bare_name or is_naming)
        if self._asks_a_name and (is_own_name or life.names_a_thing.search(words)):
            return not self._mentions(terms)
        if self._beings and any(is_listed(term.stem, lang) for term in terms):
            return not self._mentions([*terms, *before])
        return False

    def is_unheard_of(self, terms: Iterable[Term]) -> bool:
        """Whether it asks the name of a relative or an animal that none of these terms is."""
        return bool(self._asks_a_name and self._beings) and not self._mentions(terms)

    def _mentions(self, terms: Iterable[Term]) -> bool:
        return any(
            not standing_for(stem, self._lang).isdisjoint(standing_for(term.stem, self._lang))
            for term in terms
            for stem in self._beings or self._stems
        )
