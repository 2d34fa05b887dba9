"""The machine's one step, and a candidate's way through it.

    extracted ─→ queued ─→ playing ─→ heard ─→ accept phrase ─→ Accept
                   ↑          │ cut      │ any other turn
                   └──────────┘          └─→ pending, on the page only
                 false alarm, once

`step` is the one way to a new state. The turns that memory answers are in `answers`.
"""

from dataclasses import replace

from oboete_memory.consent import answers, budget, erasing, statements, terms
from oboete_memory.consent.readouts import (
    awaited,
    find,
    moved_on,
    offer_again,
    offering,
    superseded,
)
from oboete_memory.consent.terms import NoteAmbiguous, Readout, Reject, State, Statement, Step
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.lang.wording import Script


def step(state: State, event: terms.Event) -> Step:
    match event:
        case terms.Addressed(turn_id, meaning):
            return answers.answer(state, turn_id, meaning)
        case terms.Committed(saved):
            return answers.committed(state, saved)
        case terms.Amended():
            return answers.amended(state, event)
        case terms.Waited():
            return statements.outcome(state, state.prompted)
        case terms.Erased(edit):
            return replace(state, undoable=edit, last_edit="erasure"), ()
        case terms.WriteFailed(uncertain):
            unsaved: Script = "save_uncertain" if uncertain else "save_failed"
            act = SpeechAct(unsaved if state.saving else "erase_failed")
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
        case terms.Unreported(candidate_id):
            return _unreported(state, candidate_id), ()
        case terms.FalseAlarm():
            return offer_again(state), ()
        case terms.Requested(candidate_id):
            return _requested(state, candidate_id), ()
        case terms.Goodbye():
            return replace(state, parting=state.policy.budget.at_a_goodbye), ()
        case terms.Reconnected():
            return _reconnected(state), ()


def due(state: State, only_if_requested: bool = False, upset: bool = False) -> SpeechAct | None:
    """What memory would like to say, unasked, at the next pause."""
    last = state.readout
    if state.question or (last and last.playing) or (state.unlisted and not state.requested):
        return None
    if state.owed and not only_if_requested:
        return SpeechAct(state.owed)
    asked_for = state.requested or state.prompted in state.queue
    if not (only_if_requested or upset or asked_for) and (act := erasing.offer_to_forget(state)):
        return act
    waiting = budget.next_up(state, only_if_requested, upset)
    candidate = find(state, waiting) if waiting else None
    return offering(state, candidate) if candidate else None


def _talked(state: State, turn: terms.Talked) -> Step:
    intent = turn.meaning.intent
    state = replace(state, extracting=state.extracting | {turn.turn_id})
    if intent == "filler":
        return offer_again(superseded(state)), ()
    candidate, before = awaited(state), state
    state = moved_on(state, turn.turn_id, bare_yes=intent == "yes")
    if intent == "again":  # One who missed what was done must still be able to take it back.
        return replace(state, undoable=before.undoable, unlisted=before.unlisted), ()
    statement = None if intent == "remember_private" else Statement(turn.turn_id)
    state = replace(budget.after_turn(state, turn.turn_id), statement=statement)
    if intent == "remember":
        state = statements.asked_for(state, turn.turn_id)
    if intent == "outgrown":
        state = replace(state, outgrown=tuple(each.candidate_id for each in turn.meaning.named))
    return state, (NoteAmbiguous(candidate),) if candidate and intent == "yes_and" else ()


def _extracted(state: State, event: terms.Extracted) -> Step:
    turn = event.turn_id
    if turn in state.withdrawn:
        return state, tuple(map(Reject, event.candidate_ids))
    if turn not in state.extracting:
        return state, ()
    asked = turn in state.outright
    state = budget.lined_up(state, turn, event.candidate_ids, asked)
    state = replace(state, extracting=state.extracting - {turn}, outright=state.outright - {turn})
    if state.statement and state.statement.turn_id == turn:
        pending = {each.candidate_id for each in state.memory.pending}
        statement = statements.still_pending(Statement(turn, event.candidate_ids), pending)
        # A request that came to nothing may be private, and would fare no better a second time.
        state = replace(state, statement=None if asked and not event.candidate_ids else statement)
    last = state.readout
    if last and last.barged_by == turn and set(event.candidate_ids) - {last.candidate_id}:
        state = replace(state, readout=replace(last, open=False))
    is_latest = turn == state.request
    if asked and event.candidate_ids and (is_latest or not (state.request or awaited(state))):
        return replace(state, prompted=event.candidate_ids[0]), ()
    if not is_latest:
        return state, ()
    why = "save_failed" if event.failed else statements.why_not(state, event.reason)
    return replace(state, owed=why), ()


def _changed(state: State, event: terms.Changed) -> State:
    pending = {candidate.candidate_id for candidate in event.memory.pending}
    saved = {preference.candidate_id for preference in event.memory.saved}
    last, before = state.readout, state.memory
    forgot = event.memory.has_forgotten_since(before)
    state = replace(
        erasing.after_change(state, event.memory),
        queue=tuple(each for each in state.queue if each in pending),
        overheard={each: turn for each, turn in state.overheard.items() if each in pending},
        unlisted=tuple(each for each in state.unlisted if each in saved),
        statement=None if forgot else statements.still_pending(state.statement, pending),
        readout=last if last and last.candidate_id in pending else None,
    )
    return erasing.may_undo(state, event.by_button) if event.by_button else state


def _started(state: State, event: terms.Started) -> State:
    if event.script == "outgrown":
        return erasing.offered_to_forget(state, event.names)
    if event.candidate_id is None:
        state = superseded(state)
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
        last = replace(last, heard=True, latest=True, barged_by=None, turns=0)
    return replace(state, readout=replace(last, playing=False, cut=event.interrupted))


def _unreported(state: State, candidate_id: str) -> State:
    last = state.readout
    if not last or last.candidate_id == candidate_id:
        return state
    return replace(state, readout=replace(last, open=False))


def _requested(state: State, candidate_id: str) -> State:
    if not find(state, candidate_id):
        return state
    queue = tuple(dict.fromkeys((candidate_id, *state.queue)))
    return replace(state, queue=queue, requested=candidate_id, question=None, owed=None)


def _reconnected(state: State) -> State:
    """Nobody knows what was heard on a dying line, and nothing old is read out unasked."""
    state = replace(state, queue=(), overheard={}, extracting=frozenset(), outright=frozenset())
    state = replace(state, outgrown=(), unlisted=(), statement=None, parting=None)
    return replace(state, readout=None, question=None, owed=None)
