"""Gemini, through google-genai."""

import os
import re
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types
from google.genai.client import DebugConfig

from agent.chat.model import Utterance
from agent.chat.vendor import Failure, Options, Wish, host_of, http_client, refusal

GOOGLE = "https://generativelanguage.googleapis.com/"
MAX_OUTPUT_TOKENS = 4096  # thinking counts against it


def least_thinking(model: str) -> tuple[dict[str, Any], ...]:
    """Ways to ask this model for as little thinking as it allows, best first.

    A model that has to think is asked for its thoughts, which tell thinking from a stall.
    """
    if "gemini-2" in model:
        return {"thinking_budget": 0}, {"thinking_budget": 128, "include_thoughts": True}
    low = {"thinking_level": "low", "include_thoughts": True}
    if re.search(r"flash-lite|gemini-3(\.5)?-flash", model):
        return {"thinking_level": "minimal"}, low
    return (low,)


def api_version(model: str) -> str:
    """Previews, experiments and aliases may be missing from the stable API."""
    return "v1beta" if re.search("-(preview|exp|latest)", model) else "v1"


class Gemini:
    key_variable = "GEMINI_API_KEY"
    model_variable = "GEMINI_MODEL"
    hosted = True

    def __init__(self, model: str, key: str) -> None:
        url = os.environ.get("GOOGLE_GEMINI_BASE_URL") or GOOGLE
        self.model = model
        self.host = host_of(url)
        thinking = tuple({"thinking": config} for config in least_thinking(model))
        self.wishes: tuple[Wish, ...] = (Wish("think|thought", thinking),)
        self._http = http_client(url)
        # Whatever is not stated here, the SDK takes from the environment: another key, another
        # service, or a mode that records conversations to disk.
        self._client = genai.Client(
            api_key=key,
            enterprise=False,
            debug_config=DebugConfig(client_mode=None),
            http_options=types.HttpOptions(
                base_url=url,
                api_version=api_version(model),
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=self._http,
            ),
        )

    async def stream(
        self, system: str, turns: Sequence[Utterance], options: Options
    ) -> AsyncGenerator[str, None]:
        contents: list[types.ContentUnion] = [
            (types.UserContent if turn.role == "user" else types.ModelContent)(turn.text)
            for turn in turns
        ]
        finished = False
        with _failures():
            async for chunk in await self._client.aio.models.generate_content_stream(
                model=self.model, contents=contents, config=_config(system, options)
            ):
                if any(part.text or part.thought for part in chunk.parts or ()):
                    yield _text(chunk)
                finished |= _is_finished(chunk)
        if not finished:
            raise Failure("cut_off")

    async def ask_json(
        self, system: str, text: str, schema: dict[str, Any], options: Options
    ) -> str:
        config = _config(system, options)
        config.response_mime_type = "application/json"
        config.response_json_schema = schema
        with _failures():
            response = await self._client.aio.models.generate_content(
                model=self.model, contents=text, config=config
            )
        if not _is_finished(response):
            raise Failure("cut_off")
        return _text(response)

    async def vouches(self) -> bool:
        """Looking a model up spends none of the daily quota."""
        try:
            with _failures():
                await self._client.aio.models.get(model=self.model)
        except Failure:
            return False
        return True

    async def close(self) -> None:
        self._client.close()
        await self._http.aclose()


def _config(system: str, options: Options) -> types.GenerateContentConfig:
    return types.GenerateContentConfig(
        system_instruction=system,
        store=False,
        max_output_tokens=MAX_OUTPUT_TOKENS,
        thinking_config=options.get("thinking"),
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )


def _text(response: types.GenerateContentResponse) -> str:
    return "".join(part.text or "" for part in response.parts or () if not part.thought)


def _is_finished(response: types.GenerateContentResponse) -> bool:
    """Whether the reply ends well here. The SDK raises nothing for one that ends badly."""
    if response.prompt_feedback and response.prompt_feedback.block_reason:
        raise Failure("blocked")
    match response.candidates[0].finish_reason if response.candidates else None:
        case "STOP":
            return True
        case None | "FINISH_REASON_UNSPECIFIED" | "CONTINUATION":
            return False
        case "SAFETY" | "RECITATION" | "PROHIBITED_CONTENT" | "SPII" | "BLOCKLIST":
            raise Failure("blocked")
        case _:
            raise Failure("cut_off")


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except errors.APIError as error:
        raise refusal(error.code or 500, str(error.details)) from None
    except httpx2.RequestError:
        raise Failure("unreachable") from None
