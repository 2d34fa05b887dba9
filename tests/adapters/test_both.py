"""Each promise of docs/adapters.md, in both frameworks."""

import asyncio

import pytest

from oboete_memory import Memory, RuleExtractor, Scribe, StoreError
from oboete_memory.adapters import aide
from tests.adapters.livekit_call import LiveKitCall
from tests.adapters.pipecat_call import PipecatCall
from tests.adapters.stage import (
    JAZZ,
    PHRASES,
    PROMPT,
    REPLY,
    SAVE,
    VALUE,
    a_while,
    pending,
    save,
    saved,
    until,
)


@pytest.fixture(params=[PipecatCall, LiveKitCall], ids=["pipecat", "livekit"])
async def dial(request, vendor):
    return request.param(vendor).to_a_bot


@pytest.fixture
async def call(dial, memory):
    async with dial(memory) as call:
        yield call


async def forget_the_newest(memory):
    await memory.forget("ann", (await memory.snapshot("ann")).saved[0].id)


async def test_a_taste_is_confirmed_and_saved_behind_the_models_back(call, vendor, memory):
    await call.say(JAZZ, PHRASES)
    assert vendor.played[:2] == [REPLY, VALUE]
    await call.say("Yes.", PHRASES)
    assert await saved(memory) == []
    await call.say(SAVE, "Saved: you like jazz.")
    assert await saved(memory) == ["jazz"]

    await call.say("How are you?", REPLY)
    assert vendor.talk == [JAZZ, REPLY, "How are you?"]
    for words in ("Yes.", SAVE, VALUE, "Saved: you"):
        assert words not in vendor.shown + call.context


async def test_in_japanese(dial, vendor, memory):
    async with dial(memory, lang="ja") as call:
        await call.say("ジャズが大好きです。", "この設定で保存して")
        await call.say("この設定で保存して", "ジャズ")
    assert await saved(memory) == ["ジャズ"]
    assert len(vendor.requests) == 1


async def test_saved_items_follow_the_bots_prompt_once_and_stay_current(call, vendor, memory):
    await call.say("Hello there.", REPLY)
    assert vendor.messages == [("system", PROMPT), ("user", "Hello there.")]
    for name in ("Dee", "Annie"):
        await save(memory, f"Call me {name}.")
        await call.say("How are you?", REPLY)
        prompt, (role, items), *rest = vendor.messages
        assert prompt == ("system", PROMPT)
        assert role in ("system", "developer") and f'"{name}"' in items
        assert {role for role, _ in rest} <= {"user", "assistant"}
    assert "Dee" not in str(vendor.messages)


async def test_a_tools_follow_up_has_what_was_saved_meanwhile(call, vendor, memory):
    await save(memory, "Call me Dee.")
    call.menu_read.clear()
    await call.say("What is on the menu?")
    await until(lambda: vendor.requests)
    await save(memory)
    call.menu_read.set()
    await call.hears(REPLY)
    assert vendor.messages[-1][0] == "tool"
    assert [str(vendor.messages).count(each) for each in ("Dee", "jazz")] == [1, 1]


async def test_typed_turns_count_too(call, vendor, memory):
    await call.type(JAZZ)
    await call.hears(PHRASES)
    await call.type(SAVE)
    await call.hears("Saved")
    assert await saved(memory) == ["jazz"]
    assert SAVE not in vendor.shown + call.context


async def test_a_guess_at_the_turn_proposes_nothing(call, vendor, memory):
    await call.start()
    await call.guess(JAZZ)
    await until(lambda: vendor.requests)  # The bot keeps its head start.
    await call.finish("I love jazz? No, my friend does.")
    await call.hears(REPLY)
    await a_while()
    assert await pending(memory) == []
    assert vendor.begun == [REPLY]


async def test_a_guess_that_holds_is_answered_and_heard_once(call, vendor, memory):
    await call.start()
    await call.guess(JAZZ)
    await until(lambda: vendor.requests)
    await call.finish(JAZZ)
    await call.hears(PHRASES)
    assert len(vendor.requests) == 1
    await call.say("How are you?", REPLY)
    assert vendor.talk == [JAZZ, REPLY, "How are you?"]


