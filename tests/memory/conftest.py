import pytest

from tests.support.stores import DATABASES, empty


@pytest.fixture(params=DATABASES)
def db(request, tmp_path):
    return empty(request.param, tmp_path)
