"""Loopback stand-ins for Gemini and for an OpenAI-compatible server, for tests and benchmarks.

    async with OpenAIStandIn(first_token_delay=0.3, token_delay=0.01) as server:
        subprocess.Popen(["oboete", "serve"], env=os.environ | server.environment)

Every field may be changed while the server runs. services.py has particular servers' habits.
"""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from aiohttp import web

from agent.chat.remote import PROBE

Json = dict[str, Any]
Script = str | Callable[[str], str]  # a text, or a function of the user's last words
Failure = int | Literal[  # an HTTP status, or:
    "stall", "stall_midway", "error_midway", "drop", "cut_off", "length", "blocked",
    "blocked_midway", "empty", "garbage", "trailer_only",
]  # fmt: skip
Ending = Literal["stop", "length", "blocked"]

_TOKEN = re.compile(r"\s*(?:[!-~]+|\S{1,2})")


@dataclass
class Request:
    body: Json
    headers: dict[str, str]  # names in lower case
    system: str
    turns: list[tuple[str, str]]  # role and text
    abandoned: asyncio.Event = field(default_factory=asyncio.Event)  # the client hung up early

    @property
    def text(self) -> str:
        return self.turns[-1][1]


@dataclass
class StandIn(ABC):
    reply: Script = "That sounds lovely. Tell me more about it."
    extraction: Script = '{"items": []}'
    first_token_delay: float = 0
    token_delay: float = 0
    extraction_delay: float = 0
    thoughts: int = 0  # that come before a reply, each a `token_delay` after the last

    failures: list[Failure] = field(default_factory=list)  # one for each next chat request
    extraction_failures: list[Failure] = field(default_factory=list)
    refuses: tuple[str, ...] = ()  # a body that holds one of these words gets a 400 naming it
    explains: bool = True  # If not, that 400 names nothing.
    lists_models: bool = True
    model: str = "stand-in"
    key: str | None = None  # None takes any

    chats: list[Request] = field(default_factory=list)
    extractions: list[Request] = field(default_factory=list)
    probes: list[Request] = field(default_factory=list)  # start-up checks and warm-ups

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.add_routes(self._routes())
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    @property
    @abstractmethod
    def environment(self) -> dict[str, str]:
        """The variables that point Oboete here."""

    @abstractmethod
    def _routes(self) -> list[web.RouteDef]: ...

    @abstractmethod
    def _refusal(self, http: web.Request, model: str, body: Json) -> web.Response | None:
        """The answer to a wrong key, model name or option."""

    @abstractmethod
    def _payload(self, text: str, ending: Ending | None, streamed: bool) -> Json: ...

    @abstractmethod
    def _thought(self, body: Json) -> Json: ...

    def _trailer(self) -> bytes:
        return b""

    def _model_in_hand(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def _answer(
        self, http: web.Request, request: Request, model: str, streamed: bool
    ) -> web.StreamResponse:
        log, failures = self.chats, self.failures
        if not streamed:
            log, failures = self.extractions, self.extraction_failures
        elif request.text == PROBE:
            log, failures = self.probes, []
        log.append(request)
        if (refusal := self._refusal(http, model, request.body)) is not None:
            return refusal
        for word in self.refuses:
            if f'"{word}"' in json.dumps(request.body):
                name = _field_holding(word, request.body) if self.explains else "an argument"
                return error(400, f"Unsupported: {name}")
        failure = failures.pop(0) if failures else None
        if isinstance(failure, int):
            return error(failure, f"Cannot answer {request.text!r}")
        try:
            async with self._model_in_hand():
                await asyncio.sleep(3600 if failure == "stall" else 0)
                if failure == "garbage":
                    return web.Response(text="data: <html>\n\n", content_type="text/html")
                if streamed:
                    return await self._stream(http, request, failure)
                await asyncio.sleep(self.extraction_delay)
                text = "" if failure in ("empty", "blocked") else _play(self.extraction, request)
                return web.json_response(self._payload(text, _ending(failure), streamed=False))
        except (asyncio.CancelledError, ConnectionResetError):
            request.abandoned.set()
            raise asyncio.CancelledError from None

    async def _stream(
        self, http: web.Request, request: Request, failure: Failure | None
    ) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(http)

        async def send(payload: Json) -> None:
            await response.write(f"data: {json.dumps(payload)}\n\n".encode())

        text = _play(self.reply, request)
        tokens = [] if failure in ("empty", "blocked") else _TOKEN.findall(text)
        await asyncio.sleep(self.first_token_delay)
        for _ in range(self.thoughts):
            await send(self._thought(request.body))
            await asyncio.sleep(self.token_delay)
        for index, token in enumerate(tokens[:2] if failure else tokens):
            await asyncio.sleep(self.token_delay if index else 0)
            await send(self._payload(token, None, streamed=True))
        if failure == "stall_midway":
            await asyncio.sleep(3600)
        elif failure == "error_midway":
            await send({"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}})
        elif failure == "drop" and http.transport:
            http.transport.close()
        elif failure == "trailer_only":
            await response.write(self._trailer())
        elif failure != "cut_off":
            await send(self._payload("", _ending(failure), streamed=True))
            await response.write(self._trailer())
        return response


class OpenAIStandIn(StandIn):
    """It answers any number of requests at once, and thinks aloud as llama.cpp's server does."""

    @property
    def url(self) -> str:
        return f"{self.origin}/v1"

    @property
    def environment(self) -> dict[str, str]:
        key = {"OBOETE_LLM_KEY": self.key} if self.key else {}
        return {"OBOETE_LLM_URL": self.url, "OBOETE_LLM_MODEL": self.model, **key}

    def _routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/chat/completions", self._chat), web.get("/v1/models", self._models)]

    async def _models(self, http: web.Request) -> web.Response:
        if not self.lists_models:
            raise web.HTTPNotFound
        return web.json_response({"object": "list", "data": [{"id": self.model}]})

    async def _chat(self, http: web.Request) -> web.StreamResponse:
        body = await http.json()
        turns = [(message["role"], message["content"]) for message in body["messages"]]
        system = turns.pop(0)[1] if turns[0][0] == "system" else ""
        request = Request(body, _headers(http), system, turns)
        return await self._answer(http, request, body["model"], body.get("stream", False))

    def _refusal(self, http: web.Request, model: str, body: Json) -> web.Response | None:
        if self.key and http.headers.get("Authorization") != f"Bearer {self.key}":
            return error(401, "Incorrect API key provided")
        return None if model == self.model else error(404, f"model {model!r} not found")

    def _payload(self, text: str, ending: Ending | None, streamed: bool) -> Json:
        choice = {
            "index": 0,
            "delta" if streamed else "message": {"role": "assistant", "content": text},
            "finish_reason": "content_filter" if ending == "blocked" else ending,
        }
        kind = "chat.completion.chunk" if streamed else "chat.completion"
        return {"id": "1", "object": kind, "created": 0, "model": self.model, "choices": [choice]}

    def _thought(self, body: Json) -> Json:
        return {"choices": [{"index": 0, "delta": {"reasoning_content": "Hmm. "}}]}

    def _trailer(self) -> bytes:
        return b"data: [DONE]\n\n"


class GeminiStandIn(StandIn):
    beta_only = (
        "gemini-3-flash-preview",
        "gemini-2.5-flash-preview-09-2025",
        "gemini-2.0-flash-exp",
        "gemini-flash-latest",
    )

    @property
    def environment(self) -> dict[str, str]:
        return {
            "GOOGLE_GEMINI_BASE_URL": self.origin,
            "GEMINI_API_KEY": self.key or "any-key",
            "GEMINI_MODEL": self.model,
        }

    def _routes(self) -> list[web.RouteDef]:
        return [
            web.post("/{version}/models/{model}:{method}", self._generate),
            web.get("/{version}/models/{model}", self._model),
        ]

    async def _model(self, http: web.Request) -> web.Response:
        if not self.lists_models:
            raise web.HTTPNotFound
        refusal = self._refusal(http, http.match_info["model"], {})
        return web.json_response({"name": f"models/{self.model}"}) if refusal is None else refusal

    async def _generate(self, http: web.Request) -> web.StreamResponse:
        body = await http.json()
        turns = [(content["role"], content["parts"][0]["text"]) for content in body["contents"]]
        system = body["systemInstruction"]["parts"][0]["text"]
        request = Request(body, _headers(http), system, turns)
        streamed = http.match_info["method"] == "streamGenerateContent"
        return await self._answer(http, request, http.match_info["model"], streamed)

    def _refusal(self, http: web.Request, model: str, body: Json) -> web.Response | None:
        if self.key and http.headers.get("x-goog-api-key") != self.key:
            return error(400, "API key not valid.", details=[{"reason": "API_KEY_INVALID"}])
        version = http.match_info["version"]
        if model != self.model or (version == "v1" and model in self.beta_only):
            return error(404, f"models/{model} is not found for API version {version}")
        return None

    def _thought(self, body: Json) -> Json:
        shown = body["generationConfig"].get("thinkingConfig", {}).get("include_thoughts")
        parts = [{"text": "Hmm. ", "thought": True}] if shown else []
        return {"candidates": [{"content": {"role": "model", "parts": parts}}]}

    def _payload(self, text: str, ending: Ending | None, streamed: bool) -> Json:
        if ending == "blocked":
            blocked_output = {"candidates": [{"finishReason": "SAFETY"}]}
            return blocked_output if streamed else {"promptFeedback": {"blockReason": "SAFETY"}}
        candidate: Json = {"content": {"role": "model", "parts": [{"text": text}]}}
        if ending:
            candidate["finishReason"] = "STOP" if ending == "stop" else "MAX_TOKENS"
        return {"candidates": [candidate]}


def _play(script: Script, request: Request) -> str:
    return script if isinstance(script, str) else script(request.text)


def _ending(failure: Failure | None) -> Ending:
    if failure in ("blocked", "blocked_midway"):
        return "blocked"
    return "length" if failure == "length" else "stop"


def _headers(http: web.Request) -> dict[str, str]:
    return {name.lower(): value for name, value in http.headers.items()}


def _field_holding(word: str, body: Json) -> str:
    fields: Json = body.get("generationConfig", body)
    return next(name for name in fields if f'"{word}"' in json.dumps({name: fields[name]}))


def error(code: int, message: str, **more: object) -> web.Response:
    return web.json_response({"error": {"code": code, "message": message, **more}}, status=code)
