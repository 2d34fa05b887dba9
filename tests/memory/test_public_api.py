import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import get_args

import pytest

import oboete_memory
from oboete_memory import Memory, Scribe
from oboete_memory.kinds import BUILT_IN
from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.wording import Script
from tests.support.standins import OpenAIStandIn

LIBRARY = Path(oboete_memory.__file__).parents[1]
README = (LIBRARY / "README.md").read_text("utf-8")


def block(holding):
    [found] = [each for each in re.findall(r"```\w+\n(.*?)```", README, re.S) if holding in each]
    return found


def test_every_public_name_is_there():
    assert [getattr(oboete_memory, name).__name__ for name in oboete_memory.__all__] == [
        *oboete_memory.__all__
    ]


def test_the_readme_explains_every_public_name():
    assert [name for name in oboete_memory.__all__ if f"`{name}`" not in README] == []


def test_the_library_asks_for_what_oboete_is_tested_with():
    library, oboete = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (LIBRARY, LIBRARY.parent)
    )
    extras = (library["optional-dependencies"][each] for each in ("embedding", "ja", "postgresql"))
    assert set(library["dependencies"]).union(*extras) <= set(oboete["dependencies"])


@pytest.mark.slow
def test_the_ten_lines_print_what_the_readme_says_with_no_extra(tmp_path):
    absent = [
        "agent",
        "audio",
        "web",
        "ctranslate2",
        "filelock",
        "platformdirs",
        "sudachipy",
        "asyncpg",
    ]
    alone = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    alone += f"sys.path.insert(0, {str(LIBRARY)!r})\n"
    alone += "from oboete_memory import Memory, Scribe; assert 'numpy' not in sys.modules\n"
    alone += "from oboete_memory import *\n"
    example = block("asyncio.run")
    output = subprocess.check_output(
        [sys.executable, "-c", alone + example], cwd=tmp_path, text=True
    )
    assert len([line for line in example.splitlines() if line]) == 10
    assert output.split() == block("Saved:").split()


async def test_the_readme_extracts_with_the_openai_sdk(tmp_path, monkeypatch):
    text = "Nothing beats a day of hiking"
    item = {"key": "favorite_topic", "value": "hiking", "evidence": text, "sensitive": False}
    async with OpenAIStandIn(extraction=json.dumps({"items": [item]})) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "any")
        monkeypatch.setenv("MODEL", server.model)
        exec(block("AsyncOpenAI"), example := {})
        async with (
            example["client"],
            Memory.open(tmp_path / "memory.sqlite3", example["extractor"]) as memory,
            Scribe.open(memory, "me") as scribe,
        ):
            assert "You like hiking" in (await scribe.hear(text)).say
            await scribe.hear("My password is hunter2")  # It is never sent.
    [request] = server.extractions
    assert text in request.text and request.body["response_format"]["json_schema"]["schema"]


async def test_the_readme_s_bot_keeps_memory_out_of_its_model(tmp_path):
    spoken, asked = [], []

    async def turns():
        forget = "Forget that I like hiking"
        for text in ("I love hiking", "Save this preference", "Hello", forget, "Hi"):
            yield text

    async def reply(instructions, history):
        asked.append(("hiking" in instructions, [*history]))
        return "Oh?"

    async def speak(text):
        spoken.append(text)

    exec(block("wait=False"), bot := {"Scribe": Scribe, "reply": reply, "speak": speak})
    async with Memory.open(tmp_path / "memory.sqlite3") as memory:
        await bot["converse"](memory, "me", turns())
    assert asked == [
        (False, ["I love hiking"]),
        (True, ["I love hiking", "Oh?", "Hello"]),
        (False, ["Hi"]),
    ]
    assert spoken[0] == "Oh?" and spoken[2].startswith("Saved")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_has_words_for_every_script_kind_and_choice(lang):
    wording = LANGUAGES[lang].wording
    assert set(wording.scripts) == set(get_args(Script))
    choices = {key: set(kind.choices) for key, kind in wording.kinds.items()}
    assert choices == {key: set(kind.values) for key, kind in BUILT_IN.items()}
