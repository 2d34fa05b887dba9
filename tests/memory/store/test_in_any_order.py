"""Whatever is said, typed and undone, the store holds no contradiction, and no erased word."""

import asyncio
import re
import tempfile
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from oboete_memory.kinds import AVOIDED, BUILT_IN, FACT, NAME, PLAN, TOPIC
from oboete_memory.preferences import OWNER
from oboete_memory.store import Approved, Edit, Unkeepable
from oboete_memory.store.admission import contradicted
from oboete_memory.store.transactions import SqlStore
from tests.support.stores import DATABASES, Clock, admit, empty, kept, typed

WORD = re.compile("Zq[a-c]x")
FORMS = {FACT: "my dog is called {} now", PLAN: "I visit {} today"}

kinds = st.sampled_from([NAME, TOPIC, AVOIDED, FACT, PLAN])
words = st.sampled_from(["Zqax", "Zqbx", "Zqcx"])
which = st.integers(0, 3)


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, tally, database):
        super().__init__()
        self.tally, self.clock = tally, Clock()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.run = self.runner.run
        self.db = empty(database, Path(self.stack.enter_context(tempfile.TemporaryDirectory())))
        opening = SqlStore.open(self.db, clock=self.clock)
        self.store = self.run(self.stack.enter_async_context(opening))
        self.named = {}  # what each candidate's read-out said that it would displace

    def teardown(self):
        self.run(self.stack.aclose())
        self.runner.close()

    def now(self):
        return self.run(self.store.snapshot(OWNER))

    def wish(self, kind, word):
        day = self.clock().date() if kind.is_dated else None
        return typed(kind, FORMS.get(kind, "{}").format(word), day)

    @initialize(kind=kinds)
    def has_one_saved_and_its_like_pending(self, kind):
        self.adds(kind, "Zqax", imported=False)
        self.says(kind, "Zqbx")

    @rule(kind=kinds, word=words)
    def says(self, kind, word):
        self.run(admit(self.store, self.wish(kind, word)))

    @rule(k=which, undo=st.booleans())
    def accepts(self, k, undo):
        before = self.now()
        for candidate in before.pending[-1 - k :][:1]:
            saved = self.run(self.store.accept(OWNER, candidate.candidate_id))
            lost = set(before.saved) - set(self.now().saved)
            assert lost == set(saved.displaced)
            assert {each.candidate_id for each in lost} <= self.named[candidate.candidate_id]
            self.tally["displaced"] += bool(lost)
            if undo:
                assert self.run(self.store.undo(OWNER, Edit((saved.preference,), (*lost,), 0)))
                assert set(self.now().saved) == set(before.saved)

    @rule(kind=kinds, word=words, imported=st.booleans())
    def adds(self, kind, word, imported):
        wish = self.wish(kind, word)
        if imported:
            self.run(self.store.import_preferences(OWNER, [Approved(wish, self.clock())]))
        else:
            with suppress(Unkeepable):
                self.run(self.store.add(OWNER, wish))

    @rule(k=which, word=words, pending=st.booleans())
    def rewords(self, k, word, pending):
        before = self.now()
        for old in (before.pending if pending else before.saved)[-1 - k :][:1]:
            wish = self.wish(BUILT_IN[old.key], word)
            try:
                if pending:
                    self.run(self.store.amend(OWNER, old.candidate_id, wish))
                else:
                    self.run(self.store.edit(OWNER, old.id, wish))
                self.tally["amended" if pending else "edited"] += 1
            except Unkeepable:
                assert self.now() == before

    @rule()
    def nine_days_pass(self):
        before = self.now()
        self.clock.advance(days=9)
        self.run(self.store.sweep())
        after = self.now()
        assert after.saved == tuple(each for each in before.saved if not each.day)
        assert after.forgettings == before.forgettings
        self.tally["plan past"] += after.saved != before.saved

    @invariant()
    def the_store_is_in_order(self):
        now = self.now()
        for candidate in now.pending:
            displaced = {each.candidate_id for each in contradicted(candidate, now.saved)}
            self.named.setdefault(candidate.candidate_id, displaced)
        names = [each for each in now.saved if each.key == NAME.key]
        topics = [each.value for each in now.saved if each.key in (TOPIC.key, AVOIDED.key)]
        assert len(names) <= 1 and len(topics) == len(set(topics))
        assert all(each.value in each.evidence for each in now.saved + now.pending)
        assert self.run(self.store.scrub(patience=0))
        left = " ".join(each.value for each in now.saved + now.pending)
        assert set(WORD.findall(kept(self.db).decode("latin-1"))) == set(WORD.findall(left))


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
def test_a_save_erases_only_what_was_named_and_leaves_no_word(database):
    tally = Counter()
    run_state_machine_as_test(
        lambda: AnyOrder(tally, database),
        settings=settings(
            derandomize=True,
            database=None,
            deadline=None,
            max_examples=15,
            stateful_step_count=30,
            suppress_health_check=[HealthCheck.too_slow],
        ),
    )
    assert set(+tally) == {"displaced", "amended", "edited", "plan past"}
