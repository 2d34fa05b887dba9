"""`oboete serve --no-calls` has no speech, and no chat model until the gateway is used."""

import os
import re
import subprocess
import sys

import pytest
import requests

from agent.chat.embedded import EmbeddedChat, EmbeddedModel
from agent.ends.text import TextService
from agent.models.library import Library
from agent.settings import Settings
from oboete_memory.models.embedding import EMBEDDING_MODEL
from tests.support.commands import oboete
from tests.support.data import TESTS
from tests.support.echo_service import until
from tests.support.scripted import ScriptedScorer

UNWANTED = ("faster_whisper", "piper", "onnxruntime", "webrtcvad", "xllamacpp", "agent.voice")


def test_without_a_token_it_says_what_is_missing(tmp_path):
    result = oboete("serve", "--no-calls", "--db", tmp_path / "db")
    assert result.exit_code == 2 and "OBOETE_GATEWAY_TOKEN" in result.stderr


async def test_the_chat_model_is_sent_for_at_the_gateways_first_use(tmp_path, monkeypatch):
    fetched = []

    async def fetch(model, progress):
        fetched.append(model.name)

    monkeypatch.setattr(EmbeddedModel, "fetch", fetch)
    monkeypatch.setattr(TextService.Loader, "scorer", lambda *_: ScriptedScorer())
    monkeypatch.setattr(TextService.Loader, "embedder", lambda *_: None)
    async with TextService.open(Settings(db=tmp_path / "db")) as service:
        await service.prepare("en")
        assert service.status("en").readiness.state == "ready"
        assert not service.backends.embedded("en")
        chat, _ = await service.partner("en")
        assert isinstance(chat, EmbeddedChat) and chat is (await service.partner("en"))[0]
        await until(lambda: fetched)
        assert fetched == [service.backends.model_name("en")]


@pytest.mark.slow
def test_the_example_in_the_docs_runs_on_the_sentence_model_alone(tmp_path):
    embedding = Library(Settings().models_dir).path(EMBEDDING_MODEL)
    (models := tmp_path / "models").mkdir()
    (models / embedding.name).symlink_to(embedding)
    env = os.environ | {"OBOETE_GATEWAY_TOKEN": "a-token", "OBOETE_MODELS_DIR": str(models)}
    main = f"import sys; sys.modules.update(dict.fromkeys({UNWANTED}))\n"
    main += "from agent.cli import main; main()"
    command = [sys.executable, "-c", main, "serve", "--no-calls", "--lang=en", "--port=0"]
    command += ["--db", tmp_path / "db"]
    page = (TESTS.parent / "docs/memory-routes.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)

    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            [url] = re.findall(r"http://[\w.]+:\d+", server.stderr.readline())
            assert server.stderr.readline().startswith("Ready")
            assert requests.get(f"{url}/healthz").status_code == 200
            example = example.replace("http://localhost:8765", url)
            output = subprocess.check_output([sys.executable, "-c", example], env=env, text=True)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert "Saved: you like jazz." in output and output.endswith('["jazz"])\n')
    assert [each.name for each in models.glob("*/")] == [embedding.name]
