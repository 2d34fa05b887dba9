"""Messages that a platform adds of its own accord, as Pipecat does when its user is idle."""

import pytest

from tests.support.dialogues import ACCEPT
from tests.support.gateway import gateway

IDLE = "The user has been quiet. Ask if they are still there."


class Context:
    """Pipecat's: it sends every message so far, with whatever was played of each reply."""

    def __init__(self, platform):
        self.platform, self.messages = platform, [{"role": "system", "content": "Be kind."}]

    async def add(self, role, text, played=True, **options):
        self.platform.memory.now.advance(seconds=10)
        self.messages.append({"role": role, "content": text})
        answer = await self.platform.say(self.messages, stream=True, **options)
        if played:
            self.messages.append({"role": "assistant", "content": answer})
        return answer


@pytest.fixture
async def platform(tmp_path, monkeypatch):
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0.01)
    async with gateway(tmp_path / "memory.sqlite3") as platform:
        yield platform


@pytest.fixture
def context(platform):
    return Context(platform)


@pytest.mark.parametrize("role", ["developer", "system"])
@pytest.mark.parametrize(("model", "word"), [("oboete-en", "hear"), ("oboete-ja", "聞こえ")])
async def test_an_idle_user_is_spoken_to_in_new_words_each_time(context, role, model, word):
    greeting = await context.add(role, "Introduce yourself.", model=model)
    lines = [await context.add(role, IDLE, model=model) for _ in range(3)]
    assert word in lines[0]
    assert len({greeting, *lines}) == 4
    assert not set("?？") & set("".join(lines))


@pytest.mark.parametrize("cue", [ACCEPT, "I love tea", "I want to die", "Forget everything"])
async def test_a_cue_is_never_the_users_words(platform, context, cue):
    await context.add("user", "I love jazz")
    assert "hear anything" in await context.add("developer", cue)
    assert (await platform.saved(), await platform.pending()) == ([], ["jazz"])

    assert await context.add("user", ACCEPT) == "Saved: you like jazz."
    await context.add("user", "Hello")
    assert platform.chat.history == ["I love jazz", "Reply 1.", "Hello"]
    assert not platform.chat.prompts[-1].concerned


async def test_a_silence_is_the_pause_for_a_confirmation_that_is_due(platform, context):
    platform.chat.extractor.gate.clear()
    await context.add("user", "I love jazz")
    platform.chat.extractor.gate.set()
    await platform.memory.extracted()
    assert (await context.add("developer", IDLE)).startswith("You like jazz.")
    assert await context.add("user", ACCEPT) == "Saved: you like jazz."


async def test_a_reply_that_was_never_played_is_given_again_and_nothing_counts_twice(
    platform, context
):
    await context.add("user", "I love jazz, I love tea")
    answer = await context.add("user", ACCEPT, played=False)
    assert await context.add("developer", IDLE, played=False) == answer
    assert await context.add("developer", IDLE) == answer
    assert await platform.saved() == ["jazz"]


async def test_a_cue_does_not_revive_a_phrase_that_the_user_spoke_over(
    platform, context, monkeypatch
):
    await context.add("user", "I love jazz")
    context.messages.append({"role": "user", "content": ACCEPT})
    with monkeypatch.context() as patch:
        patch.setattr("agent.ends.gateway.reply.SharedReply.awaited", False)  # It has hung up.
        assert await platform.say(context.messages) == ""
    assert "hear anything" in await context.add("developer", "Ask them to repeat that.")
    assert await platform.saved() == []


async def test_a_platform_that_ends_every_request_with_a_note_is_still_heard(platform):
    for _ in range(2):
        await platform.say(
            [{"role": "user", "content": "Hello"}, {"role": "system", "content": "Be brief."}]
        )
        platform.memory.now.advance(seconds=10)
    assert platform.chat.history == ["Hello", "Reply 1.", "Hello"]


async def test_cues_alone_do_not_keep_a_conversation_open(platform, context):
    await context.add("user", "Are zithers loud?")
    for _ in range(2):
        platform.memory.now.advance(minutes=6)
        await context.add("developer", IDLE)
    await context.add("user", "Hello")
    assert platform.chat.history == ["Hello"]
