"""The RAM that one conversation holds after 40 turns, on the memory routes and on the gateway."""

import asyncio
import gc
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from agent.ends.gateway import open_gateway
from agent.ends.text import TextService
from agent.settings import Settings
from bench.routes.talk import TOKEN, converse, script
from web.config import ServerConfig
from web.http.server import listen
from web.http.v1.app import build_app

CONVERSATIONS, SCRIPTS = 4, 5


async def with_memory_alone(http: aiohttp.ClientSession, url: str, user: int) -> None:
    async for _ in converse(http, url, user, _lines()):
        pass


async def through_the_gateway(http: aiohttp.ClientSession, url: str, user: int) -> None:
    for text in _lines():
        body = {"user": f"chat-{user}", "messages": [{"role": "user", "content": text}]}
        async with http.post(f"{url}/chat/completions", json=body) as response:
            response.raise_for_status()


def _lines() -> list[str]:
    return [line for _ in range(SCRIPTS) for line in script()]


def _held() -> int:
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


async def measure(db: Path) -> None:
    settings = Settings(db=db, lang="en", chat="listener", extractor="rules")
    config = ServerConfig(port=0)
    async with (
        TextService.open(settings) as agent,
        open_gateway(agent.memory, agent.care, TOKEN, "en", agent.partner) as routes,
        listen(config, build_app(config, agent.memory, routes, lambda: True)) as url,
        aiohttp.ClientSession(headers={"Authorization": f"Bearer {TOKEN}"}) as http,
    ):
        await agent.partner("en")
        for talk in (with_memory_alone, through_the_gateway):
            await talk(http, f"{url}/v1", CONVERSATIONS)  # It fills what all of them share.
            tracemalloc.start()
            await asyncio.gather(*(talk(http, f"{url}/v1", n) for n in range(CONVERSATIONS)))
            print(f"{talk.__name__.replace('_', ' ')}: {_held() / CONVERSATIONS / 1000:.0f} kB")
            tracemalloc.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder) / "memory.sqlite3"))
