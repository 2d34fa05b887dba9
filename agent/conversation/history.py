"""All that has been said in a conversation, in RAM, as the user last corrected it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from agent.chat.model import Utterance
from agent.lang.talk import Term
from oboete_memory.dialogue import Turn
from oboete_memory.learned.embedder import Tensor

MOST_EXCHANGES = 2000  # some six hours of talk


@dataclass(eq=False)
class Exchange:
    turn: Turn | None  # None for the greeting
    heard: str = ""
    answer: str = ""
    # Only talk has these, and only that can be recalled.
    is_question: bool = False
    terms: list[Term] = field(default_factory=list)
    meaning: Tensor | None = None
    revised_by: "Exchange | None" = None  # It may be a correction, though no word was replaced.
    amend: Callable[[str], str] = str  # applies the turn's correction to its answer

    @property
    def stems(self) -> set[str]:
        return stems_of(self.terms)

    def is_part_of(self, turn: Turn | None) -> bool:
        """Whether it is that turn's own, or the start of a sentence that the turn has in full."""
        if not (turn and self.turn):
            return False
        return self.turn is turn or self.turn.id in turn.continues


def stems_of(terms: list[Term]) -> set[str]:
    return {stem for term in terms for stem in (term.stem, term.counter) if stem}


class History:
    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.refused: Turn | None = None  # by the chat model, perhaps before it was committed

    def add(self, exchange: Exchange) -> None:
        if not exchange.turn or exchange.turn is not self.refused:
            self.exchanges.append(exchange)
        del self.exchanges[:-MOST_EXCHANGES]

    def of(self, turn: Turn | None) -> Exchange | None:
        return next((each for each in reversed(self.exchanges) if each.turn is turn), None)

    def drop(self, unwanted: Callable[[Exchange], object]) -> None:
        self.exchanges = [each for each in self.exchanges if not unwanted(each)]

    def statements(self, besides: Turn | None) -> list[Exchange]:
        return [each for each in self.exchanges if each.terms and not each.is_part_of(besides)]

    def utterances(self, besides: Turn | None) -> Iterator[Utterance]:
        for exchange in self.exchanges:
            if not exchange.is_part_of(besides):
                if exchange.heard:
                    yield Utterance("user", exchange.heard)
                if exchange.answer:
                    yield Utterance("assistant", exchange.answer)
