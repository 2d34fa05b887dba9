import pytest

from tests.support.commands import KEYLESS, json_lines, oboete


@pytest.mark.slow
def test_doctor_finds_a_foreign_memory_file_and_checks_the_rest(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, though long enough to be taken for one")
    result = oboete(
        "doctor",
        "--json",
        "--lang",
        "ja",
        "--stt-model",
        "base",
        "--db",
        tmp_path / "notes.txt",
        *KEYLESS["ja"],
    )
    findings = {finding["check"]: finding["ok"] for finding in json_lines(result.stdout)}
    assert findings == {
        "memory": False,
        "models": True,
        "speech": True,
        "care": True,
        "chat": True,
        "extractor": True,
    }
    assert result.exit_code == 1