@pytest.mark.parametrize("turn", [SAVE, "Save this reference number for my booking."])
async def test_a_guessed_phrase_waits_for_the_turn(call, vendor, memory, turn):
    await call.say(JAZZ, PHRASES)
    vendor.forget_what_was_played()
    await call.start()
    await call.guess(SAVE)
    await a_while()
    assert (await saved(memory), len(vendor.requests), vendor.begun) == ([], 1, [])
    await call.finish(turn)
    await call.hears("Saved" if turn == SAVE else REPLY)
    assert await saved(memory) == (["jazz"] if turn == SAVE else [])


async def test_hanging_up_in_mid_turn_saves_nothing(dial, memory):
    async with dial(memory) as call:
        await call.say(JAZZ, PHRASES)
        await call.start()
        await call.transcribe(SAVE)
        await a_while()
        await call.hang_up()  # Each framework now gives up the unfinished turn as if it were one.
        await a_while()
    assert (await saved(memory), await pending(memory)) == ([], ["jazz"])


class Slow(RuleExtractor):
    def __init__(self):
        super().__init__()
        self.go = asyncio.Event()

    async def extract(self, *arguments, **options):
        await self.go.wait()
        return await super().extract(*arguments, **options)


async def test_neither_the_reply_nor_the_user_waits_for_extraction(dial, vendor, tmp_path):
    async with Memory.open(tmp_path / "m", slow := Slow()) as memory, dial(memory) as call:
        await call.say(JAZZ, REPLY)
        await a_while()
        await call.start()
        slow.go.set()
        await a_while()
        assert (await pending(memory), vendor.synthesised) == (["jazz"], [REPLY])
        await call.finish("How are you?")
        await call.hears(VALUE)  # It is still due.
        assert vendor.synthesised[:3] == [REPLY, REPLY, VALUE]


async def test_a_confirmation_waits_for_the_tool_and_the_whole_reply(call, vendor, memory):
    call.menu_read.clear()
    vendor.seconds[REPLY] = 0.5
    await call.say("I love jazz. What is on the menu?")
    await until(lambda: vendor.requests)
    await a_while()
    assert vendor.synthesised == []
    call.menu_read.set()
    await until(lambda: VALUE in vendor.synthesised)
    assert vendor.played == [REPLY]


async def test_the_bots_question_gets_a_longer_pause(dial, vendor, memory, monkeypatch):
    vendor.reply, now = "Which size?", 0
    monkeypatch.setattr(aide, "monotonic", lambda: now)
    async with dial(memory, pause=1) as call:
        await call.say(JAZZ, "Which size?")
        await a_while()
        now = 2
        await a_while()
        assert vendor.synthesised == ["Which size?"]
        now = 3
        await call.hears(VALUE)


async def test_a_value_that_was_cut_short_cannot_be_accepted(call, vendor, memory):
    vendor.seconds[VALUE] = 10
    await call.say(JAZZ)
    await call.begins_to_hear(VALUE)
    await call.start()
    vendor.seconds.clear()
    await call.finish(SAVE)
    await call.hears(PHRASES)
    assert (await saved(memory), await pending(memory)) == ([], ["jazz"])
    await call.say(SAVE, "Saved")


@pytest.mark.parametrize("failure", ["mute", "breaks_off"])
async def test_nor_can_one_that_the_voice_failed_to_say(call, vendor, memory, monkeypatch, failure):
    reports, played = [], Scribe.played
    monkeypatch.setattr(Scribe, "played", lambda *a, **k: reports.append(played(*a, **k)))
    setattr(vendor, failure, VALUE)
    vendor.seconds[VALUE] = 1.2
    await call.say(JAZZ)
    await until(lambda: reports)
    setattr(vendor, failure, None)
    vendor.seconds.clear()
    await call.say(SAVE, PHRASES)
    assert await saved(memory) == []


async def test_barge_in_decides_nothing_and_a_heard_value_stands(call, vendor, memory):
    vendor.seconds[PHRASES] = 10
    await call.say(JAZZ)
    await call.begins_to_hear(PHRASES)
    await call.say("How are you?", REPLY)
    await a_while()
    assert (await saved(memory), await pending(memory)) == ([], ["jazz"])
    assert vendor.begun[-1] == REPLY  # It does not resume.
    await call.say(SAVE, "Saved")
    assert await saved(memory) == ["jazz"]


