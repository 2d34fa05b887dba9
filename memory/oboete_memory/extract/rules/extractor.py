"""The embedded extractor, behind the boundary that every extractor stands behind."""

import asyncio
from functools import partial

from oboete_memory.extract.extractor import MAX_ITEMS, Extraction, Item
from oboete_memory.extract.rules.guesses import corrected, guesses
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
        turn.text, turn.clauses, turn.grammar, guesses(turn), partial(corrected, turn)
    )
    for_now = {wish.key for wish in found if not wish.lasting}
    by_rule = {(wish.key, wish.value) for wish in turn.wishes}
    wishes = [
        wish
        for wish in found
        if wish.lasting
        and len(wish.value) <= MAX_VALUE
        and (wish.key not in for_now or (wish.key, wish.value) in by_rule)
    ]
    names = {wish.value for wish in wishes if wish.key == NAME.key}  # "I prefer Teddy"
    wishes = [wish for wish in wishes if wish.key == NAME.key or wish.value not in names]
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


def _is_doubtful(wish: Wish, turn: Reading) -> bool:
    if wish.key == NAME.key or turn.grammar.lexicon["naming"].search(folded(wish.evidence)):
        return False
    return is_sensitive(turn.text[slice(*turn.sentence_at(wish.at))], turn.embedder, WARY)
