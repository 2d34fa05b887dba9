"""Saying that something saved is no longer so. That earns a question, and never an erasure."""

from collections.abc import Sequence
from itertools import pairwise

from oboete_memory.consent.forgetting import LONGEST_REQUEST
from oboete_memory.consent.naming import Thing, naming, telling_of
from oboete_memory.kinds import TOPIC
from oboete_memory.lang import Language
from oboete_memory.preferences import Preference


def outgrown_in(text: str, language: Language, known: Sequence[Thing]) -> tuple[Thing, ...]:
    """The saved tastes, facts and plans that the user says are over.

    A death is no occasion to offer to forget anything.
    """
    book = language.phrasebook
    if len(text) > LONGEST_REQUEST or text.endswith("?"):
        return ()
    plain = book.names.plain(text)
    vetoes = book.forgetting.insincere, book.changes.unsure, book.changes.death
    if any(veto.search(plain) for veto in vetoes):
        return ()
    saved = [thing for thing in known if isinstance(thing, Preference)]
    topics = [thing for thing in saved if thing.key == TOPIC.key]
    clauses = [thing for thing in saved if thing.kind.is_clause]
    plans = [thing for thing in clauses if thing.kind.is_dated]
    facts = [thing for thing in clauses if thing not in plans]
    found: list[Thing] = []
    parts = [part.strip() for part in plain.split("|")]
    for clause in (*parts, *map(book.requests.space.join, pairwise(parts))):
        for pattern in book.changes.gone_off:
            if said := pattern.fullmatch(clause):
                named = naming(said["what"], topics, language)
                found += () if any(word.role == "noun" for word in named.rest) else named.whole
        for patterns, things in (book.changes.ended, facts), (book.changes.called_off, plans):
            for pattern in patterns:
                if said := pattern.fullmatch(clause):
                    found += telling_of(said["what"], things, language)
    return tuple(dict.fromkeys(found))
