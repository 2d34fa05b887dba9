"""Make .venv with a Python that Oboete can be installed on, or say why there is none.

    python3 scripts/make_venv.py [PYTHON]

This runs before anything is installed, so it keeps to Python 3.7 and its standard library.
"""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# `make platforms` checks these against the published wheels.
OLDEST_PYTHON, NEWEST_PYTHON = 11, 14
NEWEST_PYTHON_ON_OLDER_MACS = 13
OLDEST_GLIBC = (2, 28)
OLDEST_MACOS = 13
OLDEST_SQLITE = (3, 35)

PLATFORMS = {
    "linux": ("x86_64", "aarch64"),
    "darwin": ("x86_64", "arm64"),
    "win32": ("amd64",),
}
VENV = Path(".venv")
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


class Python(NamedTuple):
    minor: int
    system: str
    processor: str
    system_version: str = ""  # of macOS, or of glibc
    sqlite: str = "3.35"
    is_standard: bool = True  # 64-bit CPython with the GIL
    has_pip: bool = True


def this_python() -> Python:
    try:
        from sqlite3 import sqlite_version
    except ImportError:
        sqlite_version = ""
    libc, libc_version = platform.libc_ver()
    return Python(
        minor=sys.version_info[1],
        system=sys.platform,
        # Windows on Arm reports its own processor even to a Python that it emulates.
        processor=sysconfig.get_platform()[4:] if os.name == "nt" else platform.machine(),
        system_version=libc_version if libc == "glibc" else platform.mac_ver()[0],
        sqlite=sqlite_version,
        is_standard=sys.implementation.name == "cpython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED"),
        has_pip=bool(
            find_spec("ensurepip") or (sys.prefix != sys.base_prefix and find_spec("pip"))
        ),
    )


def obstacle(python: Python) -> str | None:
    """Why Oboete can't be installed on it, in one sentence."""
    return _in_the_system(python) or _in_the_interpreter(python)


def _in_the_system(python: Python) -> str | None:
    version = _numbers(python.system_version)
    if (python.system, python.processor) == ("win32", "arm64"):
        return "Oboete's voices are not built for Windows on Arm, so it needs an x64 Python there."
    if python.processor not in PLATFORMS.get(python.system, ()):
        return f"Oboete's speech libraries are not built for {python.system} on {python.processor}."
    if python.system == "linux" and version < OLDEST_GLIBC:
        found = f"glibc {python.system_version}" if version else "another C library, such as musl"
        return f"onnxruntime needs glibc {_dotted(OLDEST_GLIBC)} or newer, and this has {found}."
    if python.system == "darwin" and version < (OLDEST_MACOS,):
        return f"onnxruntime needs macOS {OLDEST_MACOS} or newer, not {python.system_version}."
    return None


def _in_the_interpreter(python: Python) -> str | None:
    is_older_mac = python.system == "darwin" and (
        python.processor == "x86_64" or _numbers(python.system_version) < (14,)
    )
    newest = NEWEST_PYTHON_ON_OLDER_MACS if is_older_mac else NEWEST_PYTHON
    wanted = f"Oboete needs Python 3.{OLDEST_PYTHON} to 3.{newest}"
    if python.minor < OLDEST_PYTHON:
        return f"{wanted}, and this is 3.{python.minor}."
    if python.minor > newest:
        where = " on this Mac" if is_older_mac else ""
        return f"{wanted}, since onnxruntime is not built for 3.{python.minor}{where}."
    if not python.is_standard:
        return f"{wanted} in its usual build: 64-bit CPython, and not the free-threaded one."
    if _numbers(python.sqlite) < OLDEST_SQLITE:
        found = python.sqlite or "none"
        return f"Oboete needs a Python with SQLite {_dotted(OLDEST_SQLITE)} or newer, not {found}."
    if not python.has_pip:
        return f"This Python needs the package python3.{python.minor}-venv to make an environment."
    return None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def fault_of(command: list[str]) -> str | None:
    # Or macOS tells a Python that was built long ago that it is 10.16.
    environment = {**os.environ, "SYSTEM_VERSION_COMPAT": "0"}
    try:
        described = subprocess.check_output(
            [*command, __file__, "--describe"], env=environment, stderr=subprocess.DEVNULL
        )
        return obstacle(Python(*json.loads(described)))
    except (OSError, subprocess.CalledProcessError, ValueError):
        return f"{' '.join(command)} is not a Python that Oboete can use, or is not there."


def usual_pythons() -> list[list[str]]:
    versions = [f"3.{minor}" for minor in range(OLDEST_PYTHON, NEWEST_PYTHON + 1)]
    others = [["py", f"-{each}"] if os.name == "nt" else [f"python{each}"] for each in versions]
    return [[sys.executable], *others]


def make_venv(candidates: list[list[str]]) -> str | None:
    """With the first that will do. Returns what is wrong, if anything."""
    if VENV_PYTHON.exists():
        fault = fault_of([str(VENV_PYTHON)])
        return fault and f"{fault} Delete {VENV}, which was made with that Python, and try again."
    for command in candidates:
        if not fault_of(command):
            failed = subprocess.call([*command, "-m", "venv", str(VENV)])
            return f"{' '.join(command)} could not make {VENV}." if failed else None
    return f"{fault_of(candidates[0])} See docs/install.md."


if __name__ == "__main__":
    if sys.argv[1:] == ["--describe"]:
        print(json.dumps(this_python()))
    else:
        sys.exit(make_venv([sys.argv[1:]] if sys.argv[1:] else usual_pythons()))
