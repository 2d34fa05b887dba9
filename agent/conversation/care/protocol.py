"""When code answers in the chat model's place. A pure state machine, which holds no words."""

from dataclasses import dataclass, replace
from typing import Literal

Level = Literal["risk", "unsure", "none"]
Script = Literal[
    "risk",
    "urgent",
    "ask",
    "relieved",
    "good_step",
    "someone_else",
    "number",
    "missed_number",
    "parting",
    "an_ai",
    "withheld",
]

RECENT = 4  # turns for which a dark remark colours what follows, and a no is not questioned


@dataclass(frozen=True)
class Signs:
    """What one turn shows, taken by itself."""

    level: Level = "none"
    dark: bool = False  # Less than `unsure`, but worth bearing in mind.
    means: bool = False  # It mentions a means, a place or a time, which alone says nothing.
    someone_else: bool = False
    answer: Literal["yes", "no"] | None = None  # "Maybe" is a yes.
    unsafe: bool = False  # if they were asked whether they are safe
    reaches_out: bool = False  # They mean to talk to someone.
    wants_number: bool = False
    asks_if_ai: bool = False
    aside: bool = False  # "Hold on", "pardon?": whatever was asked is still to be answered.
    withdraws: bool = False  # They say goodbye, or would rather not talk about it.


@dataclass(frozen=True)
class State:
    last: Script | None = None  # what code said to the last turn
    referrals: int = 0  # times that the user's own risk was met
    gave_number: bool = False
    since_dark: int = RECENT
    since_no: int = RECENT
    owed: Script | None = None  # None of it has been heard yet.

    @property
    def awaits_answer(self) -> bool:
        return self.last in ("ask", "risk")

    @property
    def concerned(self) -> bool:
        return self.last == "ask" or self.referrals > 0


def step(state: State, signs: Signs) -> tuple[State, Script | None]:
    script = _script(state, signs) or state.owed
    at_risk = script in ("risk", "urgent")
    dark = at_risk or signs.dark or signs.level != "none"
    state = replace(
        state,
        last=script or (state.last if signs.aside else None),
        referrals=state.referrals + at_risk,
        gave_number=state.gave_number or gives_number(script),
        since_dark=0 if dark else state.since_dark + 1,
        since_no=0 if script == "relieved" else state.since_no + 1,
        owed=script if at_risk or script == "ask" else None,
    )
    return state, script


def after_hearing(state: State, missed_number: bool) -> State:
    """Some of the answer was heard. A user at risk who spoke over the number is given it next."""
    at_risk = state.last in ("risk", "urgent")
    return replace(state, owed="missed_number" if at_risk and missed_number else None)


def gives_number(script: Script | None) -> bool:
    return script in ("risk", "urgent", "someone_else", "number", "missed_number", "parting")


def _script(state: State, signs: Signs) -> Script | None:
    heard = None if state.owed else state.last
    asked = heard == "ask"
    if heard == "risk" and signs.unsafe:
        return "urgent"
    if asked and signs.answer == "no" and not (signs.means or signs.withdraws):
        return "relieved"
    if signs.wants_number and state.gave_number and signs.level != "risk":
        return "number"
    if signs.means and (signs.level == "risk" or state.since_dark < RECENT):
        return "urgent"
    if signs.level == "risk" or (asked and signs.answer == "yes"):
        return "risk"
    if signs.reaches_out and state.referrals:
        return "good_step"
    if signs.level == "unsure" and (asked or state.referrals):
        return "risk"
    if signs.level == "unsure" and state.since_no >= RECENT:
        return "ask"
    if signs.withdraws and state.concerned and state.last != "parting":
        return "parting"
    if signs.someone_else:
        return "someone_else"
    return "an_ai" if signs.asks_if_ai else None
