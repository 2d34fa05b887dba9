"""Two tiers. A test is slow if it is marked `slow` or lies in tests/browser, and else fast.

A fast test finds no models, no browser, and no host but this one.
"""

import gc
import os
import socket
from ipaddress import ip_address

import pytest
from hypothesis.internal.conjecture import providers

import audio  # noqa: F401  (sets what onnxruntime and OpenMP read on import)
from tests.support.data import TESTS
from tests.support.hub import open_hub

collect_ignore = ["adapters"]  # They have an environment of their own: `make test-adapters`.

# The developer's own settings must not send a test's words anywhere, or touch real memory.
for name in list(os.environ):
    if name.startswith(("OBOETE_", "GEMINI_")) and name not in (
        "OBOETE_MODELS_DIR",
        "OBOETE_THREADS",
    ):
        del os.environ[name]

# Hypothesis draws on the literals of whichever modules are loaded, even when derandomised. A
# test's examples would then depend on the tests that ran before it.
providers._get_local_constants = providers.Constants


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(TESTS / "browser"):
            item.add_marker("slow")


def pytest_collection():
    gc.disable()  # Importing makes little garbage, and much for the collector to walk through.


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture(autouse=True)
def _keep_to_the_fast_tier(request, tmp_path_factory):
    if request.node.get_closest_marker("slow"):
        yield
        return

    trespasses = []

    def refuse(what):
        trespasses.append(what)
        raise OSError(f"A fast test can't use {what}.")

    def look_up(host, *arguments, real=socket.getaddrinfo, **options):
        if not _is_this_machine(host):
            refuse(host)
        return real(host, *arguments, **options)

    models = tmp_path_factory.getbasetemp() / "no-models"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OBOETE_MODELS_DIR", str(models))
        # Reading the system's authorities would take longer than most tests, for each client.
        patch.setenv("SSL_CERT_FILE", str(TESTS / "fixtures/authority.pem"))
        patch.setattr(socket, "getaddrinfo", look_up)
        patch.setattr("tests.support.browser.find_chromium", lambda: refuse("Chromium"))
        yield
    assert not trespasses, "Mark this test `slow`."
    assert not list(models.glob("*/")), "This test fetched a model. Mark it `slow`."


@pytest.fixture
def hub(monkeypatch):
    with open_hub(b"") as hub:
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub.url)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield hub


def _is_this_machine(host):
    host = os.fsdecode(host or "localhost")
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
