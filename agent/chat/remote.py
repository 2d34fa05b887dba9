"""A model on a server: deadlines, warming and plain error messages, whatever the vendor."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from math import inf
from typing import Any, TypeVar

from agent.chat.history import from_the_user, recent
from agent.chat.instructions import instructions
from agent.chat.model import ChatError, Prompt, Reason, Utterance
from agent.chat.precedence import Precedence
from agent.chat.vendor import Failure, Options, Vendor
from agent.chat.wishes import Negotiation
from audio.tts.splitter import Splitter

T = TypeVar("T")

PROBE = "Say OK."
MAX_REPLY_CHARACTERS = 3000
LONGEST_SILENCE = 3  # times the patience: for thinking, or dripping, with nothing to speak
REPLY_SECONDS = 90
EXTRACTION_SECONDS = 10  # of the server's own time
CHECK_SECONDS = 3
LOADING_SECONDS = 300
SLOW_START_SECONDS = 2  # A model that has been silent for so long may be loading.

# Idle seconds after which a model is warmed. Ollama unloads after 300; sooner if it is told to, or
# another program needs the room, so a new conversation takes little on trust.
IDLE_IN_CONVERSATION = 240
IDLE_BEFORE_CONVERSATION = 5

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
        self._patience = patience  # seconds to wait for each text or thought
        self._negotiation = Negotiation(vendor.wishes)
        self._precedence = Precedence(parallel=vendor.hosted, ping=self._ping)
        self._conversations: deque[str] = deque(maxlen=1000)  # the ids last seen
        self._probing: asyncio.Task[None] | None = None
        self._probed_at = -inf

    def expect(self, prompt: Prompt) -> None:
        """Have the model loaded. Nothing of the prompt is sent: it may hold a partial."""
        if self.vendor.hosted:
            return
        idle = asyncio.get_running_loop().time() - max(self._precedence.heard_at, self._probed_at)
        if prompt.conversation not in self._conversations:
            self._conversations.append(prompt.conversation)
            if idle > IDLE_BEFORE_CONVERSATION:
                self._start_probe()
        elif prompt.history and idle > IDLE_IN_CONVERSATION:  # With none, it may have just ended.
            self._start_probe()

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
        async def ask() -> str:
            return await self._send(
                lambda options: self.vendor.ask_json(instruction, text, schema, options)
            )

        with self._explained():
            try:
                return await self._precedence.giving_way(ask, EXTRACTION_SECONDS)
            except (TimeoutError, asyncio.CancelledError):  # this deadline, or the caller's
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
        clock = asyncio.get_running_loop().time
        asked_at = clock()
        try:
            with self._explained():
                async with asyncio.timeout(REPLY_SECONDS):
                    await self._generate(prompt, texts.put_nowait)
        except ChatError as error:
            texts.put_nowait(error)
        else:
            texts.put_nowait(None)
        finally:  # The caller may give up before we do.
            waited = clock() - asked_at >= min(self._patience, SLOW_START_SECONDS)
            if waited and self._precedence.heard_at < asked_at:
                self._start_probe()

    async def _generate(self, prompt: Prompt, take: Callable[[str], None]) -> None:
        clock = asyncio.get_running_loop().time
        longest_silence = self._patience * LONGEST_SILENCE
        splitter, length = Splitter(prompt.lang), 0
        with self._precedence.reply() as on_output:
            async with (
                asyncio.timeout(longest_silence) as silence,
                asyncio.timeout(self._patience) as stall,
                aclosing(
                    self._stream(instructions(prompt), from_the_user(recent(prompt.history)))
                ) as stream,
            ):
                async for text in stream:
                    on_output()
                    stall.reschedule(clock() + self._patience)
                    if text.strip() or (text and length):
                        length += len(text)
                        if length > MAX_REPLY_CHARACTERS:
                            raise Failure("cut_off")
                        take(text)
                        if splitter.feed(text):
                            silence.reschedule(clock() + longest_silence)
        if not length:
            raise Failure("empty")

    async def _stream(self, system: str, turns: Sequence[Utterance]) -> AsyncGenerator[str, None]:
        """The vendor's stream. Once it has begun, the options have been taken."""

        async def begin(options: Options) -> tuple[str | None, AsyncGenerator[str, None]]:
            stream = self.vendor.stream(system, turns, options)
            return await anext(stream, None), stream

        first, rest = await self._send(begin)
        async with aclosing(rest):
            if first is None:
                raise Failure("empty")
            yield first
            try:
                async for text in rest:
                    yield text
            except Failure as failure:
                if failure.reason in ("unreachable", "bad_request"):
                    raise Failure("cut_off") from None
                raise

    async def _send(self, request: Callable[[Options], Awaitable[T]]) -> T:
        result = await self._negotiation.send(request)
        self.problem = None
        return result

    def _start_probe(self) -> asyncio.Task[None]:
        """Also the cure for a timeout: Ollama stops loading a model when its last client leaves."""
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe())
        return self._probing

    async def _probe(self) -> None:
        try:
            with self._explained():
                async with asyncio.timeout(LOADING_SECONDS):
                    if not await self.vendor.vouches():
                        await self._ping()
        except ChatError as error:
            self.problem = str(error)
        self._probed_at = asyncio.get_running_loop().time()

    async def _ping(self) -> None:
        """A request that holds nobody's words, and ends at the model's first token."""
        async with aclosing(self._stream("Be brief.", [Utterance("user", PROBE)])) as stream:
            await anext(stream)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn any failure into a ChatError. Its cause is dropped, since it may quote the user."""
        try:
            yield
        except Failure as failure:
            raise self._error(failure.reason, failure.status) from None
        except TimeoutError:
            raise self._error("timeout") from None
        except Exception:  # whatever parsing a malformed answer happens to raise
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
