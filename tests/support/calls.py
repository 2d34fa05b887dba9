"""Whole calls on a virtual clock."""

import asyncio
import inspect
import sqlite3
from contextlib import closing
from functools import wraps

from agent.ends.headless import HeadlessLine
from tests.support.rig import named, next_event
from tests.support.virtual_time import run_virtually


def virtually(test):
    """Run an async test on the virtual clock. It fails if it gets stuck, or leaks a task."""

    async def guarded(*args, **kwargs):
        async with asyncio.timeout(900):
            await test(*args, **kwargs)
        await asyncio.sleep(0.1)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    @wraps(test)
    def run(*args, **kwargs):
        run_virtually(guarded(*args, **kwargs))

    del run.__wrapped__  # pytest would take the test for an async one
    run.__signature__ = inspect.signature(test)
    return run


async def say(line, text, lang="en"):
    """Speak once the agent is quiet. Returns the index of the first event that may follow."""
    await line.settle()
    since = len(line.events)
    await line.play(line.sound_of(text, lang))
    return since


async def answer(line, text, lang="en"):
    since = await say(line, text, lang)
    await line.settle()
    return " ".join(event.text for event in named(line, "caption", since=since))


async def exchange(line, text, lang="en"):
    """Speak, and return the names of the events that follow until the agent is quiet again."""
    since = await say(line, text, lang)
    await line.settle()
    return [event.event for _, event in line.events[since:]]


async def until_confirmation(line):
    await say(line, "I really love hiking.")
    assert await next_event(line, "confirmation_started")


def finals(line: HeadlessLine) -> list[str]:
    """The last words of each turn."""
    return list({e.turn_id: e.text for e in named(line, "transcript_final")}.values())


def rows(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


def statuses(db):
    return [status for (status,) in rows(db, "SELECT status FROM preference_candidates")]
