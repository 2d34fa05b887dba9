"""Consent memory for a Pipecat bot: one processor, between the user's aggregator and the LLM.

    async with ConsentMemory.open(memory, user_id, user, assistant) as consent:
        pipeline = Pipeline([line.input(), stt, user, consent, llm, tts, line.output(), assistant])

Pipecat writes a turn to the context and asks the LLM before it commits the turn. So the words are
taken out again as they are written, and the request is held, until they are known to be the bot's.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from typing import Self

from pipecat.frames import frames
from pipecat.processors.aggregators.llm_context import (
    LLMContext,
    LLMContextMessage,
    standard_message_text,
)
from pipecat.processors.aggregators.llm_response_universal import (
    LLMAssistantAggregator,
    LLMUserAggregator,
    UserTurnStoppedMessage,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from oboete_memory.adapters.aide import PAUSE, Aide, stop
from oboete_memory.adapters.pipecat_context import (
    drop_talk,
    instruct,
    instructions,
    last_of,
    remove,
    role_of,
)
from oboete_memory.lang import Lang
from oboete_memory.service import Memory


@dataclass
class _Turn:
    said: list[str] = field(default_factory=list)  # It may be written in several pieces.
    messages: list[LLMContextMessage] = field(default_factory=list)
    restored: int = 0  # how many of those are back in the context
    request: frames.LLMContextFrame | None = None  # held, and not yet withdrawn
    asked: bool = False  # A request for it has gone to the LLM.


@dataclass
class _MarkFrame(frames.ControlFrame):
    """Follows memory's words. It leaves the output after their sound, unless that is cut short."""


@dataclass
class _Utterance:
    played: asyncio.Future[bool]
    mark: _MarkFrame = field(default_factory=_MarkFrame)
    sounded: bool = False


