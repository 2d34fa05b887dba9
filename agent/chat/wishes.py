"""Request fields that some servers refuse, and finding out which of them this server takes."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import TypeVar

from agent.chat.vendor import Failure, Options, Wish

T = TypeVar("T")
Wishes = tuple[Wish, ...]


class Negotiation:
    def __init__(self, wishes: Wishes) -> None:
        self._wishes = wishes
        self._granted = False

    async def send(self, request: Callable[[Options], Awaitable[T]]) -> T:
        """Make a request with the best options that the server takes, and remember which."""
        wishes = self._wishes
        guesses: Iterator[Wishes] | None = None
        while True:
            try:
                result = await request(_options(wishes))
            except Failure as failure:
                if failure.reason != "bad_request":
                    raise
                named = [wish for wish in wishes if re.search(wish.named, failure.complaint)]
                if len(named) == 1:
                    wishes = _lowered(wishes, named[0], 1)
                    continue
                guesses = guesses or _guesses(wishes, named or wishes)
                if self._granted or (guess := next(guesses, None)) is None:
                    raise
                wishes = guess
            else:
                self._wishes, self._granted = wishes, True
                return result


def _options(wishes: Wishes) -> Options:
    return {name: value for wish in wishes for name, value in wish.choices[0].items()}


def _lowered(wishes: Wishes, refused: Wish, steps: int) -> Wishes:
    left = (
        wish._replace(choices=wish.choices[steps:]) if wish is refused else wish for wish in wishes
    )
    return tuple(wish for wish in left if wish.choices)


def _guesses(wishes: Wishes, suspects: Sequence[Wish]) -> Iterator[Wishes]:
    """When a complaint singles out nothing: each suspect alone, and then all of them."""
    for suspect in suspects:
        for steps in range(len(suspect.choices)):
            yield _lowered(wishes, suspect, steps + 1)
    if len(suspects) > 1:
        yield tuple(wish for wish in wishes if wish not in suspects)
