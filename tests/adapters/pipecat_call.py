"""A call to a Pipecat bot, with a scripted recogniser and output transport."""

import asyncio
from contextlib import asynccontextmanager

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from oboete_memory.adapters.pipecat import ConsentMemory
from tests.adapters.stage import PAUSE, PROMPT, RATE, Call, until


class Recogniser(FrameProcessor):
    """It finds the turns itself, and guesses at their ends."""

    ready = False

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)
        if isinstance(frame, frames.StartFrame):
            strategies = EagerUserTurnStrategies()
            await self.push_frame(frames.STTMetadataFrame("", 0, user_turn_strategies=strategies))
            self.ready = True


class Speaker(BaseOutputTransport):
    def __init__(self, vendor):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_sample_rate=RATE))
        self._vendor = vendor

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await self._vendor.listen(frame.audio)
        return True


class PipecatCall(Call):
    def __init__(self, vendor):
        super().__init__(vendor)
        self.stt, self.speaker = Recogniser(), Speaker(vendor)

    @asynccontextmanager
    async def to_a_bot(self, memory, *, strategies=None, messages=(), pause=PAUSE, **options):
        async def read_menu(params: FunctionCallParams):
            """Read the menu."""
            await self.menu_read.wait()
            await params.result_callback("Espresso")

        self.llm = OpenAILLMService(settings=OpenAILLMService.Settings(system_instruction=PROMPT))
        self.llm_context = LLMContext(list(messages), tools=[read_menu])
        user, assistant = LLMContextAggregatorPair(
            self.llm_context,
            user_params=LLMUserAggregatorParams(
                user_turn_strategies=strategies or EagerUserTurnStrategies(), empty_user_turn=None
            ),
        )
        opening = ConsentMemory.open(memory, "ann", user, assistant, pause=pause, **options)
        async with opening as consent:
            steps = [self.stt, user, consent, self.llm, OpenAITTSService(), self.speaker, assistant]
            self.worker = PipelineWorker(Pipeline(steps), enable_rtvi=False)
            started = asyncio.Event()
            self.worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
            runner = WorkerRunner(handle_sigint=False)
            await runner.add_workers(self.worker)
            self.running = asyncio.create_task(runner.run())
            try:
                await until(started.is_set)
                yield self
            finally:
                await self.hang_up()

    async def hang_up(self):
        await self.worker.cancel()
        await self.running

    async def start(self):
        await self.stt.push_frame(frames.ProposedUserStartedSpeakingFrame())
        await asyncio.sleep(PAUSE)

    async def guess(self, text):
        await self.stt.push_frame(frames.InterimTranscriptionFrame(text, "", ""))
        await self.stt.push_frame(frames.EagerTranscriptionFrame(text, "", ""))

    async def transcribe(self, text):
        await self.stt.push_frame(frames.TranscriptionFrame(text, "", "", finalized=True))

    async def stop(self):
        await self.stt.push_frame(frames.ProposedUserStoppedSpeakingFrame())

    async def type(self, text):
        message = {"role": "user", "content": text}
        await self.stt.push_frame(frames.LLMMessagesAppendFrame([message], run_llm=True))

    @property
    def context(self):
        return str(self.llm_context.messages)
