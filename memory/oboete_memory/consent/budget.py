"""Questions cost the conversation something: which candidate may be read out unasked, and when."""

from dataclasses import replace

from oboete_memory.consent.readouts import find
from oboete_memory.consent.terms import State

FRESH_TURNS = 2  # A slow extractor answers during the next turn.


def next_up(state: State, only_if_requested: bool, upset: bool) -> str | None:
    """The id of the candidate to read out at the next pause."""
    if state.requested in state.queue:
        return state.requested
    if only_if_requested or state.memory.paused:
        return None
    if state.prompted in state.queue:  # What is asked for outright never waits.
        return state.prompted
    waiting = (*state.queue, *(() if upset else _affordable(state)))
    last, budget = state.readout, state.policy.budget
    # A goodbye is the last chance, so it ends the wait after a read-out that went unanswered.
    if last and last.turns < budget.turns_after_unanswered and state.parting != budget.at_a_goodbye:
        waiting = tuple(each for each in waiting if each == last.candidate_id)
    elif state.parting == 0:
        return None
    return next(iter(waiting), None)


def lined_up(state: State, turn_id: str, candidate_ids: tuple[str, ...], asked: bool) -> State:
    """A turn's candidates go first. A fact or plan that nobody asked to be kept is overheard."""
    raised = [candidate for each in candidate_ids if (candidate := find(state, each))]
    overheard = {each.candidate_id: turn_id for each in raised if each.kind.is_clause and not asked}
    wished = (each.candidate_id for each in raised if each.candidate_id not in overheard)
    earlier = {each: turn for each, turn in state.overheard.items() if each not in candidate_ids}
    return replace(
        state,
        queue=tuple(dict.fromkeys((*wished, *state.queue))),
        overheard=overheard | earlier,
    )


def after_turn(state: State, turn_id: str) -> State:
    return replace(
        state,
        fresh=(turn_id, *state.fresh)[:FRESH_TURNS],
        turns_to_wait=max(state.turns_to_wait - 1, 0),
        parting=None,
    )


def spent_on(state: State, candidate_id: str) -> State:
    """Its read-out has begun."""
    again = state.readout and state.readout.candidate_id == candidate_id
    overheard, budget = candidate_id in state.overheard, state.policy.budget
    return replace(
        state,
        queue=tuple(each for each in state.queue if each != candidate_id),
        overheard={each: turn for each, turn in state.overheard.items() if each != candidate_id},
        requested=None if state.requested == candidate_id else state.requested,
        turns_to_wait=budget.turns_for_one_overheard if overheard else state.turns_to_wait,
        parting=state.parting - 1 if state.parting and not again else state.parting,
    )


def _affordable(state: State) -> tuple[str, ...]:
    if state.parting:
        return tuple(state.overheard)
    fresh = (each for each, turn in state.overheard.items() if turn in state.fresh)
    return () if state.turns_to_wait else tuple(fresh)
