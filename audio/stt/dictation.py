"""A whole recording to text, by the same transcriber that hears a call."""

import asyncio
from collections.abc import Iterable
from itertools import chain

from audio.lang import LANGUAGES
from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, silence, stream_frames
from audio.stt.reader import Recognisers
from audio.stt.transcriber import Aside, Fault, Heard, Lull, Transcriber, Words

_BATCH = 30 * 50  # frames, after which the next pause is taken as the end of a turn


async def dictate(models: Recognisers, lang: str, pcm: Pcm) -> str:
    return await dictate_stream(models, lang, [pcm])


async def dictate_stream(models: Recognisers, lang: str, pieces: Iterable[Pcm]) -> str:
    reports: asyncio.Queue[Heard] = asyncio.Queue()
    texts = []

    def report(heard: Heard) -> None:
        if not isinstance(heard, Aside):
            reports.put_nowait(heard)

    transcriber = Transcriber(models, lang, report)

    async def take_words() -> None:
        transcriber.stop_waiting()
        while not isinstance(heard := await reports.get(), Words):
            if isinstance(heard, Fault):
                raise RuntimeError(heard.message)
        texts.append(heard.text)
        transcriber.clear()

    margin = [silence(HEARING_RATE // 2)]
    frames = stream_frames(chain(margin, pieces, margin), HEARING_FRAME)
    async with asyncio.TaskGroup() as tasks:
        recognition = tasks.create_task(transcriber.run())
        latest, batch = None, 0
        for frame in frames:
            transcriber.hear(frame)
            batch += 1
            while not reports.empty():
                latest = reports.get_nowait()
            if isinstance(latest, Lull) and batch >= _BATCH:
                await take_words()
                latest, batch = None, 0
        if latest:
            transcriber.cut_off()
            await take_words()
        recognition.cancel()
    return LANGUAGES[lang].space.join(filter(None, texts))
