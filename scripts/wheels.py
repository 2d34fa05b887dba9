"""Print on which platforms the dependencies resolve to published wheels. It installs nothing.

It fails if `make_venv` expects anything else of a platform.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from itertools import groupby
from tempfile import TemporaryDirectory
from typing import NamedTuple

from uv import find_uv_bin

from scripts.make_venv import Python, obstacle

MINORS = range(11, 16)
APP = ("pyproject.toml", "--constraint", "constraints.txt")
LIBRARY = ("memory/pyproject.toml",)
PROJECTS = {
    "Oboete": APP,
    "The library": LIBRARY,
    "With its extras": (*LIBRARY, "--all-extras"),
}


class Platform(NamedTuple):
    target: str  # as uv names it
    system: str
    processor: str
    version: str = ""


PLATFORMS = {
    **{
        f"Linux {name}, {libc}": Platform(f"{processor}-{target}", "linux", processor, version)
        for name, processor in [("x86-64", "x86_64"), ("Arm", "aarch64")]
        for libc, target, version in [
            ("glibc 2.39", "manylinux_2_39", "2.39"),
            ("glibc 2.28", "manylinux_2_28", "2.28"),
            ("glibc 2.17", "manylinux_2_17", "2.17"),
            ("musl", "unknown-linux-musl", ""),
        ]
    },
    **{
        f"macOS {version}, {name}": Platform(target, "darwin", processor, f"{version}.0")
        for name, target, processor in [
            ("Arm", "aarch64-apple-darwin", "arm64"),
            ("Intel", "x86_64-apple-darwin", "x86_64"),
        ]
        for version in (15, 14, 13, 12)
    },
    "Windows x64": Platform("x86_64-pc-windows-msvc", "win32", "amd64"),
    "Windows Arm": Platform("aarch64-pc-windows-msvc", "win32", "arm64"),
}


def resolves(project: Iterable[str], platform: Platform, minor: int, cache: str) -> bool:
    command = [find_uv_bin(), "pip", "compile", *project, "--only-binary", ":all:"]
    command += ["--python-platform", platform.target, "--python-version", f"3.{minor}"]
    command += ["--python", sys.executable, "--cache-dir", cache]
    macos = {"MACOSX_DEPLOYMENT_TARGET": platform.version} if platform.system == "darwin" else {}
    for mode in ("--offline", "--no-offline"):  # The index is asked only for what is new.
        result = subprocess.run([*command, mode], env=os.environ | macos, capture_output=True)
        complaint = result.stderr.decode()
        if not result.returncode:
            return True
        if "No solution found" in complaint and "network" not in complaint.lower():
            return False
    sys.exit(complaint)


def spans(minors: list[int]) -> str:
    runs = [list(run) for works, run in groupby(MINORS, minors.__contains__) if works]
    return ", ".join("–".join(f"3.{end}" for end in sorted({run[0], run[-1]})) for run in runs)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(cache: str) -> str | None:
    print_row("Platform", *PROJECTS)
    print("|---" * (len(PROJECTS) + 1) + "|")
    mistaken = []
    for name, platform in PLATFORMS.items():
        found = {
            project: [minor for minor in MINORS if resolves(project, platform, minor, cache)]
            for project in PROJECTS.values()
        }
        print_row(name, *(spans(minors) or "No" for minors in found.values()))
        machine = platform.system, platform.processor, platform.version
        if found[APP] != [minor for minor in MINORS if not obstacle(Python(minor, *machine))]:
            mistaken.append(name)
    return f"scripts/make_venv.py is wrong about {'; '.join(mistaken)}." if mistaken else None


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sys.exit(print_table(folder))
