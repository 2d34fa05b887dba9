"""A call to a LiveKit agent, with a scripted recogniser and audio output, and no room."""

import asyncio
import time
from contextlib import asynccontextmanager

from livekit.agents import (
    DEFAULT_API_CONNECT_OPTIONS,
    Agent,
    AgentSession,
    APIConnectOptions,
    function_tool,
    stt,
)
from livekit.agents.voice import io
from livekit.agents.voice.agent_session import SessionConnectOptions
from livekit.plugins import openai

from oboete_memory.adapters.livekit import ConsentMemory
from tests.adapters.stage import PAUSE, PROMPT, RATE, Call

Event = stt.SpeechEventType


class Recogniser(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = asyncio.Queue()

    def tell(self, kind, text=""):
        heard = [stt.SpeechData(language="en", text=text, confidence=1)]
        self.events.put_nowait(stt.SpeechEvent(kind, alternatives=heard if text else []))

    def stream(self, *, language=None, conn_options=DEFAULT_API_CONNECT_OPTIONS):
        return Transcripts(stt=self, conn_options=conn_options)

    async def _recognize_impl(self, *_, **__):
        raise AssertionError("It only streams.")


class Transcripts(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.events.get())


class Speaker(io.AudioOutput):
    def __init__(self, vendor):
        capabilities = io.AudioOutputCapabilities(pause=False)
        super().__init__(label="speaker", capabilities=capabilities, sample_rate=RATE)
        self._vendor = vendor
        self._playing = self._flushed = None

    async def capture_frame(self, frame):
        if self._flushed:  # A speech that failed is over before its sound is.
            await asyncio.wait([self._flushed])
        await super().capture_frame(frame)
        if not self._playing:
            self._frames = asyncio.Queue()
            self._playing = asyncio.create_task(self._play(self._frames))
            self._playing.add_done_callback(self._finished)
            self.on_playback_started(created_at=time.time())
        self._frames.put_nowait(frame)

    def flush(self):
        super().flush()
        if self._playing:
            self._flushed = self._playing
            self._frames.put_nowait(None)

    def clear_buffer(self):
        if self._playing:
            self._playing.cancel()

    async def _play(self, frames):
        while frame := await frames.get():
            await self._vendor.listen(frame.data)

    def _finished(self, playing):
        self._playing = self._flushed = None
        self.on_playback_finished(playback_position=0.01, interrupted=playing.cancelled())


class Barista(Agent):
    """With hooks of its own, which know nothing of memory."""

    def __init__(self, call, **options):
        super().__init__(instructions=PROMPT, **options)
        self._call = call
        self.turns = []

    async def on_user_turn_completed(self, turn_ctx, new_message):
        self.turns.append(new_message.text_content)

    async def llm_node(self, chat_ctx, tools, model_settings):
        async for chunk in Agent.default.llm_node(self, chat_ctx, tools, model_settings):
            yield chunk

    @function_tool
    async def read_menu(self):
        """Read the menu."""
        await self._call.menu_read.wait()
        return "Espresso"


class LiveKitCall(Call):
    def __init__(self, vendor):
        super().__init__(vendor)
        self.stt = Recogniser()
        self.session = AgentSession(
            stt=self.stt,
            vad=None,
            llm=openai.LLM(),
            tts=openai.TTS(model="tts-1", response_format="pcm"),
            turn_handling={
                "turn_detection": "stt",
                "endpointing": {"min_delay": 0.01},
                "interruption": {"mode": "vad"},
                "preemptive_generation": {"enabled": True},
            },
            conn_options=SessionConnectOptions(tts_conn_options=APIConnectOptions(max_retry=0)),
            aec_warmup_duration=None,
            session_close_transcript_timeout=0.01,
        )
        self.session.output.audio = Speaker(vendor)

    @asynccontextmanager
    async def to_a_bot(self, memory, *, pause=PAUSE, **options):
        opening = ConsentMemory.open(memory, "ann", self.session, pause=pause, **options)
        async with opening, self.session:
            await self.session.start(Barista(self), record=False)
            yield self

    async def hang_up(self):
        await self.session.aclose()

    async def start(self):
        self.stt.tell(Event.START_OF_SPEECH)
        self.stt.tell(Event.INTERIM_TRANSCRIPT, "So")
        await asyncio.sleep(PAUSE)

    async def guess(self, text):
        self.stt.tell(Event.INTERIM_TRANSCRIPT, text)
        self.stt.tell(Event.PREFLIGHT_TRANSCRIPT, text)

    async def transcribe(self, text):
        self.stt.tell(Event.FINAL_TRANSCRIPT, text)

    async def stop(self):
        self.stt.tell(Event.END_OF_SPEECH)

    async def type(self, text):
        self.session.generate_reply(user_input=text)

    @property
    def context(self):
        return str([self.session.current_agent.chat_ctx.items, self.session.history.items])
