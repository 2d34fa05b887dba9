from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from audio.files import read_audio
from tests.support.commands import KEYLESS, json_lines, oboete
from tests.support.data import FIXTURES
from tests.support.scripted_rig import open_scripted_rig


@pytest.mark.slow
def test_run_answers_aloud_prints_only_events_and_fails_on_an_unmet_expectation(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    scenario = tmp_path / "s.toml"
    scenario.write_text(
        'lang = "ja"\n[[steps]]\ntype = "こんにちは"\nexpect = ["candidate_proposed"]', "utf-8"
    )
    result = oboete(
        "run",
        scenario,
        "--json",
        "--out",
        tmp_path / "call.wav",
        "--stt-model",
        "tiny",
        *KEYLESS["ja"],
    )
    assert result.exit_code == 1 and "step 1: expected candidate_proposed" in result.stderr
    events = json_lines(result.stdout)
    assert "reply_finished" in [event["event"] for event in events]
    assert all(event["at"].endswith("Z") for event in events)
    assert read_audio(tmp_path / "call.wav").any() and not (tmp_path / "data").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_ends_a_run_in_one_sentence(tmp_path, monkeypatch):
    @asynccontextmanager
    async def rigged(*_):
        async with open_scripted_rig() as rig:
            yield rig.service

    monkeypatch.setattr("agent.ends.calls.CallService.open", rigged)
    (out := tmp_path / "call.wav").symlink_to("/dev/full")
    result = oboete("run", FIXTURES / "accept-en.wav", "--lang", "en", "--out", out)
    assert result.exit_code == 1
    assert result.stderr.endswith(f"oboete: Can't write {out}: No space left on device.\n")
