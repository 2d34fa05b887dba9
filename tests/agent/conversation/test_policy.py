"""How a policy's kinds show in Oboete's own conversation."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from agent.chat.instructions import instructions
from agent.chat.local_prompt import for_reply
from agent.chat.persona import load_persona
from agent.conversation.conversation import Conversation
from oboete_memory import Memory
from oboete_memory.preferences import OWNER
from tests.support.policies import POLICY
from tests.support.scripted import ScriptedChat, scripted_care
from tests.support.talking import Talk

MODEL = "I see."


@pytest.fixture
async def call(tmp_path):
    db, saved = tmp_path / "memory.sqlite3", {"seat": "window", "preferred_name": "Dee"}
    async with Memory.open(db, policy=POLICY) as memory:
        for key, value in saved.items():
            await memory.add(OWNER, key, value, "en")

    @asynccontextmanager
    async def call(lang="en", policy=POLICY):
        async with (
            Memory.open(db, policy=policy) as memory,
            Conversation.open(memory, scripted_care(), OWNER, lang) as conversation,
        ):
            yield Talk(conversation, ScriptedChat(MODEL), load_persona(None, lang))

    return call


@pytest.mark.parametrize(
    ("lang", "turns", "answer"),
    [
        ("en", ["What's my seat preference?"], "You prefer the window seat."),
        ("en", ["Do you remember my favourite seat?"], "You prefer the window seat."),
        ("en", ["What's my seat number?"], MODEL),
        ("en", ["I prefer the aisle", "What's my seat?"], MODEL),
        ("ja", ["私の座席の好みは何だっけ？"], "席は窓側がいい"),
        ("ja", ["座席はどこがおすすめ？"], MODEL),
    ],
)
async def test_a_question_about_it_is_answered_from_the_store(call, lang, turns, answer):
    async with call(lang) as talk:
        for turn in turns:
            said = await talk.say(turn)
        assert answer in said


async def test_both_sorts_of_chat_model_are_told_of_it_and_of_nothing_that_is_off(call):
    async with call(policy=replace(POLICY, built_in=[])) as talk:
        assert await talk.say("What's my name?") == MODEL
        prompt = talk.chat.prompts[-1]
    for told in (instructions(prompt), for_reply(prompt)[0][1]):
        assert '["window"]' in told and "Dee" not in told
