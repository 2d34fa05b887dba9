"""Choosing, from the settings, what chats and what extracts. A vendor's SDK loads only if used."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import SecretStr

from agent.chat.embedded import EmbeddedChat, EmbeddedExtractor, EmbeddedModel
from agent.chat.listener import Listener
from agent.chat.llama import Llama
from agent.chat.local import LocalChat
from agent.chat.model import ChatError, ChatModel
from agent.chat.persona import load_persona
from agent.chat.remote import RemoteModel
from agent.chat.vendor import Vendor
from agent.lang import language
from agent.models.library import Library
from agent.settings import Settings
from audio.worker import Worker
from oboete_memory.extract.extractor import (
    ExtractionError,
    ModelExtractor,
    PreferenceExtractor,
    instruction,
)
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Embedder

VendorName = Literal["openai", "gemini"]


class Backend(NamedTuple):
    """One side's model."""

    kind: Literal["embedded", "gemini", "openai"]
    model: str
    host: str | None = None  # where words go; None when they stay in this process
    problem: str | None = None  # what start-up found wrong, and what to do


class BadBackend(Exception):
    """The settings ask for a backend that they do not describe. The message says what to set."""


@dataclass(frozen=True)
class _Remote:
    kind: VendorName
    model: RemoteModel

    def describe(self) -> Backend:
        vendor = self.model.vendor
        return Backend(
            kind=self.kind, model=vendor.model, host=vendor.host, problem=self.model.problem
        )

    async def ask_json(self, instruction: str, text: str, schema: dict[str, Any]) -> str:
        try:
            return await self.model.ask_json(instruction, text, schema)
        except ChatError as error:
            raise ExtractionError(error.reason) from None


class Backends:
    def __init__(
        self, settings: Settings, chat: _Remote | None, extraction: _Remote | None, notes: list[str]
    ) -> None:
        self._settings = settings
        self._chat = chat
        self._extraction = extraction
        self._embedded: dict[str, EmbeddedModel] = {}  # by name: languages may share one
        self.notes = notes  # what start-up should say
        self.extractor: PreferenceExtractor = RuleExtractor()
        if extraction:
            self.extractor = ModelExtractor(extraction.ask_json)
        elif settings.extractor == "model":
            self.extractor = EmbeddedExtractor(self.embedded)

    def describe_chat(self, lang: Lang) -> Backend:
        if self._chat:
            return self._chat.describe()
        model = self.embedded(lang)
        answers = model and model.chat and self._settings.chat != "listener"
        return Backend(kind="embedded", model=model.label if model and answers else "listener")

    def describe_extractor(self, lang: Lang) -> Backend:
        if self._extraction:
            return self._extraction.describe()
        model = self.embedded(lang) if self._settings.extractor == "model" else None
        return Backend(kind="embedded", model=model.label if model and model.chat else "rules")

    async def check(self) -> list[str]:
        """Try each remote model, which also warms it. Returns what is wrong, and what to do."""
        models = {remote.model for remote in (self._chat, self._extraction) if remote}
        await asyncio.gather(*(model.check() for model in models))
        return sorted(model.problem for model in models if model.problem)

    def model_name(self, lang: Lang) -> str | None:
        """The model that is to run on llama.cpp, if one is."""
        settings = self._settings
        chats = not self._chat and settings.chat != "listener"
        if chats or settings.extractor == "model":
            return settings.chat_model or language(lang).chat_model
        return None

    def embedded(self, lang: Lang) -> EmbeddedModel | None:
        return self._embedded.get(self.model_name(lang) or "")

    def expect_embedded(
        self, lang: Lang, library: Library, worker: Worker, threads: int
    ) -> EmbeddedModel | None:
        def load(file: Path) -> LocalChat:
            persona = load_persona(self._settings.persona, lang)
            chat = LocalChat(Llama(file, worker, threads), persona, lang)
            if self._settings.extractor == "model":
                chat.prepare_to_extract(instruction(self._settings.policy))
            return chat

        if name := self.model_name(lang):
            self._embedded.setdefault(name, EmbeddedModel(name, library, load))
        return self.embedded(lang)

    def chat(self, lang: Lang, embedder: Embedder | None) -> ChatModel:
        """This blocks."""
        if self._chat:
            return self._chat.model
        listener, model = Listener(lang, embedder), self.embedded(lang)
        return (
            EmbeddedChat(model, listener)
            if model and self._settings.chat != "listener"
            else listener
        )


@asynccontextmanager
async def open_backends(settings: Settings) -> AsyncIterator[Backends]:
    """Raises BadBackend. Nothing is sent anywhere until a model is checked or used."""
    chat, extraction, notes = _choose(settings)
    async with AsyncExitStack() as stack:
        remotes: dict[VendorName | None, _Remote] = {}
        for name in (chat, extraction):
            if name and name not in remotes:
                model = RemoteModel(_vendor(name, settings), settings.llm_timeout)
                stack.push_async_callback(model.close)
                remotes[name] = _Remote(name, model)
        for purpose, name in (("replies", chat), ("finding preferences", extraction)):
            if name:
                vendor = remotes[name].model.vendor
                notes.append(f"Your words go to {vendor.host} ({vendor.model}) for {purpose}.")
        yield Backends(settings, remotes.get(chat), remotes.get(extraction), notes)


def _choose(settings: Settings) -> tuple[VendorName | None, VendorName | None, list[str]]:
    """The vendors for chat and for extraction (None is embedded), and what to tell the user."""
    required: dict[VendorName, dict[str, object]] = {
        "openai": {"OBOETE_LLM_URL": settings.llm_url, "OBOETE_LLM_MODEL": settings.llm_model},
        "gemini": {
            "GEMINI_API_KEY": settings.gemini_api_key,
            "GEMINI_MODEL": settings.gemini_model,
        },
    }
    missing = {
        name: [variable for variable, value in variables.items() if not value]
        for name, variables in required.items()
    }
    default = next((name for name in required if not missing[name]), None)

    def side(option: str, choice: str | None) -> VendorName | None:
        if choice is None:
            return default
        name = next((name for name in required if name == choice), None)
        if name and missing[name]:
            raise BadBackend(f"--{option} {name} needs {' and '.join(missing[name])}.")
        return name

    notes = [
        f"{given} is set but {missing[name][0]} is not, so nothing is sent to that model."
        for name, variables in required.items()
        for given in variables
        if missing[name] and given not in missing[name]
    ]
    chat = settings.chat or ("embedded" if settings.chat_model else None)
    return side("chat", chat), side("extractor", settings.extractor), notes


def _vendor(name: VendorName, settings: Settings) -> Vendor:
    if name == "gemini":
        from agent.chat.gemini import Gemini

        return Gemini(str(settings.gemini_model), _key("GEMINI_API_KEY", settings.gemini_api_key))

    from agent.chat.openai_compatible import OpenAICompatible

    key = _key("OBOETE_LLM_KEY", settings.llm_key)
    return OpenAICompatible(_url(str(settings.llm_url)), str(settings.llm_model), key)


def _key(variable: str, secret: SecretStr | None) -> str:
    key = secret.get_secret_value().strip() if secret else ""
    if not (key.isascii() and key.isprintable()) or (secret and not key):
        raise BadBackend(f"{variable} holds characters that no key has. Copy it again.")
    return key


def _url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            if "@" in parts.netloc:
                raise BadBackend("OBOETE_LLM_URL cannot hold a password: use OBOETE_LLM_KEY.")
            return parts.geturl()
    except ValueError:
        pass
    raise BadBackend("OBOETE_LLM_URL must be an address such as http://localhost:11434/v1.")
