"""Every setting. The option `--some-name` is also the variable `OBOETE_SOME_NAME`."""

import locale
import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainValidator, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from agent.choices import AnyCase, Region
from agent.paths import memory_location
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.models.folder import models_folder
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.store.location import Location, locate


def system_language() -> Lang:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return name[:2].lower() if name[:2].lower() in LANGUAGES else "en"


def _policy(given: Policy | Path | str) -> Policy:
    return given if isinstance(given, Policy) else Policy.load(given)


class BotLimits(BaseModel):
    """Of the gateway and the memory routes. docs/settings.md says how they were sized."""

    max_conversations: int = Field(default=5000, ge=1)
    max_requests: int = Field(default=500, ge=1)  # a second
    max_replies: int = Field(default=16, ge=1)  # of the gateway, under way
    max_turns: int = Field(default=256, ge=1)  # of the memory routes, under way


class Settings(BaseSettings, BotLimits):
    model_config = SettingsConfigDict(
        env_prefix="OBOETE_", env_ignore_empty=True, populate_by_name=True, frozen=True
    )

    lang: AnyCase[Lang] = Field(default_factory=system_language)
    db: Annotated[Location, NoDecode, PlainValidator(locate)] = Field(
        default_factory=memory_location
    )
    policy: Annotated[Policy, NoDecode, PlainValidator(_policy)] = DEFAULT
    persona: Path | None = None
    patience: float = Field(default=0, ge=0, le=3)  # seconds more for a pause in a call
    region: Region | None = None
    helplines: Path | None = None

    models_dir: Path = Field(default_factory=models_folder)
    stt_model: str | None = None
    voice: str | None = None
    device: AnyCase[Literal["cpu", "cuda"]] = "cpu"
    threads: int | None = Field(default=None, ge=1)

    chat: AnyCase[Literal["embedded", "listener", "gemini", "openai"]] | None = None
    chat_model: str | None = None
    extractor: AnyCase[Literal["rules", "model", "gemini", "openai"]] | None = None
    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_timeout: float = Field(default=4, gt=0, le=60)  # seconds that a remote model may stall
    gemini_api_key: SecretStr | None = Field(default=None, validation_alias="GEMINI_API_KEY")
    gemini_model: str | None = Field(default=None, validation_alias="GEMINI_MODEL")

    host: str = "127.0.0.1"
    port: int = Field(default=8765, ge=0, le=65535)
    no_browser: bool = False
    no_calls: bool = False
    ice_address: str | None = None
    public_url: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    stun_url: str | None = None
    turn_url: str | None = None
    turn_secret: SecretStr | None = None
    max_calls: int | None = Field(default=None, ge=1)
    server_id: str | None = Field(default=None, pattern=r"^[a-z0-9-]{1,32}$")
    gateway_token: SecretStr | None = None
