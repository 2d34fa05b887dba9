"""A Pipecat barista who remembers your usual, if you let it.

    pip install ./memory "pipecat-ai[runner,webrtc]==1.15.0"
    OPENAI_API_KEY=... python memory/examples/pipecat_bot.py -t webrtc

Open the address that it prints, and say "I always order a flat white".
"""

from pathlib import Path

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.runner.types import RunnerArguments
from pipecat.runner.utils import create_transport
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from oboete_memory import Memory, Policy
from oboete_memory.adapters.pipecat import ConsentMemory

PROMPT = "You are a barista. Your words are spoken, so answer in a sentence or two."
POLICY = Policy.load(Path(__file__).with_name("barista.toml"))
USER_ID = "guest"  # In a product, this comes from your sign-in.


async def read_menu(params: FunctionCallParams) -> None:
    """Get today's drinks and their prices."""
    await params.result_callback({"espresso": 3, "latte": 4, "flat white": 4})


async def bot(arguments: RunnerArguments) -> None:
    audio = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
    line = await create_transport(arguments, {"webrtc": lambda: audio})
    stt, tts = OpenAISTTService(), OpenAITTSService()
    llm = OpenAILLMService(settings=OpenAILLMService.Settings(system_instruction=PROMPT))
    user, assistant = LLMContextAggregatorPair(
        LLMContext(tools=[read_menu]),
        user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer()),
    )
    async with (
        Memory.open("barista.sqlite3", policy=POLICY) as memory,
        ConsentMemory.open(memory, USER_ID, user, assistant) as consent,
    ):
        pipeline = Pipeline([line.input(), stt, user, consent, llm, tts, line.output(), assistant])
        worker = PipelineWorker(pipeline)

        async def hang_up(*_: object) -> None:
            await worker.cancel()

        line.add_event_handler("on_client_disconnected", hang_up)
        runner = WorkerRunner(handle_sigint=arguments.handle_sigint)
        await runner.add_workers(worker)
        await runner.run()


if __name__ == "__main__":
    from pipecat.runner.run import main

    main()
