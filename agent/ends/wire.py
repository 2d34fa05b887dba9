"""Between a call and the typed wire: its reports become events, and messages become requests."""

from dataclasses import replace
from typing import Literal

from agent.conversation.delivery import Delivery
from agent.voice.call import Call
from agent.voice.observer import Source
from agent.voice.speech import Speech, SpokenReply
from oboete_memory.dialogue import Turn
from web.protocol import call as messages
from web.protocol import events


class EventSender:
    """Implements `CallObserver`."""

    def __init__(self, send: messages.Send) -> None:
        self._send = send

    def state_changed(self, state: Literal["listening", "thinking", "speaking"]) -> None:
        self._send(events.StateChanged(state=state))

    def hearing(self, turn_id: str, text: str) -> None:
        self._send(events.Transcript(event="transcript_partial", turn_id=turn_id, text=text))

    def heard(self, turn: Turn, message_id: str | None = None) -> None:
        self._send(
            events.Transcript(
                event="transcript_final",
                turn_id=turn.id,
                text=turn.text,
                message_id=message_id,
                continues=turn.continues[-1] if turn.continues else None,
            )
        )

    def speech_started(self, speech: Speech) -> None:
        if isinstance(speech, SpokenReply) and (to := speech.reply.referral):
            lines = [events.Helpline(**dict(line), region=to.region) for line in to.helplines]
            self._send(events.Help(helplines=lines, emergency=to.emergency, directory=to.directory))
        if speech.turn_id:
            # Timings are logged, and care's would stand out. Memory's answers have none either.
            stages = {}
            if isinstance(speech, SpokenReply) and not speech.reply.by_care:
                stages = speech.stopwatch.stages
            self._send(events.ReplyStarted(turn_id=speech.turn_id, stages=stages))
        elif candidate_id := speech.candidate_id:
            self._send(events.Confirmation(event="confirmation_started", candidate_id=candidate_id))
        else:
            self._send(events.Announcement(event="announcement_started"))

    def piece_started(self, text: str) -> None:
        self._send(events.Caption(text=text))

    def speech_ended(self, speech: Speech, interrupted: bool) -> None:
        played = {"text": speech.played, "interrupted": interrupted}
        if speech.turn_id:
            self._send(events.ReplyFinished(turn_id=speech.turn_id, **played))
        elif candidate_id := speech.candidate_id:
            name = "confirmation_interrupted" if interrupted else "confirmation_finished"
            self._send(
                events.Confirmation(event=name, candidate_id=candidate_id, text=speech.played)
            )
        else:
            self._send(events.Announcement(event="announcement_finished", **played))

    def delivery_changed(self, delivery: Delivery) -> None:
        self._send(events.VoiceChanged(speed=delivery.speed, patience=delivery.patience))

    def parted(self) -> None:
        self._send(events.Goodbye())

    def failed(self, source: Source, reason: str, message: str) -> None:
        self._send(events.Failure(source=source, reason=reason, message=message))


class WiredCall:
    """Implements `web.protocol.call.Call`."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.hear, self.speak = call.hear, call.speak
        self.hung_up = False

    @property
    def settled(self) -> bool:
        return self._call.settled

    def receive(self, message: messages.Message) -> None:
        match message:
            case messages.Say():
                self._call.type(message.text, message.id)
            case messages.Read():
                self._call.read_out(message.candidate_id)
            case messages.Speed():
                self._call.delivery = replace(self._call.delivery, speed=message.value)
            case messages.Patience():
                self._call.delivery = replace(self._call.delivery, patience=message.value)
            case messages.Hold():
                self._call.hold(message.held)
            case messages.NewMicrophone():
                self._call.change_microphone()
            case messages.HangUp():
                self.hung_up = True
