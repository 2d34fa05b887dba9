"""A throwaway PostgreSQL cluster on loopback.

`shared_cluster().database()` is the URL of a new, empty database. A test that stops the server
makes a cluster of its own, with `with Cluster() as cluster`.
"""

import asyncio
import atexit
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Coroutine, Iterable
from functools import cache
from pathlib import Path
from typing import Any, Self

import asyncpg
import pytest

from oboete_memory.store.transactions import SqlStore

PASSWORD = "kept-out-of-messages"
PATIENCE = 60  # seconds

_QUICK = {"fsync": "off", "shared_buffers": "16MB", "max_connections": "200"}


def find_programs() -> Path:
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or next(reversed(debian), None)):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("PostgreSQL is not installed")
    return Path(initdb or "").resolve().parent


class Cluster:
    """`settings` are the server's. Its databases belong to `oboete`, who is no superuser."""

    def __init__(self, **settings: str) -> None:
        self._programs = find_programs()
        self._settings = _QUICK | settings
        self._numbers = itertools.count()
        self._server: subprocess.Popen[bytes] | None = None
        self.folder = Path(tempfile.mkdtemp(prefix="oboete-postgres-"))
        self.data, self.log = self.folder / "data", self.folder / "server.log"
        self._as_owner: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # The server refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self._as_owner["user"] = "nobody"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]

    def __enter__(self) -> Self:
        initdb = [self._programs / "initdb", "--no-sync", "--auth=trust", "--username=postgres"]
        initdb += ["--encoding=UTF8", "--locale=C", "--wal-segsize=1", self.data]
        subprocess.run(initdb, check=True, capture_output=True, **self._as_owner)
        self.start()
        self.sql(self.url("postgres", "postgres"), "CREATE ROLE oboete LOGIN")
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def start(self) -> None:
        """Returns once it takes connections, on the same port as before."""
        place = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (self._settings | place).items()]
        with self.log.open("ab") as log:
            command = [self._programs / "postgres", "-D", self.data, *options]
            self._server = subprocess.Popen(command, stdout=log, stderr=log, **self._as_owner)
        ask = [self._programs / "pg_isready", "--quiet", "-d", self.url("postgres", "postgres")]
        deadline = time.monotonic() + PATIENCE
        while subprocess.run(ask).returncode:
            if self._server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{self.log.read_text()}")
            time.sleep(0.02)

    def stop(self, crash: bool = False) -> None:
        """After a `crash`, the next start recovers from the WAL."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._server.wait(PATIENCE)
            self._server = None

    def url(self, database: str, user: str = "oboete") -> str:
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def database(self) -> str:
        """The URL of a new, empty database."""
        name = f"test{next(self._numbers)}"
        self.sql(self.url("postgres", "postgres"), f"CREATE DATABASE {name} OWNER oboete")
        return self.url(name)

    def sql(self, url: str, statements: str) -> list[str]:
        """What psql prints: a line for each row, with | between its columns."""
        psql = [self._programs / "psql", "-XqAt", "--set=ON_ERROR_STOP=1", url]
        done = subprocess.run(psql, input=statements, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout.splitlines()


@cache
def shared_cluster() -> Cluster:
    """One for all the tests of this process."""
    cluster = Cluster().__enter__()
    atexit.register(cluster.__exit__)
    return cluster


def emptied_database() -> str:
    """Quicker than a new one, for a test that leaves the schema alone. There is only one."""
    url = _reused_database()
    _wait_for(_connection(url).execute("DELETE FROM users; DELETE FROM oboete_moves"))
    return url


def rows_as_text(url: str, tables: Iterable[str]) -> list[str]:
    """Quicker than psql, for a test that looks after every step."""
    sql = " UNION ALL ".join(f"SELECT {table}::text FROM {table}" for table in tables)
    return [row for (row,) in _wait_for(_connection(url).fetch(sql))]


@cache
def _reused_database() -> str:
    async def set_up() -> None:
        async with SqlStore.open(url):
            pass

    url = shared_cluster().database()
    _wait_for(set_up())
    return url


@cache
def _connection(url: str) -> asyncpg.Connection:
    return _wait_for(asyncpg.connect(url))


def _wait_for(work: Coroutine[None, None, Any]) -> Any:
    return asyncio.run_coroutine_threadsafe(work, _loop()).result(PATIENCE)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """On a thread of its own, since a caller may or may not be within another."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
