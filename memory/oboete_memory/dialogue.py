"""One conversation's dealings with memory: the shell that runs the consent machine's actions."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any, Self, TypeVar
from uuid import uuid4

from oboete_memory.consent import erasing, statements, terms
from oboete_memory.consent.answers import claims
from oboete_memory.consent.machine import due, step
from oboete_memory.consent.meaning import Meaning, understand
from oboete_memory.consent.naming import Thing
from oboete_memory.consent.readouts import find, in_question, name_in_doubt
from oboete_memory.consent.wording import READ_OUTS, SpeechAct, render
from oboete_memory.events import CandidateEvent, Event, ExtractionEvent, ExtractionFinished
from oboete_memory.kinds import STYLE
from oboete_memory.lang import Lang
from oboete_memory.lang.wording import Script
from oboete_memory.preferences import Preference
from oboete_memory.profile import Profile, overlaid
from oboete_memory.reading import Reading
from oboete_memory.service import (
    Change,
    Condition,
    Memory,
    Outcome,
    Saved,
    Snapshot,
    StoreError,
    Unkeepable,
)
from oboete_memory.store import Edit
from oboete_memory.store.admission import fingerprint

EXTRACTION_PATIENCE = 1.5
"""Seconds for which a decision waits to learn what the turns before it have raised."""

SECOND_THOUGHTS = timedelta(seconds=5)
"""For how long "no, wait" undoes something, from when the agent has finished saying it was done."""

_DECISIONS = (
    "accept",
    "order",
    "quoted_order",
    "save_it",
    "reject",
    "dont_save",
    "forget_that",
    "forget",
)
_REFUSALS = ("reject", "dont_save", "second_thought", "retraction", "undo", "forget", "forget_that")
_EDITS: tuple[Script, ...] = ("saved", "forgotten", "undone")
_FAILURES: tuple[Script, ...] = ("save_failed", "save_uncertain", "erase_failed")

T = TypeVar("T")

_Basis = tuple[tuple[Thing, ...], tuple[Thing, ...], bool, Thing | None]


@dataclass(frozen=True)
class Remark:
    """Something to say, part by part. One that reads a candidate out never resumes."""

    parts: tuple[str, ...]
    candidate_id: str | None
    script: Script
    names: frozenset[str]  # the candidate ids behind all that it presents as pending or saved

    @property
    def reports_a_write(self) -> bool:
        """Whether the user must hear it even if they speak before it starts."""
        return self.script in (*_EDITS, "restored", *_FAILURES)

    @property
    def asks(self) -> bool:
        """Whether it wants an answer, so that no confirmation should follow on its heels."""
        questions = (*erasing.ASKS_WHICH, *erasing.CONFIRMED_BY)
        return bool(self.candidate_id or (self.names and self.script in questions))


@dataclass(eq=False)
class Turn:
    """What the user has said, read once. Until it is committed, it has changed nothing."""

    id: str
    reading: Reading
    meaning: Meaning
    basis: int  # a hash of what was kept and asked, on which the meaning rests
    said_at: datetime
    doubtful: bool  # Some of it may have gone unheard, so it neither saves nor erases.
    for_memory: bool = False  # Memory answers it, and the chat model never sees it.
    continues: tuple[str, ...] = ()  # the ids of committed turns whose words it begins with

    @property
    def text(self) -> str:
        return self.reading.text


_Held = tuple[Turn, Condition | None]
"""A statement, and the condition on which it may be extracted."""


class Dialogue:
    def __init__(
        self,
        memory: Memory,
        user_id: str,
        lang: Lang,
        emit: Callable[[Event], None],
        forget_talk: Callable[[], None],
        zone: tzinfo | None,
    ) -> None:
        self._zone = zone
        self._memory = memory
        self._user = user_id
        self.lang: Lang = lang  # It may change between turns.
        self._emit = emit
        self._forget_talk = forget_talk
        self._state = terms.State(Snapshot(), memory.policy)
        self._held: frozenset[str] = frozenset()
        self._styles: frozenset[str] = frozenset()  # wished for now, as by "shorter, please"
        self._refused: set[bytes] = set()
        self._requests: set[str] = set()  # the ids of this conversation's extractions
        self._statement: _Held | None = None  # for "remember that"
        self._discarded: list[ExtractionEvent] = []  # of the latest turn that had any
        self._extractions: set[asyncio.Task[Outcome]] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._answering = 0
        self._edited_at = memory.now()
        self._in_order = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        memory: Memory,
        user_id: str,
        lang: Lang,
        emit: Callable[[Event], None] = lambda event: None,
        forget_talk: Callable[[], None] = lambda: None,
        zone: tzinfo | None = None,
    ) -> AsyncIterator[Self]:
        """`emit` gets the user's memory events, whichever conversation or process caused them.
        `forget_talk` is called whenever they forget anything, and must clear the chat history.
        `zone` is the user's, by which a plan is dated.
        """
        await memory.prepare(lang)
        dialogue = cls(memory, user_id, lang, emit, forget_talk, zone)
        unsubscribe = memory.subscribe(user_id, dialogue._on_change)
        try:
            dialogue._mirror(await memory.snapshot(user_id))
            yield dialogue
        finally:
            try:
                if dialogue._tasks:  # What was said before hanging up still counts.
                    await asyncio.wait(dialogue._tasks)
            finally:
                unsubscribe()
                dialogue._statement = None
                dialogue._mirror(Snapshot(forgettings=dialogue._state.memory.forgettings))

    @property
    def busy(self) -> bool:
        """Whether an extraction of this conversation is in flight."""
        return bool(self._extractions)

    @property
    def awaiting_consent(self) -> bool:
        """Whether the next words may well be a phrase."""
        return bool(in_question(self._state)) or erasing.asked(self._state, *erasing.CONFIRMED_BY)

    @property
    def forgettings(self) -> int:
        """Rises whenever anything of this user is forgotten or undone, anywhere."""
        return self._state.memory.forgettings

    @property
    def saved(self) -> tuple[Preference, ...]:
        """The newest first."""
        return self._state.memory.saved

    @property
    def styles_for_now(self) -> frozenset[str]:
        return self._styles

    def profile(self, turn: Turn | None = None) -> Profile:
        """What the chat model may know, with any wish for now in a turn not yet committed."""
        styles = overlaid(self._styles, turn.reading.styles_for_now) if turn else self._styles
        return Profile.of(self._state.memory.saved, styles)

    async def read(self, turn_id: str, text: str, doubtful: bool = False) -> Turn:
        reading = self._memory.reading(text, self.lang, self._zone)
        turn = Turn(turn_id, reading, Meaning("talk"), 0, self._memory.now(), doubtful)
        meaning = await self._meaning(turn)
        turn.for_memory = claims(self._state, meaning.intent)
        return turn

    async def answer(self, turn: Turn) -> Remark | None:
        """Commit a turn that is for memory, and return what to say. Cancelling stops nothing."""
        self._answering += 1
        return await asyncio.shield(self._detach(self._answer(turn)))

    def parting_words(self, turn: Turn) -> None:
        """The line closed before this turn was committed. It can still erase, but never save."""
        if turn.for_memory and not turn.doubtful and turn.meaning.intent in _REFUSALS:
            self._answering += 1
            self._detach(self._answer(turn))

    def observe(self, turn: Turn, provided: Condition | None = None) -> asyncio.Task[Outcome]:
        """Commit a turn that the chat model answers, and start extraction, which never raises."""
        self._styles = overlaid(self._styles, turn.reading.styles_for_now)
        self._dispatch(terms.Talked(turn.id, turn.meaning))
        if self._state.statement == terms.Statement(turn.id):
            self._statement = turn, provided
        asked_in = turn.id if turn.meaning.intent == "remember" else None
        extraction = self._extract(turn, provided, asked_in)
        if turn.continues:
            self._detach(self._withdraw_half_heard(turn, extraction))
        return extraction

    async def extracted(self) -> None:
        """Wait for the extractions that are in flight now."""
        if self._extractions:
            await asyncio.wait(self._extractions)

    def offer(self, only_if_requested: bool = False, upset: bool = False) -> Remark | None:
        """What is due at the next pause: a confirmation, or why a request came to nothing.

        While the user is `upset`, nothing that was merely overheard is.
        """
        act = None if self._answering else due(self._state, only_if_requested, upset)
        return self._remark(act) if act else None

    def started(self, remark: Remark) -> None:
        self._dispatch(terms.Started(remark.script, remark.candidate_id, remark.names))

    def ended(self, remark: Remark, parts_played: int, interrupted: bool) -> None:
        """`parts_played` counts the parts that were played whole."""
        if remark.script in _EDITS:
            self._edited_at = self._memory.now()
        barged = interrupted and not self.is_stale(remark)
        self._dispatch(terms.Ended(remark.script, remark.candidate_id, parts_played, barged))

    def unreported(self, candidate_id: str) -> None:
        """Its read-out may or may not have been heard, so a phrase can't mean an earlier one."""
        self._dispatch(terms.Unreported(candidate_id))

    def false_alarm(self) -> None:
        self._dispatch(terms.FalseAlarm())

    def is_stale(self, remark: Remark) -> bool:
        """Whether something that the remark names has been decided or forgotten since."""
        if remark.candidate_id and not find(self._state, remark.candidate_id):
            return True
        return not remark.names <= self._held

    def read_out(self, candidate_id: str) -> None:
        self._dispatch(terms.Requested(candidate_id))

    def goodbye(self) -> None:
        """The turn just committed was one, so up to two waiting candidates fall due."""
        self._dispatch(terms.Goodbye())

    def reconnected(self) -> None:
        self._dispatch(terms.Reconnected())

    async def _meaning(self, turn: Turn) -> Meaning:
        """Worked out in a thread, and again only if memory has changed since."""

        def work_out(basis: _Basis) -> Meaning:
            _ = turn.reading.wishes
            return understand(turn.text, self.lang, *basis, self._memory.policy)

        while turn.basis != hash(basis := _basis(self._state)):
            turn.meaning, turn.basis = await asyncio.to_thread(work_out, basis), hash(basis)
        meaning, late = turn.meaning, turn.said_at - self._edited_at > SECOND_THOUGHTS
        if meaning.intent == "second_thought" and late and not self._state.saving:
            return Meaning("no")
        return meaning

    def _remark(self, act: SpeechAct) -> Remark:
        read_out = act.script in READ_OUTS
        # What has just been erased is named although it is gone.
        about = () if act.script in ("forgotten", "undone") else act.about
        things = about + (() if act.script == "saved" else act.instead_of)
        return Remark(
            parts=render(act, self.lang, self._memory.policy),
            candidate_id=act.about[0].candidate_id if read_out else None,
            script=act.script,
            names=frozenset(thing.candidate_id for thing in things),
        )

    async def _answer(self, turn: Turn) -> Remark | None:
        try:
            async with self._in_order:
                if self._extractions and turn.meaning.intent in _DECISIONS:
                    await asyncio.wait(self._extractions, timeout=EXTRACTION_PATIENCE)
                meaning = await self._meaning(turn)
                if turn.doubtful:
                    meaning = _doubted(meaning)
                statement = self._statement  # The step lets go of it.
                act = await self._run(self._step(terms.Addressed(turn.id, meaning)), statement)
                if act and act.script in _EDITS:
                    self._edited_at = self._memory.now()
                return self._remark(act) if act else None
        finally:
            self._answering -= 1

    async def _run(
        self, actions: tuple[terms.Action, ...], statement: _Held | None = None
    ) -> SpeechAct | None:
        memory, user = self._memory, self._user
        try:
            for action in actions:
                match action:
                    case SpeechAct():
                        return action
                    case terms.Accept(candidate_id):
                        saved = await memory.accept(user, candidate_id, by_words=True)
                        return await self._run(self._step(terms.Committed(saved)))
                    case terms.Reject(candidate_id):
                        if not await memory.reject(user, candidate_id):
                            return SpeechAct("too_late")
                    case terms.Amend():
                        return await self._run(self._step(await self._amend(action)))
                    case terms.ExtractAgain(asked_in):
                        assert statement
                        turn, provided = statement
                        extraction = self._extract(turn, provided, asked_in)
                        await asyncio.wait([extraction], timeout=EXTRACTION_PATIENCE)
                        return await self._run(self._step(terms.Waited()))
                    case terms.Undo(edit):
                        if not await memory.undo(user, edit):
                            return SpeechAct("too_late")
                        if edit.is_a_save:
                            self._step(
                                terms.Erased(Edit(edit.erased, edit.added, self.forgettings))
                            )
                    case terms.ForgetTalk():
                        await memory.forget_talk(user)
                    case terms.Forget(preferences):
                        erased = [await memory.forget(user, each.id) for each in preferences]
                        edit = Edit((), tuple(filter(None, erased)), self.forgettings)
                        self._step(terms.Erased(edit))
                    case terms.ForgetAll():
                        await memory.forget_all(user)
                    case terms.NoteAmbiguous(candidate):
                        with suppress(StoreError):  # Only a line in the event log is lost.
                            await memory.note_ambiguous(user, candidate)
        except StoreError as error:
            if not self._state.saving:  # What is in RAM can go all the same.
                self._forget_talk()
            return await self._run(self._step(terms.WriteFailed(error.reason == "uncertain")))
        return None

    async def _amend(self, mending: terms.Amend) -> terms.Amended:
        try:
            mended = await self._memory.amend(
                self._user, mending.candidate_id, mending.value, self.lang, self._zone
            )
        except Unkeepable as refusal:
            return terms.Amended(reason=refusal.reason)
        return terms.Amended(mended.candidate_id if mended else None)

    def _extract(
        self, turn: Turn, provided: Condition | None, asked_in: str | None
    ) -> asyncio.Task[Outcome]:
        """`asked_in` is the turn that asked outright, which overrules an earlier refusal."""
        refused, source = () if asked_in else self._refused, turn.id
        reading = replace(turn.reading, asked=True) if asked_in else turn.reading
        self._requests.add(request_id := uuid4().hex)
        extraction = self._memory.propose(
            self._user, source, reading, self.lang, refused, request_id, provided
        )
        self._extractions.add(extraction)
        extraction.add_done_callback(lambda done: self._on_extracted(source, asked_in, done))
        return extraction

    async def _withdraw_half_heard(self, turn: Turn, extraction: asyncio.Task[Outcome]) -> None:
        """What the start of a sentence raised stands only if the whole of it says so too."""
        await self.extracted()
        if extraction.cancelled() or (outcome := extraction.result()).failed:
            return
        borne_out = {each.candidate_id for each in outcome.restated}
        for each in self._state.memory.pending:
            if each.source_turn_id in turn.continues and each.candidate_id not in borne_out:
                with suppress(StoreError):  # Then it waits to be decided, as any other does.
                    await self._memory.withdraw(self._user, each.candidate_id)

    def _step(self, event: terms.Event) -> tuple[terms.Action, ...]:
        self._state, actions = step(self._state, event)
        if not (statement := self._state.statement) or statement.raised:
            self._statement = None  # Its words are held for no longer than they may be needed.
        return actions

    def _dispatch(self, event: terms.Event) -> None:
        if actions := self._step(event):
            self._detach(self._run(actions))

    def _detach(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _on_extracted(
        self, turn_id: str, asked_in: str | None, extraction: asyncio.Task[Outcome]
    ) -> None:
        self._extractions.discard(extraction)
        outcome = Outcome() if extraction.cancelled() else extraction.result()
        raised = tuple(each.candidate_id for each in (*outcome.proposed, *outcome.restated))
        reason = statements.foremost([each.reason for each in self._discards_of(turn_id)])
        self._dispatch(terms.Extracted(asked_in or turn_id, raised, outcome.failed, reason))
        if not outcome.failed:
            self._emit(ExtractionFinished(source_turn_id=turn_id))

    def _discards_of(self, turn_id: str) -> list[ExtractionEvent]:
        return [each for each in self._discarded if each.source_turn_id == turn_id]

    def _on_change(self, change: Change) -> None:
        for event in change.events:
            if isinstance(event, CandidateEvent):
                self._learn_from(event)
            elif isinstance(event, ExtractionEvent):
                self._discarded = [*self._discards_of(event.source_turn_id), event]
        before, now = self._state.memory, change.snapshot
        self._mirror(now, change.by_button)
        if now.has_forgotten_since(before):
            self._forget_talk()
        for event in change.events:
            self._emit(event)

    def _learn_from(self, event: CandidateEvent) -> None:
        candidate = find(self._state, event.candidate_id)
        if event.event == "candidate_proposed" and event.request_id not in self._requests:
            # The talk went on elsewhere, as on another server, and that one may have been read out.
            self.unreported(event.candidate_id)
        if candidate and event.event == "candidate_rejected":
            self._refused.add(fingerprint(candidate.key, candidate.value))
        if candidate and event.event == "candidate_accepted" and candidate.key == STYLE.key:
            self._styles -= set(STYLE.rivals(candidate.value))  # the later word

    def _mirror(self, memory: Snapshot, by_button: Saved | None = None) -> None:
        self._held = frozenset(each.candidate_id for each in erasing.held(memory))
        self._step(terms.Changed(memory, by_button))
        if by_button:
            self._edited_at = self._memory.now()


def _basis(state: terms.State) -> _Basis:
    """All that the meaning of a turn depends on, as `understand` takes it."""
    offered = erasing.asked(state, "outgrown")
    return erasing.held(state.memory), erasing.options(state), offered, name_in_doubt(state)


def _doubted(meaning: Meaning) -> Meaning:
    """The word that went unheard may have been "don't", so nothing is done without asking."""
    match meaning.intent:
        case "accept" | "order" | "quoted_order":
            return Meaning("save_it")
        case "erase_all" | "erase_for_good":
            return Meaning("forget_all")
    return replace(meaning, certain=False)
