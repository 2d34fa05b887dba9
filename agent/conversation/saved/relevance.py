"""Which saved facts and plans bear on a turn."""

from collections.abc import Sequence

from agent.conversation.saved.areas import Areas
from agent.conversation.saved.groups import standing_for
from agent.conversation.saved.index import Entry
from agent.conversation.sense import Sense, topical
from oboete_memory.lang import Lang

MOST = 5

# A score is the cosine between two gists, plus these.
_SHARED_WORD, _SHARED_NAME = 0.2, 0.5  # less, the more entries have it
_SAME_AREA = 0.7  # times how typical of that area the fact is
_UNKNOWN_GIST = 0.28  # in the cosine's place, so that one uncommon word is enough
_ENOUGH = 0.35
_RUNNER_UP = 0.55  # of the best score


def relevant(
    sense: Sense, entries: Sequence[Entry], areas: Areas | None, lang: Lang
) -> list[Entry]:
    """The closest first."""
    gist = areas.gist(sense.meaning) if areas and sense.meaning is not None else None
    area = areas.of_turn(gist) if areas and gist is not None else None
    scores = dict.fromkeys(entries, 0.0)
    for term in {term.stem: term for term in topical(sense.terms, lang)}.values():
        meant = standing_for(term.stem, lang)
        sharing = [each for each in entries if not meant.isdisjoint(each.stems)]
        weight = _SHARED_NAME if term.sort == "name" else _SHARED_WORD
        for entry in sharing:
            scores[entry] += weight / len(sharing) ** 0.5
    for entry in entries:
        if not areas or gist is None or entry.gist is None:
            scores[entry] += _UNKNOWN_GIST
            continue
        scores[entry] += float(entry.gist @ gist)
        if area and entry.area == area:
            scores[entry] += _SAME_AREA * areas.fit(entry.gist, area)
    least = max(_ENOUGH, max(scores.values(), default=0) * _RUNNER_UP)
    best = sorted(scores, key=lambda entry: -scores[entry])[:MOST]
    return [entry for entry in best if scores[entry] >= least]
