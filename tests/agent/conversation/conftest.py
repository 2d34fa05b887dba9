import pytest

from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.service import Memory


@pytest.fixture
async def memory(tmp_path):
    async with Memory.open(tmp_path / "memory.sqlite3", RuleExtractor()) as memory:
        yield memory
