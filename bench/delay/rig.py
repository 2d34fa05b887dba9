"""Puts a server, the stand-in chat model and a caller together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from audio.pcm import Pcm
from bench.delay import servers
from bench.delay.script import (
    FIRST_TOKEN_SECONDS,
    REPLIES,
    TOKEN_SECONDS,
    Replies,
    short_sentences,
)
from bench.delay.talk import Turn, call
from oboete_memory.extract.extractor import Extraction, Item
from oboete_memory.lang import Lang
from oboete_memory.preferences import OWNER
from oboete_memory.reading import Reading
from oboete_memory.service import Memory
from tests.support.standins import OpenAIStandIn

Name = Literal["Oboete", "Pipecat"]


@dataclass(frozen=True)
class Setup:
    name: Name = "Oboete"
    lang: Lang = "en"
    whisper: str | None = "base"  # None leaves the models to the server
    keyless: bool = False
    extraction_seconds: float = 0
    saved_preferences: int = 0
    max_calls: int = 1
    checkout: Path | None = None  # of another version, to run in place of this one


@dataclass(frozen=True)
class Conversation:
    turns: list[Turn]
    cpu_seconds: float
    server: servers.Server


@asynccontextmanager
async def running(setup: Setup, replies: Replies) -> AsyncIterator[servers.Server]:
    stand_in = OpenAIStandIn(
        reply=replies,
        first_token_delay=FIRST_TOKEN_SECONDS,
        token_delay=TOKEN_SECONDS,
        extraction_delay=setup.extraction_seconds,
    )
    with TemporaryDirectory() as folder:
        db = Path(folder) / "memory.sqlite3"
        if setup.checkout:  # Its memory file may have another format.
            token = servers.add_user(db, setup.checkout)
        else:
            token = await _enrol_owner(db, setup.saved_preferences)
        async with stand_in, _launch(setup, db, token, stand_in.environment) as server:
            yield server


async def converse(setup: Setup, clips: Sequence[Pcm]) -> Conversation:
    """One call to a fresh server. A first turn warms it up and is not counted."""
    replies = Replies(REPLIES[setup.lang], turn=-1)
    async with (
        running(setup, replies) as server,
        call(server, None if setup.keyless else replies) as talker,
    ):
        await talker.take_turns(short_sentences(setup.lang, 4)[-1:])
        before = server.cpu_seconds()
        turns = await talker.take_turns(clips)
        return Conversation(turns, server.cpu_seconds() - before, server)


def _launch(setup: Setup, db: Path, token: str, environment: dict[str, str]) -> servers.Launch:
    if setup.name == "Pipecat":
        assert setup.whisper
        return servers.pipecat(environment, setup.whisper)
    options = ["--lang", setup.lang, "--max-calls", str(setup.max_calls)]
    if setup.whisper:
        options += ["--stt-model", setup.whisper, "--voice", servers.VOICE]
    environment = {} if setup.keyless else environment
    return servers.oboete(db, token, environment | servers.source_in(setup.checkout), *options)


class _EverythingIsATopic:
    async def extract(self, turn: Reading) -> Extraction:
        item = Item(key="favorite_topic", value=turn.text, evidence=turn.text, sensitive=False)
        return Extraction(items=[item])


async def _enrol_owner(db: Path, topics: int) -> str:
    """The token of an owner who has saved so many topics."""
    async with Memory.open(db, _EverythingIsATopic()) as memory:
        for n in range(topics):
            outcome = await memory.propose(OWNER, f"turn-{n}", f"hobby {n}", "en")
            await memory.accept(OWNER, outcome.proposed[0].candidate_id)
        return await memory.accounts.add_user(OWNER)
