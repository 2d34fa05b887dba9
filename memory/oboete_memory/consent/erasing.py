"""What a request to forget does, and its undo. To lose by accident is as bad as to keep."""

from dataclasses import replace

from oboete_memory.consent.meaning import Intent, Meaning
from oboete_memory.consent.naming import Thing
from oboete_memory.consent.readouts import awaited, moved_on, superseded
from oboete_memory.consent.terms import (
    Forget,
    ForgetAll,
    ForgetTalk,
    Question,
    Reject,
    State,
    Step,
    Undo,
)
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.lang.wording import Script
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.quotes import quote_without
from oboete_memory.store import Edit, Saved, Snapshot
from oboete_memory.store.admission import contradicted

ASKS_WHETHER: tuple[Script, ...] = ("this_one", "also_this", "outgrown")
ASKS_WHICH: tuple[Script, ...] = ("which", "also_which", *ASKS_WHETHER)

CONFIRMED_BY: dict[Script, Intent] = {
    "really_everything": "erase_all",
    "really_for_good": "erase_for_good",
}
"""The answer is in other words than the request, so no repeat, retry or echo of that can erase."""


def held(memory: Snapshot) -> tuple[Thing, ...]:
    return (*memory.saved, *memory.pending)


def asked(state: State, *scripts: Script) -> bool:
    return bool(state.question and state.question.heard and state.question.script in scripts)


def options(state: State) -> tuple[Thing, ...]:
    """What an answer may pick from, in the order in which it was listed."""
    if not (state.question and asked(state, *ASKS_WHICH)):
        return ()
    things = {thing.candidate_id: thing for thing in held(state.memory)}
    return tuple(things[each] for each in state.question.options)


def forget(state: State, meaning: Meaning) -> Step:
    things = meaning.named
    if not things:  # It may be kept under another name, unless it was only something said.
        return forget_talk(state, ask_about_saved=not meaning.certain)
    if not meaning.certain:
        return ask(state, "this_one" if len(things) == 1 else "which", things)
    saved = tuple(thing for thing in things if isinstance(thing, Preference))
    refusals = (Reject(thing.candidate_id) for thing in things if isinstance(thing, Candidate))
    return moved_on(state), (*refusals, ForgetTalk(), Forget(saved), SpeechAct("forgotten", things))


def forget_talk(state: State, ask_about_saved: bool) -> Step:
    saved = state.memory.saved if ask_about_saved else ()
    script: Script = "dropped" if not saved else "also_this" if len(saved) == 1 else "also_which"
    state, act = ask(state, script, saved)
    return state, (ForgetTalk(), *act)


def forget_all(state: State, meaning: Meaning) -> Step:
    question, memory = state.question, state.memory
    if question and question.heard and CONFIRMED_BY.get(question.script) == meaning.intent:
        return replace(moved_on(state), last_edit="erasure"), (
            ForgetAll(),
            SpeechAct("all_forgotten"),
        )
    script: Script = "really_everything"
    if question and question.script in CONFIRMED_BY and not question.heard:
        script = question.script
    elif meaning.intent == "erase_all":
        script = "really_for_good"
    state, act = ask(state, script if memory.saved else "talk_forgotten", memory.saved)
    return state, (*(Reject(each.candidate_id) for each in memory.pending), ForgetTalk(), *act)


def ask(state: State, script: Script, things: tuple[Thing, ...]) -> Step:
    act = SpeechAct(script, things)  # An answer can pick only what was named.
    ids = tuple(thing.candidate_id for thing in (act.named if script in ASKS_WHICH else things))
    state = replace(moved_on(state), question=Question(script, ids) if things else None)
    return state, (act,)


def offer_to_forget(state: State) -> SpeechAct | None:
    """For what the user has said is over, unless a waiting candidate would replace it anyway."""
    if not state.outgrown or awaited(state):
        return None
    over = [each for each in state.memory.saved if each.candidate_id in state.outgrown]
    replaced = [each for new in state.memory.pending for each in contradicted(new, over)]
    return next((SpeechAct("outgrown", (each,)) for each in over if each not in replaced), None)


def offered_to_forget(state: State, ids: frozenset[str]) -> State:
    if not ids.issubset(state.outgrown):  # It has gone, or gone stale, meanwhile.
        return superseded(state)
    return replace(superseded(state), question=Question("outgrown", tuple(ids), heard=True))


def heard(state: State, script: Script) -> State:
    if not (state.question and state.question.script == script):
        return state
    return replace(state, question=replace(state.question, heard=True))


def undo(state: State, edit: Edit) -> Step:
    """`edit` was a save, a forgetting, or the undoing of a save."""
    if not (edit.added or edit.erased):
        return moved_on(state), (SpeechAct("cannot_undo"),)
    if edit.is_a_save:
        return moved_on(state), (Undo(edit), SpeechAct("undone", edit.added, edit.erased))
    return replace(moved_on(state), last_edit=None), (
        Undo(edit),
        SpeechAct("restored", edit.erased),
    )


def may_undo(state: State, saved: Saved) -> State:
    if saved.preference.candidate_id not in {each.candidate_id for each in state.memory.saved}:
        return state
    edit = Edit((saved.preference,), saved.displaced, state.memory.forgettings, is_a_save=True)
    return replace(state, undoable=edit, last_edit="save")


def after_change(state: State, memory: Snapshot) -> State:
    """What is asked or can be undone lapses with what it rests on, and keeps no erased word."""
    now = {thing.candidate_id for thing in held(memory)}
    question, edit = state.question, state.undoable
    if question and (
        not now.issuperset(question.options)
        or (question.script in CONFIRMED_BY and len(memory.saved) != len(question.options))
    ):
        question = None
    if edit and not edit.stands(memory):
        edit = None
    for gone in held(state.memory):
        if edit and gone.candidate_id not in now:
            erased = (replace(each, evidence=quote_without(each, gone)) for each in edit.erased)
            edit = replace(edit, erased=tuple(erased))
    outgrown = tuple(each for each in state.outgrown if each in now)
    return replace(state, memory=memory, question=question, undoable=edit, outgrown=outgrown)
