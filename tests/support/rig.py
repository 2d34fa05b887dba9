"""The real agent on a headless line, by default with real speech models."""

import json
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from agent.chat.backends import open_backends
from agent.ends.calls import CallService
from agent.ends.headless import HeadlessLine
from agent.settings import Settings
from agent.voice.engines import EngineLoader
from audio.files import read_audio
from audio.pcm import Pcm
from audio.stt.reader import Recognisers
from audio.tts.voices import Voice
from audio.worker import Worker
from oboete_memory.lang import Lang
from oboete_memory.service import Memory
from tests.support.standins import OpenAIStandIn
from web.protocol.call import Caller

LANGS: tuple[Lang, ...] = ("en", "ja")

Row = tuple[str, str, str]
"""What was measured, in which language, and the figure."""

LONG_REPLY: dict[Lang, str] = {
    "en": "Once there was a lighthouse keeper. He kept a goat for company. It ate all his maps.",
    "ja": "昔、灯台守がいました。彼はヤギと暮らしていました。ヤギは地図を全部食べました。",
}


class _Rehearsed(Voice):
    """A voice that synthesises each text once: these calls say the same few, hundreds of times."""

    def __init__(self, voice: Voice) -> None:
        self._once = lru_cache(maxsize=64)(voice.synthesise)

    def synthesise(self, text: str, speed: float = 1.0) -> Pcm:
        return self._once(text, speed)


class _Loader(EngineLoader):
    def _warm_speech(self, lang: Lang) -> tuple[Recognisers, Voice]:
        recognisers, voice = super()._warm_speech(lang)
        return recognisers, _Rehearsed(voice)


@cache
def loader() -> EngineLoader:
    return _Loader(Settings(), Worker())


@cache
def spoken(text: str, lang: Lang) -> Pcm:
    return loader().speak_as_caller([text], lang)[text]


Half = Literal["tuning", "held-out", "both"]
_HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "both": slice(None)}


def recordings(folder: Path, half: Half = "both") -> list[tuple[dict[str, Any], Pcm]]:
    """Thresholds are set on every other recording, and figures come from the rest."""
    lines = (folder / "manifest.jsonl").read_bytes().splitlines()[_HALVES[half]]
    return [(row, read_audio(folder / row["file"])) for row in map(json.loads, lines)]


class Line(HeadlessLine):
    sound_of: Callable[[str, Lang], Pcm]
    """A text in the caller's voice, as this agent's recogniser can hear it."""


@dataclass(frozen=True)
class Rig:
    service: CallService
    chat: OpenAIStandIn
    db: Path
    sound_of: Callable[[str, Lang], Pcm]

    @asynccontextmanager
    async def call(self, lang: Lang, record: bool = False) -> AsyncIterator[Line]:
        async with Line.open(self.service, Caller(lang), record=record) as line:
            line.sound_of = self.sound_of
            yield line


@asynccontextmanager
async def open_rig(
    reply: str = "I see.",
    clock: Any = None,
    engines: EngineLoader | None = None,
    sound_of: Callable[[str, Lang], Pcm] = spoken,
    **options: Any,
) -> AsyncIterator[Rig]:
    """Replies come from a stand-in, over HTTP, unless `options` say otherwise."""
    with TemporaryDirectory() as folder:
        db = Path(folder, "memory.sqlite3")
        async with OpenAIStandIn(reply=reply) as chat:
            defaults = {"llm_url": chat.url, "llm_model": chat.model, "extractor": "rules"}
            settings = Settings(**defaults | options)  # type: ignore[arg-type]
            async with (
                open_backends(settings) as backends,
                Memory.open(
                    db, backends.extractor, **({"clock": clock} if clock else {})
                ) as memory,
            ):
                service = CallService(settings, engines or loader(), backends, memory)
                try:
                    yield Rig(service, chat, db, sound_of)
                finally:
                    await service.close()


def named(line: HeadlessLine, *names: str, since: int = 0) -> list[Any]:
    return [event for _, event in line.events[since:] if event.event in names]


async def next_event(line: HeadlessLine, name: str, since: int | None = None) -> Any:
    """Wait for an event. None, if the agent falls silent for good without it."""
    start = len(line.events) if since is None else since
    await line.settle(unless=lambda: bool(named(line, name, since=start)))
    return next(iter(named(line, name, since=start)), None)


def share(results: Sequence[bool]) -> str:
    return f"{sum(results)}/{len(results)} ({sum(results) / len(results):.1%})"


def print_rows(rows: Iterable[Row]) -> None:
    for what, lang, figure in rows:
        print(f"{what:<72} {lang:<3} {figure}", flush=True)
