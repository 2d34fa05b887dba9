"""These tests run in the frameworks' own environment, without ../conftest.py: see the Makefile."""

import os

import pytest

from oboete_memory import Memory
from tests.adapters.stage import Vendor

# The developer's own keys must not send a test's words anywhere.
for name in [name for name in os.environ if name.startswith(("OPENAI_", "LIVEKIT_", "OTEL_"))]:
    del os.environ[name]


@pytest.fixture
async def vendor(monkeypatch, pytestconfig):
    async with Vendor() as vendor:
        monkeypatch.setenv("OPENAI_BASE_URL", vendor.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        # Reading the system's authorities would take longer than most tests, for each client.
        monkeypatch.setenv("SSL_CERT_FILE", f"{pytestconfig.rootpath}/tests/fixtures/authority.pem")
        yield vendor


@pytest.fixture
async def memory(tmp_path):
    async with Memory.open(tmp_path / "memory.sqlite3") as memory:
        yield memory
