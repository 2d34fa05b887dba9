"""The measurements of several calls at once."""

import asyncio
import time
from http import HTTPStatus

import aiohttp

from bench.delay.report import milliseconds, show, show_ratio, show_turns, verdict
from bench.delay.rig import Setup, running
from bench.delay.script import REPLIES, Replies, short_sentences
from bench.delay.sections import Run
from bench.delay.servers import Server
from bench.delay.talk import Turn, call, median
from tests.support.caller import Phone

_CROWDS = (4, 8, 10, 12, 16)
_TURN_SECONDS = 5  # about one exchange; callers start evenly over it, so as not to be in step
_REDIAL_SECONDS = 2


async def capacity(run: Run) -> None:
    """Calls at once before the median delay doubles"""
    count = run.turns or 3
    alone = median(await run.reference("base", count))
    replies = Replies(REPLIES["en"])
    carried = 1
    async with running(Setup(max_calls=2 * max(_CROWDS)), replies) as server:
        for calls in _CROWDS:
            turns = await _crowd(server, replies, calls, count, asyncio.Event())
            show_turns(f"{calls} calls", turns)
            if not median(turns) < 2 * alone:
                break
            carried = calls
    show("Most calls tried with the median under double", str(carried))


async def overload(run: Run) -> None:
    """Twice as many callers as the limit admits"""
    limit, count = run.max_calls, run.turns or 3
    replies = Replies(REPLIES["en"])
    refusals: list[float] = []
    async with running(Setup(max_calls=limit), replies) as server:
        calm = await _crowd(server, replies, limit, count, asyncio.Event())
        show_turns(f"{limit} callers, the limit", calm)
        await asyncio.sleep(1)  # for the server to see that they have hung up
        replies.turn = 0
        full = asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for _ in range(limit):
                group.create_task(_keep_dialling(server, full, refusals))
            pressed = await _crowd(server, replies, limit, count, full)
    show_turns(f"{2 * limit} callers, those admitted", pressed)
    show_ratio("Ratio of medians", median(pressed) / median(calm), 1.2)
    slowest = max(refusals)
    target = f"{verdict(slowest <= 0.1)}: at most 100 ms"
    show(f"Slowest of {len(refusals)} refusals", f"{milliseconds(slowest)}  ({target})")


async def _crowd(
    server: Server, replies: Replies, calls: int, count: int, full: asyncio.Event
) -> list[Turn]:
    """Hold several conversations at once. `full` is set while all of them are connected."""
    together = asyncio.Barrier(calls)

    async def caller(place: int) -> list[Turn]:
        async with call(server, replies) as talker:
            await together.wait()
            full.set()
            await asyncio.sleep(_TURN_SECONDS * place / calls)
            turns = await talker.take_turns(short_sentences("en", count))
            await together.wait()
            full.clear()
            await asyncio.sleep(0.5)  # an offer that is under way must still find the line busy
            return turns

    conversations = await asyncio.gather(*map(caller, range(calls)))
    return [turn for turns in conversations for turn in turns]


async def _keep_dialling(server: Server, full: asyncio.Event, refusals: list[float]) -> None:
    phone = Phone()
    offer = await phone.offer()
    await phone.peer.close()
    url = f"{server.url}/api/offer"
    await full.wait()
    while full.is_set():
        started = time.monotonic()
        async with aiohttp.request("POST", url, json=offer, headers=server.headers) as response:
            refusals.append(time.monotonic() - started)
            if response.status != HTTPStatus.SERVICE_UNAVAILABLE:
                raise RuntimeError(f"A call past the limit got {response.status}, not busy")
        await asyncio.sleep(_REDIAL_SECONDS)
