"""The machine's one step, and a candidate's way through it.

    extracted ─→ queued ─→ playing ─→ heard ─→ accept phrase ─→ Accept
                   ↑          │ cut      │ any other turn
                   └──────────┘          └─→ pending, on the page only
                 false alarm, once

`step` is the one way to a new state. The turns that memory answers are in `answers`.
"""

from dataclasses import replace

from oboete_memory.consent import answers, budget, erasing, terms
from oboete_memory.consent.readouts import awaited, find, moved_on, offer_again, offering
from oboete_memory.consent.terms import NoteAmbiguous, Readout, Reject, State, Step
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.lang.wording import Script


def step(state: State, event: terms.Event) -> Step:
    match event:
        case terms.Addressed(meaning):
            return answers.answer(state, meaning)
        case terms.Committed(saved):
            return answers.committed(state, saved)
        case terms.Erased(edit):
            return replace(state, undoable=edit, last_edit="erasure"), ()
        case terms.WriteFailed():
            act = SpeechAct("save_failed" if state.saving else "erase_failed")
            return replace(state, saving=False), (act,)
        case terms.Talked():
            return _talked(state, event)
        case terms.Extracted():
            return _extracted(state, event)
        case terms.Changed():
            return _changed(state, event), ()
        case terms.Started():
            return _started(state, event), ()
        case terms.Ended():
            return _ended(state, event), ()
        case terms.FalseAlarm():
            return offer_again(state), ()
        case terms.Requested(candidate_id):
            return _requested(state, candidate_id), ()
        case terms.Goodbye():
            return replace(state, parting=budget.AT_A_GOODBYE), ()
        case terms.Reconnected():
            return _reconnected(state), ()


def due(state: State, only_if_requested: bool = False, upset: bool = False) -> SpeechAct | None:
    """What memory would like to say, unasked, at the next pause."""
    last = state.readout
    if state.question or (last and last.playing):
        return None
    if state.owed and not only_if_requested:
        return SpeechAct(state.owed)
    waiting = budget.next_up(state, only_if_requested, upset)
    candidate = find(state, waiting) if waiting else None
    return offering(state, candidate) if candidate else None


def _talked(state: State, turn: terms.Talked) -> Step:
    intent = turn.meaning.intent
    state = replace(state, extracting=state.extracting | {turn.turn_id})
    if intent == "filler":
        return offer_again(state), ()
    candidate = awaited(state)
    state = moved_on(state, turn.turn_id, bare_yes=intent == "yes")
    state = budget.after_turn(state, turn.turn_id)
    if intent == "remember_taste":
        state = replace(state, request=turn.turn_id, outright=state.outright | {turn.turn_id})
    return state, (NoteAmbiguous(candidate),) if candidate and intent == "yes_and" else ()


def _extracted(state: State, event: terms.Extracted) -> Step:
    turn = event.turn_id
    if turn in state.withdrawn:
        return state, tuple(map(Reject, event.candidate_ids))
    if turn not in state.extracting:
        return state, ()
    state = budget.lined_up(state, turn, event.candidate_ids)
    state = replace(state, extracting=state.extracting - {turn})
    last = state.readout
    if last and last.barged_by == turn and set(event.candidate_ids) - {last.candidate_id}:
        state = replace(state, readout=replace(last, open=False))
    if turn == state.request and not event.candidate_ids:
        why: Script = "paused" if state.memory.paused else "nothing_new"
        state = replace(state, owed="save_failed" if event.failed else why)
    return state, ()


def _changed(state: State, event: terms.Changed) -> State:
    pending = {candidate.candidate_id for candidate in event.memory.pending}
    last = state.readout
    state = replace(
        erasing.after_change(state, event.memory),
        queue=tuple(each for each in state.queue if each in pending),
        overheard={each: turn for each, turn in state.overheard.items() if each in pending},
        readout=last if last and last.candidate_id in pending else None,
    )
    return erasing.may_undo(state, event.by_button) if event.by_button else state


def _started(state: State, event: terms.Started) -> State:
    if event.script in erasing.ASKS_WHICH:
        return erasing.heard(state, event.script)
    if event.script == state.owed:
        return replace(state, owed=None)
    if event.candidate_id is None:
        return state
    readout, last = Readout(event.candidate_id), state.readout
    if last and last.candidate_id == event.candidate_id:
        if last.heard and last.open:  # The earlier hearing stands until there is a new one.
            readout = replace(last, playing=True, cut=False)
        else:
            readout = replace(readout, hinted=last.hinted, repeated=last.repeated)
    return replace(
        budget.spent_on(state, event.candidate_id),
        readout=readout if find(state, event.candidate_id) else None,
        introduced=state.introduced or event.script == "offer",
    )


def _ended(state: State, event: terms.Ended) -> State:
    if event.script in erasing.CONFIRMED_BY and not event.interrupted:
        # Only once it is over: the question holds the words that answer it, and could echo.
        return erasing.heard(state, event.script)
    last = state.readout
    if not last or last.candidate_id != event.candidate_id:
        return state
    if event.parts_played:  # The first part names the preference.
        last = replace(last, heard=True, barged_by=None, turns=0)
    return replace(state, readout=replace(last, playing=False, cut=event.interrupted))


def _requested(state: State, candidate_id: str) -> State:
    if not find(state, candidate_id):
        return state
    queue = tuple(dict.fromkeys((candidate_id, *state.queue)))
    return replace(state, queue=queue, requested=candidate_id, question=None, owed=None)


def _reconnected(state: State) -> State:
    """Nobody knows what was heard on a dying line, and nothing old is read out unasked."""
    state = replace(state, queue=(), overheard={}, extracting=frozenset(), outright=frozenset())
    return replace(state, readout=None, question=None, owed=None, parting=None)
