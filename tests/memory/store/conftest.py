import pytest

from oboete_memory.store.transactions import SqlStore
from tests.support.stores import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def store(db, clock):
    async with SqlStore.open(db, clock=clock) as store:
        yield store
