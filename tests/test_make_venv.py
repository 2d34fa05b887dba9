"""`make run` picks a Python that works, or names the cause."""

import sys
import tomllib
from pathlib import Path

import pytest

from oboete_memory.store.sqlite.connection import OLDEST_SQLITE
from scripts import make_venv
from scripts.make_venv import Python, obstacle

LINUX = Python(12, "linux", "x86_64", "2.36")
MAC = Python(14, "darwin", "arm64", "14.0")


@pytest.mark.parametrize(
    "python",
    [
        LINUX,
        LINUX._replace(minor=14, processor="aarch64", system_version="2.28", sqlite="3.35.0"),
        MAC,
        MAC._replace(minor=13, processor="x86_64", system_version="13.7.1"),
        Python(11, "win32", "amd64"),
    ],
)
def test_what_will_do(python):
    assert obstacle(python) is None


@pytest.mark.parametrize(
    ("python", "cause"),
    [
        (LINUX._replace(minor=9), "3.11 to 3.14, and this is 3.9"),
        (LINUX._replace(minor=15), "not built for 3.15"),
        (LINUX._replace(minor=9, system_version="2.9"), "has glibc 2.9"),
        (LINUX._replace(system_version=""), "musl"),
        (LINUX._replace(processor="armv7l"), "armv7l"),
        (LINUX._replace(system="freebsd14"), "freebsd"),
        (LINUX._replace(sqlite="3.34.1"), "SQLite 3.35 or newer, not 3.34.1"),
        (LINUX._replace(is_standard=False), "64-bit CPython"),
        (LINUX._replace(has_pip=False), "python3.12-venv"),
        (MAC._replace(system_version="13.6"), "3.11 to 3.13"),
        (MAC._replace(processor="x86_64"), "3.14 on this Mac"),
        (MAC._replace(system_version="12.7"), "macOS 13 or newer"),
        (Python(13, "win32", "arm64"), "x64 Python"),
    ],
)
def test_what_will_not_and_why(python, cause):
    assert cause in obstacle(python)


def test_the_limits_are_those_of_the_package_and_the_store():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    oldest, beyond = make_venv.OLDEST_PYTHON, make_venv.NEWEST_PYTHON + 1
    assert project["requires-python"] == f">=3.{oldest},<3.{beyond}"
    assert make_venv.OLDEST_SQLITE == OLDEST_SQLITE


def pretend(python):
    """A command that describes itself so, and leaves a note when it is asked for a venv."""
    script = f"""
import json, sys
print(json.dumps({[*python]})) if "--describe" in sys.argv else open("made-by-{python.minor}", "w")
"""
    return [sys.executable, "-c", script]


def test_the_first_python_that_works_makes_the_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unfit = [pretend(LINUX._replace(minor=15)), ["no-such-python"]]
    assert "not built for 3.15" in make_venv.make_venv(unfit)
    assert make_venv.make_venv([*unfit, pretend(LINUX), pretend(MAC)]) is None
    assert [path.name for path in tmp_path.iterdir()] == ["made-by-12"]
