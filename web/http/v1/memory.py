"""The memory routes: consent memory alone, for a bot with its own model."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol

from aiohttp import web
from pydantic import BaseModel

from oboete_memory.export import MEDIA_TYPES, export
from oboete_memory.lang import Lang
from oboete_memory.service import Memory, Snapshot
from web.http.memory_views import memory_view, saved_view
from web.http.v1.access import Refusal, User, checked_id, identify, read_body, read_query
from web.protocol import bots
from web.protocol.api import SavedView
from web.protocol.problems import reply


class Talks(Protocol):
    """The conversations under way, as these routes see them."""

    async def hear(self, user: User, turn: bots.Turn) -> bots.TurnAnswer: ...

    async def due(self, user: User, said: bots.InConversation) -> bots.Say: ...

    async def played(self, user: User, report: bots.Played) -> bots.Receipt: ...

    async def end(self, user: User, said: bots.InConversation) -> None: ...

    def prompt(self, user: User, conversation: str | None, memory: Snapshot) -> str: ...


@dataclass(frozen=True)
class Operation:
    """One route. The router and the OpenAPI document are both made from these.

    `run` takes the user, then the path's id if it has one, then the body or the query.
    """

    route: str  # the method and the path
    summary: str
    run: Callable[..., Awaitable[BaseModel | web.Response | None]]
    takes: type[BaseModel] | None = None  # in the query of a GET, and else in the body
    gives: type[BaseModel] | tuple[str, ...] | None = None  # a model, or a file's media types

    @property
    def method(self) -> str:
        return self.route.split()[0]

    @property
    def path(self) -> str:
        return self.route.split()[1]

    async def handle(self, request: web.Request) -> web.Response:
        arguments: list[Any] = [identify(request), *map(checked_id, request.match_info.values())]
        if self.takes and self.method == "GET":
            arguments.append(read_query(request, self.takes))
        elif self.takes:
            arguments.append(await read_body(request, self.takes))
        match await self.run(*arguments):
            case BaseModel() as body:
                return reply(body)
            case web.Response() as file:
                return file
        return web.Response(status=204)


def operations(memory: Memory, talks: Talks, default_lang: Lang) -> list[Operation]:
    async def show(user: User, query: bots.Reading) -> bots.UserMemory:
        snapshot, lang = await memory.snapshot(user.id), query.lang or default_lang
        view = await asyncio.to_thread(memory_view, snapshot, lang, memory.now())
        return bots.UserMemory(**dict(view), **dict(prompt_from(snapshot, user, query)))

    async def show_prompt(user: User, query: bots.Reading) -> bots.Prompt:
        return prompt_from(await memory.snapshot(user.id), user, query)

    def prompt_from(snapshot: Snapshot, user: User, query: bots.Reading) -> bots.Prompt:
        prompt = talks.prompt(user, query.conversation, snapshot)
        return bots.Prompt(prompt=prompt, forgettings=snapshot.forgettings)

    async def export_saved(user: User, query: bots.Exporting) -> web.Response:
        file = export((await memory.snapshot(user.id)).saved, query.format)
        return web.Response(body=file, content_type=MEDIA_TYPES[query.format], charset="utf-8")

    async def accept(user: User, candidate_id: str) -> SavedView:
        if not (saved := await memory.accept(user.id, candidate_id)):
            raise Refusal("not_found", "This user has no such candidate pending.")
        return saved_view(saved.preference, default_lang)

    async def reject(user: User, candidate_id: str) -> None:
        if not await memory.reject(user.id, candidate_id):
            raise Refusal("not_found", "This user has no such candidate pending.")

    async def forget(user: User, preference_id: str) -> None:
        if not await memory.forget(user.id, preference_id):
            raise Refusal("not_found", "This user has no such item saved.")

    async def erase_user(user: User) -> None:
        await memory.forget_all(user.id)  # Live conversations hear of it before this returns.
        await memory.remove_user(user.id)

    return [
        Operation(
            "POST /v1/memory/turns",
            "Take a committed turn of the user's",
            talks.hear,
            takes=bots.Turn,
            gives=bots.TurnAnswer,
        ),
        Operation(
            "POST /v1/memory/due",
            "Wait for extraction, and get the confirmation if one is due",
            talks.due,
            takes=bots.InConversation,
            gives=bots.Say,
        ),
        Operation(
            "POST /v1/memory/played",
            "Report that words were heard. Until then, nothing in them can be accepted",
            talks.played,
            takes=bots.Played,
            gives=bots.Receipt,
        ),
        Operation(
            "POST /v1/memory/end", "End a conversation", talks.end, takes=bots.InConversation
        ),
        Operation(
            "GET /v1/memory",
            "What is saved and pending, and the prompt",
            show,
            takes=bots.Reading,
            gives=bots.UserMemory,
        ),
        Operation(
            "GET /v1/memory/prompt",
            "The prompt alone",
            show_prompt,
            takes=bots.Reading,
            gives=bots.Prompt,
        ),
        Operation(
            "GET /v1/memory/export",
            "What is saved, as a file",
            export_saved,
            takes=bots.Exporting,
            gives=tuple(MEDIA_TYPES.values()),
        ),
        Operation(
            "POST /v1/memory/candidates/{id}/accept",
            "The user has pressed Save",
            accept,
            gives=SavedView,
        ),
        Operation("POST /v1/memory/candidates/{id}/reject", "Or Don't save", reject),
        Operation("DELETE /v1/memory/{id}", "Forget one saved item", forget),
        Operation("DELETE /v1/user", "Erase the user, and all that is kept of them", erase_user),
    ]
