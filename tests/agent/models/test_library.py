import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from agent.cli import app
from agent.models.library import Library, ModelError, read_lock
from agent.settings import Settings
from agent.voice.engines import EngineLoader
from audio.worker import Worker
from oboete_memory.models.checksums import folder_checksum
from oboete_memory.models.lock import PinnedModel
from tests.support.data import TESTS
from tests.support.hub import open_hub

CONTENT = b"a voice"
PIN = PinnedModel(
    kind="piper",
    repository="publisher/voices",
    revision="0" * 40,
    licence="MIT",
    installed="what another version of the converter made",
    files=[{"path": "en/v.onnx", "size": 7, "sha256": hashlib.sha256(CONTENT).hexdigest()}],
)


@pytest.fixture(autouse=True)
def _no_voice_to_split(monkeypatch):
    monkeypatch.setattr("agent.models.convert.split_voice", Mock())


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path, {"v": PIN})


@pytest.fixture
def hub(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 1)
    monkeypatch.setattr("huggingface_hub.file_download.time", Mock())  # It pauses before a retry.
    hub.content = CONTENT
    return hub


def test_a_model_is_fetched_once_with_progress(tmp_path, library, hub):
    seen = []
    folder = library.path("v", lambda *progress: seen.append(progress))
    assert (seen[0], seen[-1]) == (("v", 0, 7), ("v", 7, 7))
    hub.content = b""
    (folder / ".DS_Store").touch()
    assert not library.repair("v")
    assert (library.path("v") / "v.onnx").read_bytes() == CONTENT
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [folder]


@pytest.mark.parametrize(
    ("content", "problem"), [(b"altered", "does not match"), (b"", "Can't download")]
)
def test_a_bad_download_installs_nothing_and_can_be_tried_again(library, hub, content, problem):
    hub.content = content
    with pytest.raises(ModelError, match=problem):
        library.path("v")
    hub.content = CONTENT
    assert (library.path("v") / "v.onnx").read_bytes() == CONTENT


def test_a_stopped_download_resumes(tmp_path, library, hub):
    def stop(_, done, total):
        if done:
            raise KeyboardInterrupt

    hub.stops_at = 3
    with pytest.raises(KeyboardInterrupt):
        library.path("v", stop)
    (abandoned,) = [thread for thread in threading.enumerate() if thread.name == "download"]
    file = Library(tmp_path, {"v": PIN}).path("v") / "v.onnx"
    assert hub.downloads == [("en/v.onnx", 0), ("en/v.onnx", 3)]
    hub.dropping.set()
    abandoned.join(5)
    assert not abandoned.is_alive() and file.read_bytes() == CONTENT


def test_a_dropped_line_resumes(library, hub):
    hub.stops_at = 3
    hub.dropping.set()
    assert (library.path("v") / "v.onnx").read_bytes() == CONTENT
    assert [start for _, start in hub.downloads] == [0, 3]


@pytest.mark.parametrize(
    ("left", "starts"),
    [(b"a v", [3]), (CONTENT, []), (b"a V", [3, 0]), (b"a vOice", [0]), (b"a voice, too", [0])],
)
def test_what_a_killed_process_left_is_used_unless_it_is_corrupt(
    tmp_path, library, hub, left, starts
):
    for folder in ("downloads", "ready"):
        (tmp_path / "v.partial" / folder).mkdir(parents=True)
        (tmp_path / "v.partial" / folder / "v.onnx").write_bytes(left)
    assert (library.path("v") / "v.onnx").read_bytes() == CONTENT
    assert [start for _, start in hub.downloads] == starts


def test_too_little_disk_space_is_told_before_downloading(tmp_path, hub):
    files = [PIN.files[0].model_copy(update={"size": 10**18})]
    with pytest.raises(ModelError, match="needs 1,000,000,000,000 MB of disk space"):
        Library(tmp_path, {"v": PIN.model_copy(update={"files": files})}).path("v")
    assert not hub.paths


