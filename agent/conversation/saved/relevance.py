"""Which saved facts and plans bear on a turn."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from agent.conversation.saved.areas import Areas
from agent.conversation.saved.index import Entry
from agent.conversation.sense import Sense, topical
from agent.lang import language
from oboete_memory.lang import Lang

MOST = 4

# A score is the cosine between two meanings, plus these.
_SHARED_WORD = 0.3  # less, the more entries have it
_SAME_AREA = 0.6  # times how typical of that area the fact is
_UNKNOWN_MEANING = 0.3  # in the cosine's place, so that one rare word is enough
_ENOUGH = 0.52
_RUNNER_UP = 0.7  # of the best score


def relevant(
    sense: Sense, entries: Sequence[Entry], areas: Areas | None, lang: Lang
) -> list[Entry]:
    """The closest first."""
    words = [standing_for(term.stem, lang) for term in topical(sense.terms, lang)]
    shared = [[word for word in words if not word.isdisjoint(each.stems)] for each in entries]
    counts = Counter(word for each in shared for word in each)
    area = areas.of_turn(sense.meaning) if areas and sense.meaning is not None else None

    def score(entry: Entry, words: list[frozenset[str]]) -> float:
        by_words: float = sum(_SHARED_WORD / counts[word] ** 0.25 for word in words)
        if entry.meaning is None or sense.meaning is None:
            return _UNKNOWN_MEANING + by_words
        fit = areas.fit(entry.meaning, area) if areas and area and entry.area == area else 0
        return float(entry.meaning @ sense.meaning) + by_words + _SAME_AREA * fit

    scores = dict(zip(entries, map(score, entries, shared), strict=True))
    least = max(_ENOUGH, max(scores.values(), default=0) * _RUNNER_UP)
    best = sorted(scores, key=lambda entry: -scores[entry])[:MOST]
    return [entry for entry in best if scores[entry] >= least]


def standing_for(stem: str, lang: Lang) -> frozenset[str]:
    """With all that it may mean, as a dog may be a beagle.

    They are listed, since to the embedder a sister is as good as a brother.
    """
    return _groups(lang).get(stem) or frozenset([stem])


def is_listed(stem: str, lang: Lang) -> bool:
    """As relatives and animals are."""
    return any(stem in group for group in _groups(lang).values())


@cache
def _groups(lang: Lang) -> dict[str, frozenset[str]]:
    def stems(words: str) -> list[str]:
        return [term.stem for word in words.split() for term in language(lang).terms(word)[:1]]

    groups: dict[str, frozenset[str]] = {}
    for names, members in language(lang).life.groups.items():  # A member may be an earlier group.
        within = (groups.get(stem, [stem]) for stem in stems(members))
        groups |= dict.fromkeys(stems(names), frozenset(stems(names)).union(*within))
    return groups
