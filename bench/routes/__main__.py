"""Turns a second, their 99th percentile and their CPU time, through real servers and models.

The set-ups take their rounds in turn, so that a change in the machine's speed meets them all.
It needs PostgreSQL, and 2 GB in the temporary folder.
"""

import argparse
import asyncio
import itertools
import os
import random
import re
import statistics
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import aiohttp
import psutil

from bench.routes import stores
from bench.routes.talk import TOKEN, converse, script
from tests.support.postgres import Cluster

TARGET = 1.2
CLIENTS = 4  # for each server: enough to keep it busy
_STOCK = {"fsync": "on", "shared_buffers": "128MB"}


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process


@dataclass
class SetUp:
    store: str
    users: int
    servers: list[Server]
    database: psutil.Process | None
    visitors: Iterator[int]
    turns: list[float] = field(default_factory=list)  # the seconds of each
    seconds: float = 0
    cpu_seconds: float = 0

    @property
    def figures(self) -> tuple[float, float, float]:
        """Turns a second, the 99th percentile, and CPU time for each turn, in milliseconds."""
        count, slow = len(self.turns), statistics.quantiles(self.turns, n=100, method="inclusive")
        return count / self.seconds, 1000 * slow[-1], 1000 * self.cpu_seconds / count

    def cpu_so_far(self) -> float:
        processes = [each.process for each in self.servers]
        if self.database:
            processes += [self.database, *self.database.children()]
        total = 0.0
        for process in processes:
            with suppress(psutil.NoSuchProcess):  # Its time has gone to its parent.
                total += sum(process.cpu_times()[:4])
        return total


@asynccontextmanager
async def serving(db: str) -> AsyncIterator[Server]:
    command = ["-c", "from agent.cli import main; main()", "serve", "--no-calls", "--port=0"]
    command += ["--lang=en", "--extractor=rules", "--chat=listener"]
    env = os.environ | {"OBOETE_GATEWAY_TOKEN": TOKEN, "OBOETE_DB": db}
    with NamedTemporaryFile() as log:
        server = await asyncio.create_subprocess_exec(sys.executable, *command, env=env, stderr=log)
        try:
            while "Ready" not in (said := Path(log.name).read_text()):
                if server.returncode is not None:
                    raise RuntimeError(f"The server did not start:\n{said}")
                await asyncio.sleep(0.1)
            yield Server(re.findall(r"Oboete is at (\S+)", said)[0], psutil.Process(server.pid))
            if times := Path(log.name).read_text().count("Only the rules"):
                print(f"Beware: care fell back on its rules {times} times.", file=sys.stderr)
        finally:
            if server.returncode is None:
                server.terminate()
            await server.wait()


async def load(http: aiohttp.ClientSession, set_up: SetUp, conversations: int) -> None:
    """Each client holds so many conversations, one after another."""

    async def client(server: Server) -> None:
        for user in itertools.islice(set_up.visitors, conversations):
            saved = False
            async for seconds, answer in converse(http, server.url, user, script()):
                set_up.turns.append(seconds)
                saved |= (answer["say"] or "").startswith("Saved")
            if not saved:
                raise RuntimeError("A conversation saved nothing.")

    start, cpu = time.perf_counter(), set_up.cpu_so_far()
    await asyncio.gather(*map(client, set_up.servers * CLIENTS))
    set_up.seconds += time.perf_counter() - start
    set_up.cpu_seconds += set_up.cpu_so_far() - cpu


async def measure(sizes: list[int], rounds: int, conversations: int) -> list[SetUp]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        cluster = stack.enter_context(Cluster(**_STOCK))
        postgres = psutil.Process(int((cluster.data / "postmaster.pid").read_text().split()[0]))
        set_ups = []
        for users in sizes:
            file, url = (
                await stores.in_sqlite(folder, users),
                await stores.in_postgres(cluster, users),
            )
            async with asyncio.TaskGroup() as group:
                starts = [stack.enter_async_context(serving(db)) for db in (file, url, url)]
                started = [group.create_task(each) for each in starts]
            alone, *pair = (each.result() for each in started)
            in_file, in_url = (iter(random.sample(range(users), users)) for _ in range(2))
            set_ups += [
                SetUp("SQLite", users, [alone], None, in_file),
                SetUp("PostgreSQL", users, pair[:1], postgres, in_url),
                SetUp("PostgreSQL", users, pair, postgres, in_url),
            ]
        os.sync()  # Seeding must not be written out during a round.
        headers = {"Authorization": f"Bearer {TOKEN}"}
        http = await stack.enter_async_context(aiohttp.ClientSession(headers=headers))
        for each in set_ups:
            await load(http, SetUp("warm-up", 0, each.servers[-1:], None, each.visitors), 1)
        for each in set_ups * rounds:
            await load(http, each, conversations)
        return set_ups


def report(set_ups: list[SetUp]) -> bool:
    """Each is held against its store's first: the fewest users, on one server."""
    print("| Store | Users | Servers | Turns | A second | 99th percentile | CPU for each |")
    print("|---|---|---|---|---|---|---|")
    worst = 0.0
    for each in sorted(set_ups, key=lambda each: each.store):
        first = next(other for other in set_ups if other.store == each.store)
        ratios = [own / base for own, base in zip(each.figures, first.figures, strict=True)]
        cells = [
            f"{figure:.1f}{unit}" + ("" if each is first else f" ({ratio:.2f} ×)")
            for figure, unit, ratio in zip(each.figures, ("", " ms", " ms"), ratios, strict=True)
        ]
        head = each.store, f"{each.users:,}", len(each.servers), len(each.turns)
        print("|", " | ".join(map(str, (*head, *cells))), "|")
        worst = max(worst, ratios[-1])
    print(f"\nA turn's CPU time is at most {worst:.2f} × the first row's. The target is {TARGET}.")
    return worst <= TARGET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--conversations", type=int, default=3, help="of a client, in a round")
    given = parser.parse_args()
    if min(given.users) < CLIENTS * (3 * given.rounds * given.conversations + 2):
        parser.error("there are too few --users for each conversation to have its own")
    set_ups = asyncio.run(measure(given.users, given.rounds, given.conversations))
    sys.exit(0 if report(set_ups) else 1)


main()
