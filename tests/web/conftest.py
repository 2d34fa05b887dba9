import asyncio
from contextlib import contextmanager

import pytest

from oboete_memory.service import StoreError
from tests.support.echo_service import echo_server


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


@pytest.fixture
def break_store(server, monkeypatch):
    """Within its block, nobody can be looked up. It gives the list of failed requests."""

    @contextmanager
    def broken():
        failures = []

        async def fail(asked):
            failures.append(asked)
            raise StoreError("locked", "The memory file is locked.")

        with monkeypatch.context() as patch:
            patch.setattr(server.memory.accounts, "user_for_token", fail)
            patch.setattr(server.memory.accounts, "user_for_session", fail)
            patch.setattr(server.memory.accounts, "listen", fail)
            yield failures

    return broken
