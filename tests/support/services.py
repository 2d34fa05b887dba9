"""Stand-ins for particular OpenAI-compatible servers, with the habits that matter to a call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from math import inf

from aiohttp import web

from tests.support.standins import Json, OpenAIStandIn, error


@dataclass
class OllamaStandIn(OpenAIStandIn):
    """After Ollama's server/sched.go and openai/openai.go.

    Requests take the model's one slot in order, and leave it when their client hangs up, which
    also abandons a load. A model that nobody has used for `keep_alive` seconds is unloaded.
    """

    load_delay: float = 0
    keep_alive: float = 300
    loads: int = 0
    _slot: asyncio.Lock = field(default_factory=asyncio.Lock)
    _expires_at: float = -inf

    @property
    def loaded(self) -> bool:
        return asyncio.get_running_loop().time() < self._expires_at

    def unload(self) -> None:
        self._expires_at = -inf

    @asynccontextmanager
    async def _model_in_hand(self) -> AsyncIterator[None]:
        async with self._slot:
            if not self.loaded:
                await asyncio.sleep(self.load_delay)
                self.loads += 1
            self._expires_at = inf
            try:
                yield
            finally:
                self._expires_at = asyncio.get_running_loop().time() + self.keep_alive

    def _thought(self, body: Json) -> Json:
        return {"choices": [{"index": 0, "delta": {"content": "", "reasoning": "Hmm. "}}]}


class OpenRouterStandIn(OpenAIStandIn):
    """With a model that can't stop reasoning. The complaint names no field."""

    def _refusal(self, http: web.Request, model: str, body: Json) -> web.Response | None:
        if body.get("reasoning_effort") == "none":
            return error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        return super()._refusal(http, model, body)

    def _thought(self, body: Json) -> Json:
        details = [{"type": "reasoning.encrypted", "data": "c2VjcmV0"}]
        delta = {"content": "", "reasoning": None, "reasoning_details": details}
        return {"choices": [{"index": 0, "delta": delta}]}
