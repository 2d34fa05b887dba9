"""Two `oboete serve` processes on one PostgreSQL, behind deploy/nginx.conf."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager

from oboete_memory.service import Memory
from tests.support.caller import bearer, dial
from tests.support.data import TESTS
from tests.support.echo_service import until
from tests.support.gateway import TOKEN
from tests.support.nginx import deployed_nginx
from tests.support.postgres import Cluster

MAX_CALLS = 2  # on each server


class Fleet:
    def __init__(self, folder, front, postgres):
        self.url, self.http, self.postgres = front.url, front.http, postgres
        self.db = postgres.database()
        self._folder, self._ports = folder, front.ports
        self._processes = {}

    async def start(self):
        """Start, all at once, whichever servers are not running."""
        await asyncio.gather(*map(self._start, self._ports.keys() - self._processes.keys()))

    def kill(self, *servers):
        for server in servers or list(self._processes):
            process = self._processes.pop(server)
            process.kill()
            process.wait()

    @asynccontextmanager
    async def database_crashed(self):
        await asyncio.to_thread(self.postgres.stop, crash=True)
        try:
            yield
        finally:
            await asyncio.to_thread(self.postgres.start)

    def log(self, server):
        return (self._folder / f"{server}.log").read_text()

    def launch_link(self, server):
        return re.search(r"Oboete is at (\S+)", self.log(server))[1]

    async def add_user(self, name):
        async with Memory.open(self.db) as memory:
            return await memory.accounts.add_user(name)

    async def revoke(self, name):
        async with Memory.open(self.db) as memory:
            await memory.accounts.revoke(name)

    def dial(self, token, **query):
        return dial(self.url, headers=bearer(token), http=self.http, query=query)

    async def health(self):
        async with self.http.get(f"{self.url}/healthz") as response:
            return response.status

    def saved(self, users):
        """(user, value) for each row, straight from the database. `users` is a LIKE pattern."""
        query = f"SELECT user_id, value FROM accepted_preferences WHERE user_id LIKE '{users}'"
        return sorted(tuple(row.split("|")) for row in self.postgres.sql(self.db, query))

    async def _start(self, server):
        command = [sys.executable, "-m", "tests.cluster.scripted_oboete", "serve", "--lang", "en"]
        command += ["--server-id", server, "--port", str(self._ports[server])]
        command += ["--public-url", self.url, "--ice-address", "127.0.0.1"]
        command += ["--max-calls", str(MAX_CALLS), "--chat", "listener"]
        environment = os.environ | {
            "OBOETE_DB": self.db,
            "OBOETE_GATEWAY_TOKEN": TOKEN,
            "PYTHONPATH": os.pathsep.join(map(str, [TESTS.parent, TESTS.parent / "memory"])),
        }
        with (self._folder / f"{server}.log").open("w") as log:
            process = subprocess.Popen(command, env=environment, stderr=log)
        self._processes[server] = process
        await until(lambda: "Ready" in self.log(server) or process.poll() is not None, 120)
        assert process.poll() is None, self.log(server)


@asynccontextmanager
async def open_fleet(folder):
    with Cluster() as postgres:
        async with deployed_nginx(folder) as front:
            fleet = Fleet(folder, front, postgres)
            try:
                yield fleet
            finally:
                fleet.kill()
