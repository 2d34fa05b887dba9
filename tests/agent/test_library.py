import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest

from agent.models.library import Library, ModelError
from agent.models.lock import PinnedModel, read_lock

CONTENT = b"a voice"
PIN = PinnedModel(
    kind="piper",
    repository="publisher/voices",
    revision="0" * 40,
    licence="MIT",
    files=[{"path": "en/v.onnx", "size": 7, "sha256": hashlib.sha256(CONTENT).hexdigest()}],
)


@contextmanager
def hub(monkeypatch, content):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", PIN.revision)
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server, monkeypatch.context() as patch:
        download, endpoint = (
            huggingface_hub.hf_hub_download,
            f"http://127.0.0.1:{server.server_port}",
        )
        patch.setattr(
            huggingface_hub, "hf_hub_download", lambda *a, **k: download(*a, **k, endpoint=endpoint)
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield
        finally:
            server.shutdown()


def test_a_model_is_fetched_once_with_progress(tmp_path, monkeypatch):
    library, seen = Library(tmp_path, {"v": PIN}), []
    with hub(monkeypatch, CONTENT):
        folder = library.path("v", lambda *progress: seen.append(progress))
    assert (seen[0], seen[-1]) == (("v", 0, 7), ("v", 7, 7))
    with hub(monkeypatch, b""):
        assert (library.path("v") / "v.onnx").read_bytes() == CONTENT
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [folder]


@pytest.mark.parametrize(
    ("content", "problem"), [(b"altered", "does not match"), (b"", "Can't download")]
)
def test_a_bad_download_installs_nothing_and_can_be_tried_again(
    tmp_path, monkeypatch, content, problem
):
    library = Library(tmp_path, {"v": PIN})
    with hub(monkeypatch, content), pytest.raises(ModelError, match=problem):
        library.path("v")
    with hub(monkeypatch, CONTENT):
        assert (library.path("v") / "v.onnx").read_bytes() == CONTENT


def test_every_model_is_pinned_to_a_commit():
    assert all(len(pin.revision) == 40 and pin.licence for pin in read_lock().values())
