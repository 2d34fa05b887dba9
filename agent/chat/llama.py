"""A GGUF file on llama.cpp, with its own chat template.

It shares its cores with recognition and synthesis, which take turns on one worker. So it works in
bursts, and ends one when another job is waiting. llama.cpp's cache lets the next carry on.
"""

import asyncio
import json
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agent.chat.model import ChatError
from audio.worker import SPARE_TIME, WRITING, Worker

SLOTS = 4  # prompts that stay cached
CONTEXT = 2048  # tokens, shared between them

_BATCH = 16  # tokens read between two chances to give way
_REUSED = 8  # Cached runs this long are moved up, not read again, when old turns are dropped.
_PATIENCE = 40  # seconds, with a whole prompt to read on a slow machine
_LOOK_AGAIN = 0.05  # seconds
# Every template's control tokens are made with these, and would be obeyed in anyone's text.
_HARMLESS = str.maketrans("<>[]", "‹›()")

Message = tuple[str, str]
"""A role and a text."""


@dataclass(frozen=True)
class Burst:
    text: str
    finished: bool  # The model has no more to say.


class Llama:
    def __init__(self, file: Path, worker: Worker, threads: int) -> None:
        """This blocks."""
        import xllamacpp

        self._worker = worker
        self._writers = 0
        options = xllamacpp.CommonParams()
        options.model.path = str(file)
        options.verbosity = -1  # Its log would quote prompts.
        options.cpuparams.n_threads = options.cpuparams_batch.n_threads = threads
        options.n_ctx, options.n_parallel, options.kv_unified = CONTEXT, SLOTS, True
        options.n_batch = options.n_ubatch = _BATCH
        options.n_cache_reuse = _REUSED
        options.cache_ram_mib = 0  # It would keep prompts after their calls had ended.
        options.enable_reasoning, options.fit_params, options.warmup = 0, False, False
        # On a CPU it is the slower way.
        options.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Mapped, the file would be in memory twice: llama.cpp rearranges it for the processor.
        options.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        options.ui, options.n_threads_http, options.api_keys = False, 1, [secrets.token_hex()]
        # It insists on serving HTTP. It gets a socket in a private folder, which is then removed.
        with TemporaryDirectory(ignore_cleanup_errors=sys.platform == "win32") as folder:
            options.hostnames = [str(Path(folder, "llama.sock"))]
            self._server = xllamacpp.Server(options)

    def read_now(self, messages: Sequence[Message], slot: int) -> None:
        """Put the start of a prompt into the cache. This blocks."""
        self._burst(_request(messages, slot, max_tokens=1), lambda _: False)

    async def read(self, messages: Sequence[Message], slot: int) -> None:
        """The same, while the cores have nothing else to do."""
        await self.answer(messages, slot, max_tokens=1)

    async def answer(self, messages: Sequence[Message], slot: int, **options: Any) -> str:
        """A whole answer, while the cores have nothing else to do. If disturbed, it starts over."""
        while True:
            while self._writers or not self._worker.idle:
                await asyncio.sleep(_LOOK_AGAIN)
            request = _request(messages, slot, **options)
            burst = await self._run(request, lambda _: self._writers > 0, SPARE_TIME)
            if burst.finished:
                return burst.text

    async def write(
        self,
        messages: Sequence[Message],
        slot: int,
        begun: str,
        enough: Callable[[str], object],
        openings: Sequence[str] = (),
        **options: Any,
    ) -> Burst:
        """Go on with an answer that has `begun`, until what is new is `enough`.

        That starts with one of the `openings`, if there are any.
        """
        text = ""
        self._writers += 1
        try:
            async with asyncio.timeout(_PATIENCE):
                while True:
                    so_far = [("assistant", begun + text)] if (begun + text).strip() else []
                    request = _request([*messages, *so_far], slot, **options)
                    if openings and not text:  # A later burst would start the grammar over.
                        request["grammar"] = _starting_with(openings)
                    burst = await self._run(request, lambda new, text=text: enough(text + new))  # type: ignore[misc]
                    text += burst.text
                    if burst.finished or enough(text):
                        return Burst(text, burst.finished)
        except TimeoutError:
            raise ChatError("timeout", "The embedded chat model is too slow here.") from None
        finally:
            self._writers -= 1

    async def _run(
        self, request: dict[str, Any], enough: Callable[[str], object], slack: float = WRITING
    ) -> Burst:
        def ends(text: str) -> object:
            return not wanted or self._worker.crowded or enough(text)

        wanted = True
        try:
            return await self._worker.run(lambda: self._burst(request, ends), slack)
        finally:
            wanted = False

    def _burst(self, request: dict[str, Any], enough: Callable[[str], object]) -> Burst:
        text, finished, failed = "", False, False

        def take(chunk: dict[str, Any]) -> bool:
            nonlocal text, finished, failed
            failed = "error" in chunk
            for choice in chunk.get("choices", ()):
                new = choice["delta"].get("content") or ""
                text += new
                finished = choice["finish_reason"] is not None
                progress = chunk.get("prompt_progress")
                # However busy the worker is, each burst gets something done.
                if new or (
                    progress and progress["cache"] < progress["processed"] < progress["total"]
                ):
                    return bool(enough(text))
            return False

        self._server.handle_chat_completions(request, take)
        if failed:  # Its message may quote the prompt.
            raise ChatError("unavailable", "The embedded chat model could not take that prompt.")
        return Burst(text, finished)


def _request(messages: Sequence[Message], slot: int, **options: Any) -> dict[str, Any]:
    return {
        "messages": [{"role": role, "content": _as_text(text)} for role, text in messages],
        "id_slot": slot,
        "stream": True,
        "return_progress": True,
        **options,
    }


def _starting_with(openings: Sequence[str]) -> str:
    return f"root ::= ({' | '.join(map(json.dumps, openings))}) [ ,.!?'] .*"


def _as_text(text: str) -> str:
    return text.encode(errors="replace").decode().translate(_HARMLESS)
