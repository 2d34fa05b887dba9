"""Conversations in text with the keyless defaults, and the real models behind them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from agent.conversation.conversation import Conversation
from agent.ends.calls import CallService
from agent.settings import Settings
from oboete_memory.lang import Lang
from tests.support.talking import Talk


@asynccontextmanager
async def keyless(lang: Lang, listener: bool) -> AsyncIterator[CallService]:
    with TemporaryDirectory() as folder:
        db = Path(folder, "memory.sqlite3")
        settings = Settings(db=db, chat="listener" if listener else "embedded", extractor="rules")
        async with CallService.open(settings) as service:
            await service.prepare(lang)
            if not listener and service.status(lang).chat.model == "listener":
                raise SystemExit(f"Run `oboete models fetch --lang {lang}` first.")
            yield service


@asynccontextmanager
async def conversation(service: CallService, lang: Lang) -> AsyncIterator[Talk]:
    engines = await service.engines(lang)
    async with Conversation.open(service.memory, service.care, uuid4().hex, lang) as opened:
        talk = Talk(opened, engines.chat, engines.persona)
        await talk.say("")
        yield talk
