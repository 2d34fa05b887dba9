import pytest

from oboete_memory.store.transactions import SqlStore
from tests.support.stores import Clock


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite3"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def store(path, clock):
    async with SqlStore.open(path, clock=clock) as store:
        yield store
