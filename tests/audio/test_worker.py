import asyncio
import threading

import pytest

from audio.worker import FIRST_SOUND, SPARE_TIME, TRANSCRIPT, Worker


async def test_the_job_that_is_due_first_goes_first_and_a_cancelled_one_never():
    done, go_on = [], threading.Event()
    with Worker() as worker:

        def start(name, slack):
            return asyncio.create_task(worker.run(lambda: done.append(name), slack))

        busy = asyncio.create_task(worker.run(go_on.wait, FIRST_SOUND))
        jobs = [start("partial", SPARE_TIME), start("rest", 9), start("final", TRANSCRIPT)]
        dropped = start("dropped", FIRST_SOUND)
        await asyncio.sleep(0)
        dropped.cancel()
        await asyncio.wait([dropped])
        assert worker.crowded
        go_on.set()
        await asyncio.gather(busy, *jobs)
    assert done == ["final", "rest", "partial"] and worker.idle


async def test_a_failure_reaches_its_caller_and_the_worker_goes_on():
    with Worker() as worker:
        with pytest.raises(ZeroDivisionError):
            await worker.run(lambda: 1 / 0, TRANSCRIPT)
        assert await worker.run(lambda: 1, TRANSCRIPT) == 1
