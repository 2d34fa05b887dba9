"""What is saved, as text for another bot's instructions: all of it, or else what matters now."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from oboete_memory.kinds import AVOIDED, BUILT_IN, STYLE
from oboete_memory.preferences import Preference
from oboete_memory.profile import as_told, overlaid
from oboete_memory.text import folded

ROOM = 3000  # characters of values, beside those that always apply

# A word in Latin letters or in katakana, or one kanji: what is left of a sentence without grammar.
_TERM = re.compile(r"[a-z0-9]{3,}|[ァ-ヺー]{2,}|[一-鿿]")
_ENDING = re.compile(r"(?<=[a-z]{3})(ing|ed|ies|es|s|e|y)$")
_MOST_TERMS = 64  # the last ones said


def briefing(
    saved: Sequence[Preference],
    now: datetime,
    said: str = "",
    styles_for_now: frozenset[str] = frozenset(),
) -> str:
    """`saved` has the newest first, and `said` is the latest of the talk."""
    saved = [each for each in saved if each.kind.is_on]
    kinds, chosen = BUILT_IN | {each.key: each.kind for each in saved}, _chosen(saved, said)
    values: dict[str, list[str]] = {key: [] for key in kinds}
    for each in (each for each in saved if each.id in chosen):  # A steady order keeps a cache warm.
        values[each.key].append(as_told(each))
    values[STYLE.key] = sorted(overlaid(frozenset(values[STYLE.key]), styles_for_now))
    return "\n\n".join(kinds[key].instruct(each, now) for key, each in values.items() if each)


def _chosen(saved: Sequence[Preference], said: str) -> set[str]:
    """After what always applies: what shares rare words with the talk, and each kind's newest."""
    seen: Counter[str] = Counter()
    chosen, rest = set[str](), list[tuple[int, Preference]]()
    for each in saved:
        kind = each.kind
        seen[each.key] += 1
        always_applies = kind.choices or kind.only_one or kind.key == AVOIDED.key
        if always_applies and seen[each.key] <= kind.most_shown:
            chosen.add(each.id)
        else:
            rest.append((seen[each.key], each))
    room = ROOM
    if sum(len(each.value) for _, each in rest) > room:
        bearing = _bearing([each for _, each in rest], said)
        rest.sort(key=lambda ranked: (-bearing.get(ranked[1].id, 0), ranked[0]))
    for _, each in rest:
        if (room := room - len(each.value)) < 0:
            break
        chosen.add(each.id)
    return chosen


def _bearing(saved: list[Preference], said: str) -> dict[str, float]:
    """By inverse document frequency. A term that many items hold tells none from another."""
    values = {each.id: f" {folded(each.value)}" for each in saved}
    scores: dict[str, float] = {}
    for term in {_ENDING.sub("", word) for word in _TERM.findall(folded(said))[-_MOST_TERMS:]}:
        start = f" {term}" if term.isascii() else term
        holders = [key for key, value in values.items() if start in value]
        for key in holders if len(holders) * 10 <= len(values) else ():
            scores[key] = scores.get(key, 0) + math.log(len(values) / len(holders))
    return scores
