"""The turns that memory answers: which they are, and what each one does."""

from collections.abc import Callable
from dataclasses import replace

from oboete_memory.consent import erasing, statements
from oboete_memory.consent.meaning import Intent, Meaning
from oboete_memory.consent.readouts import (
    acceptable,
    awaited,
    find,
    in_question,
    moved_on,
    newest,
    offer_again,
    offering,
    superseded,
)
from oboete_memory.consent.terms import (
    Accept,
    Amend,
    Amended,
    ForgetTalk,
    NoteAmbiguous,
    Reject,
    State,
    Step,
)
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.kinds import NAME
from oboete_memory.lang.wording import Script
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.store import Edit, Saved


def claims(state: State, intent: Intent) -> bool:
    """Short answers and near misses are memory's only while it has something to settle."""
    match intent:
        case "filler":
            return bool(awaited(state))
        case "yes":
            return bool(in_question(state) or state.unlisted) or erasing.asked(
                state, *erasing.ASKS_WHETHER, *erasing.CONFIRMED_BY
            )
        case "go_on":
            return bool(state.unlisted)
        case "no":
            asked = awaited(state) or state.question or state.unlisted
            return bool(asked or _taken_back(state, intent))
        case "dont_save":
            return bool(
                claims(state, "retraction") or _just_raised(state) or _under_discussion(state)
            )
        case "protest":
            return bool(state.question or _taken_back(state, intent) or _under_discussion(state))
        case "undo" if state.last_edit:
            return True
        case "second_thought" | "retraction" | "undo":
            return bool(claims(state, "no") or state.saving or _taken_back(state, intent))
        case "erase_for_good":
            return bool(state.question and state.question.script in erasing.CONFIRMED_BY)
        case "near_miss":
            return bool(_under_discussion(state))
        case _:
            return intent in _ANSWERS


def answer(state: State, turn_id: str, meaning: Meaning) -> Step:
    """A claim can lapse before its turn is committed. Then there is nothing to say."""
    if not claims(state, meaning.intent):
        return moved_on(state), ()
    if meaning.intent in ("save_it", "order", "quoted_order") and _means_the_statement(state):
        return statements.remember_that(state, turn_id)
    return _ANSWERS[meaning.intent](state, meaning)


def committed(state: State, saved: Saved | None) -> Step:
    state = replace(state, saving=False)
    if not saved:
        return _ask_about_newest(state)
    act = SpeechAct("saved", (saved.preference,), saved.displaced)
    return erasing.may_undo(state, saved), (act,)


def amended(state: State, event: Amended) -> Step:
    """The mended name is a new candidate, so it is read out and needs a consent of its own."""
    if event.candidate_id and (candidate := find(state, event.candidate_id)):
        return state, (offering(state, candidate),)
    return state, (
        SpeechAct(statements.why_not(state, event.reason) if event.reason else "too_late"),
    )


def _means_the_statement(state: State) -> bool:
    """Unless memory has read something out or asked something since, or has something to undo."""
    return bool(state.statement) and not (
        awaited(state) or state.question or _taken_back(state, "protest")
    )


def _order(state: State, meaning: Meaning) -> Step:
    """A plain order saves only in the very next turn, and only if it can mean nothing else."""
    last, candidate = state.readout, acceptable(state)
    just_forgot = state.undoable and not state.undoable.is_a_save
    if not (last and last.latest and candidate) or just_forgot:
        return _protest(state, meaning)
    if meaning.intent == "quoted_order" and last.cut:  # An echo stops the read-out too.
        return moved_on(state), (NoteAmbiguous(candidate), offering(state, candidate, "once_more"))
    return _accept(state, meaning)


def _dont_save(state: State, meaning: Meaning) -> Step:
    candidate = in_question(state) or _just_raised(state) or _under_discussion(state)
    if candidate and not (state.question or _taken_back(state, "retraction")):
        return _refuse(state, candidate)
    return _no(state, Meaning("retraction"))


def _mend(state: State, meaning: Meaning) -> Step:
    (name,) = meaning.named
    if meaning.value == name.value:
        return amended(moved_on(state), Amended(name.candidate_id))
    return replace(moved_on(state), readout=None), (Amend(name.candidate_id, meaning.value),)


def _accept(state: State, _: Meaning) -> Step:
    if candidate := acceptable(state):
        # The read-out stays open, so that the phrase can be repeated if the write fails.
        state = replace(moved_on(state, bare_yes=True), saving=True)
        return state, (Accept(candidate.candidate_id),)
    return _ask_about_newest(replace(moved_on(state), readout=None))


def _ask_about_newest(state: State) -> Step:
    if candidate := newest(state):
        return state, (offering(state, candidate),)
    return state, (SpeechAct("paused" if state.memory.paused else "nothing_to_save"),)


def _almost(state: State, _: Meaning) -> Step:
    if not (candidate := _under_discussion(state) or newest(state)):
        return _ask_about_newest(moved_on(state))
    return moved_on(state), (NoteAmbiguous(candidate), offering(state, candidate, "ask_again"))


def _filler(state: State, _: Meaning) -> Step:
    return offer_again(superseded(state)), ()


