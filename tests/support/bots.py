"""A bot with its own model, against the real memory routes, scribe and store.

Every request that is meant well, and every answer, is held to the served OpenAPI document.
"""

import re
from contextlib import asynccontextmanager
from uuid import uuid4

import aiohttp
from jsonschema import Draft202012Validator

from agent.ends.gateway import open_gateway
from agent.settings import BotLimits
from oboete_memory.service import Memory
from tests.support.dialogues import ACCEPT, Clock, GatedExtractor
from tests.support.gateway import TOKEN
from tests.support.scripted import scripted_care
from web.config import ServerConfig
from web.http.server import listen
from web.http.v1.app import build_app


class Bot:
    def __init__(self, session, document):
        self.session, self.document = session, document
        self.used = set()

    async def call(self, method, path, body=None, status=200, user="ann", headers=(), **query):
        headers = ({"X-User-Id": user} if user else {}) | dict(headers)
        sending = self.session.request(method, path, json=body, headers=headers, params=query)
        async with sending as response:
            is_json = response.content_type == "application/json"
            answer = await (response.json() if is_json else response.text())
        assert response.status == status, answer
        self._check(method, path, body, query, response, answer)
        return answer

    async def turn(self, text, turn_id=None, conversation="1", fields=(), **options):
        body = {"conversation": conversation, "turn_id": turn_id or uuid4().hex, "text": text}
        return await self.call("POST", "/v1/memory/turns", body | dict(fields), **options)

    async def played(self, answer, conversation="1", up_to=None, **options):
        body = {"conversation": conversation, "say_id": answer["say_id"], "up_to": up_to}
        return await self.call("POST", "/v1/memory/played", body, **options)

    async def save(self, topic, **options):
        await self.played(await self.turn(f"I love {topic}", **options), **options)
        assert (await self.turn(ACCEPT, **options))["say"].startswith("Saved")

    async def read(self, **options):
        return await self.call("GET", "/v1/memory", **options)

    async def values(self, which, **options):
        return [each["value"] for each in (await self.read(**options))[which]]

    def _check(self, method, path, body, query, response, answer):
        paths = self.document["paths"]
        fits = (each for each in paths if re.fullmatch(each.replace("{id}", "[^/]+"), path))
        template = path if path in paths else next(fits)
        operation = paths[template][method.lower()]
        if response.ok:
            self.used.add(f"{method} {template}")
            assert set(query) <= {each["name"] for each in operation["parameters"]}
            assert bool(body) == ("requestBody" in operation)
            if body:
                self._validate(body, operation["requestBody"]["content"]["application/json"])
        described = operation["responses"][str(response.status) if response.ok else "default"]
        if response.status != 204:
            self._validate(answer, described["content"][response.content_type])

    def _validate(self, value, media):
        schema = media.get("schema", {}) | {"components": self.document["components"]}
        Draft202012Validator(schema | {"unevaluatedProperties": False}).validate(value)


@asynccontextmanager
async def memory_routes(db, scores=None, **limits):
    async def no_chat(lang):
        raise AssertionError("The memory routes need no chat model.")

    extractor, config, care = GatedExtractor(), ServerConfig(port=0), scripted_care(scores)
    async with (
        Memory.open(db, extractor, clock=Clock()) as memory,
        open_gateway(memory, care, TOKEN, "en", no_chat, BotLimits(**limits)) as routes,
        listen(config, build_app(config, memory, routes, lambda: True)) as url,
        aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {TOKEN}"}) as session,
        session.get("/v1/openapi.json") as document,
    ):
        bot = Bot(session, await document.json())
        bot.memory, bot.extractor, bot.routes = memory, extractor, routes
        yield bot
