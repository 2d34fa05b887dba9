"""Who has the floor. A pure state machine: an event goes in, a new state and actions come out.

    user    quiet ─Sound→ sounding ─Lull→ recognising ─Words→ heard ─silence→ (answered) ─→ quiet
                             ↑──────────────── Sound ────────────┴─────────────────┘     (committed)

    agent   silent ─→ preparing ─Ready→ ready ─→ speaking ─Finished→ silent
                                                   ↓   ↑
                                                   paused

Sound pauses the agent, and only words cancel it. The agent makes a sound only by `Play`.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from agent.conversation.conversation import DECISION_DELAY

Ending = Literal[
    "nothing",
    "backchannel",
    "finished",
    "unclear",  # It may be either.
    "unfinished",  # plainly
    "for_memory",
    "unfinished_for_memory",
]

COMMIT_AFTER = 1.1
"""Seconds of silence: a pause of 1 s in mid-sentence, and the moment it takes to notice its end."""

TIME_TO_THINK = 2.2
"""The same for a pause of 2 s, where the sentence is plainly unfinished."""

# Seconds of silence before the words count as final, and before the answer may be heard.
WAITS: dict[Ending, tuple[float, float]] = {
    "finished": (0.0, 0.44),
    "unclear": (0.5, COMMIT_AFTER),
    "backchannel": (0.4, 0.7),
    "unfinished": (1.9, TIME_TO_THINK),
    "for_memory": (DECISION_DELAY, DECISION_DELAY),
    "unfinished_for_memory": (TIME_TO_THINK, TIME_TO_THINK),
}
RESUME_AFTER = 0.5  # a backchannel may be the start of "yeah, but…"
GOES_ON_WITHIN = 1.5  # of a reply's first sound. Later words are about the reply.

# Seconds of quiet before the agent speaks unasked.
PAUSE_AT_START = 0.3
PAUSE_AFTER_STATEMENT = 1.0
PAUSE_AFTER_QUESTION = 3.0


@dataclass(frozen=True)
class Floor:
    user: Literal["quiet", "sounding", "recognising", "heard"] = "quiet"
    ending: Ending = "nothing"
    answered: bool = False  # the open turn has a final transcript, and its answer is under way
    barged_in: bool = False  # the open turn began while the agent had the floor
    held: bool = False
    silent_since: float = 0.0
    patience: float = 0.0  # seconds that are added to every wait for the user
    going_on: bool = False  # the open turn began soon enough to be the rest of the last one
    goes_on_until: float = -math.inf

    agent: Literal["silent", "preparing", "ready", "speaking", "paused"] = "silent"
    unasked: bool = False
    resumable: bool = True
    free_since: float = 0.0
    pause: float = PAUSE_AT_START

    @property
    def activity(self) -> Literal["listening", "thinking", "speaking"]:
        if self.agent == "speaking":
            return "speaking"
        busy = self.agent in ("preparing", "ready") and not self.unasked
        return "thinking" if busy and self.user != "sounding" else "listening"


@dataclass(frozen=True)
class Sound:
    voice: bool


@dataclass(frozen=True)
class Lull:
    silent_for: float


@dataclass(frozen=True)
class Words:
    ending: Ending


@dataclass(frozen=True)
class Typed:
    """A whole turn at once, beside any spoken one that has yet to be answered."""


@dataclass(frozen=True)
class Held:
    held: bool


@dataclass(frozen=True)
class Invited:
    """The user has asked to hear something, so there is no pause to wait for."""


@dataclass(frozen=True)
class Ready:
    """What the agent is preparing has its first sound."""

    resumable: bool


@dataclass(frozen=True)
class Finished:
    """The agent has said it all, or has no reason to go on."""

    asked_a_question: bool


@dataclass(frozen=True)
class Tick:
    something_to_say: bool
    patience: float = 0.0


Event = Sound | Lull | Words | Typed | Held | Invited | Ready | Finished | Tick

Action = Literal[
    "answer",  # the words are final: prepare a reply, which may yet be dropped
    "answer_typed",  # commit the typed turn, and prepare a reply
    "commit",  # the turn is over, and goes to history and memory
    "dismiss",  # the sound was no turn
    "offer",  # prepare what the agent has to say unasked
    "play",  # or carry on, after a pause
    "pause",
    "stop",  # give up what the agent is preparing or saying
]
Step = tuple[Floor, tuple[Action, ...]]


def step(floor: Floor, event: Event, now: float) -> Step:
    floor, first = _react(floor, event, now)
    floor, second = _settle_turn(floor, now)
    floor, third = _grant_speech(floor, now, isinstance(event, Tick) and event.something_to_say)
    return floor, first + second + third


def _react(floor: Floor, event: Event, now: float) -> Step:
    match event:
        case Sound(voice):
            return _yield_to(floor, voice, now)
        case Lull(silent_for) if floor.user == "sounding":
            return replace(floor, user="recognising", silent_since=now - silent_for), ()
        case Words(ending) if floor.user == "recognising":
            floor = replace(floor, user="heard", ending=ending)
            return (floor, ()) if floor.answered or _is_no_turn(floor) else _stop(floor)
        case Typed():
            floor, stop = _stop(_moved_on(floor))
            floor = replace(floor, agent="preparing", unasked=False, free_since=now)
            return floor, (*stop, "answer_typed")
        case Held(held):
            return replace(floor, held=held), ()
        case Tick(patience=patience) if patience != floor.patience:
            return replace(floor, patience=patience), ()
        case Invited():
            return replace(floor, pause=0.0), ()
        case Ready(resumable) if floor.agent == "preparing":
            return replace(floor, agent="ready", resumable=resumable), ()
        case Finished(asked_a_question):
            pause = PAUSE_AFTER_QUESTION if asked_a_question else PAUSE_AFTER_STATEMENT
            barged_in = floor.barged_in and not asked_a_question  # Then it is an answer.
            floor = replace(floor, agent="silent", free_since=now, pause=pause, barged_in=barged_in)
            return _replied(floor, now), ()
    return floor, ()


def _yield_to(floor: Floor, voice: bool, now: float) -> Step:
    if floor.user == "quiet":
        going_on = now <= floor.goes_on_until
        floor = replace(floor, barged_in=floor.agent != "silent", going_on=going_on)
    floor = replace(floor, user="sounding")
    if floor.agent == "speaking":
        return (replace(floor, agent="paused"), ("pause",)) if floor.resumable else _stop(floor)
    if floor.answered and voice:  # the turn reopens
        return _stop(replace(floor, answered=False))
    if floor.unasked and floor.agent in ("preparing", "ready"):
        return _stop(replace(floor, barged_in=False))
    return floor, ()


def _settle_turn(floor: Floor, now: float) -> Step:
    if floor.user != "heard" or floor.held:
        return floor, ()
    silence = now - floor.silent_since
    actions: tuple[Action, ...] = ()
    if not floor.answered:
        if _is_no_turn(floor):
            over = floor.ending == "nothing" or silence >= RESUME_AFTER
            return (_close_turn(floor, now), ("dismiss",)) if over else (floor, ())
        if silence < WAITS[floor.ending][0] + floor.patience:
            return floor, ()
        floor, actions = _stop(floor)  # the reply to something typed meanwhile
        floor, actions = _answer(floor), (*actions, "answer")
    wait = WAITS[floor.ending][1]
    if silence >= (wait if floor.agent == "ready" else max(wait, COMMIT_AFTER)) + floor.patience:
        return replace(_close_turn(floor, now), goes_on_until=math.inf), (*actions, "commit")
    return floor, actions


def _grant_speech(floor: Floor, now: float, something_to_say: bool) -> Step:
    if floor.user != "quiet" or floor.held:
        return floor, ()
    if floor.agent in ("ready", "paused"):
        return replace(_replied(floor, now), agent="speaking"), ("play",)
    pause = floor.pause + floor.patience * (floor.pause >= PAUSE_AFTER_STATEMENT)
    if floor.agent == "silent" and something_to_say and now - floor.free_since >= pause:
        return replace(_moved_on(floor), agent="preparing", unasked=True), ("offer",)
    return floor, ()


def _is_no_turn(floor: Floor) -> bool:
    return floor.ending == "nothing" or (floor.ending == "backchannel" and floor.barged_in)


def _answer(floor: Floor) -> Floor:
    return replace(floor, answered=True, agent="preparing", unasked=False)


def _replied(floor: Floor, now: float) -> Floor:
    return replace(floor, goes_on_until=min(floor.goes_on_until, now + GOES_ON_WITHIN))


def _moved_on(floor: Floor) -> Floor:
    return replace(floor, going_on=False, goes_on_until=-math.inf)


def _close_turn(floor: Floor, now: float) -> Floor:
    return replace(floor, user="quiet", answered=False, barged_in=False, free_since=now)


def _stop(floor: Floor) -> Step:
    if floor.agent == "silent":
        return floor, ()
    return replace(floor, agent="silent", pause=PAUSE_AFTER_STATEMENT), ("stop",)
