"""Try each part of Oboete for real, and say what was found."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from datetime import datetime
from difflib import SequenceMatcher
from pathlib import Path

from pydantic import BaseModel

from agent.chat.backends import Backends, BadBackend, open_backends
from agent.chat.model import ChatError, Prompt, Utterance
from agent.conversation.care.helplines import Helplines
from agent.lang import language
from agent.models.library import ModelError, Progress
from agent.settings import Settings
from agent.toml_file import BadFile
from agent.voice.engines import EngineLoader, Engines
from audio.pcm import HEARING_RATE, SPEAKING_RATE, resample
from audio.stt.dictation import dictate
from audio.worker import Worker
from oboete_memory.extract.extractor import ExtractionError
from oboete_memory.lang import Lang
from oboete_memory.models.embedding import EMBEDDING_MODEL
from oboete_memory.profile import Profile
from oboete_memory.reading import Reading
from oboete_memory.store import StoreError
from oboete_memory.store.transactions import SqlStore


class Finding(BaseModel):
    check: str
    ok: bool
    detail: str


async def checkup(settings: Settings, progress: Progress) -> AsyncIterator[Finding]:
    lang = settings.lang
    yield await _memory(settings)
    try:
        with Worker() as worker:
            async with open_backends(settings) as backends:
                loader = EngineLoader(settings, worker)
                listed = []
                for name in [*loader.needs(lang, backends), EMBEDDING_MODEL]:
                    repaired = await asyncio.to_thread(loader.library.repair, name, progress)
                    listed.append(f"{name} (damaged, now repaired)" if repaired else name)
                if chat_model := backends.model_name(lang):
                    try:
                        await asyncio.to_thread(loader.repair_chat_model, chat_model, progress)
                    except ModelError as error:
                        backends.notes.append(str(error))
                engines = await asyncio.to_thread(loader.build, lang, backends)
                detail = f"{', '.join(listed)}, in {settings.models_dir}"
                yield Finding(check="models", ok=True, detail=detail)
                yield await _speech(engines, lang)
                yield await _care(settings, loader)
                yield await _chat(engines, backends, lang)
                yield await _extractor(backends, lang)
    except ModelError as error:
        yield Finding(check="models", ok=False, detail=str(error))
    except (BadBackend, BadFile) as error:
        yield Finding(check="settings", ok=False, detail=str(error))


async def _memory(settings: Settings) -> Finding:
    try:
        async with SqlStore.open(settings.db, create=False):
            missing = isinstance(settings.db, Path) and not settings.db.exists()
            state = "will be made at the first call" if missing else "is sound"
    except StoreError as error:
        return Finding(check="memory", ok=False, detail=str(error))
    engine = f" (SQLite {sqlite3.sqlite_version})" if isinstance(settings.db, Path) else ""
    return Finding(check="memory", ok=True, detail=f"{settings.db} {state}{engine}")


async def _speech(engines: Engines, lang: Lang) -> Finding:
    said = language(lang).sample
    sound = resample(engines.voice.synthesise(said), SPEAKING_RATE, HEARING_RATE)
    heard = await dictate(engines.recognisers, lang, sound)
    ok = SequenceMatcher(None, said.lower(), heard.lower()).ratio() > 0.7
    advice = "" if ok else ". Try a larger --stt-model, or a --voice of this language."
    return Finding(check="speech", ok=ok, detail=f"said “{said}” and heard “{heard}”{advice}")


async def _care(settings: Settings, loader: EngineLoader) -> Finding:
    await asyncio.to_thread(loader.scorer)
    words = language(settings.lang).care
    to = Helplines.load(settings.helplines).referral(settings.region, words.likeliest_region)
    lines = ", ".join(f"{line.name} ({line.number})" for line in to.helplines) or to.directory
    return Finding(check="care", ok=True, detail=f"unless a caller's region is known: {lines}")


async def _chat(engines: Engines, backends: Backends, lang: Lang) -> Finding:
    await backends.check()
    history = (Utterance("user", language(lang).sample),)
    prompt = Prompt(lang, engines.persona, Profile(), history, datetime.now().astimezone())
    try:
        reply = "".join([chunk async for chunk in engines.chat.reply(prompt)]).strip()
    except ChatError as error:
        return Finding(check="chat", ok=False, detail=str(error))
    if (model := backends.embedded(lang)) and model.arrival.state == "failed":
        backends.notes.append(model.arrival.detail)
    answered = f"{backends.describe_chat(lang).model} answered “{reply}”"
    return Finding(check="chat", ok=True, detail=" ".join([answered, *backends.notes]))


async def _extractor(backends: Backends, lang: Lang) -> Finding:
    model = backends.describe_extractor(lang).model
    try:
        items = (await backends.extractor.extract(Reading(language(lang).sample, lang))).items
        problem = "found nothing in a plain wish"
    except ExtractionError as error:
        items, problem = [], f"failed ({error.reason})"
    if items:
        detail = f"{model} proposed {items[0].key} = {items[0].value}"
    else:
        detail = f"{model} {problem}. Try another model, or --extractor rules."
    return Finding(check="extractor", ok=bool(items), detail=detail)
