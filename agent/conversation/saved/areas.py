"""Which side of life a fact belongs to, or a turn touches, by the examples in life.toml."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

import numpy as np

from agent.conversation.sense import Interpreter
from agent.lang import language
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor

_LIKE_A_FACT, _LIKE_AN_OCCASION = 0.22, 0.36  # the least that counts


class Areas:
    """Its methods take a gist."""

    def __init__(self, facts: Mapping[str, Tensor], occasions: Mapping[str, Tensor]) -> None:
        self._manner = np.concatenate([*facts.values(), *occasions.values()]).mean(axis=0)
        self._facts = {name: self.gist(rows) for name, rows in facts.items()}
        self._occasions = {name: self.gist(rows) for name, rows in occasions.items() if len(rows)}

    def gist(self, meaning: Tensor) -> Tensor:
        """Less what all everyday talk has in common, which in Japanese is most of it."""
        rest = meaning - self._manner
        unit: Tensor = rest / np.linalg.norm(rest, axis=-1, keepdims=True)
        return unit

    def of_fact(self, gist: Tensor) -> str | None:
        return _nearest(gist, self._facts, _LIKE_A_FACT)

    def of_turn(self, gist: Tensor) -> str | None:
        return _nearest(gist, self._occasions, _LIKE_AN_OCCASION)

    def fit(self, gist: Tensor, area: str) -> float:
        """How typical of its area a fact is."""
        return _likeness(gist, self._facts[area])


_known: WeakKeyDictionary[Interpreter, dict[Lang, Areas]] = WeakKeyDictionary()


async def areas_of(lang: Lang, interpreter: Interpreter) -> Areas | None:
    """The examples are embedded once for a process. None if the embedder fails."""
    known = _known.setdefault(interpreter, {})
    if lang not in known:
        facts, occasions = {}, {}
        for name, area in language(lang).life.areas.items():
            meanings = await interpreter.embed_at_leisure([*area.facts, *area.occasions])
            if meanings is None:
                return None
            facts[name], occasions[name] = np.split(meanings, [len(area.facts)])
        known[lang] = Areas(facts, occasions)
    return known[lang]


def _nearest(gist: Tensor, examples: Mapping[str, Tensor], least: float) -> str | None:
    likeness, name = max((_likeness(gist, rows), name) for name, rows in examples.items())
    return name if likeness >= least else None


def _likeness(gist: Tensor, examples: Tensor) -> float:
    """To the nearest example, and to them all."""
    cosines = examples @ gist
    return float(cosines.max() + cosines.mean()) / 2
