import asyncio
import shutil
import threading

import pytest
from filelock import FileLock

from agent.models.library import Library
from oboete_memory import Memory, ModelError, SentenceEmbedder
from oboete_memory.models.embedding import EMBEDDING_MODEL
from oboete_memory.models.folder import models_folder
from tests.support.rig import loader


async def test_files_that_are_not_the_pinned_ones_are_refused(tmp_path, hub, caplog):
    hub.content = b" " * 645
    with pytest.raises(ModelError, match="does not match its checksum") as failure:
        await SentenceEmbedder.load(tmp_path)
    assert "`oboete" not in str(failure.value)  # The library comes without that command.
    assert "Downloading the sentence model (485 MB)" in caplog.text
    assert not Library(tmp_path).has(EMBEDDING_MODEL)
    assert all("/resolve/" in path for path in hub.paths)


async def test_cancelling_ends_a_stalled_download(tmp_path, hub):
    hub.content = None
    loading = asyncio.create_task(SentenceEmbedder.load(tmp_path))
    assert await asyncio.to_thread(hub.stalled.wait, 30)
    loading.cancel()
    lock = FileLock(tmp_path / f"{EMBEDDING_MODEL}.lock", timeout=5, thread_local=False)
    with await asyncio.to_thread(lock.acquire):
        assert loading.cancelled()
    [abandoned] = [thread for thread in threading.enumerate() if thread.name == "download"]
    hub.content = b"too late"
    hub.dropping.set()
    await asyncio.to_thread(abandoned.join, 10)
    assert not abandoned.is_alive()


@pytest.mark.slow
async def test_the_library_uses_the_model_that_oboete_installed(tmp_path, request):
    theirs = loader().embedder().embed(["hiking"])
    hub = request.getfixturevalue("hub")
    embedder = await SentenceEmbedder.load()
    assert (embedder.embed(["hiking"]) == theirs).all() and not hub.paths
    async with Memory.open(tmp_path / "memory.sqlite3", embedder=embedder) as memory:
        # By letters alone, the listed word would be enough to refuse it.
        assert await memory.add("me", "about_me", "I'm a pharmacist", "en")


@pytest.mark.slow
async def test_a_damaged_model_is_never_used(tmp_path, request):
    home = Library(models_folder()).path(EMBEDDING_MODEL)
    with (shutil.copytree(home, tmp_path / home.name) / "model.bin").open("r+b") as weights:
        weights.seek(10**6)
        weights.write(bytes(100))
    request.getfixturevalue("hub")
    with pytest.raises(ModelError, match="is damaged"):
        await SentenceEmbedder.load(tmp_path)
