"""The OpenAI-compatible face of Oboete, for voice platforms that bring their own speech.

It takes the headers of Tencent RTC Conversational AI.
"""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Protocol

from aiohttp import web
from pydantic import BaseModel

from oboete_memory.lang import LANGUAGES, Lang
from web.http.v1.access import Refusal, id_in, identify, read_body
from web.protocol.bots import MAX_TEXT

_MODELS = {f"oboete-{code}": code for code in LANGUAGES}
_SPEAKERS = ("user", "assistant")
_REQUEST_ID = re.compile(r"[!-~]*")  # It goes back in a header.


@dataclass(frozen=True)
class Party:
    """Whose conversation it is, and which one."""

    user_id: str
    room: str
    task: str
    lang: Lang
    region: str | None = None  # for helplines
    time_zone: str | None = None


@dataclass(frozen=True)
class Request:
    party: Party
    id: str | None  # the same on a retry
    text: str  # empty if the user has said nothing yet, or nothing since the last reply
    context: int | None  # a hash of the platform's history up to the cues, if it sends one
    cues: int  # how many messages of the platform's own follow the last words spoken


class Reply(Protocol):
    turn_id: str

    def awaiting(self) -> AbstractContextManager[None]:
        """A caller is there for as long as the block lasts."""

    def chunks(self) -> AsyncIterator[str]:
        """All of the reply from its start, as it is made."""

    def sent(self) -> None:
        """Every chunk has been written to a caller that was still there."""


Ask = Callable[[Request], Awaitable[Reply]]


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    role: str
    content: str | list[_Part] | None = None


class _Body(BaseModel):
    model: str = "oboete"
    messages: list[_Message]
    stream: bool | None = None
    user: str | None = None


def routes(ask: Ask, default_lang: Lang) -> list[web.RouteDef]:
    models = {
        name: {"id": name, "object": "model", "created": int(time.time()), "owned_by": "oboete"}
        for name in _MODELS
    }

    async def list_models(request: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": list(models.values())})

    async def show_model(request: web.Request) -> web.Response:
        if model := models.get(request.match_info["name"]):
            return web.json_response(model)
        raise Refusal("model_not_found", f"The models are {', '.join(models)}.")

    async def complete(request: web.Request) -> web.StreamResponse:
        body = await read_body(request, _Body)
        turn = _turn(request, body, default_lang)
        reply = await asyncio.shield(ask(turn))  # A caller that leaves may retry.
        response = web.StreamResponse(headers={"X-Request-Id": reply.turn_id})
        head = {
            "id": f"chatcmpl-{reply.turn_id}",
            "created": int(time.time()),
            "model": f"oboete-{turn.party.lang}",
        }
        # The platform may give up, or its user barge in.
        with suppress(ConnectionError), reply.awaiting():
            await (_stream if body.stream else _send)(request, response, head, reply)
        return response

    return [
        web.post("/v1/chat/completions", complete),
        web.get("/v1/models", list_models),
        web.get("/v1/models/{name}", show_model),
    ]


def _turn(request: web.Request, body: _Body, default_lang: Lang) -> Request:
    user = identify(request, body.user)
    room, task, request_id, misspelt_request_id = (
        id_in(request, f"X-{name}-Id") for name in ("Room", "Task", "Request", "Rquest")
    )
    request_id = request_id or misspelt_request_id
    if not _REQUEST_ID.fullmatch(request_id):
        raise Refusal("bad_id", "A request's id is in ASCII, with no spaces.")
    lang = _MODELS.get(body.model, default_lang)
    party = Party(user.id, room, task, lang, user.region, user.time_zone)
    cues = _cues(body.messages)
    history = body.messages[: len(body.messages) - cues]
    has_history = any(each.role == "assistant" for each in history)
    context = hash(tuple(each.model_dump_json() for each in history)) if has_history else None
    return Request(party, request_id or None, _last_words(history, cues), context, cues)


def _cues(messages: list[_Message]) -> int:
    """Pipecat adds one when its user is idle, or made a sound that it could not recognise.

    Their text is never read. Before anyone has spoken, they are only a system prompt.
    """
    cues = list(takewhile(lambda each: each.role in ("developer", "system"), reversed(messages)))
    return len(cues) if any(each.role in _SPEAKERS for each in messages) else 0


def _last_words(messages: list[_Message], cues: int) -> str:
    """The rest of a platform's history is never read: it holds confirmations, and outlives
    forgetting. Nor is an answered message read again, lest an old phrase count twice.
    """
    said = [each for each in messages if each.role in _SPEAKERS]
    if not any(each.role == "user" for each in said):
        return ""
    if said[-1].role != "user":
        if cues:
            return ""
        raise Refusal("no_turn", "The last message must be the user's, or the platform's.")
    content = said[-1].content or ""
    text = content if isinstance(content, str) else " ".join(part.text for part in content)
    if len(text) > MAX_TEXT:
        raise Refusal("too_large", f"The user's message is over {MAX_TEXT} characters.")
    if not text.strip():
        raise Refusal("no_turn", "The user's message has no text.")
    return text.strip()


async def _send(
    request: web.Request, response: web.StreamResponse, head: dict[str, object], reply: Reply
) -> None:
    message = {"role": "assistant", "content": "".join([each async for each in reply.chunks()])}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    body = json.dumps(head | {"object": "chat.completion", "choices": [choice]}).encode()
    response.content_type, response.content_length = "application/json", len(body)
    await response.prepare(request)
    await response.write(body)
    reply.sent()


async def _stream(
    request: web.Request, response: web.StreamResponse, head: dict[str, object], reply: Reply
) -> None:
    async def write(delta: dict[str, str], finish_reason: str | None = None) -> None:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = json.dumps(head | {"object": "chat.completion.chunk", "choices": [choice]})
        await response.write(f"data: {chunk}\n\n".encode())

    response.content_type = "text/event-stream"
    response.headers["X-Accel-Buffering"] = "no"
    await response.prepare(request)
    await write({"role": "assistant", "content": ""})
    async for text in reply.chunks():
        await write({"content": text})
    reply.sent()
    await write({}, "stop")
    await response.write(b"data: [DONE]\n\n")
