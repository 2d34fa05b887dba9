"""What a bot asks of the memory routes in one conversation."""

import random
import time
from collections.abc import AsyncIterator
from typing import Any
from uuid import uuid4

import aiohttp

TOKEN = "a-token-for-the-benchmark"

_THINGS = (
    "bread", "chess", "coffee", "cycling", "films", "gardening", "hiking", "history", "jazz",
    "knitting", "painting", "poetry", "pottery", "sailing", "skiing", "tennis", "trains", "yoga",
)  # fmt: skip
_SMALL_TALK = (
    "Someone on the radio was talking about {} and {} this morning.",
    "Do you think {} is older than {}?",
    "The library has put the books on {} next to the ones on {}.",
    "That makes sense, although {} and {} are rather different.",
    "Could you explain what {} has to do with {}?",
    "There was a long article about {} in the paper, and a short one about {}.",
)


def script() -> list[str]:
    """Eight turns, which save one thing. Lines vary, so that no embedding serves two of them."""
    lines = [each.format(*random.sample(_THINGS, 2)) for each in _SMALL_TALK]
    return [*lines[:3], f"I love {random.choice(_THINGS)}.", "Save this preference.", *lines[3:]]


async def converse(
    http: aiohttp.ClientSession, url: str, user: int, lines: list[str]
) -> AsyncIterator[tuple[float, dict[str, Any]]]:
    """Each turn's seconds and answer. The prompt is read and playback reported between them."""
    call, headers = {"conversation": uuid4().hex}, {"X-User-Id": str(user)}

    async def ask(method: str, path: str, **options: Any) -> Any:
        async with http.request(method, f"{url}/memory/{path}", headers=headers, **options) as got:
            got.raise_for_status()
            return await got.json()

    for number, text in enumerate(lines):
        start = time.perf_counter()
        answer = await ask("POST", "turns", json=call | {"turn_id": str(number), "text": text})
        seconds = time.perf_counter() - start
        if not answer["replaces_reply"]:
            await ask("GET", "prompt", params=call)
        if answer["say"]:
            await ask("POST", "played", json=call | {"say_id": answer["say_id"]})
        yield seconds, answer
