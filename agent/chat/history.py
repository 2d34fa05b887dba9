"""Fitting a conversation of any length into a model's context."""

from collections.abc import Sequence
from itertools import groupby

from agent.chat.model import Utterance

# Bytes of UTF-8 track tokens in both languages: about four to one in English, three in Japanese.
# With the instructions and the reply, this fits the 4,096 tokens that Ollama gives by default.
BUDGET = 7000
_OPENING = Utterance("user", "(The call begins.)")


def alternating(history: Sequence[Utterance]) -> list[Utterance]:
    """Join a speaker's consecutive turns, since many chat templates refuse them."""
    spoken = (utterance for utterance in history if utterance.text.strip())
    return [
        Utterance(role, " ".join(utterance.text for utterance in run))
        for role, run in groupby(spoken, key=lambda utterance: utterance.role)
    ]


def from_the_user(turns: list[Utterance]) -> list[Utterance]:
    """Many chat templates also refuse an opening by the assistant."""
    return turns if turns and turns[0].role == "user" else [_OPENING, *turns]


def recent(history: Sequence[Utterance], budget: int = BUDGET) -> list[Utterance]:
    """The latest turns that fit the budget.

    Old turns go half a budget at a time. A window that slid at every turn would make a local
    server read the whole prompt again, instead of only what is new.
    """
    turns = [Utterance(turn.role, _tail(turn.text)) for turn in history if turn.text.strip()]
    start = total = 0
    for end, turn in enumerate(turns):
        total += _size(turn)
        if total > budget:
            while start < end and (total > budget // 2 or turns[start].role != "user"):
                total -= _size(turns[start])
                start += 1
    return alternating(turns[start:])


def _size(turn: Utterance) -> int:
    return len(turn.text.encode()) + 16  # a template's marks around each turn


def _tail(text: str) -> str:
    return text.encode(errors="replace")[-BUDGET:].decode(errors="ignore")
