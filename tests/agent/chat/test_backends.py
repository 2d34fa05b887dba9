import os
import subprocess
import sys

import pytest

from agent.chat.backends import BadBackend, open_backends
from agent.settings import Settings

# Opening a backend sends nothing, so nothing listens at this address.
URL = "http://127.0.0.1:9"
OPENAI = {"llm_url": f"{URL}/v1", "llm_model": "m"}
GEMINI = {"GEMINI_API_KEY": "k", "GEMINI_MODEL": "m"}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OBOETE_", "GEMINI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", URL)


@pytest.mark.parametrize(
    ("settings", "chat", "extractor"),
    [
        ({}, "embedded", "embedded"),
        (OPENAI, "openai", "openai"),
        (GEMINI, "gemini", "gemini"),
        (OPENAI | GEMINI, "openai", "openai"),
        (OPENAI | GEMINI | {"chat": "gemini"}, "gemini", "openai"),
        (GEMINI | {"extractor": "rules"}, "gemini", "embedded"),
        (OPENAI | {"chat": "embedded"}, "embedded", "openai"),
        (OPENAI | {"chat_model": "mine.gguf"}, "embedded", "openai"),
    ],
)
async def test_the_settings_choose_each_side(settings, chat, extractor):
    async with open_backends(Settings(**settings)) as backends:
        sides = (backends.describe_chat("en"), backends.describe_extractor("en"))
        assert [side.kind for side in sides] == [chat, extractor]
        assert len(backends.notes) == sum(side.host == "127.0.0.1:9" for side in sides)
        assert bool(backends.model_name("en")) == (chat == "embedded")


async def test_a_key_alone_is_not_used_and_start_up_says_why():
    async with open_backends(Settings(GEMINI_API_KEY="k")) as backends:
        assert backends.describe_chat("en").host is None
        assert backends.describe_extractor("en").host is None
        assert "GEMINI_MODEL is not" in backends.notes[0]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"chat": "gemini", "GEMINI_API_KEY": "secret"}, "GEMINI_MODEL"),
        ({"extractor": "openai"}, "OBOETE_LLM_URL and OBOETE_LLM_MODEL"),
        (OPENAI | {"llm_url": "localhost:11434/v1"}, "OBOETE_LLM_URL"),
        (OPENAI | {"llm_url": "http://localhost:port/v1"}, "OBOETE_LLM_URL"),
        (OPENAI | {"llm_url": "http://me:secret@localhost/v1"}, "OBOETE_LLM_KEY"),
        (OPENAI | {"llm_key": "“secret”"}, "OBOETE_LLM_KEY"),
    ],
)
async def test_settings_that_cannot_work_are_named(settings, named):
    with pytest.raises(BadBackend, match=named) as caught:
        async with open_backends(Settings(**settings)):
            pass
    assert "secret" not in str(caught.value)


@pytest.mark.slow
def test_no_sdk_is_imported_unless_it_is_used():
    code = """
import asyncio, sys
from agent.chat.backends import Settings, open_backends
async def main():
    async with open_backends(Settings()):
        print(sys.modules.keys() & {"openai", "google.genai", "ctranslate2"})
asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
