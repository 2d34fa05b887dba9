"""Any OpenAI-compatible endpoint (Ollama, llama.cpp, vLLM, a gateway), through OpenAI's SDK."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from typing import Any, cast

import httpx2
import openai
from openai.types.chat import ChatCompletionMessageParam

from agent.chat.model import Utterance
from agent.chat.vendor import Failure, Options, Wish, host_of, http_client, refusal

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_HEADERS |= {"x-stainless-raw-response"}  # the SDK reads this one back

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
        self._key = key
        http = http_client(url)
        http.event_hooks["request"].append(self._set_headers)
        self._client = openai.AsyncOpenAI(
            base_url=url, api_key="unused", max_retries=0, timeout=None, http_client=http
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        """The SDK adds headers from OPENAI_* variables, which are not meant for this server."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    async def stream(
        self, system: str, turns: Sequence[Utterance], options: Options
    ) -> AsyncGenerator[str, None]:
        # The SDK's own stream hides [DONE], some servers' only sign that a reply is whole.
        request = self._client.chat.completions.with_streaming_response.create(
            model=self.model, messages=_messages(system, turns), stream=True, extra_body=options
        )
        finished = False
        with _failures():
            async with request as response, aclosing(_events(response.iter_lines())) as events:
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
        with _failures():
            response = await self._client.chat.completions.create(
                model=self.model,
                messages=_messages(system, [Utterance("user", text)]),
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "extraction", "schema": schema},
                },
                extra_body=options,
            )
        if not (choices := _choices(response.to_dict(warnings=False))):
            raise Failure("empty")
        _is_finished(choices[0].get("finish_reason"))
        return choices[0]["message"].get("content") or ""

    async def vouches(self) -> bool:
        """Never: /models may be missing, open to any key, or list names other than those taken."""
        return False

    async def close(self) -> None:
        await self._client.close()


def _messages(system: str, turns: Sequence[Utterance]) -> list[ChatCompletionMessageParam]:
    messages = [{"role": "system", "content": system}]
    messages += [{"role": turn.role, "content": turn.text} for turn in turns]
    return cast(list[ChatCompletionMessageParam], messages)


async def _events(lines: AsyncIterator[str]) -> AsyncGenerator[str, None]:
    async for line in lines:
        if line.startswith("data:"):
            yield line.removeprefix("data:").strip()


async def _drain(events: AsyncIterator[str]) -> None:
    """A connection is used again only if its response was read to the end."""
    with suppress(TimeoutError, httpx2.RequestError, openai.APIConnectionError):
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


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise refusal(error.status_code, str(error.body)) from None
    except (openai.APIConnectionError, httpx2.RequestError):
        raise Failure("unreachable") from None
