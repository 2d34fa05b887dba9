"""Two machines on one cable, made of network namespaces. Nothing else can be reached from them."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class Machine:
    name: str
    address: str

    def command(self, *words):
        return ["ip", "netns", "exec", self.name, *map(str, words)]

    def ip(self, arguments):
        subprocess.run(["ip", "-netns", self.name, *arguments.split()], check=True)

    @contextmanager
    def running(self, *words, **options):
        with subprocess.Popen(self.command(*words), **options) as process:
            try:
                yield process
            finally:
                process.kill()


def give_up(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            give_up(f"{program} is not on PATH")


@contextmanager
def two_machines():
    require("ip")
    machines = [Machine(f"oboete-{os.getpid()}-{n}", f"10.77.0.{n}") for n in (1, 2)]
    with ExitStack() as stack:
        for machine in machines:
            if subprocess.run(["ip", "netns", "add", machine.name], check=False).returncode:
                give_up("making a network namespace needs root")
            stack.callback(subprocess.run, ["ip", "netns", "delete", machine.name], check=True)
        machines[0].ip(f"link add cable type veth peer name cable netns {machines[1].name}")
        for machine in machines:
            machine.ip(f"address add {machine.address}/24 dev cable")
            machine.ip("link set cable up")
            machine.ip("link set lo up")
        yield machines
