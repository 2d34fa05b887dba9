"""The one thread on which heavy models take turns, each with all the cores."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Worker(ThreadPoolExecutor):
    """First come, first served. A caller waits for each job, so none can crowd out another."""

    def __init__(self) -> None:
        super().__init__(max_workers=1, thread_name_prefix="models")
        self._jobs: set[Future[Any]] = set()

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def crowded(self) -> bool:
        """Whether a job is waiting behind the one in hand."""
        return len(self._jobs) > 1

    def submit(self, job: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> Future[T]:
        future = super().submit(job, *args, **options)
        self._jobs.add(future)
        future.add_done_callback(self._jobs.discard)
        return future

    async def run(self, job: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self, job, *args)
