"""Any OpenAI-compatible endpoint: Ollama, llama.cpp, vLLM, a gateway.

It is one route, so it needs no SDK. OpenAI's takes half a second to import, and hides [DONE], which
is some servers' only sign that a reply is whole.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any

import httpx2

from agent.chat.model import Utterance
from agent.chat.vendor import Failure, Options, Wish, host_of, http_client, refusal

# Thinking counts against it. vLLM refuses a cap that, with the prompt, is over its context.
MAX_OUTPUT_TOKENS = 1200

_THOUGHTS = ("reasoning", "reasoning_content", "reasoning_details")  # Servers differ.


class OpenAICompatible:
    key_variable = "OBOETE_LLM_KEY"
    model_variable = "OBOETE_LLM_MODEL and OBOETE_LLM_URL (which ends in /v1)"
    wishes: tuple[Wish, ...] = (
        # No thinking, for llama.cpp and vLLM; then for Ollama and hosted services.
        Wish(
            "chat_template|enable_thinking", ({"chat_template_kwargs": {"enable_thinking": False}},)
        ),
        Wish(r"reasoning|\bthink", ({"reasoning_effort": "none"}, {"reasoning_effort": "low"})),
        Wish(r"\bstore\b", ({"store": False},)),
        # Ollama ignores the newer name in silence, and OpenAI refuses the older one aloud.
        Wish(
            "max_(completion_)?tokens",
            ({"max_tokens": MAX_OUTPUT_TOKENS}, {"max_completion_tokens": MAX_OUTPUT_TOKENS}),
        ),
    )

    def __init__(self, url: str, model: str, key: str | None) -> None:
        self.model = model
        self.host = host_of(url)
        self.hosted = bool(key) and httpx2.URL(url).scheme == "https"
        base = httpx2.URL(url)
        self._url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._http = http_client(url)

    async def stream(
        self, system: str, turns: Sequence[Utterance], options: Options
    ) -> AsyncGenerator[str, None]:
        finished = False
        async with (
            self._post(system, turns, {"stream": True} | options) as response,
            aclosing(_events(response.aiter_lines())) as events,
        ):
            async for event in events:
                if event == "[DONE]":
                    await _drain(events)
                    return
                for choice in _choices(json.loads(event)):
                    delta = choice.get("delta") or {}
                    if delta.get("content") or any(map(delta.get, _THOUGHTS)):
                        yield delta.get("content") or ""
                    finished |= _is_finished(choice.get("finish_reason"))
        if not finished:
            raise Failure("cut_off")

    async def ask_json(
        self, system: str, text: str, schema: dict[str, Any], options: Options
    ) -> str:
        wanted = {"type": "json_schema", "json_schema": {"name": "extraction", "schema": schema}}
        fields = {"response_format": wanted} | options
        async with self._post(system, [Utterance("user", text)], fields) as response:
            answer = json.loads(await response.aread())
        if not (choices := _choices(answer)):
            raise Failure("empty")
        _is_finished(choices[0].get("finish_reason"))
        return choices[0]["message"].get("content") or ""

    async def vouches(self) -> bool:
        """Never: /models may be missing, open to any key, or list names other than those taken."""
        return False

    async def close(self) -> None:
        await self._http.aclose()

    @asynccontextmanager
    async def _post(
        self, system: str, turns: Sequence[Utterance], fields: Options
    ) -> AsyncIterator[httpx2.Response]:
        messages = [{"role": "system", "content": system}]
        messages += [{"role": turn.role, "content": turn.text} for turn in turns]
        body = {"model": self.model, "messages": messages} | fields
        request = self._http.stream("POST", self._url, json=body, headers=self._headers)
        try:
            async with request as response:
                if not response.is_success:
                    await response.aread()
                    raise refusal(response.status_code, response.text)
                yield response
        except httpx2.RequestError:
            raise Failure("unreachable") from None


async def _events(lines: AsyncIterator[str]) -> AsyncGenerator[str, None]:
    async for line in lines:
        if line.startswith("data:"):
            yield line.removeprefix("data:").strip()


async def _drain(events: AsyncIterator[str]) -> None:
    """A connection is used again only if its response was read to the end."""
    with suppress(TimeoutError, httpx2.RequestError):
        async with asyncio.timeout(0.1):
            await anext(events, None)


def _choices(chunk: dict[str, Any]) -> list[dict[str, Any]]:
    """OpenRouter reports a late failure in the body, since it has already sent its 200."""
    if error := chunk.get("error"):
        code = error.get("code") if isinstance(error, dict) else None
        raise refusal(code if isinstance(code, int) else 500, str(error))
    return chunk.get("choices") or []


def _is_finished(reason: str | None) -> bool:
    if reason == "content_filter":
        raise Failure("blocked")
    if reason in ("length", "error"):
        raise Failure("cut_off")
    return bool(reason)
