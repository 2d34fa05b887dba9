"""A Pipecat pipeline goes from a preference to a confirmation to a save, through the gateway.

This runs in Pipecat's environment, against a server that has OBOETE_GATEWAY_TOKEN set:

    python bench/gateway_pipecat.py http://127.0.0.1:8765/v1

Turns enter as text, where Pipecat's recogniser would leave them. It exits with 1 on a failure.
"""

import asyncio
import os
import sys
import uuid

from pipecat.frames.frames import EndFrame, LLMMessagesAppendFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    AssistantTurnStoppedMessage,
    LLMContextAggregatorPair,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.workers.runner import WorkerRunner

SCRIPT = (  # what the user says, and what the answer has to hold
    ("I love jazz.", "save this preference"),
    ("Yes.", "save this preference"),
    ("What do you remember about me?", "nothing stored"),
    ("Save this preference.", "You like jazz."),  # A turn has come between, so it asks again.
    ("Save this preference.", "Saved: you like jazz."),
    ("What do you remember about me?", "you like jazz"),
    ("Forget that I like jazz.", "forgotten"),
)


async def converse(url: str) -> bool:
    llm = OpenAILLMService(
        base_url=url,
        api_key=os.environ["OBOETE_GATEWAY_TOKEN"],
        default_headers={"X-User-Id": f"pipecat-{uuid.uuid4().hex}"},
        settings=OpenAILLMService.Settings(model="oboete-en"),
    )
    user, assistant = LLMContextAggregatorPair(LLMContext())
    answers: asyncio.Queue[str] = asyncio.Queue(len(SCRIPT))

    async def on_answer(_: object, message: AssistantTurnStoppedMessage) -> None:
        await answers.put(message.content)

    assistant.add_event_handler("on_assistant_turn_stopped", on_answer)
    worker = PipelineWorker(Pipeline([user, llm, assistant]))
    runner = WorkerRunner()
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    try:
        for said, expected in SCRIPT:
            message = {"role": "user", "content": said}
            await worker.queue_frame(LLMMessagesAppendFrame([message], run_llm=True))
            answer = await asyncio.wait_for(answers.get(), timeout=30)
            print(f"> {said}\n{answer}")
            if expected not in answer:
                return False
        return True
    finally:
        await worker.queue_frame(EndFrame())
        await running


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(converse(sys.argv[1])) else 1)
