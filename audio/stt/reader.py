"""One stream's use of the recognisers: what runs when, and what need not run again."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from audio.pcm import Pcm
from audio.stt.recogniser import Lookalikes, Recogniser, Transcription
from audio.vad import Silero, VoiceDetector
from audio.worker import SPARE_TIME, TRANSCRIPT, Worker

_QUICK = 0.4  # seconds. A slower model, begun in vain, would still be busy when it is needed.


@dataclass(frozen=True)
class Recognisers:
    final: Recogniser
    partial: Recogniser
    worker: Worker
    lookalikes: Lookalikes
    detector: Callable[[], VoiceDetector] = Silero  # one for each stream


class Reader:
    def __init__(self, models: Recognisers, lang: str, failed: Callable[[str], None]) -> None:
        self._models = models
        self._lang = lang
        self._failed = failed
        self._ahead: tuple[Pcm, Transcription] | None = None
        self._quick = True

    @property
    def has_spare_time(self) -> bool:
        return self._models.worker.idle

    @property
    def may_read_ahead(self) -> bool:
        return self._quick and self.has_spare_time

    async def final(self, pcm: Pcm, draft: str, wanted: Callable[[], bool]) -> Transcription | None:
        ahead, self._ahead = self._ahead, None
        if ahead and np.array_equal(ahead[0], pcm):
            return ahead[1]
        try:
            return await self._transcribe(pcm, draft, wanted)
        except Exception as error:  # Out of memory, say. The next turn may well work.
            self._failed(f"Speech recognition failed ({type(error).__name__}).")
            return None

    async def ahead(self, pcm: Pcm, draft: str, wanted: Callable[[], bool]) -> str:
        """A partial that is kept as the final, in case no more is said."""
        heard = await _unless_it_fails(self._transcribe(pcm, draft, wanted))
        self._ahead = (pcm, heard) if heard else None
        return _caption(heard)

    async def aside(self, pcm: Pcm) -> str:
        return _caption(await _unless_it_fails(self._transcribe(pcm, "", lambda: True)))

    async def partial(self, pcm: Pcm, draft: str, wanted: Callable[[], bool]) -> str:
        model, worker = self._models.partial, self._models.worker

        def read() -> Transcription | None:
            return model.transcribe(
                pcm, self._lang, draft, lambda: wanted() and not worker.crowded, lambda _: {}
            )

        return _caption(await _unless_it_fails(worker.run(read, SPARE_TIME)))

    async def _transcribe(
        self, pcm: Pcm, draft: str, wanted: Callable[[], bool]
    ) -> Transcription | None:
        models, clock = self._models, asyncio.get_running_loop().time
        began = clock()
        heard = await models.worker.run(
            lambda: models.final.transcribe(pcm, self._lang, draft, wanted, models.lookalikes),
            TRANSCRIPT,
        )
        if heard:
            self._quick = clock() - began < _QUICK
        return heard


async def _unless_it_fails(reading: Awaitable[Transcription | None]) -> Transcription | None:
    """If the fault lasts, the final reports it, once."""
    with suppress(Exception):
        return await reading
    return None


def _caption(heard: Transcription | None) -> str:
    return heard.text if heard and not heard.runaway else ""
