"""Pipecat as shipped: the pipeline of its own project template, with every default kept.

This runs in Pipecat's environment and takes one call, behind the same two routes as Oboete.
"""

import asyncio
import os
import sys
from pathlib import Path

import aioice.ice
from aiohttp import web
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.base_transport import TransportParams
from pipecat.transports.smallwebrtc.connection import SmallWebRTCConnection
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from pipecat.workers.runner import WorkerRunner


async def serve(port: int, whisper: str, voice: Path) -> None:
    stt = WhisperSTTService(compute_type="int8", settings=WhisperSTTService.Settings(model=whisper))
    tts = PiperTTSService(
        download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
    )
    llm = OpenAILLMService(
        base_url=os.environ["OBOETE_LLM_URL"],
        api_key="unused",
        settings=OpenAILLMService.Settings(model=os.environ["OBOETE_LLM_MODEL"]),
    )
    # Smart Turn is the default way to end a turn.
    user, assistant = LLMContextAggregatorPair(
        LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    connection = SmallWebRTCConnection()
    offered = asyncio.Event()

    async def offer(request: web.Request) -> web.Response:
        body = await request.json()
        await connection.initialize(body["sdp"], body["type"])
        offered.set()
        return web.json_response(connection.get_answer())

    async def health(_: web.Request) -> web.Response:
        return web.Response()

    app = web.Application()
    app.add_routes([web.post("/api/offer", offer), web.get("/healthz", health)])
    http = web.AppRunner(app)
    await http.setup()
    await web.TCPSite(http, "127.0.0.1", port).start()

    await offered.wait()
    line = SmallWebRTCTransport(
        connection, TransportParams(audio_in_enabled=True, audio_out_enabled=True)
    )
    runner = WorkerRunner()
    await runner.add_workers(
        PipelineWorker(Pipeline([line.input(), stt, user, llm, tts, line.output(), assistant]))
    )
    await runner.run()


if __name__ == "__main__":
    aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: ["127.0.0.1"]
    asyncio.run(serve(int(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