class ConsentMemory(FrameProcessor):
    def __init__(self, assistant: LLMAssistantAggregator, pause: float) -> None:
        # With no queue of its own, it is in step with the aggregator and loses no turn to barge-in.
        super().__init__(enable_direct_mode=True)
        self._aide = Aide(self, pause)
        self._assistant = assistant
        self._context: LLMContext = assistant.context
        self._given = instructions(self._context)
        self._turn = _Turn()
        self._last_turn = self._turn
        self._steps: list[Callable[[], Awaitable[None]]] = []
        self._stepping: asyncio.Task[None] | None = None
        self._known = last_of("user", self._context)  # A later one is a new turn.
        self._utterance: _Utterance | None = None
        self._turn_open = self._voiced = False
        self._reply_due = self._reply_begun = self._playing = False
        self._forgetting = False

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        memory: Memory,
        user_id: str,
        user: LLMUserAggregator,
        assistant: LLMAssistantAggregator,
        *,
        lang: Lang = "en",
        zone: tzinfo | None = None,
        pause: float = PAUSE,
    ) -> AsyncIterator[Self]:
        """One call. `user` and `assistant` are the bot's `LLMContextAggregatorPair`."""
        if not (isinstance(user, LLMUserAggregator) and user.context is assistant.context):
            raise TypeError("`user` and `assistant` are one LLMContextAggregatorPair, in order.")
        self = cls(assistant, pause)
        user.add_event_handler("on_user_turn_stopped", self._on_turn_stopped)
        assistant.add_event_handler("on_after_process_frame", self._on_output)
        assistant.add_event_handler("on_before_push_frame", self._on_follow_up)
        async with self._aide.attending(memory, user_id, lang, zone):
            try:
                yield self
            finally:
                await stop(self._stepping)
                instruct(self._context, "")

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        match frame:
            case frames.LLMContextFrame() if direction is FrameDirection.DOWNSTREAM:
                await self._on_request(frame)
                return
            case frames.LLMContextUserTurnFrame(speculation=False):
                self._take_out(frame.text)
            case frames.InterruptionFrame() | frames.UserTurnResponseCancelFrame():
                self._turn.request = self._last_turn.request = None
            case frames.UserStartedSpeakingFrame() | frames.UserStoppedSpeakingFrame():
                self._turn_open = isinstance(frame, frames.UserStartedSpeakingFrame)
            case frames.VADUserStartedSpeakingFrame():
                self._voiced = True
            case frames.VADUserStoppedSpeakingFrame() | frames.UserMuteStartedFrame():
                self._voiced = False
            case frames.ErrorFrame():  # The voice may have broken off.
                self._end_utterance(played=False)
            case frames.LLMServiceMetadataFrame(is_realtime_service=True):
                await self.push_error("Consent memory can't work with a speech-to-speech model.")
                await self.push_frame(frames.CancelWorkerFrame(), FrameDirection.UPSTREAM)
        await self.push_frame(frame, direction)

    # The call, as `Aide` sees it

    @property
    def talking(self) -> bool:
        return self._user_speaking or self._replying or bool(self._steps)

    @property
    def using_tools(self) -> bool:
        return self._assistant.has_function_calls_in_progress

    @property
    def last_reply(self) -> str:
        reply = last_of("assistant", self._context)
        return standard_message_text(reply) if reply else ""

    async def say(self, words: str) -> bool:
        if self._user_speaking:
            return False
        utterance = self._utterance = _Utterance(asyncio.get_running_loop().create_future())
        await self.push_frame(frames.TTSSpeakFrame(words, append_to_context=False))
        await self.push_frame(utterance.mark)
        return await utterance.played

    def forget_talk(self) -> None:
        drop_talk(self._context, self._given)
        if self._replying or self.using_tools:
            self._forgetting = True  # The reply was made from the talk, and is written as it ends.
            self._then(self.broadcast_interruption)

    # The user's turn

    def _take_out(self, text: str) -> None:
        message = self._context.messages[-1]
        remove(self._context, [message])
        self._turn.said.append(text)
        self._turn.messages.append(message)

    async def _on_request(self, request: frames.LLMContextFrame) -> None:
        turn, messages = self._turn, request.context.messages
        last = standard_message_text(messages[-1]) if messages else ""
        if request.speculation or turn.said:
            turn.request = request
            so_far = [*turn.said, last] if request.speculation else turn.said
            self._then(partial(self._try_early, turn, request, " ".join(so_far)))
        elif last and role_of(messages[-1]) == "user" and messages[-1] is not self._known:  # typed
            self._take_out(last)
            turn.request = request
            await asyncio.shield(self._end_turn(last))  # The frames behind it may set its voice.
        else:
            await self._ask(request)

    async def _on_turn_stopped(
        self, _: object, strategy: object, message: UserTurnStoppedMessage
    ) -> None:
        if strategy or not self._turn_open:  # Else the call ended in mid-turn.
            self._end_turn(message.content or "")

    def _end_turn(self, text: str) -> asyncio.Task[None]:
        self._last_turn, self._turn = self._turn, _Turn()
        return self._then(partial(self._commit, self._last_turn, text))

    async def _try_early(self, turn: _Turn, request: frames.LLMContextFrame, text: str) -> None:
        claimed = await self._aide.claims(text)
        if turn.request is not request:
            return
        if claimed:  # A stop strategy may be waiting for the LLM to call the turn complete.
            report = frames.UserTurnCompletionFrame(kind="complete", context_frame_id=request.id)
            await self.push_frame(report, FrameDirection.UPSTREAM)
            return
        if request.speculation:  # Its copy of the context may be older than a forgetting.
            request.context.set_messages([*self._context.messages, request.context.messages[-1]])
        else:
            self._put_back(turn)
        turn.request, turn.asked = None, True
        await self._ask(request)

    async def _commit(self, turn: _Turn, text: str) -> None:
        if not await self._aide.hear(text):
            self._put_back(turn)
            if turn.request:
                await self._ask(frames.LLMContextFrame(self._context))
        elif turn.asked:  # It began as ordinary talk.
            remove(self._context, turn.messages)
            await self.broadcast_interruption()  # type: ignore[no-untyped-call]

    def _put_back(self, turn: _Turn) -> None:
        self._context.add_messages(turn.messages[turn.restored :])
        turn.restored = len(turn.messages)
        self._known = last_of("user", self._context)

    async def _ask(self, request: frames.LLMContextFrame) -> None:
        instruct(request.context, self._aide.prompt())
        self._reply_due = True
        await self.push_frame(request)

    def _then(self, step: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Steps run in order, and apart from the aggregator, which must go on hearing the user."""
        self._steps.append(step)
        if not self._stepping or self._stepping.done():
            self._stepping = asyncio.create_task(self._run_steps())
        return self._stepping

    async def _run_steps(self) -> None:
        while self._steps:
            try:
                await self._steps[0]()
            finally:
                del self._steps[0]

    # The bot's side

    async def _on_follow_up(self, _: object, frame: frames.Frame) -> None:
        """After a tool call, the assistant's aggregator asks the LLM itself."""
        if isinstance(frame, frames.LLMContextFrame):
            instruct(frame.context, self._aide.prompt())
            # It also announces each finished reply with such a frame.
            if frame.context.messages[-1:] != [last_of("assistant", frame.context)]:
                self._reply_due = True

    async def _on_output(self, _: object, frame: frames.Frame) -> None:
        """A frame that has left the output transport, in time with the sound."""
        match frame:
            case frames.TTSAudioRawFrame() if self._utterance:
                self._utterance.sounded = True
            case _MarkFrame() if self._utterance and frame is self._utterance.mark:
                self._end_utterance(self._utterance.sounded)
            case frames.BotStartedSpeakingFrame() | frames.BotStoppedSpeakingFrame():
                self._playing = isinstance(frame, frames.BotStartedSpeakingFrame)
            case frames.LLMFullResponseStartFrame():
                self._reply_due, self._reply_begun = False, True
            case frames.LLMFullResponseEndFrame():
                self._reply_begun = False
            case frames.UserTurnResponseCancelFrame():
                self._reply_due = False
            case frames.InterruptionFrame():
                self._reply_due = self._reply_begun = False
                self._end_utterance(played=False)
                if self._forgetting:
                    self._forgetting = False
                    drop_talk(self._context, self._given)

    def _end_utterance(self, played: bool) -> None:
        utterance, self._utterance = self._utterance, None
        if utterance and not utterance.played.done():
            utterance.played.set_result(played)

    @property
    def _replying(self) -> bool:
        return self._reply_due or self._reply_begun or self._playing

    @property
    def _user_speaking(self) -> bool:
        return self._turn_open or self._voiced
