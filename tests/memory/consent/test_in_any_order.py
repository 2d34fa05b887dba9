"""Whatever happens, each saved preference has one explicit, timely consent for that candidate.

The oracle knows nothing of the consent machine. It keeps a record of what the user heard, said
and pressed, and looks there for a reason each time the store reports an acceptance.
"""

import asyncio
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from oboete_memory.preferences import OWNER
from oboete_memory.service import Memory
from tests.support.dialogues import ACCEPT, REJECT, Clock, GatedExtractor, conversation
from tests.support.stores import DATABASES, empty

ORDER = "Yes, save it"
HARMLESS = ["um", "yes"]
WISHES = [f"I love {v}" for v in ("NEW", "jazz", "short", "detailed", "NEW, I love night")]
TALK = ["What time is it?", "Yes, by the way, is it raining?", "Save this reference"]
REFUSALS = ["no", f"{ACCEPT}, no, wait", REJECT, "Forget that", "Forget everything"]

utterances = st.one_of(*map(st.sampled_from, [TALK, WISHES, HARMLESS, REFUSALS]))
few_utterances = st.sampled_from([[], TALK[:1], WISHES[:1]]) | st.lists(utterances, max_size=2)
buttons = st.sampled_from(["save", "don't save", "read"])
cuts = st.sampled_from([1, None, 0])  # the parts played before a barge-in, if there is one


@dataclass
class Played:
    candidate_id: str
    value_heard: bool
    cut: bool
    then: dict[str, str] = field(default_factory=dict)  # the turns before the next read-out


