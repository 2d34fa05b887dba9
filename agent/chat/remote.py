"""A model on a server: deadlines, fallbacks and plain error messages, whatever the vendor."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import Any, TypeVar

from agent.chat.history import recent
from agent.chat.instructions import instructions
from agent.chat.model import ChatError, Prompt, Reason, Utterance
from agent.chat.vendor import Failure, Options, Vendor

T = TypeVar("T")

PROBE = "Say OK."
MAX_REPLY_CHARACTERS = 3000
REPLY_SECONDS = 90
EXTRACTION_SECONDS = 30
CHECK_SECONDS = 3
LOADING_SECONDS = 300

_MESSAGES: dict[Reason, str] = {
    "timeout": "{model} at {host} did not answer in time{status}. If it is still loading, try "
    "again shortly; if it is slow, raise OBOETE_LLM_TIMEOUT.",
    "unreachable": "Cannot reach {host}. Check the address, and that the server is running.",
    "bad_key": "{host} refused the API key{status}. Check {key_variable}.",
    "bad_model": "{host} has no model named {model}{status}. Check {model_variable}.",
    "bad_request": "{host} refused the request for {model}{status}. Check that it is a chat model.",
    "rate_limited": "The rate limit or quota at {host} is used up{status}. Wait, or raise it.",
    "unavailable": "{model} at {host} is unavailable or sent a broken answer{status}. Try again.",
    "blocked": "The content filter at {host} blocked this reply{status}.",
    "empty": "{model} at {host} sent an empty reply.",
    "cut_off": "The reply from {model} at {host} was cut off.",
}


class RemoteModel:
    def __init__(self, vendor: Vendor, patience: float) -> None:
        self.vendor = vendor
        self.problem: str | None = None  # what the last probe found, until a request succeeds
        self._patience = patience  # seconds to wait for the first text, and between texts
        self._wishes = vendor.wishes
        self._wishes_granted = False
        self._probing: asyncio.Task[None] | None = None

    def expect(self, prompt: Prompt) -> None:
        pass

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        # A task of its own does the reading, because google-genai lets go of its socket when a
        # read is cancelled, but not when its generator is closed.
        texts: asyncio.Queue[str | ChatError | None] = asyncio.Queue(MAX_REPLY_CHARACTERS + 1)
        reader = asyncio.create_task(self._read(prompt, texts))
        try:
            while (text := await texts.get()) is not None:
                if isinstance(text, ChatError):
                    raise text
                yield text
        finally:
            reader.cancel()
            await asyncio.wait([reader])

    async def ask_json(self, instruction: str, text: str, schema: dict[str, Any]) -> str:
        with self._explained():
            async with asyncio.timeout(EXTRACTION_SECONDS):
                try:
                    return await self._negotiate(
                        lambda options: self.vendor.ask_json(instruction, text, schema, options)
                    )
                except asyncio.CancelledError:  # by this deadline or the caller's
                    self._start_probe()
                    raise

    async def check(self) -> None:
        """Set `problem` if the key or the model is wrong. A cold model goes on loading after."""
        await asyncio.wait([self._start_probe()], timeout=CHECK_SECONDS)

    async def close(self) -> None:
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])
        await self.vendor.close()

    async def _read(self, prompt: Prompt, texts: asyncio.Queue[str | ChatError | None]) -> None:
        try:
            with self._explained():
                system, turns = instructions(prompt), recent(prompt.history)
                async with asyncio.timeout(REPLY_SECONDS):
                    await self._generate(system, turns, texts.put_nowait, self._patience)
        except ChatError as error:
            if error.reason == "timeout":
                self._start_probe()
            texts.put_nowait(error)
        else:
            texts.put_nowait(None)

    async def _generate(
        self, system: str, turns: Sequence[Utterance], take: Callable[[str], None], patience: float
    ) -> None:
        length = 0

        async def attempt(options: Options) -> None:
            nonlocal length
            async with aclosing(self.vendor.stream(system, turns, options)) as stream:
                try:
                    async for text in stream:
                        if text.strip() or (text and length):
                            length += len(text)
                            if length > MAX_REPLY_CHARACTERS:
                                raise Failure("cut_off")
                            deadline.reschedule(asyncio.get_running_loop().time() + patience)
                            take(text)
                except Failure as failure:
                    if length and failure.reason in ("unreachable", "bad_request"):
                        raise Failure("cut_off") from None
                    raise

        async with asyncio.timeout(patience) as deadline:
            await self._negotiate(attempt)
        if not length:
            raise Failure("empty")

    async def _negotiate(self, attempt: Callable[[Options], Awaitable[T]]) -> T:
        """Make a request with the best options that the server takes, and remember which."""
        wishes = self._wishes
        while True:
            try:
                result = await attempt({name: values[0] for name, values in wishes.items()})
            except Failure as failure:
                if failure.reason != "bad_request" or self._wishes_granted or not wishes:
                    raise
                wishes = _fall_back(wishes, failure.complaint)
            else:
                self._wishes, self._wishes_granted, self.problem = wishes, True, None
                return result

    def _start_probe(self) -> asyncio.Task[None]:
        """Also the cure for a timeout: Ollama stops loading a model when its last client leaves."""
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe())
        return self._probing

    async def _probe(self) -> None:
        """A request that holds nobody's words."""
        try:
            with self._explained():
                async with asyncio.timeout(LOADING_SECONDS):
                    if not await self.vendor.vouches():
                        turns = [Utterance("user", PROBE)]
                        await self._generate("Be brief.", turns, lambda _: None, LOADING_SECONDS)
        except ChatError as error:
            self.problem = str(error)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn any failure into a ChatError. Its cause is dropped, since it may quote the user."""
        try:
            yield
        except Failure as failure:
            raise self._error(failure.reason, failure.status) from None
        except TimeoutError:
            raise self._error("timeout") from None
        except Exception:  # the SDKs raise whatever parsing a malformed answer happens to raise
            raise self._error("unavailable") from None

    def _error(self, reason: Reason, status: int | None = None) -> ChatError:
        vendor = self.vendor
        message = _MESSAGES[reason].format(
            model=vendor.model,
            host=vendor.host,
            key_variable=vendor.key_variable,
            model_variable=vendor.model_variable,
            status=f" (HTTP {status})" if status else "",
        )
        return ChatError(reason, message)


def _fall_back(wishes: dict[str, tuple[Any, ...]], complaint: str) -> dict[str, tuple[Any, ...]]:
    """Take the next value of each field that the server names; if it names none, drop them all."""
    if not any(name in complaint for name in wishes):
        return {}
    left = {name: values[1:] if name in complaint else values for name, values in wishes.items()}
    return {name: values for name, values in left.items() if values}
