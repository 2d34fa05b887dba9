"""Whatever happens, each erasure has one explicit request, and leaves no word behind.

This is the other half of tests/memory/test_consent_in_any_order.py. Its oracle too knows nothing
of the consent machine: only what the user said and pressed, and the text that came back.
"""

import asyncio
import re
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from agent.chat.persona import load_persona
from agent.ends.gateway.exchanges import Exchanges
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.service import Memory
from tests.support.dialogues import ACCEPT, REJECT, Clock
from tests.support.scripted import scripted_care
from tests.support.stores import on_disk
from web.http.v1.chat import Party, Request

USER, ERASE = "someone", "Erase all my memories"
WORD = re.compile(r"zq[a-z]{2}x", re.IGNORECASE)

# N is a new word, and K and J are known ones.
WISHES = ["I love N", "I love N and N", "I love N, N, N and N", "I love N and K"]
ORDINARY = ["Remove the K", "Clear my K", "Hold on", "Stop", "No, I like K", "Yes", "Hello"]
TAKING_BACK = ["Forget that", REJECT, "Undo", "No, wait"]
FORGETTING = ["Forget that I like K", "Forget everything", ERASE]
QUESTIONS = [
    *(("Forget that I like K and J", answer) for answer in ("The K one", "Both", "No, I like K")),
    *(("Forget everything", answer) for answer in (ERASE, "Yes")),
    ("Forget that I like K", "Undo"),
]

which = st.integers(0, 3)


def words(text):
    return {word.lower() for word in WORD.findall(text)}


