"""A voice platform: the real OpenAI SDK, against the real gateway, dialogue and store."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

import openai

from agent.chat.persona import load_persona
from agent.ends.gateway import open_gateway
from agent.settings import BotLimits
from oboete_memory.service import Memory
from tests.support.dialogues import Clock, GatedExtractor
from tests.support.echo_service import EchoService
from tests.support.scripted import scripted_care
from web.config import ServerConfig
from web.http.server import serve

TOKEN = "a-token-for-tests"


class WatchedMemory(Memory):
    proposals = ()

    def propose(self, *arguments, **options):
        self.proposals += (super().propose(*arguments, **options),)
        return self.proposals[-1]

    async def extracted(self):
        await asyncio.wait(self.proposals)


class Chat:
    """Ends each reply once extraction has had its turn, and its own gate is open."""

    def __init__(self, memory, extractor):
        self.memory, self.extractor = memory, extractor
        self.prompts, self.failure = [], None
        self.opening = "Reply "
        self.gate = asyncio.Event()
        self.gate.set()

    def expect(self, prompt):
        pass

    async def reply(self, prompt):
        self.prompts.append(prompt)
        if self.failure:
            raise self.failure
        yield self.opening
        await self.gate.wait()
        if self.extractor.gate.is_set():
            await self.memory.extracted()
        yield f"{len(self.prompts)}."

    @property
    def history(self):
        return [utterance.text for utterance in self.prompts[-1].history]


@dataclass
class Platform:
    client: openai.AsyncOpenAI
    memory: WatchedMemory
    chat: Chat

    def request(self, messages, user="ann", room="1", request_id=None, model="oboete", **options):
        if isinstance(messages, str):
            messages = [{"role": "user", "content": messages}]
        headers = {"X-User-Id": user, "X-Room-Id": room, "X-Request-Id": request_id}
        headers = {name: value for name, value in headers.items() if value}
        headers |= options.pop("headers", {})
        return self.client.chat.completions.create(
            model=model, messages=messages, extra_headers=headers, **options
        )

    async def say(self, messages, stream=False, **options):
        answer = await self.request(messages, stream=stream, **options)
        if stream:
            return "".join([chunk.choices[0].delta.content or "" async for chunk in answer])
        return answer.choices[0].message.content

    async def saved(self, user="gateway:ann"):
        return [each.value for each in (await self.memory.snapshot(user)).saved]

    async def pending(self):
        return [each.value for each in (await self.memory.snapshot("gateway:ann")).pending]


@asynccontextmanager
async def gateway(path, **limits):
    async def chat_for(lang):
        return chat, load_persona(None, lang)

    extractor = GatedExtractor()
    async with (
        WatchedMemory.open(path, extractor, clock=Clock()) as memory,
        open_gateway(memory, scripted_care(), TOKEN, "en", chat_for, BotLimits(**limits)) as routes,
        serve(ServerConfig(port=0), EchoService(), memory, routes) as url,
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key=TOKEN, max_retries=0) as client,
    ):
        chat = Chat(memory, extractor)
        yield Platform(client, memory, chat)
