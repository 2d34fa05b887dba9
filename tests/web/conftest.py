import asyncio

import pytest

from tests.support.echo_switchboard import echo_server


@pytest.fixture
def db(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
async def server(db):
    """Fails a test that leaves a task running, or an exception that nobody took."""
    complaints = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: complaints.append(context))
    async with echo_server(db, max_calls=2) as server:
        yield server
    await asyncio.sleep(0.05)
    assert asyncio.all_tasks() == {asyncio.current_task()}
    assert not complaints
