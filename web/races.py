"""Doing several things until one of them ends."""

import asyncio
from collections.abc import Coroutine, Mapping
from typing import Any, TypeVar

Name = TypeVar("Name")


async def first_of(jobs: Mapping[Name, Coroutine[Any, Any, object]]) -> Name:
    """The name of the first job to end. By then the others are cancelled, and have finished."""
    async with asyncio.TaskGroup() as group:
        tasks = {name: group.create_task(job) for name, job in jobs.items()}
        done, _ = await asyncio.wait(tasks.values(), return_when=asyncio.FIRST_COMPLETED)
        for task in tasks.values():
            task.cancel()
    return next(name for name, task in tasks.items() if task in done)
