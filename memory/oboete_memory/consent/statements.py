"""Asking outright: "remember that…", and "remember that" of the statement just made."""

from collections.abc import Collection
from dataclasses import replace

from oboete_memory.consent import budget
from oboete_memory.consent.readouts import find, moved_on, newest, offering
from oboete_memory.consent.terms import ExtractAgain, State, Statement, Step
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.lang.wording import Script

_WHY_NOT: dict[str | None, Script] = {
    "sensitive": "too_private",
    "date_unclear": "which_day",
    "already_saved": "already_saved",
}


def asked_for(state: State, turn_id: str) -> State:
    """Whatever comes of this turn's extraction is to be said, even if that is nothing."""
    return replace(
        state,
        request=turn_id,
        outright=state.outright | {turn_id},
        extracting=state.extracting | {turn_id},
    )


def remember_that(state: State, turn_id: str) -> Step:
    """Read out what the last turn raised, or else have it extracted again, as a request."""
    assert state.statement
    raised, state = state.statement.raised, moved_on(state)
    if raised:
        return outcome(budget.lined_up(state, turn_id, raised, asked=True), raised[0])
    return asked_for(state, turn_id), (ExtractAgain(turn_id),)


def still_pending(statement: Statement | None, pending: set[str]) -> Statement | None:
    """Once all that a statement raised has been decided, there is no going back to it."""
    if not (statement and statement.raised):
        return statement
    raised = tuple(each for each in statement.raised if each in pending)
    return replace(statement, raised=raised) if raised else None


def outcome(state: State, candidate_id: str | None) -> Step:
    """The answer to "remember that". If the extractor is slow, it follows at a pause."""
    candidate = find(state, candidate_id) if candidate_id else None
    if not candidate and state.owed == "nothing_new" and (candidate := newest(state)):
        state = replace(state, owed=None)  # "That" was something earlier, then.
    act = offering(state, candidate) if candidate else SpeechAct(state.owed or "one_moment")
    return state, (act,)


def foremost(reasons: Collection[str]) -> str | None:
    """Of the reasons for which a turn's items were discarded, the one to tell the user."""
    return next((each for each in _WHY_NOT if each in reasons), None)


def why_not(state: State, reason: str | None) -> Script:
    """What to say of a request that the checks refused for this reason, or that came to nothing."""
    return "paused" if state.memory.paused else _WHY_NOT.get(reason, "nothing_new")
