"""Speak some turns into a call, and print what the agent, its models and the page made of them."""

import asyncio
import json
import re
import sys
from pathlib import Path

import aiohttp

from agent.chat.instructions import instructions
from agent.ends.headless import HeadlessLine
from oboete_memory import Memory, ModelExtractor, Policy
from tests.support.calls import virtually
from tests.support.scripted import scripted_calls
from web.config import ServerConfig
from web.http.server import serve
from web.protocol.call import Caller

lang, *turns = sys.argv[1:]
policy = Policy.load("policy.toml") if Path("policy.toml").exists() else Policy()
seen = {}


async def model(instruction, message, schema):
    seen.update(instruction=instruction, schema=json.dumps(schema))
    text = json.loads(message)["transcript"]
    found = re.finditer(r"(?P<seat>window|aisle)|love (?P<favorite_topic>\w+)", text)
    items = [
        {"key": each.lastgroup, "value": each[each.lastgroup], "evidence": text, "sensitive": False}
        for each in found
    ]
    return json.dumps({"items": items})


@virtually
async def call():
    async with (
        Memory.open("memory.db", ModelExtractor(model), policy=policy) as memory,
        scripted_calls(memory) as service,
        HeadlessLine.open(service, Caller(lang)) as line,
    ):
        for text in turns:
            await line.settle()
            await line.play(service.loader.recogniser.sound_of(text))
        await line.settle()
    seen["said"] = [event.text for _, event in line.events if event.event == "caption"]
    seen["prompt"] = instructions(service.loader.chat.prompts[-1])


async def look_at_the_page():
    async with (
        Memory.open("memory.db", ModelExtractor(model), policy=policy) as memory,
        scripted_calls(memory) as service,
        serve(ServerConfig(port=0), service, memory, launch_token="token") as url,
        aiohttp.ClientSession(url, headers={"Authorization": "Bearer token"}) as client,
    ):
        seen["page"] = await (await client.get(f"/api/memory?lang={lang}")).json()
        seen["languages"] = await (await client.get("/page/lang/index.js")).text()


call()
asyncio.run(look_at_the_page())
print(json.dumps(seen))
