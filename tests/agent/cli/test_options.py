import subprocess
import sys
from unittest.mock import Mock

import pytest

from agent.ends.scenario import Pattern
from agent.models.library import ModelError
from agent.settings import Settings
from oboete_memory.events import PreferenceForgotten
from tests.support.commands import json_lines, oboete
from tests.support.data import FIXTURES


def test_a_choice_may_be_in_any_case(monkeypatch, tmp_path):
    choices = {"lang": "ja", "device": "cpu", "chat": "embedded", "extractor": "rules"}
    for name, choice in choices.items():
        monkeypatch.setenv(f"OBOETE_{name.upper()}", choice.upper())
    assert Settings().model_dump(include=set(choices)) == choices
    options = [word for name, choice in choices.items() for word in (f"--{name}", choice.title())]
    monkeypatch.setattr("agent.models.library.Library.repair", lambda *_: False)
    monkeypatch.setattr("agent.voice.engines.EngineLoader.repair_chat_model", Mock())
    monkeypatch.setattr(
        "agent.voice.engines.EngineLoader.build", Mock(side_effect=ModelError("so far"))
    )
    result = oboete("doctor", *options, "--voice", "Open-JTalk", "--db", tmp_path / "db", "--json")
    assert json_lines(result.stdout)[-1]["detail"] == "so far"
    pattern = Pattern(event="Preference_Forgotten", key="FAVORITE_TOPIC")
    assert pattern.matches(PreferenceForgotten(key="favorite_topic"))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--stt-model", "huge"], "tiny, base, small"),
        (["--voice", "nobody"], "en_US-ljspeech-medium"),
        (["--chat", "gemini"], "GEMINI_API_KEY"),
        (["--threads", "0"], "OBOETE_THREADS"),
        (["--out", FIXTURES / "accept-en.wav"], "overwrite"),
    ],
)
def test_wrong_usage_is_named(options, named):
    result = oboete("run", FIXTURES / "accept-en.wav", "--lang", "en", *options)
    assert result.exit_code == 2 and named in result.stderr


def test_help_loads_no_model_library():
    code = "import sys, agent.cli; print({'numpy', 'aiohttp', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
