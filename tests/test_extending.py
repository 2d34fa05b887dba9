"""A copy of the source is extended as docs/architecture.md says, and then used from outside."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT, EXTENSIONS = Path(__file__).parents[1], Path(__file__).with_name("extensions")
LIBRARY = "memory/oboete_memory"

SEAT = """
SEAT = Kind(
    "seat",
    "where they like to sit on a plane.",
    lambda seats, _: f"Book the user a {seats[0]} seat.",
    choices=(("window", "aisle"),),
)

KINDS = {kind.key: kind for kind in [SEAT, """

SEAT_WORDING = {
    "en": """
[kinds.seat]
named = "my seat"
choices.window = { says = "you sit by the window", cue = "windows?" }
choices.aisle = { says = "you sit on the aisle", cue = "aisles?" }
""",
    "ja": """
[kinds.seat]
named = "座席の好み"
choices.window = { says = "席は窓側がいい", cue = "窓側" }
choices.aisle = { says = "席は通路側がいい", cue = "通路側" }
""",
}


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
def test_a_kind_is_added_in_one_place_plus_its_wording(source):
    kinds = source / LIBRARY / "kinds.py"
    kinds.write_text(kinds.read_text().replace("KINDS = {kind.key: kind for kind in [", SEAT))
    for lang, wording in SEAT_WORDING.items():
        with (source / LIBRARY / "lang" / lang / "wording.toml").open("a") as file:
            file.write(wording)

    turns = ["I want the window", "Save this preference", "Better the aisle", "Hello there"]
    seen = converse(source, "en", *turns)

    assert "seat" in seen["schema"] and "The value is window or aisle" in seen["instruction"]
    assert "Saved: you sit by the window." in seen["said"]
    assert "Book the user a window seat." in seen["prompt"] and "aisle" not in seen["prompt"]
    [saved], [pending] = seen["page"]["saved"], seen["page"]["pending"]
    assert (saved["key"], saved["description"]) == ("seat", "You sit by the window")
    assert pending["displaces"] == ["You sit by the window"]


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
