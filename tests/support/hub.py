"""A stand-in for Hugging Face, on loopback."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "0" * 40


class Hub(ThreadingHTTPServer):
    """A file holds `content` unless `files` has it, and is offered through Xet too.

    With None, downloads stall. The only repository that can be looked up is owner/repo.
    """

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.files, self.gated = content, {}, False
        self.stops_at = None  # the byte at which the next download stalls, until `dropping` is set
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.paths, self.downloads = [], []  # the latter: each file's path, and its first byte sent
        self.stalled, self.dropping = threading.Event(), threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        """Sends the headers, and gives the body that belongs to them."""
        hub = self.server
        hub.paths.append(self.path)
        if self.path.startswith("/api/"):
            return self._describe()
        content = hub.files.get(self._file, b"never sent" if hub.content is None else hub.content)
        self.send_response(404 if not content else 206 if self._start else 200)
        if self._start:
            self.send_header(
                "Content-Range", f"bytes {self._start}-{len(content) - 1}/{len(content)}"
            )
        digest = hashlib.sha256 if self._file.endswith((".gguf", ".safetensors")) else hashlib.sha1
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", digest(content).hexdigest())
        self.send_header("X-Xet-Hash", "a" * 64)
        self.send_header("X-Xet-Refresh-Route", f"{hub.url}/xet-token")
        return self._end_headers(content[self._start :])

    def do_GET(self):
        hub, body = self.server, self.do_HEAD()
        hub.downloads.append((self._file, self._start))
        stops_at, hub.stops_at = 0 if hub.content is None else hub.stops_at, None
        self.wfile.write(body[:stops_at])
        if stops_at is not None:
            hub.stalled.set()
            hub.dropping.wait()

    @property
    def _file(self):
        return unquote(self.path.partition(f"/{COMMIT}/")[2])

    @property
    def _start(self):
        return int(self.headers.get("Range", "0").removeprefix("bytes=").partition("-")[0])

    def _describe(self):
        if urlsplit(self.path).path != "/api/models/owner/repo":
            self.send_response(404)
            self.send_header("X-Error-Code", "RepoNotFound")
            return self._end_headers(b"")
        self.send_response(200)
        siblings = [{"rfilename": path} for path in self.server.files]
        info = {"id": "owner/repo", "sha": COMMIT, "gated": self.server.gated, "siblings": siblings}
        return self._end_headers(json.dumps(info).encode())

    def _end_headers(self, body):
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@contextmanager
def open_hub(content):
    with Hub(content) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.dropping.set()
            hub.shutdown()
