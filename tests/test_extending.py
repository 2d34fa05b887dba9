"""Oboete is extended as docs/architecture.md says, and then used from outside."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT, EXTENSIONS = Path(__file__).parents[1], Path(__file__).with_name("extensions")
LIBRARY = "memory/oboete_memory"


@pytest.fixture
def source(tmp_path):
    for package in ("agent", "audio", LIBRARY, "web"):
        shutil.copytree(ROOT / package, tmp_path / package)
    return tmp_path


def converse(source, lang, *turns):
    paths = os.pathsep.join(map(str, [source, source / "memory", ROOT]))
    command = [sys.executable, "-P", EXTENSIONS / "converse.py", lang, *turns]
    environment = os.environ | {"PYTHONPATH": paths}
    return json.loads(subprocess.check_output(command, cwd=source, env=environment))


@pytest.mark.slow
def test_a_kind_is_added_by_a_policy_file(source):
    guide = (ROOT / "docs" / "architecture.md").read_text().partition("## Add a kind of memory")[2]
    (source / "policy.toml").write_text(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])

    turns = ["I want the window", "Save this preference", "Better the aisle", "Hello there"]
    seen = converse(source, "en", *turns)

    assert "seat" in seen["schema"] and "The value is window or aisle" in seen["instruction"]
    assert "Saved: you prefer the window seat." in seen["said"]
    assert '["window"]' in seen["prompt"] and "aisle" not in seen["prompt"]
    [saved], [pending] = seen["page"]["saved"], seen["page"]["pending"]
    assert (saved["key"], saved["description"]) == ("seat", "You prefer the window seat")
    assert pending["displaces"] == ["You prefer the window seat"]


@pytest.mark.slow
def test_a_language_is_added_by_adding_folders(source):
    for folder in (EXTENSIONS / "latin").iterdir():
        package = LIBRARY if folder.name == "memory" else folder.name.replace("page", "web/page")
        shutil.copytree(folder, source / package / "lang" / "la")

    seen = converse(source, "la", "I love Cicero", "Serva hoc", "Quid agis hodie?")

    assert seen["said"][0] == "Salve!"
    assert "Servatum: Cicero amas." in seen["said"]
    assert "Always speak Latin." in seen["prompt"] and '["Cicero"]' in seen["prompt"]
    assert [each["description"] for each in seen["page"]["saved"]] == ["Cicero amas"]
    assert 'as la } from "./la/strings.js"' in seen["languages"]
