"""One consents only to what one has heard: which candidate "this preference" can mean."""

from dataclasses import replace

from oboete_memory.consent.terms import State
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.kinds import NAME
from oboete_memory.lang.wording import Script
from oboete_memory.preferences import Candidate
from oboete_memory.store.admission import contradicted


def find(state: State, candidate_id: str) -> Candidate | None:
    return next((each for each in state.memory.pending if each.candidate_id == candidate_id), None)


def newest(state: State) -> Candidate | None:
    newest_first = reversed(state.memory.pending)
    return next((each for each in newest_first if each.source_turn_id not in state.withdrawn), None)


def in_question(state: State) -> Candidate | None:
    """The candidate last read out, unless the talk has left it behind."""
    last = state.readout
    return find(state, last.candidate_id) if last and last.open else None


def awaited(state: State) -> Candidate | None:
    """The candidate in question, if the next words are the first answer to it."""
    return in_question(state) if state.readout and not state.readout.turns else None


def acceptable(state: State) -> Candidate | None:
    """The candidate that an accept phrase would save.

    While the turn that barged in is still with the extractor, it may yet raise another.
    """
    last = state.readout
    if last and last.heard and last.barged_by not in state.extracting:
        return in_question(state)
    return None


def name_in_doubt(state: State) -> Candidate | None:
    """A pending name that has just been read out, or has just appeared on the page."""
    raised = (find(state, each) for each in (state.statement.raised if state.statement else ()))
    return next(
        (each for each in (in_question(state), *raised) if each and each.key == NAME.key), None
    )


def offering(state: State, candidate: Candidate, script: Script | None = None) -> SpeechAct:
    script = script or ("offer_briefly" if state.introduced else "offer")
    return SpeechAct(script, (candidate,), tuple(contradicted(candidate, state.memory.saved)))


def moved_on(state: State, turn_id: str | None = None, bare_yes: bool = False) -> State:
    """The user has said something else. Only the turn that barged in leaves a read-out open."""
    state = replace(state, undoable=None, question=None, request=None, owed=None)
    state = superseded(replace(state, unlisted=(), statement=None, prompted=None))
    if not (last := state.readout):
        return state
    if bare_yes:
        last = replace(last, cut=False)
    elif last.cut and not last.turns:
        last = replace(last, cut=False, barged_by=turn_id, turns=last.turns + 1)
    else:
        last = replace(last, cut=False, open=False, turns=last.turns + 1)
    return replace(state, readout=last)


def superseded(state: State) -> State:
    """Anything at all has been said since the read-out, so a plain order comes too late.

    So does an offer to forget that has yet to be made.
    """
    readout = state.readout and replace(state.readout, latest=False)
    return replace(state, readout=readout, outgrown=())


def offer_again(state: State) -> State:
    """Nobody meant to stop the read-out, so it may be made afresh, once."""
    last = state.readout
    if not last or not last.cut:
        return state
    queue = state.queue if last.repeated else (last.candidate_id, *state.queue)
    return replace(state, queue=queue, readout=replace(last, cut=False, repeated=True))
