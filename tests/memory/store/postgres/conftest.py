import pytest

from tests.support.postgres import emptied_database, shared_cluster


@pytest.fixture
def cluster():
    return shared_cluster()


@pytest.fixture
def db():
    return emptied_database()