def _yes(state: State, meaning: Meaning) -> Step:
    candidate, last = in_question(state), state.readout
    if erasing.asked(state, *erasing.ASKS_WHETHER):
        return erasing.forget(state, Meaning("forget", erasing.options(state), certain=True))
    if state.question and state.question.script in erasing.CONFIRMED_BY:
        return erasing.ask(state, state.question.script, state.memory.saved)
    if state.unlisted:
        return _go_on(state, meaning)
    assert candidate and last
    act = SpeechAct("still_unsaved") if last.hinted else offering(state, candidate, "hint")
    state = moved_on(replace(state, readout=replace(last, hinted=True)), bare_yes=True)
    return state, (NoteAmbiguous(candidate), act)


def _no(state: State, meaning: Meaning) -> Step:
    if edit := _taken_back(state, meaning.intent):
        return erasing.undo(state, edit)
    if state.question:
        return _say(state, "all_kept")
    if state.unlisted and meaning.intent != "undo":
        return _say(state, "listing_off")
    if meaning.intent == "undo" and not awaited(state):
        if state.last_edit == "save":
            return erasing.forget(state, Meaning("forget", state.memory.saved))
        return _say(state, "cannot_undo")
    noted = (NoteAmbiguous(candidate),) if (candidate := awaited(state)) else ()
    return moved_on(state), (*noted, SpeechAct("left_unsaved"))


def _protest(state: State, meaning: Meaning) -> Step:
    """ "Keep it": against a forgetting or a question about one, or else nearly consent."""
    if state.question or _taken_back(state, "protest"):
        return _no(state, Meaning("protest"))
    return _almost(state, meaning)


def _reject(state: State, _: Meaning) -> Step:
    if edit := _taken_back(state, "reject"):
        return erasing.undo(state, edit)
    return _refuse(state, in_question(state) or newest(state))


def _forget_that(state: State, _: Meaning) -> Step:
    if edit := _taken_back(state, "forget_that"):
        return erasing.undo(state, edit)
    unread = _just_raised(state) or (find(state, state.queue[0]) if state.queue else None)
    if not (in_question(state) or unread or state.extracting):
        return erasing.forget_talk(state, ask_about_saved=True)
    state, (*refusal, act) = _refuse(state, in_question(state) or unread)
    return state, (*refusal, ForgetTalk(), act)


def _refuse(state: State, candidate: Candidate | None) -> Step:
    if candidate:
        return moved_on(state), (Reject(candidate.candidate_id), SpeechAct("rejected"))
    if state.extracting:  # "That" is still with the extractor.
        withdrawn = state.withdrawn | state.extracting
        return _say(replace(state, extracting=frozenset(), withdrawn=withdrawn), "rejected")
    return erasing.forget_talk(state, ask_about_saved=True)  # It may be the last thing said.


def _list(state: State, _: Meaning) -> Step:
    # The name and what works as a setting come first, so that a long list can't hide them.
    saved = sorted(
        state.memory.saved,
        key=lambda each: (each.key != NAME.key, not (each.kind.choices or each.kind.only_one)),
    )
    return _read_from(state, "listing", tuple(saved))


def _go_on(state: State, _: Meaning) -> Step:
    saved = {each.candidate_id: each for each in state.memory.saved}
    return _read_from(state, "listing_on", tuple(saved[each] for each in state.unlisted))


def _read_from(state: State, script: Script, things: tuple[Preference, ...]) -> Step:
    act = SpeechAct(script if things else "nothing_saved", things)
    rest = tuple(each.candidate_id for each in things[len(act.named) :])
    return replace(moved_on(state), unlisted=rest), (act,)


def _say(state: State, script: Script) -> Step:
    return moved_on(state), (SpeechAct(script),)


def _just_raised(state: State) -> Candidate | None:
    """By the last turn. If it was overheard, it is in no queue."""
    raised = state.statement.raised if state.statement else ()
    return next(filter(None, (find(state, each) for each in raised)), None)


def _under_discussion(state: State) -> Candidate | None:
    """This conversation's own candidate: the one last read out, or else the next to be."""
    if state.readout:
        return find(state, state.readout.candidate_id)
    return find(state, state.queue[0]) if state.queue else None


def _taken_back(state: State, intent: Intent) -> Edit | None:
    """The last turn's save or forgetting, if these words undo it."""
    edit = state.undoable
    heard_another = state.readout and state.readout.heard and state.readout.open
    match intent:
        case "undo":
            return edit
        case "second_thought" if not heard_another:
            return edit
        case "no" | "protest" if edit and not edit.is_a_save and not heard_another:
            return edit
        case "forget_that" | "reject" | "retraction" if edit and edit.is_a_save:
            return edit if intent == "forget_that" or not heard_another else None
    return None


_ANSWERS: dict[Intent, Callable[[State, Meaning], Step]] = {
    "accept": _accept,
    "reject": _reject,
    "order": _order,
    "quoted_order": _order,
    "dont_save": _dont_save,
    "mend": _mend,
    "near_miss": _almost,
    "save_it": _protest,
    "filler": _filler,
    "yes": _yes,
    "no": _no,
    "second_thought": _no,
    "retraction": _no,
    "undo": _no,
    "protest": _protest,
    "list": _list,
    "go_on": _go_on,
    "forget_that": _forget_that,
    "forget": erasing.forget,
    "forget_all": erasing.forget_all,
    "erase_all": erasing.forget_all,
    "erase_for_good": erasing.forget_all,
    "remember_private": lambda state, _: _say(state, "too_private"),
    "errand": lambda state, _: _say(state, "no_errands"),
}
