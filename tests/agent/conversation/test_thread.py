"""What a chat model is shown of the call, and what it may say. No model is needed for these."""

import asyncio
import threading
from unittest.mock import Mock

import pytest

from agent.chat.persona import load_persona
from agent.conversation.conversation import Conversation
from agent.conversation.corrections import without_slips
from tests.support.scripted import ScriptedChat, scripted_care, talking
from tests.support.talking import Talk

SMALL_TALK = [f"I did chore {'x' * n}." for n in range(1, 45)]


async def test_an_old_statement_comes_back_with_the_question_about_it(memory):
    async with talking(memory) as talk:
        for turn in ("The plumber comes on Thursday.", "The roofer was rude.", *SMALL_TALK):
            await talk.say(turn)
        await talk.say("Which day is the plumber coming?")
        assert talk.prompt.recalled == ("The plumber comes on Thursday.",)
        await talk.say("What is the capital of Peru?")
        assert talk.prompt.recalled == ()


@pytest.mark.parametrize(
    ("lang", "turns", "wrong", "right"),
    [
        (
            "en",
            [
                "The choir meets on Monday.",
                "I like Monday.",
                "No, I meant Friday.",
                "When is choir?",
            ],
            "Monday",
            "Friday",
        ),
        (
            "en",
            ["My aunt is a dentist.", "Sorry, I meant vet, not dentist.", "Is my aunt a vet?"],
            "dentist",
            "vet",
        ),
        (
            "ja",
            ["会議は月曜日です。", "間違えた、金曜日でした。", "会議は何曜日？"],
            "月曜",
            "金曜",
        ),
    ],
)
async def test_a_correction_leaves_the_wrong_word_nowhere(memory, lang, turns, wrong, right):
    async with talking(memory, lang, answer=f"{wrong}{'日' * (lang == 'ja')}!") as talk:
        for turn in turns:
            await talk.say(turn)
        assert right in talk.shown and wrong not in talk.shown


@pytest.mark.parametrize(
    ("lang", "said", "meant"),
    [
        ("en", "It's in June, sorry, not June, August.", "It's in August."),
        ("en", "We need three, no, four chairs.", "We need four chairs."),
        ("en", "I work Monday and Tuesday.", None),
        ("en", "Two cats and no dogs, three fish.", None),
        ("en", "I called Tom. No, Sarah was not home.", None),
        ("en", "I asked for Monday, no Tuesday was free.", None),
        ("ja", "式は六月、いや八月です。", "式は八月です。"),
        ("ja", "月曜と火曜は休みです。", None),
    ],
)
def test_a_slip_mended_in_the_same_breath_is_gone(lang, said, meant):
    assert without_slips(said, lang) == (meant or said)


@pytest.mark.parametrize(
    "turns",
    [
        ["My dad died last year, and I don't want to talk about him."],
        ["My dad rang.", "I don't want to talk about it."],
        ["Please don't talk about my dad."],
    ],
)
async def test_a_closed_subject_stays_closed_whatever_the_model_says(memory, turns):
    async with talking(memory, answer="How nice. What was your dad like?") as talk:
        assert "nice" not in [await talk.say(turn) for turn in turns][-1]
        assert "dad" not in await talk.say("Say that again.")
        assert await talk.say("I made some tea.") == "How nice."
        assert "dad" not in talk.shown and "dad" in talk.prompt.closed[0]
        talk.chat.answer = "Tell me about your dad."
        assert "dad" not in await talk.say("What shall we talk about?")
        assert "dad" in await talk.say("My dad loved this tea.")  # They raised it themselves.
        assert "dad" not in await talk.say("It is getting cold.")
        await talk.say("Let's talk about my dad now.")
        assert "dad" in await talk.say("Where to begin?")


async def test_a_turn_that_closes_one_subject_and_goes_on_is_answered(memory):
    async with talking(memory, answer="Well done him! And how is work?") as talk:
        assert (
            await talk.say("I don't want to talk about work, but my son won!") == "Well done him!"
        )
        assert (talk.shown, talk.prompt.closed) == ("my son won!", ("work",))


@pytest.mark.parametrize(
    ("lang", "earlier", "turn"),
    [
        ("en", "I had tea.", "She said I don't want to talk about it, and left."),
        ("ja", "お茶を飲んだ。", "無駄なことはしたくない。"),
        ("ja", "カレーに砂糖を入れた。", "間違えて塩も買っちゃった。"),
        ("ja", "歯医者に行きます。", "間違えた、塩を入れた。"),
    ],
)
async def test_lookalikes_close_nothing_and_rewrite_nothing(memory, lang, earlier, turn):
    async with talking(memory, lang) as talk:
        for text in (earlier, turn, "OK?"):
            await talk.say(text)
        assert earlier in talk.shown and turn in talk.shown and not talk.prompt.closed


async def test_forgetting_clears_what_can_be_recalled_repeated_or_cached(memory):
    async with talking(memory, answer="A teapot!") as talk:
        await talk.say("The key is in the teapot.")
        await talk.say("Forget everything.")
        assert talk.chat.expected[-1].history == ()
        assert "teapot" not in await talk.say("Say that again.")
        await talk.say("Where is the key?")
        assert "teapot" not in talk.shown


async def test_the_model_is_told_the_users_own_time(memory):
    async with talking(memory, time_zone="Asia/Tokyo") as talk:
        await talk.say("Hello there.")
        assert talk.prompt.now.tzname() == "JST"
    async with talking(memory, time_zone="../etc/passwd") as talk:
        assert await talk.say("Hello there.")


async def test_care_answers_even_if_the_embedding_hangs(memory, monkeypatch):
    monkeypatch.setattr("agent.conversation.sense.DEADLINE", 0.05)
    release = threading.Event()
    care = scripted_care()
    care.interpreter.embedder = Mock(embed=lambda _: release.wait(5))
    async with Conversation.open(memory, care, "owner", "en") as conversation:
        talk = Talk(conversation, ScriptedChat(), load_persona(None, "en"))
        async with asyncio.timeout(2):
            assert "9 8 8" in await talk.say("I want to end it all.")
    release.set()