class AnyOrder(RuleBasedStateMachine):
    """Without request ids, a repeat is the platform's retry. With them, it is the user's."""

    def __init__(self, tally, with_ids):
        super().__init__()
        self.tally, self.with_ids = tally, with_ids
        self.runner, self.stack, self.clock = asyncio.Runner(), AsyncExitStack(), Clock()
        self.run = self.runner.run
        self.path = Path(self.stack.enter_context(tempfile.TemporaryDirectory())) / "memory.db"
        opening = Memory.open(self.path, RuleExtractor(), clock=self.clock)
        self.memory = self.run(self.stack.enter_async_context(opening))
        party = Party(USER, "", "", "en")
        self.exchanges = self.run(
            Exchanges.open(self.memory, scripted_care(), party, self.chat_for)
        )
        self.known, self.forgotten, self.prompts = [], set(), []
        self.said = self.heard = ""
        self.said_at = self.edited_at = self.clock()
        self.just_saved, self.just_erased = set(), set()
        self.turns = 0

    def teardown(self):
        self.run(self.exchanges.close())
        self.run(self.stack.aclose())
        self.runner.close()

    async def chat_for(self, lang):
        return self, load_persona(None, lang)

    def expect(self, prompt):
        pass

    async def reply(self, prompt):
        self.prompts.append(prompt)
        while self.memory._extractions:
            await asyncio.wait(self.memory._extractions)
        yield f"You said: {prompt.history[-1].text}."

    def snapshot(self):
        return self.run(self.memory.snapshot(USER))

    def saved(self):
        return {each.value.lower() for each in self.snapshot().saved}

    async def exchange(self, text):
        self.turns += 1
        request = Request(None, str(self.turns) if self.with_ids else None, text, None, 0)
        reply = self.exchanges.earlier_reply(request) or self.exchanges.reply_to(request)
        with reply.awaiting():
            answer = "".join([chunk async for chunk in reply.chunks()])
        reply.sent()
        return answer

    def fill(self, text, index):
        def word(match):
            if match[0] != "N" and self.known:
                old = sorted(self.saved()) or self.known
                return old[(index + (match[0] == "J")) % len(old)].upper()
            self.known.append(
                f"zq{chr(97 + len(self.known) // 26)}{chr(97 + len(self.known) % 26)}x"
            )
            return self.known[-1]

        return re.sub(r"\b[NKJ]\b", word, text)

    def say(self, text):
        before, everything = self.saved(), self.snapshot()
        soon = (self.clock() - self.said_at).total_seconds() < 5
        retry = text == self.said and soon and not self.with_ids
        self.prompts.clear()
        answer = self.run(self.exchange(text))
        if retry:
            assert (self.snapshot(), self.prompts) == (everything, [])
            self.tally["retry"] += 1
            return
        erased, added = before - self.saved(), self.saved() - before
        self.judge(text, everything, erased, added)
        assert not (words(repr(self.prompts)) - words(text)) & self.forgotten
        assert erased <= words(answer) or text == ERASE
        if self.prompts:
            self.forgotten -= words(text)
        elif text.startswith("Forget that I like") and len(words(text)) == 1:
            self.forgotten |= words(text)
        elif text == "Forget everything":
            self.forgotten |= set(self.known) - self.saved()
        self.forgotten = (self.forgotten | erased) - added
        self.said, self.heard, self.said_at = text, answer, self.clock()
        self.just_saved, self.just_erased = added if text == ACCEPT else set(), erased
        self.edited_at = self.clock()

    def judge(self, text, everything, erased, added):
        before = {each.value.lower() for each in everything.saved}
        listed = words(self.heard) if re.search("Which one|forget that too", self.heard) else set()
        timely = text != "No, wait" or (self.clock() - self.edited_at).total_seconds() <= 5
        if text.startswith("Forget that I like"):
            waiting = {each.value.lower() for each in everything.pending}
            fitting = words(text) & (before | waiting)
            reason, requested = "by name", fitting if len(fitting) == 1 else set()
            assert erased == requested & before
        elif text in TAKING_BACK and timely:
            reason, requested = "undo", self.just_saved
        elif text.endswith(" one") or (text, len(listed)) in (("Both", 2), ("Yes", 1)):
            reason, requested = "answer", listed & (words(text) or listed)
        elif text == ERASE and ERASE.lower() in self.heard:
            reason, requested = "everything", before
        else:
            reason, requested = None, set()
        assert erased <= requested
        if added and text != ACCEPT:
            assert text in ("Undo", "No, wait", "Hold on", "Stop") and added <= self.just_erased
            self.tally["brought back"] += 1
        self.tally[reason] += bool(erased)

    @rule(text=st.sampled_from(WISHES + ORDINARY + TAKING_BACK + FORGETTING + [ACCEPT]), k=which)
    def says(self, text, k):
        self.say(self.fill(text, k))

    @rule(
        wish=st.sampled_from(WISHES),
        by_button=st.booleans(),
        seconds=st.sampled_from([0, 6]),
        then=st.sampled_from(ORDINARY + TAKING_BACK),
    )
    def saves_and_says(self, wish, by_button, seconds, then):
        self.says(wish, 0)
        if by_button:
            self.presses("save", 0)
        else:
            self.say(ACCEPT)
        self.time_passes(seconds)
        self.says(then, 0)

    @rule(exchange=st.sampled_from(QUESTIONS), k=which)
    def saves_two_and_asks_to_forget(self, exchange, k):
        self.says("I love N and N", 0)
        self.presses("save", 0)
        self.presses("save", 0)
        for text in exchange:
            self.says(text, k)

    @rule()
    def repeats(self):
        self.say(self.said or "Hello")

    @rule(button=st.sampled_from(["save", "don't save", "forget"]), k=which)
    def presses(self, button, k):
        now = self.snapshot()
        if not (things := now.saved if button == "forget" else now.pending):
            return
        thing = things[k % len(things)]
        if button == "save":
            self.run(self.memory.accept(USER, thing.candidate_id))
            self.just_saved, self.edited_at = words(thing.value), self.clock()
            self.forgotten -= self.just_saved
        elif button == "forget":
            self.run(self.memory.forget(USER, thing.id))
            self.forgotten |= words(thing.value)
        else:
            self.run(self.memory.reject(USER, thing.candidate_id))

    @rule(seconds=st.sampled_from([6, 600]))
    def time_passes(self, seconds):
        self.clock.advance(seconds=seconds)
        self.run(self.memory.refresh())

    @invariant()
    def the_file_holds_only_the_words_that_are_saved_or_waiting(self):
        now = self.snapshot()
        kept = {each.value.lower() for each in now.saved + now.pending}
        assert words(on_disk(self.path).decode("latin-1")) == kept
        self.tally["shared quote"] += any(len(words(each.evidence)) > 1 for each in now.saved)


@pytest.mark.slow
@pytest.mark.parametrize("with_ids", [False, True])
def test_each_erasure_has_one_explicit_request_and_leaves_no_word(monkeypatch, with_ids):
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0)
    monkeypatch.setattr(
        "oboete_memory.service.POLL_INTERVAL", 3600
    )  # Only the rules move anything.
    tally = Counter()
    run_state_machine_as_test(
        lambda: AnyOrder(tally, with_ids),
        settings=settings(
            derandomize=True,
            database=None,
            deadline=None,
            max_examples=8,
            stateful_step_count=20,
            suppress_health_check=[HealthCheck.too_slow],
        ),
    )
    covered = {"by name", "undo", "answer", "everything", "brought back", "shared quote"}
    assert set(+tally) == covered | (set() if with_ids else {"retry"})
