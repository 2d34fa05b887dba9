"""Words that stand for others, as listed in life.toml."""

from functools import cache

from agent.lang import language
from oboete_memory.lang import Lang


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