async def test_a_button_stops_the_rest_of_a_confirmation(call, vendor, memory):
    vendor.seconds[VALUE] = 0.5
    await call.say(JAZZ)
    await call.begins_to_hear(VALUE)
    await memory.reject("ann", (await memory.snapshot("ann")).pending[0].candidate_id)
    await call.hears(VALUE)
    await a_while()
    assert vendor.synthesised == [REPLY, VALUE]


@pytest.mark.parametrize("where", ["in the call", "in another process"])
async def test_forgetting_takes_the_talk_and_leaves_the_prompt_and_tools(
    call, vendor, memory, tmp_path, where
):
    await save(memory)
    await call.say("Is there any jazz on the menu?", REPLY)
    if where == "in the call":
        await call.say("Forget that I like jazz.", "forgotten")
    else:
        async with Memory.open(tmp_path / "memory.sqlite3") as elsewhere:
            await forget_the_newest(elsewhere)
    await until(lambda: "jazz" not in call.context and "Espresso" not in call.context)
    await call.say("How are you?", REPLY)
    assert vendor.messages == [("system", PROMPT), ("user", "How are you?")]
    assert vendor.requests[-1]["tools"] == vendor.requests[0]["tools"]


async def test_forgetting_ends_the_reply_that_was_made_from_the_talk(call, vendor, memory):
    await save(memory)
    vendor.reply = "Jazz it is, and a very fine choice too. Here is a long story about it."
    vendor.seconds["Here"] = 10
    await call.say("Play me something.")
    await call.begins_to_hear("Here")
    await forget_the_newest(memory)
    await a_while()
    assert "jazz" not in call.context.lower()
    vendor.reply = REPLY
    await call.say("How are you?", REPLY)
    assert vendor.messages == [("system", PROMPT), ("user", "How are you?")]


async def test_forgetting_takes_a_tool_call_in_progress(call, vendor, memory):
    await save(memory)
    call.menu_read.clear()
    await call.say("Is there any jazz on the menu?")
    await until(lambda: vendor.requests)
    await a_while()
    await forget_the_newest(memory)
    await a_while()
    call.menu_read.set()
    await a_while()
    await call.say("How are you?", REPLY)
    assert vendor.messages == [("system", PROMPT), ("user", "How are you?")]
    assert len(vendor.requests) == 2


@pytest.mark.parametrize("broken", ["handles", "hear", "due", "prompt", "played"])
async def test_the_reply_survives_a_fault_in_memory(call, vendor, monkeypatch, caplog, broken):
    def fail(*_, **__):
        raise RuntimeError(JAZZ)

    monkeypatch.setattr(Scribe, broken, fail)
    await call.say(JAZZ, REPLY)
    await until(lambda: "Memory failed with RuntimeError" in caplog.text)
    await call.say("How are you?", REPLY)
    assert vendor.talk == [JAZZ, REPLY, "How are you?"]
    assert "jazz" not in str(
        [each.message for each in caplog.records if each.name == aide.log.name]
    )


async def test_a_stalled_write_stalls_no_reply_and_shows_no_phrase(
    call, vendor, memory, monkeypatch
):
    go, accept = asyncio.Event(), memory.accept

    async def stalled(*arguments, **options):
        await go.wait()
        return await accept(*arguments, **options)

    monkeypatch.setattr(memory, "accept", stalled)
    monkeypatch.setattr(aide, "PATIENCE", 0.05)
    await call.say(JAZZ, PHRASES)
    try:
        await call.say(SAVE)
        await a_while()
        await call.say("How are you?", REPLY)
    finally:
        go.set()
    assert SAVE not in vendor.shown + call.context


async def test_a_call_starts_without_the_store_and_takes_it_up(dial, vendor, memory, monkeypatch):
    back, snapshot, read = False, memory.snapshot, []

    async def away(user):
        if not back:
            raise StoreError("unavailable", "The store is away.")
        read.append(await snapshot(user))
        return read[-1]

    await save(memory)
    monkeypatch.setattr(memory, "snapshot", away)
    monkeypatch.setattr(aide, "REOPEN_EVERY", 0.01)
    async with dial(memory) as call:
        await call.say("Hello there.", REPLY)
        assert "jazz" not in vendor.shown
        back = True
        await until(lambda: read)
        await call.say("How are you?", REPLY)
        assert "jazz" in vendor.shown
