"""The OpenAI-compatible face of Oboete, for voice platforms that bring their own speech.

It takes the headers of Tencent RTC Conversational AI, and has a bearer token of its own.
"""

import asyncio
import hmac
import json
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Protocol
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from oboete_memory.lang import LANGUAGES, Lang
from web import limits
from web.protocol.api import TIME_ZONES

MAX_TEXT = 2000  # characters in the user's message
REQUESTS = (50, 200)  # a second, and in a burst

_MODELS = {f"oboete-{code}": code for code in LANGUAGES}
_SPEAKERS = ("user", "assistant")
_MAX_IDENTIFIER = 128
_REQUEST_ID = re.compile(r"[!-~]*")  # It goes into the event log.


class Refusal(Exception):
    """An error for the platform's developer. The message holds nobody's words."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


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


def routes(ask: Ask, token: str, default_lang: Lang) -> list[web.RouteDef]:
    rate = limits.Rate(*REQUESTS)
    models = {
        name: {"id": name, "object": "model", "created": int(time.time()), "owned_by": "oboete"}
        for name in _MODELS
    }

    def guarded(handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            try:
                _authorise(request, token)
                if not rate.allows():
                    raise Refusal(429, "too_fast", "Too many requests. Slow down.")
                return await handler(request)
            except Refusal as refusal:
                kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
                error = {"message": str(refusal), "type": kind, "param": None, "code": refusal.code}
                return web.json_response({"error": error}, status=refusal.status)

        return handle

    async def list_models(request: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": list(models.values())})

    async def show_model(request: web.Request) -> web.Response:
        if model := models.get(request.match_info["name"]):
            return web.json_response(model)
        raise Refusal(404, "model_not_found", f"The models are {', '.join(models)}.")

    async def complete(request: web.Request) -> web.StreamResponse:
        body = await _read(request)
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
        web.post("/v1/chat/completions", guarded(complete)),
        web.get("/v1/models", guarded(list_models)),
        web.get("/v1/models/{name}", guarded(show_model)),
    ]


def _authorise(request: web.Request, token: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    same = hmac.compare_digest(given.encode(errors="replace"), token.encode())
    if scheme.lower() != "bearer" or not same:
        raise Refusal(401, "invalid_api_key", "Give OBOETE_GATEWAY_TOKEN as the API key.")


async def _read(request: web.Request) -> _Body:
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            return _Body.model_validate_json(await request.read())
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(413, "too_large", "The body is over 1 MiB. Send no history.") from None
    except TimeoutError:
        raise Refusal(408, "too_slow", "The body did not arrive in time.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "body"
        raise Refusal(400, "bad_request", f"{where}: {fault['msg']}") from None


def _turn(request: web.Request, body: _Body, default_lang: Lang) -> Request:
    app, user, room, task, request_id, misspelt_request_id = (
        request.headers.get(f"X-{name}-Id", "")
        for name in ("Sdk-App", "User", "Room", "Task", "Request", "Rquest")
    )
    user = user or body.user or ""
    request_id = request_id or misspelt_request_id
    if not user:
        raise Refusal(400, "no_user", "Say whose memory to use: X-User-Id, or `user` in the body.")
    identifiers = (app, user, room, task, request_id)
    if not _REQUEST_ID.fullmatch(request_id) or any(
        len(each) > _MAX_IDENTIFIER or not each.isprintable() for each in identifiers
    ):
        message = f"An id is up to {_MAX_IDENTIFIER} printable characters; a request's, in ASCII."
        raise Refusal(400, "bad_id", message)
    # No name that can sign in has a colon, so the two kinds of user never meet.
    user_id = "gateway:" + "/".join(quote(each, safe="@") for each in (app, user) if each)
    region = request.headers.get("X-Region", "").strip().upper()
    if not re.fullmatch("([A-Z]{2})?", region):
        raise Refusal(400, "bad_request", "X-Region is a country's two letters, such as JP or GB.")
    lang = _MODELS.get(body.model, default_lang)
    time_zone = request.headers.get("X-Time-Zone", "").strip() or None
    if time_zone and time_zone not in TIME_ZONES:
        raise Refusal(400, "bad_request", "X-Time-Zone is a zone's name, such as Asia/Tokyo.")
    party = Party(user_id, room, task, lang, "GB" if region == "UK" else region or None, time_zone)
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
        raise Refusal(400, "no_turn", "The last message must be the user's, or the platform's.")
    content = said[-1].content or ""
    text = content if isinstance(content, str) else " ".join(part.text for part in content)
    if len(text) > MAX_TEXT:
        raise Refusal(413, "too_large", f"The user's message is over {MAX_TEXT} characters.")
    if not text.strip():
        raise Refusal(400, "no_turn", "The user's message has no text.")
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