@pytest.mark.parametrize("damage", [b"a vOice", b"", None])
def test_a_damaged_model_is_kept_until_it_can_be_repaired(library, hub, damage):
    file = library.path("v") / "v.onnx"
    file.unlink() if damage is None else file.write_bytes(damage)
    hub.content = b""
    with pytest.raises(ModelError, match="v is damaged"):
        library.repair("v")
    assert library.path("v") == file.parent
    hub.content = CONTENT
    assert library.repair("v") and file.read_bytes() == CONTENT
    assert not library.repair("v")


def test_a_model_with_no_receipt_is_judged_by_the_lock(tmp_path, hub):
    home = tmp_path / f"v-{PIN.fingerprint}"
    home.mkdir()
    (home / "v.onnx").write_bytes(CONTENT)
    library = Library(tmp_path, {"v": PIN.model_copy(update={"installed": folder_checksum(home)})})
    assert not library.repair("v")
    (home / "v.onnx").write_bytes(b"a vOice")
    assert library.path("v") == home and not hub.paths
    assert library.repair("v") and (home / "v.onnx").read_bytes() == CONTENT


@pytest.mark.parametrize("command", [["models", "fetch", "V"], ["doctor"]])
def test_the_commands_repair(tmp_path, library, hub, monkeypatch, command):
    monkeypatch.setattr("agent.models.library.read_lock", lambda: {"v": PIN})
    monkeypatch.setattr(EngineLoader, "needs", lambda *_: ["v"])
    monkeypatch.setenv("OBOETE_DB", str(tmp_path / "memory.sqlite3"))
    (library.path("v") / "v.onnx").write_bytes(b"a vOice")
    result = CliRunner().invoke(app, [*command, "--json", "--models-dir", str(tmp_path)])
    assert (library.path("v") / "v.onnx").read_bytes() == CONTENT
    if "fetch" in command:
        assert json.loads(result.stdout)["repaired"]


def test_a_model_that_does_not_load_says_what_to_run(tmp_path):
    name = "whisper-tiny"
    (tmp_path / f"{name}-{read_lock()[name].fingerprint}").mkdir()
    settings = Settings(models_dir=tmp_path, stt_model="tiny")
    with pytest.raises(ModelError) as failure:
        EngineLoader(settings, Worker()).recognisers("en")
    assert f'`oboete models fetch {name} --models-dir "{tmp_path}"`' in str(failure.value)


def test_the_wait_for_another_process_can_be_given_up(tmp_path, library):
    def give_up(*_):
        raise ModelError("enough")

    with ThreadPoolExecutor() as pool, FileLock(tmp_path / "v.lock"):
        assert "enough" in str(pool.submit(library.path, "v", give_up).exception(timeout=5))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ["models", "fetch"],
        ["doctor"],
        ["explain", TESTS / "fixtures/accept-en.wav"],
        ["run", TESTS / "fixtures/accept-en.wav"],
        ["serve", "--port", "0", "--no-browser"],
    ],
    ids=lambda command: command[0],
)
def test_ctrl_c_ends_a_stalled_download(tmp_path, command):
    with open_hub(None) as hub:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        own = {
            "HF_ENDPOINT": hub.url,
            "HF_HOME": str(tmp_path / "hub"),
            "XDG_DATA_HOME": str(tmp_path),
            "OBOETE_DB": str(tmp_path / "memory.sqlite3"),
            "OBOETE_MODELS_DIR": str(tmp_path / "models"),
        }
        # A shell's background job, as this may be, starts with SIGINT ignored.
        code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        code += "from agent.cli import main; main()"
        with subprocess.Popen(
            [sys.executable, "-c", code, *command], env=inherited | own, stderr=subprocess.PIPE
        ) as process:
            try:
                assert hub.stalled.wait(60)
                process.send_signal(signal.SIGINT)
                _, errors = process.communicate(timeout=8)
            finally:
                process.kill()
    assert process.returncode in (0, 130) and b"Traceback" not in errors
    assert "/xet-token" not in hub.paths
    assert {path.suffix for path in (tmp_path / "models").iterdir()} == {".lock", ".partial"}


def test_every_model_is_pinned_to_a_commit():
    assert all(len(pin.revision) == 40 and pin.licence for pin in read_lock().values())
