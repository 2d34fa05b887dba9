"""The embedded extractor, behind the boundary that every extractor stands behind."""

import asyncio
from functools import partial

from oboete_memory.extract.extractor import MAX_ITEMS, Extraction, Item
from oboete_memory.extract.rules.guesses import corrected, guesses
from oboete_memory.extract.rules.own_kinds import own_wishes
from oboete_memory.extract.rules.wishes import Wish, read_wishes
from oboete_memory.extract.sensitive import is_sensitive
from oboete_memory.kinds import FACT, MAX_VALUE, NAME, TOPIC
from oboete_memory.reading import Reading
from oboete_memory.text import folded

WARY = 0.8  # A doubt costs only a proposal here, so the checks' threshold is lowered by this.


class RuleExtractor:
    """Fitted heads judge what a clause is, and rules whether it is meant."""

    async def extract(self, turn: Reading) -> Extraction:
        return Extraction(items=await asyncio.to_thread(_items, turn))


def _items(turn: Reading) -> list[Item]:
    found = read_wishes(
        turn.text,
        turn.clauses,
        turn.grammar,
        guesses(turn),
        partial(corrected, turn),
        partial(own_wishes, turn),
    )
    own = [wish for wish in found if wish.kind.is_own]
    for_now = {wish.key for wish in found if not wish.lasting}
    by_rule = {(wish.key, wish.value) for wish in (*turn.wishes, *own)}
    wishes = [
        wish
        for wish in found
        if wish.lasting
        and len(wish.value) <= MAX_VALUE
        and (wish.key not in for_now or (wish.key, wish.value) in by_rule)
        and (wish.kind.is_own or not any(_overlaps(wish, each) for each in own))
    ]
    names = {wish.value for wish in wishes if wish.key == NAME.key}  # "I prefer Teddy"
    wishes = [wish for wish in wishes if wish.key == NAME.key or wish.value not in names]
    wishes = [wish for wish in wishes if wish.key in turn.policy.in_use]
    # When there are too many, these are the cheapest to lose.
    wishes.sort(key=lambda wish: wish.key in (TOPIC.key, FACT.key))
    return [
        Item(
            key=each.key,
            value=each.value,
            evidence=each.evidence,
            sensitive=_is_doubtful(each, turn),
        )
        for each in wishes[:MAX_ITEMS]
    ]


def _overlaps(guess: Wish, own: Wish) -> bool:
    """A fact may begin in an earlier clause, and a phrasing too."""
    return guess.value in own.evidence or guess.at <= own.at < guess.at + len(guess.value)


def _is_doubtful(wish: Wish, turn: Reading) -> bool:
    if wish.kind.is_own:  # Its subject is known, so the checks' own threshold will do.
        return False
    if wish.key == NAME.key or turn.grammar.lexicon["naming"].search(folded(wish.evidence)):
        return False
    return is_sensitive(turn.text[slice(*turn.sentence_at(wish.at))], turn.embedder, WARY)
