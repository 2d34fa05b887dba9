"""Timed scenarios: what a caller does and when, and which events must or must not follow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

import web.protocol.events  # noqa: F401  (its events must be known to _event_fields)
from agent.choices import AnyCase, folded
from agent.ends.headless import HeadlessLine, Loudspeaker
from agent.toml_file import read_toml
from audio.files import Recording
from audio.pcm import Pcm
from oboete_memory.events import Event
from oboete_memory.lang import Lang
from web.protocol.call import MAX_TYPED_CHARACTERS, NewMicrophone, Say


def _event_fields() -> dict[str, set[str]]:
    return {
        name: set(kind.model_fields)
        for kind in Event.__subclasses__()
        for name in get_args(kind.model_fields["event"].annotation)
    }


class Pattern(BaseModel):
    """An event's name, or a table of it and some of its fields. `text` need only be contained."""

    model_config = ConfigDict(extra="allow")

    event: AnyCase[str]

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"event": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        fields = _event_fields().get(self.event)
        if fields is None:
            raise ValueError(f"there is no event {self.event!r}")
        if unknown := set(self.model_extra or ()) - fields:
            raise ValueError(f"{self.event} has no field {min(unknown)!r}")
        return self

    def matches(self, event: Event) -> bool:
        return event.event == self.event and all(
            str(wanted).casefold() in getattr(event, name).casefold()
            if name == "text"
            else folded(getattr(event, name)) == folded(wanted)
            for name, wanted in (self.model_extra or {}).items()
        )

    def __str__(self) -> str:
        return " ".join([self.event, *(f"{k}={v!r}" for k, v in (self.model_extra or {}).items())])


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Step(_Table):
    say: str | None = Field(default=None, min_length=1, max_length=MAX_TYPED_CHARACTERS)
    play: str | None = None
    type: str | None = Field(default=None, min_length=1, max_length=MAX_TYPED_CHARACTERS)
    after: Pattern | None = None
    delay: float = Field(default=0, ge=0, le=3600)
    expect: list[Pattern] = []
    forbid: list[Pattern] = []

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(action is not None for action in (self.say, self.play, self.type)) > 1:
            raise ValueError("a step takes only one of say, play and type")
        return self


class Echo(_Table):
    decibels: float = Field(le=12, ge=-120)
    delay: float = Field(default=0.1, ge=0.02, le=1)


class Scenario(_Table):
    lang: AnyCase[Lang] | None = None
    echo: Echo | None = None
    steps: list[Step] = Field(min_length=1)


@dataclass(frozen=True)
class Script:
    """A scenario whose recordings have been found readable."""

    name: str
    scenario: Scenario
    recordings: dict[str, Recording]


def load_script(path: Path) -> Script:
    """A TOML scenario, or a recording as a scenario of one step. Raises BadFile or BadAudio."""
    if path.suffix.lower() == ".toml":
        scenario = read_toml(path, Scenario)
        files = {s.play: path.parent / s.play.replace("\\", "/") for s in scenario.steps if s.play}
    else:
        scenario, files = Scenario(steps=[Step(play="it")]), {"it": path}
    return Script(str(path), scenario, {name: Recording(file) for name, file in files.items()})


async def perform(script: Script, line: HeadlessLine, spoken: Mapping[str, Pcm]) -> list[str]:
    """Act the script out, with `spoken` for its `say` lines. Returns what was not met."""
    steps, echo = script.scenario.steps, script.scenario.echo
    line.room = Loudspeaker(echo.decibels, echo.delay) if echo else None
    line.call.receive(NewMicrophone())  # Each file was recorded at its own level.
    starts: list[int] = []
    since = len(line.events)
    missed: list[str] = []
    for number, step in enumerate(steps, 1):
        if not await _wait_for_cue(step, line, since):
            missed.append(f"step {number}: {step.after} never came")
            break
        starts.append(since := len(line.events))
        if step.say:
            line.start(spoken[step.say])
        if step.play:
            line.stream(script.recordings[step.play])
        if step.type:
            line.call.receive(Say(text=step.type))
    await line.settle()
    unmet = [
        f"step {number}: {problem}"
        for number, (step, start, end) in enumerate(
            zip(steps, starts, [*starts[1:], None], strict=False), 1
        )
        for problem in _judge(step, [event for _, event in line.events[start:end]])
    ]
    return [f"{script.name}, {problem}" for problem in unmet + missed]


async def _wait_for_cue(step: Step, line: HeadlessLine, since: int) -> bool:
    def cued_at() -> float | None:
        return next((at for at, e in line.events[since:] if cue and cue.matches(e)), None)

    cue = step.after
    await line.settle(unless=lambda: cued_at() is not None)
    at = cued_at() if cue else line.now
    if at is not None:
        await line.wait(at + step.delay - line.now)
    return at is not None


def _judge(step: Step, events: list[Event]) -> Iterator[str]:
    position = 0
    for pattern in step.expect:
        found = (i for i in range(position, len(events)) if pattern.matches(events[i]))
        if (index := next(found, None)) is None:
            yield f"expected {pattern}, which did not follow"
        else:
            position = index + 1
    for pattern in step.forbid:
        if any(map(pattern.matches, events)):
            yield f"{pattern} is forbidden, but followed"
