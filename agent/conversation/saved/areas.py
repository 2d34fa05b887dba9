"""Which side of life a fact belongs to, or a turn touches, by the examples in life.toml."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from agent.conversation.sense import Interpreter
from agent.lang import language
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor

_LIKE_A_FACT, _LIKE_AN_OCCASION = 0.3, 0.42  # the least that counts


@dataclass(frozen=True)
class Areas:
    facts: dict[str, Tensor]
    occasions: dict[str, Tensor]

    def of_fact(self, meaning: Tensor) -> str | None:
        return _nearest(meaning, self.facts, _LIKE_A_FACT)

    def of_turn(self, meaning: Tensor) -> str | None:
        return _nearest(meaning, self.occasions, _LIKE_AN_OCCASION)

    def fit(self, meaning: Tensor, area: str) -> float:
        """How typical of its area a fact is."""
        return _likeness(meaning, self.facts[area])


_known: WeakKeyDictionary[Interpreter, dict[Lang, Areas]] = WeakKeyDictionary()


async def areas_of(lang: Lang, interpreter: Interpreter) -> Areas | None:
    """The examples are embedded once for a process. None if the embedder fails."""
    known = _known.setdefault(interpreter, {})
    if lang not in known:
        areas = Areas({}, {})
        for name, area in language(lang).life.areas.items():
            meanings = await interpreter.embed_at_leisure([*area.facts, *area.occasions])
            if meanings is None:
                return None
            areas.facts[name] = meanings[: len(area.facts)]
            if area.occasions:
                areas.occasions[name] = meanings[len(area.facts) :]
        known[lang] = areas
    return known[lang]


def _nearest(meaning: Tensor, examples: dict[str, Tensor], least: float) -> str | None:
    likeness, name = max((_likeness(meaning, rows), name) for name, rows in examples.items())
    return name if likeness >= least else None


def _likeness(meaning: Tensor, examples: Tensor) -> float:
    """To the nearest example, and to them all."""
    cosines = examples @ meaning
    return float(cosines.max() + cosines.mean()) / 2