def turns_since_hearing(candidate_id, played):
    """None unless the candidate was the last read out, and at most a barge-in has followed."""
    turns = []
    for each in reversed(played):
        said = [turn for turn, text in each.then.items() if text not in HARMLESS]
        barged_in = each.cut and said == list(each.then)[:1]
        turns += said
        if each.candidate_id != candidate_id or len(turns) > 1 or (said and not barged_in):
            return None
        if each.value_heard:
            return turns
    return None


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, tally, database):
        super().__init__()
        self.tally = tally
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.process, self.call = AsyncExitStack(), AsyncExitStack()
        self.clock, self.extractor = Clock(), GatedExtractor()
        db = empty(database, Path(self.process.enter_context(tempfile.TemporaryDirectory())))
        opening = Memory.open(db, self.extractor, clock=self.clock)
        self.memory = self.run(self.process.enter_async_context(opening))
        self.events = []
        self.memory.subscribe(OWNER, lambda change: self.events.extend(change.events))
        self.consents = {}  # for each candidate, the turns between its read-out and the consent
        self.pick_up()

    def teardown(self):
        try:
            self.run(self.talk.extracted())
            self.no_consent_crossed_a_turn_that_raised_a_candidate()
        finally:
            self.run(self.call.aclose())
            self.run(self.process.aclose())
            self.runner.close()

    def pick_up(self):
        opening = conversation(self.memory, self.extractor)
        self.talk = self.run(self.call.enter_async_context(opening))
        self.played, self.said = [], ""

    def pending(self):
        return {each.candidate_id: each for each in self.run(self.memory.snapshot(OWNER)).pending}

    def reported(self, name):
        return [event for event in self.events if event.event == name]

    def value_of(self, line):
        proposed = self.reported("candidate_proposed")
        return next(each.value for each in proposed if each.candidate_id == line.candidate_id)

    def play(self, line, cut_after):
        self.talk.play(line, cut_after)
        if line and line.candidate_id:
            heard = self.value_of(line) in "".join(line.parts[:cut_after])
            self.played.append(Played(line.candidate_id, heard, cut_after is not None))

    def say(self, text, cut_after):
        text = text.replace("NEW", f"topic{len(self.events):04}")
        line = self.run(self.talk.tell(text))
        self.said += text
        if self.played:
            self.played[-1].then[self.talk.turn_id] = text
        self.play(line, cut_after)

    @rule(text=utterances, slow=st.booleans(), cut_after=cuts)
    def says(self, text, slow, cut_after):
        if slow:
            self.extractor.gate.clear()
        self.say(text, cut_after)

    @rule(wish=st.sampled_from(WISHES), cut_after=cuts)
    def wishes_and_pauses(self, wish, cut_after):
        self.late_extractions_finish()
        self.say(wish, None)
        self.pauses(cut_after)

    @rule(wish=st.sampled_from(WISHES), cut_after=cuts, first=few_utterances, slow=st.booleans())
    def wishes_and_accepts(self, wish, cut_after, first, slow):
        """The path to a save is long, so it is also taken in one step."""
        self.wishes_and_pauses(wish, cut_after)
        self.says_the_accept_phrase(first, slow, cut_after)

    @rule(first=few_utterances, slow=st.booleans(), cut_after=cuts)
    def says_the_accept_phrase(self, first, slow, cut_after):
        for text in first:
            self.says(text, slow, cut_after)
        last = self.played[-1] if self.played else None
        candidate = self.pending().get(last.candidate_id) if last else None
        timely = candidate and self.clock() < candidate.expires_at
        turns = turns_since_hearing(last.candidate_id, self.played) if timely else None
        plainly_due = timely and last.value_heard and not last.then

        self.say(ACCEPT, cut_after)
        accepted = {event.candidate_id for event in self.reported("candidate_accepted")}
        if turns is not None and last.candidate_id in accepted:
            self.consents[last.candidate_id] = turns
            self.tally["after a barge-in" if turns else "at once"] += 1
        else:
            assert not plainly_due
            self.tally["in vain"] += bool(candidate)

    @rule(wish=st.sampled_from(WISHES), cut_after=cuts, first=few_utterances)
    def wishes_and_gives_a_plain_order(self, wish, cut_after, first):
        """It counts only in the very next turn after the value was played."""
        self.wishes_and_pauses(wish, cut_after)
        for text in first:
            self.say(text, None)
        last = self.played[-1] if self.played else None
        next_turn = last and last.value_heard and not last.then

        self.say(ORDER, None)
        accepted = {event.candidate_id for event in self.reported("candidate_accepted")}
        if next_turn and last.candidate_id in accepted:
            self.consents[last.candidate_id] = []
            self.tally["by a plain order"] += 1

    @rule(cut_after=cuts)
    def pauses(self, cut_after):
        line = self.talk.dialogue.offer()
        if line and line.candidate_id:
            # Nothing from before a hang-up or a reconnect is read out unasked.
            assert self.value_of(line) in self.said
        self.play(line, cut_after)

    @rule()
    def only_coughed(self):
        self.talk.dialogue.false_alarm()
        if self.played and not self.played[-1].then:
            self.played[-1].cut = False

    @rule(wish=st.sampled_from(WISHES), cut_after=cuts, button=buttons)
    def wishes_and_presses(self, wish, cut_after, button):
        self.wishes_and_pauses(wish, cut_after)
        self.presses(button, 0)

    @rule(button=buttons, which=st.integers(0, 3))
    def presses(self, button, which):
        if not (proposed := self.reported("candidate_proposed")):
            return
        candidate_id = proposed[-1 - which % len(proposed)].candidate_id
        candidate = self.pending().get(candidate_id)
        if button == "read":
            self.talk.dialogue.read_out(candidate_id)
            self.said += candidate.value if candidate else ""
            self.pauses(None)
        elif button == "don't save":
            self.run(self.memory.reject(OWNER, candidate_id))
        else:
            self.run(self.memory.accept(OWNER, candidate_id))
            if candidate and self.clock() < candidate.expires_at:
                self.consents[candidate_id] = []
                self.tally["by button"] += 1

    @rule()
    def late_extractions_finish(self):
        self.run(self.talk.extracted())

    @rule(minutes=st.sampled_from([6, 10]))
    def time_passes(self, minutes):
        self.clock.advance(minutes=minutes)

    @rule(hangs_up=st.booleans())
    def the_line_drops(self, hangs_up):
        if hangs_up:
            self.run(self.call.aclose())
            self.pick_up()
        else:
            self.talk.dialogue.reconnected()
            self.played, self.said = [], ""

    @invariant()
    def each_save_has_exactly_one_consent(self):
        accepted = [event.candidate_id for event in self.reported("candidate_accepted")]
        assert accepted == list(self.consents)
        saved = self.run(self.memory.snapshot(OWNER)).saved
        assert {each.candidate_id for each in saved} <= set(self.consents)

    @invariant()
    def no_consent_crossed_a_turn_that_raised_a_candidate(self):
        raising = {event.source_turn_id for event in self.reported("candidate_proposed")}
        assert not any(raising.intersection(turns) for turns in self.consents.values())


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
def test_each_saved_preference_has_one_timely_consent_of_its_own(database, monkeypatch):
    monkeypatch.setattr("oboete_memory.dialogue.EXTRACTION_PATIENCE", 0)
    monkeypatch.setattr(
        "oboete_memory.service.POLL_INTERVAL", 3600
    )  # Only the rules move anything.
    tally = Counter()
    run_state_machine_as_test(
        lambda: AnyOrder(tally, database),
        settings=settings(
            derandomize=True,
            database=None,
            deadline=None,
            max_examples=25,
            stateful_step_count=25,
            suppress_health_check=[HealthCheck.too_slow],
        ),
    )
    assert set(+tally) == {
        "at once",
        "after a barge-in",
        "by a plain order",
        "by button",
        "in vain",
    }
