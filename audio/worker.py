"""The one thread on which heavy models take turns, each with all the cores."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from queue import PriorityQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")

# A job's slack: the seconds that it can wait before anybody notices.
FIRST_SOUND = 0.0
TRANSCRIPT = 0.1
WRITING = 0.3
SPARE_TIME = 60.0


@dataclass(order=True)
class _Job:
    due: float
    work: Callable[[], Any] = field(compare=False)
    result: Future[Any] = field(compare=False, default_factory=Future)


class Worker:
    """The job that is due first goes first, so none is put off for ever."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "models")
        self._waiting: PriorityQueue[_Job] = PriorityQueue()
        self._unfinished: set[Future[Any]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()

    @property
    def idle(self) -> bool:
        return not self._unfinished

    @property
    def crowded(self) -> bool:
        """Whether a job is waiting behind the one in hand."""
        return len(self._unfinished) > 1

    async def run(self, work: Callable[[], T], slack: float) -> T:
        return await asyncio.get_running_loop().run_in_executor(_Lane(self._add, slack), work)

    def _add(self, job: _Job) -> None:
        self._unfinished.add(job.result)
        job.result.add_done_callback(self._unfinished.discard)
        self._waiting.put(job)
        self._thread.submit(self._do_next)

    def _do_next(self) -> None:
        job = self._waiting.get()
        if job.result.set_running_or_notify_cancel():
            try:
                job.result.set_result(job.work())
            except BaseException as error:  # It is the caller's to handle.
                job.result.set_exception(error)


@dataclass
class _Lane(Executor):
    """The worker as the event loop knows it, for jobs of one slack."""

    add: Callable[[_Job], None]
    slack: float

    def submit(self, work: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
        self.add(job := _Job(time.monotonic() + self.slack, partial(work, *args, **options)))
        return job.result
