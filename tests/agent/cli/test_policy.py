"""`--policy`, and what the commands do with its kinds when it is left out."""

import subprocess
import sys

import pytest

from tests.support.commands import json_lines, oboete
from tests.support.policies import POLICY_FILE


@pytest.fixture
def memory(tmp_path, monkeypatch):
    monkeypatch.setattr("agent.cli.memory.sentence_model", lambda settings: None)
    return lambda *words, db="first": oboete("memory", *words, "--db", tmp_path / db)


def test_an_item_needs_its_policy_to_come_in_and_none_to_be_seen_or_go(
    memory, tmp_path, monkeypatch
):
    assert "--policy" in memory("add", "seat", "aisle").stderr
    assert "window, aisle" in memory("add", "seat", "wing", "--policy", POLICY_FILE).stderr
    for seat in ("aisle", "WINDOW"):
        assert memory("add", "Seat", seat, "--policy", POLICY_FILE).exit_code == 0

    [seat] = json_lines(memory("list", "--kind", "seat", "--json").stdout)
    assert seat["value"] == "window"
    (tmp_path / "export.json").write_text(memory("export").stdout)
    assert memory("forget", seat["id"]).stdout == "Forgot 1 preference.\n"

    assert memory("import", tmp_path / "export.json").exit_code == 1
    monkeypatch.setenv("OBOETE_POLICY", str(POLICY_FILE))
    assert memory("import", tmp_path / "export.json").stdout == "Imported 1 of 1.\n"


@pytest.mark.parametrize("command", [["memory", "list"], ["explain"], ["serve"]])
def test_a_bad_policy_stops_a_command_with_one_sentence(command, tmp_path, monkeypatch):
    (file := tmp_path / "policy.toml").write_text("expiry_minute = 5")
    told = f"oboete: {file}: expiry_minute: there is no such key. Did you mean 'expiry_minutes'?\n"
    by_option = oboete(*command, "--policy", file)
    monkeypatch.setenv("OBOETE_POLICY", str(file))
    for result in (by_option, oboete(*command)):
        assert (result.exit_code, result.stderr) == (1, told)


@pytest.mark.slow
def test_explain_follows_the_policy(tmp_path):
    file = tmp_path / "policy.toml"
    file.write_text(
        'phrases.en.accept = ["keep this choice"]\n' + POLICY_FILE.read_text("utf-8"), "utf-8"
    )
    command = [sys.executable, "-c", "from agent.cli import main; main()", "explain", "--json"]
    output = subprocess.check_output(
        [*command, "--lang", "en", "--policy", file],
        input="I love window seats\nKeep this choice\n",
        text=True,
    )
    wish, phrase = json_lines(output)
    assert wish["proposals"] == [
        {"key": "seat", "value": "window", "evidence": "I love window seats"}
    ]
    assert phrase["consent"] == "accept"
