"""The turns that memory answers: which they are, and what each one does."""

from collections.abc import Callable
from dataclasses import replace

from memory.consent.readouts import (
    acceptable,
    awaited,
    find,
    in_question,
    moved_on,
    newest,
    offer_again,
    offering,
)
from memory.consent.terms import (
    Accept,
    Forget,
    ForgetAll,
    NoteAmbiguous,
    Reject,
    State,
    Step,
    Undo,
)
from memory.meaning import Intent, Meaning
from memory.preferences import Candidate, Preference
from memory.store import Saved
from memory.wording import Remark, Script


def claims(state: State, intent: Intent) -> bool:
    """Short answers and near misses are memory's only while it has something to settle."""
    match intent:
        case "filler":
            return bool(awaited(state))
        case "yes":
            return bool(in_question(state)) or state.question == "everything"
        case "no":
            return bool(awaited(state) or state.question or state.saving or state.undoable)
        case "near_miss":
            return bool(_under_discussion(state))
        case _:
            return intent in _ANSWERS


def answer(state: State, meaning: Meaning) -> Step:
    """A claim can lapse before its turn is committed. Then there is nothing to say."""
    if not claims(state, meaning.intent):
        return moved_on(state), ()
    return _ANSWERS[meaning.intent](state, meaning)


def committed(state: State, saved: Saved | None) -> Step:
    state = replace(state, saving=False)
    if not saved:
        return _ask_about_newest(state)
    undoable = saved if saved.preference in state.memory.saved else None
    remark = Remark("saved", (saved.preference,), _displaced(saved))
    return replace(state, undoable=undoable), (remark,)


def _accept(state: State, _: Meaning) -> Step:
    if candidate := acceptable(state):
        # The read-out stays open, so that the phrase can be repeated if the write fails.
        state = replace(moved_on(state, bare_yes=True), saving=True)
        return state, (Accept(candidate.candidate_id),)
    return _ask_about_newest(replace(moved_on(state), readout=None))


def _ask_about_newest(state: State) -> Step:
    if candidate := newest(state):
        return state, (offering(state, candidate),)
    return state, (Remark("paused" if state.memory.paused else "nothing_to_save"),)


def _almost(state: State, _: Meaning) -> Step:
    if not (candidate := _under_discussion(state) or newest(state)):
        return _ask_about_newest(moved_on(state))
    return moved_on(state), (NoteAmbiguous(candidate), offering(state, candidate, "ask_again"))


def _filler(state: State, _: Meaning) -> Step:
    return offer_again(state), ()


def _yes(state: State, _: Meaning) -> Step:
    candidate, last = in_question(state), state.readout
    if state.question == "everything" or not (candidate and last):
        return _say(state, "really_everything")
    remark = Remark("still_unsaved") if last.hinted else offering(state, candidate, "hint")
    state = moved_on(replace(state, readout=replace(last, hinted=True)), bare_yes=True)
    return state, (NoteAmbiguous(candidate), remark)


def _no(state: State, _: Meaning) -> Step:
    if state.question:
        return _say(state, "all_kept")
    if saved := _just_saved(state):
        return _undo(state, saved)
    noted = (NoteAmbiguous(candidate),) if (candidate := awaited(state)) else ()
    return moved_on(state), (*noted, Remark("left_unsaved"))


def _reject(state: State, _: Meaning) -> Step:
    if saved := _just_saved(state):
        return _undo(state, saved)
    return _refuse(state, in_question(state) or newest(state))


def _forget_that(state: State, _: Meaning) -> Step:
    if state.undoable:
        return _undo(state, state.undoable)
    unread = find(state, state.queue[0]) if state.queue else None
    return _refuse(state, in_question(state) or unread)


def _refuse(state: State, candidate: Candidate | None) -> Step:
    if candidate:
        return moved_on(state), (Reject(candidate.candidate_id), Remark("rejected"))
    if state.extracting:  # "That" is still with the extractor.
        withdrawn = state.withdrawn | state.extracting
        return _say(replace(state, extracting=frozenset(), withdrawn=withdrawn), "rejected")
    return _ask_which(state, state.memory.saved)


def _undo(state: State, saved: Saved) -> Step:
    return moved_on(state), (Undo(saved), Remark("undone", instead_of=_displaced(saved)))


def _forget(state: State, meaning: Meaning) -> Step:
    if not meaning.named:
        return _say(state, "no_such")
    if not meaning.certain:
        return _ask_which(state, meaning.named)
    erasures = (
        Forget(thing.id) if isinstance(thing, Preference) else Reject(thing.candidate_id)
        for thing in meaning.named
    )
    return moved_on(state), (*erasures, Remark("forgotten"))


def _ask_which(state: State, options: tuple[Candidate | Preference, ...]) -> Step:
    if not options:
        return _say(state, "nothing_saved")
    return replace(moved_on(state), question="which"), (Remark("which", options),)


def _forget_all(state: State, _: Meaning) -> Step:
    if state.question == "everything":
        return moved_on(state), (ForgetAll(), Remark("all_forgotten"))
    if state.memory.saved or state.memory.pending or state.extracting:
        return _say(state, "really_everything")
    return _say(state, "nothing_saved")


def _list(state: State, _: Meaning) -> Step:
    # How to answer and when to call come first, so that a long list of topics can't hide them.
    saved = tuple(sorted(state.memory.saved, key=lambda each: each.key == "favorite_topic"))
    return moved_on(state), (Remark("listing", saved) if saved else Remark("nothing_saved"),)


def _say(state: State, script: Script) -> Step:
    return moved_on(state), (Remark(script),)


def _under_discussion(state: State) -> Candidate | None:
    """This conversation's own candidate: the one last read out, or else the next to be."""
    if state.readout:
        return find(state, state.readout.candidate_id)
    return find(state, state.queue[0]) if state.queue else None


def _just_saved(state: State) -> Saved | None:
    """The save of the last turn, unless the user has heard another candidate since."""
    return None if state.readout and state.readout.heard else state.undoable


def _displaced(saved: Saved) -> tuple[Preference, ...]:
    return (saved.displaced,) if saved.displaced else ()


_ANSWERS: dict[Intent, Callable[[State, Meaning], Step]] = {
    "accept": _accept,
    "reject": _reject,
    "near_miss": _almost,
    "save_it": _almost,
    "filler": _filler,
    "yes": _yes,
    "no": _no,
    "list": _list,
    "forget_that": _forget_that,
    "forget": _forget,
    "forget_all": _forget_all,
    "remember_private": lambda state, _: _say(state, "too_private"),
    "remember_other": lambda state, _: _say(state, "not_a_preference"),
}
