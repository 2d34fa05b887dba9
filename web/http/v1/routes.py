"""The routes under /v1, put together."""

from aiohttp import web

from oboete_memory.lang import Lang
from oboete_memory.service import Memory
from web.http.v1 import chat, openapi
from web.http.v1.access import guarded
from web.http.v1.memory import Talks, operations


def routes(
    ask: chat.Ask, talks: Talks, memory: Memory, lang: Lang, token: str, per_second: int
) -> list[web.RouteDef]:
    of_memory = operations(memory, talks, lang)
    document = openapi.document(of_memory)

    async def describe(request: web.Request) -> web.Response:
        return web.json_response(document)

    unguarded = [
        *chat.routes(ask, lang),
        *(web.route(each.method, each.path, each.handle) for each in of_memory),
        web.get("/v1/openapi.json", describe),
    ]
    return guarded(unguarded, token, per_second)
