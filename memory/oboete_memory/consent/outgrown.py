"""Saying that something saved is no longer so. That earns a question, and never an erasure."""

from collections.abc import Sequence
from itertools import pairwise

from oboete_memory.consent.forgetting import LONGEST_REQUEST
from oboete_memory.consent.naming import Thing, naming, telling_of
from oboete_memory.kinds import KINDS, TOPIC
from oboete_memory.lang import Language
from oboete_memory.preferences import Preference


def outgrown_in(text: str, language: Language, known: Sequence[Thing]) -> tuple[Thing, ...]:
    """The saved tastes, facts and plans that the user says are over."""
    book = language.phrasebook
    if len(text) > LONGEST_REQUEST or text.endswith("?"):
        return ()
    plain = book.names.plain(text)
    if book.forgetting.insincere.search(plain) or book.changes.unsure.search(plain):
        return ()
    saved = [thing for thing in known if isinstance(thing, Preference)]
    topics = [thing for thing in saved if thing.key == TOPIC.key]
    clauses = [thing for thing in saved if KINDS[thing.key].is_clause]
    found: list[Thing] = []
    parts = [part.strip() for part in plain.split("|")]
    for clause in (*parts, *map(book.requests.space.join, pairwise(parts))):
        for pattern in book.changes.gone_off:
            if said := pattern.fullmatch(clause):
                named = naming(said["what"], topics, language)
                found += () if any(word.role == "noun" for word in named.rest) else named.whole
        for pattern in book.changes.ended:
            if said := pattern.fullmatch(clause):
                found += telling_of(said["what"], clauses, language)
    return tuple(dict.fromkeys(found))
