"""A LiveKit barista who remembers your name and tastes, if you let it.

    pip install ./memory livekit-agents==1.8.10 livekit-plugins-openai
    OPENAI_API_KEY=... python memory/examples/livekit_agent.py console

Say "I love jazz". The console needs a microphone and PortAudio, but no LiveKit server.
"""

from contextlib import AsyncExitStack

from livekit.agents import Agent, AgentServer, AgentSession, JobContext, cli, function_tool
from livekit.plugins import openai

from oboete_memory import Memory
from oboete_memory.adapters.livekit import ConsentMemory

PROMPT = "You are a barista. Your words are spoken, so answer in a sentence or two."

server = AgentServer()


@function_tool
async def read_menu() -> dict[str, int]:
    """Get today's drinks and their prices."""
    return {"espresso": 3, "latte": 4, "flat white": 4}


@server.rtc_session()
async def entrypoint(job: JobContext) -> None:
    await job.connect()
    user = await job.wait_for_participant()  # Its identity is from the token that you signed.
    session = AgentSession[None](stt=openai.STT(), llm=openai.LLM(), tts=openai.TTS())

    call = AsyncExitStack()  # The call goes on after this function returns.
    job.add_shutdown_callback(call.aclose)
    memory = await call.enter_async_context(Memory.open("barista.sqlite3"))
    await call.enter_async_context(ConsentMemory.open(memory, user.identity, session))

    # A recording would keep what the user later forgets.
    await session.start(Agent(instructions=PROMPT, tools=[read_menu]), room=job.room, record=False)


if __name__ == "__main__":
    cli.run_app(server)
