"""Turn one speech at a time into frames, synthesising a little ahead of what is played."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from agent.voice.observer import CallObserver
from agent.voice.speech import Speech
from audio.pcm import SPEAKING_FRAME, Pcm, amplified, silence
from audio.tts.voices import Chunk, Voice
from audio.worker import FIRST_SOUND, Worker

_AHEAD = 2.5  # seconds; synthesis beyond that is wasted on a barge-in, and delays other calls


class Speaker:
    def __init__(
        self,
        voice: Voice,
        worker: Worker,
        tasks: asyncio.TaskGroup,
        observer: CallObserver,
        ready: Callable[[Speech], None],
    ) -> None:
        """`ready` is told whenever a speech has more sound to play."""
        self._ready = ready
        self._voice = voice
        self._worker = worker
        self._tasks = tasks
        self._observer = observer
        self._task: asyncio.Task[None] | None = None
        self._running_low = asyncio.Event()
        self._started = self._playing = self._broken = False
        self._last_frame: Pcm | None = None
        self.speech: Speech | None = None

    def prepare(self, source: Speech | asyncio.Task[Speech | None]) -> None:
        """Start on a speech. One that a task has yet to give may also come to nothing."""
        self._task = self._tasks.create_task(self._prepare(source))

    @property
    def done(self) -> bool:
        """Whether the speech has been played to its end, or has come to nothing."""
        if self.speech:
            return self.speech.playout.finished or self.speech.stale or self._broken
        return self._task is not None and self._task.done()

    def play(self) -> None:
        assert self.speech
        self._playing = True
        if self._started:
            self.speech.playout.rewind()
        else:
            self.speech.stopwatch.lap("floor")
            self._start(self.speech)

    def pause(self) -> None:
        if self.speech and self._playing:
            self._last_frame = self.speech.playout.fade_out()
        self._playing = False

    def stop(self) -> None:
        """End the sound, the synthesis and the model's request."""
        self.pause()
        if self._task:
            self._task.cancel()
        if self.speech and self._broken and not self._started:
            self._start(self.speech)  # so that it is not offered again and again
        if self.speech and self._started:
            interrupted = not self.speech.playout.finished
            self.speech.ended(interrupted)
            self._observer.speech_ended(self.speech, interrupted)
        self.speech = self._task = None
        self._started = self._broken = False

    def next_frame(self) -> Pcm:
        if not (self.speech and self._playing):
            frame, self._last_frame = self._last_frame, None
            return silence(SPEAKING_FRAME) if frame is None else frame
        frame, caption = self.speech.playout.next_frame()
        if caption:
            self._observer.piece_started(caption)
        if self.speech.playout.seconds_left < _AHEAD:
            self._running_low.set()
        return frame

    def _start(self, speech: Speech) -> None:
        self._started = True
        speech.started()
        self._observer.speech_started(speech)

    async def _prepare(self, source: Speech | asyncio.Task[Speech | None]) -> None:
        self.speech = speech = (
            source if isinstance(source, Speech) else await asyncio.shield(source)
        )
        if speech is None:
            return
        async with aclosing(speech.pieces(self._observer.failed)) as pieces:
            async for piece in pieces:
                if not await self._synthesise(speech, piece):
                    return
        speech.playout.complete = True

    async def _synthesise(self, speech: Speech, piece: str) -> bool:
        """False if the speech is to go no further."""
        while speech.playout.seconds_left >= _AHEAD:
            self._running_low.clear()
            await self._running_low.wait()
        loop, delivery, playout = asyncio.get_running_loop(), speech.delivery, speech.playout
        slack = playout.seconds_left / 2

        def make() -> None:
            """In one job, so that no other can come between the chunks of a word."""
            voice, speed = self._voice, delivery.speed
            chunks = (
                [Chunk(voice.synthesise(piece, speed))] if slack else voice.stream(piece, speed)
            )
            for number, chunk in enumerate(chunks):
                if speech is not self.speech:
                    return
                loop.call_soon_threadsafe(take, chunk, number == 0)

        def take(chunk: Chunk, is_first: bool) -> None:
            if speech is not self.speech:
                return
            pcm = amplified(chunk.pcm, delivery.volume)
            if is_first:
                playout.add(piece, pcm, chunk.to_come)
                speech.stopwatch.lap("synthesis")
                self._ready(speech)
            else:
                playout.extend(pcm, chunk.to_come)

        try:
            await self._worker.run(make, FIRST_SOUND + slack)
        except Exception as error:  # Voices fail in their own ways, and may quote the text.
            message = f"The voice could not say that ({type(error).__name__})."
            self._observer.failed("speech", "failed", message)
            self._broken |= speech is self.speech
            return False
        return (
            speech is self.speech
        )  # It may have been stopped, with the cancellation yet to arrive.
