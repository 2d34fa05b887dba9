"""One call: the shell that feeds the floor machine, and carries out its actions."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Self

from agent.chat.model import ChatModel
from agent.chat.persona import Persona
from agent.conversation.conversation import Conversation
from agent.conversation.delivery import Delivery
from agent.voice import floor
from agent.voice.clock import Clock
from agent.voice.engines import Engines
from agent.voice.observer import CallObserver
from agent.voice.speaker import Speaker
from agent.voice.speech import Speech, SpokenRemark, SpokenReply
from agent.voice.spoken_turn import SpokenTurn, new_turn_id
from agent.voice.stopwatch import Stopwatch
from audio.pcm import Pcm
from audio.stt.transcriber import Aside, Fault, Heard, Lull, Partial, Sound, Transcriber, Words
from oboete_memory.dialogue import Turn

_WAITING_TYPED = 16
_LINGER = 8.0  # seconds after a goodbye, for "oh, one more thing"


@dataclass
class _Typed:
    text: str
    message_id: str | None
    reading: asyncio.Task[Turn] | None = None


class Call:
    """A frame in and a frame out, every 20 ms."""

    def __init__(
        self,
        conversation: Conversation,
        engines: Engines,
        observer: CallObserver,
        tasks: asyncio.TaskGroup,
    ) -> None:
        self._conversation = conversation
        self._dialogue = conversation.dialogue
        self._engines = engines
        self._observer = observer
        self._tasks = tasks
        self._transcriber = Transcriber(engines.recognisers, conversation.lang, self._on_heard)
        self.speaker = Speaker(
            engines.voice, engines.recognisers.worker, tasks, observer, self._on_ready
        )
        self._floor = floor.Floor()
        self._spoken = SpokenTurn(conversation)
        self._typed: deque[_Typed] = deque()
        self._greeting_due = False
        self._shown_state = ""
        self._clock = Clock()

    @classmethod
    @asynccontextmanager
    async def open(
        cls, conversation: Conversation, engines: Engines, observer: CallObserver, greet: bool
    ) -> AsyncIterator[Self]:
        async with asyncio.TaskGroup() as tasks:
            call = cls(conversation, engines, observer, tasks)
            call._greeting_due = greet and bool(engines.persona.greeting)
            conversation.controls.on_delivery = observer.delivery_changed
            conversation.meet(engines.chat, engines.persona)
            recognition = tasks.create_task(call._transcriber.run())
            try:
                yield call
            finally:
                recognition.cancel()
                call._stop_reading()
                call.speaker.stop()
                if call._spoken.turn:
                    call._dialogue.parting_words(call._spoken.turn)

    def hear(self, frame: Pcm) -> None:
        self._clock.heard()
        self._transcriber.hear(frame)

    def speak(self) -> Pcm:
        self._clock.spoke()
        if self._clock.deaf:
            self._transcriber.cut_off()
        if self.speaker.done:
            self._finish_speech()
        if self._typed and not self._floor.answered:
            self._take_typed(self._typed[0])
        something_to_say = self._floor.agent == "silent" and self._something_to_say
        self._dispatch(floor.Tick(something_to_say, self.delivery.patience))
        self._part_after_a_goodbye()
        frame = self.speaker.next_frame()
        self._transcriber.echo.played(frame)
        return frame

    def type(self, text: str, message_id: str | None) -> None:
        if len(self._typed) >= _WAITING_TYPED:
            problem = "Too many typed messages are waiting. Send that one again."
            self._observer.failed("message", "too_fast", problem)
        elif text.strip():
            self._typed.append(_Typed(text.strip(), message_id))

    def read_out(self, candidate_id: str) -> None:
        self._dialogue.read_out(candidate_id)
        self._dispatch(floor.Invited())

    @property
    def delivery(self) -> Delivery:
        return self._conversation.controls.delivery or Delivery()

    @delivery.setter
    def delivery(self, delivery: Delivery) -> None:
        self._conversation.controls.delivery = delivery

    def change_microphone(self) -> None:
        self._transcriber.foreground.forget()

    def hold(self, held: bool) -> None:
        if held:  # Whoever speaks now is the caller.
            self._transcriber.foreground.forget()
        self._dispatch(floor.Held(held))

    @property
    def settled(self) -> bool:
        idle = (self._floor.user, self._floor.agent) == ("quiet", "silent")
        return idle and not (self._typed or self._dialogue.busy or self._something_to_say)

    @property
    def _something_to_say(self) -> bool:
        return self._greeting_due or self._conversation.due() is not None

    def _part_after_a_goodbye(self) -> None:
        controls = self._conversation.controls
        if controls.parted and self._clock.now - self._floor.free_since >= _LINGER and self.settled:
            controls.parted = False
            self._observer.parted()

    # What the user says

    def _on_heard(self, heard: Heard) -> None:
        match heard:
            case Sound(voice):
                self._stop_reading()
                self._dispatch(floor.Sound(voice))
            case Lull(silent_for):
                self._spoken.stopwatch = Stopwatch(started_ago=silent_for)
                self._spoken.stopwatch.lap("pause")
                self._dispatch(floor.Lull(silent_for))
            case Partial(text):
                self._show(text)
            case Aside(text):
                self._tasks.create_task(self._overhear(text))
            case Fault(message):
                self._observer.failed("hearing", "failed", message)
            case Words() if self._floor.answered:
                self._dispatch(floor.Words(self._floor.ending))
            case Words():
                self._spoken.stopwatch.lap("recognition")
                self._stop_reading()
                self._spoken.reading = self._tasks.create_task(self._read(heard))

    async def _read(self, words: Words) -> None:
        ending = await self._spoken.read(words, self._floor, self.speaker)
        if ending == "finished" and self._clock.deaf:  # The line may yet bring the rest.
            ending = "unclear"
        self._dispatch(floor.Words(ending))
        if self._floor.user == "heard" and not self._floor.answered and words.text:
            self._show(words.text)

    async def _overhear(self, text: str) -> None:
        """People lower their voices for the worst things. Nothing else so faint is taken up."""
        if await self._conversation.tells_of_risk(text):
            self.type(text, None)

    def _stop_reading(self) -> None:
        if self._spoken.reading:
            self._spoken.reading.cancel()

    def _take_typed(self, typed: _Typed) -> None:
        if not typed.reading:
            reading = self._conversation.read(new_turn_id(), typed.text)
            typed.reading = self._tasks.create_task(reading)
        elif typed.reading.done():
            self._dispatch(floor.Typed())

    def _show(self, text: str) -> None:
        self._spoken.shown = True
        self._observer.hearing(self._spoken.id, text)

    # What the floor decides

    def _dispatch(self, event: floor.Event) -> None:
        self._floor, actions = floor.step(self._floor, event, self._clock.now)
        for action in actions:
            self._act(action)
        if self._floor.activity != self._shown_state:
            self._shown_state = state = self._floor.activity
            self._observer.state_changed(state)

    def _act(self, action: floor.Action) -> None:
        spoken = self._spoken
        match action:
            case "answer" if spoken.turn:
                spoken.shown = True
                self._observer.heard(spoken.turn)
                self._answer(spoken.turn, spoken.stopwatch)
            case "answer_typed" if (typed := self._typed.popleft()).reading:
                turn = typed.reading.result()
                self._observer.heard(turn, typed.message_id)
                self._answer(turn, Stopwatch())
                self._commit(turn)
            case "commit" if spoken.turn:
                self._commit(spoken.turn)
                self._next_turn(after=spoken.turn)
            case "dismiss":
                if spoken.shown:
                    self._show("")
                self._dialogue.false_alarm()
                self._next_turn(after=spoken.previous)
            case "offer":
                self.speaker.prepare(self._unasked_speech())
            case "play":
                self._greeting_due = False
                self.speaker.play()
            case "pause":
                self.speaker.pause()
            case "stop":
                self.speaker.stop()

    def _commit(self, turn: Turn) -> None:
        if not turn.for_memory:  # Such a turn is committed by being answered.
            self._conversation.commit(turn)

    def _next_turn(self, after: Turn | None) -> None:
        self._spoken = SpokenTurn(self._conversation, after)
        self._transcriber.clear()

    # What the agent says

    def _answer(self, turn: Turn, stopwatch: Stopwatch) -> None:
        self._greeting_due = False
        stopwatch.lap("end_of_turn")
        if turn.for_memory:
            self.speaker.prepare(self._tasks.create_task(self._decide(turn)))
        else:
            reply = self._conversation.reply(turn, self._partner)
            self.speaker.prepare(SpokenReply(self._conversation, reply, stopwatch))

    async def _partner(self) -> tuple[ChatModel, Persona]:
        return self._engines.chat, self._engines.persona

    async def _decide(self, turn: Turn) -> Speech | None:
        controls = self._conversation.controls
        parting = controls.parted and self._dialogue.awaiting_consent
        remark = await self._conversation.decide(turn)
        controls.parted |= parting  # To answer what a goodbye brought up is not to stay.
        return SpokenRemark(self._conversation, remark, turn.id) if remark else None

    def _unasked_speech(self) -> Speech:
        if due := self._conversation.due():
            return SpokenRemark(self._conversation, due, turn_id=None)
        greeting = self._conversation.greet(self._partner)
        return SpokenReply(self._conversation, greeting, Stopwatch())

    def _on_ready(self, speech: Speech) -> None:
        self._dispatch(floor.Ready(resumable=speech.candidate_id is None))

    def _finish_speech(self) -> None:
        speech, self._greeting_due = self.speaker.speech, False
        self.speaker.stop()
        unheard = self._floor.agent == "preparing"
        if unheard and isinstance(speech, SpokenReply) and speech.stale and speech.reply.turn:
            self._answer(speech.reply.turn, speech.stopwatch)  # from what is left to know
        else:
            self._dispatch(floor.Finished(asked_a_question=bool(speech and speech.asks)))
