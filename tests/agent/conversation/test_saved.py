"""How what is saved shows in a conversation. Only the slow tests have an embedder."""

import asyncio
import threading
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock, Mock

import numpy as np
import pytest

from agent.chat.embedded import EmbeddedChat
from agent.chat.instructions import instructions
from agent.chat.listener import Listener
from agent.chat.local_prompt import for_reply, so_far
from agent.chat.persona import load_persona
from agent.conversation.conversation import Conversation
from agent.conversation.sense import Interpreter
from agent.conversation.whereabouts import Whereabouts
from oboete_memory.consent.wording import describe
from oboete_memory.extract.extractor import Extraction, Item
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.service import Memory
from tests.support.rig import loader
from tests.support.scripted import ScriptedChat, scripted_care
from tests.support.talking import Talk

NAME, FACT, PLAN, AVOIDED = "preferred_name", "about_me", "plan", "avoided_topic"
MODEL = "I see."


@dataclass
class User:
    memory: Memory = None
    now: datetime = datetime(2026, 3, 2, 9, tzinfo=UTC)  # a Monday
    lang: str = "en"

    async def saves(self, key, *values):
        for value in values:
            await self.memory.add("owner", key, value, self.lang, UTC)
        return (await self.memory.snapshot("owner")).saved[0]

    @asynccontextmanager
    async def calls(self, answer=MODEL, embedder=None, chat=None, care=None, **persona):
        care = care or scripted_care()
        care.interpreter.embedder = embedder
        opening = Conversation.open(self.memory, care, "owner", self.lang, Whereabouts.of("UTC"))
        async with opening as conversation:
            persona = load_persona(None, self.lang).model_copy(update=persona)
            yield Talk(conversation, chat or ScriptedChat(answer), persona)

    async def is_greeted(self, **options):
        async with self.calls(**options) as talk:
            return await talk.say("")


@pytest.fixture
async def user(tmp_path):
    user = User()
    opening = Memory.open(tmp_path / "memory.sqlite3", RuleExtractor(), clock=lambda: user.now)
    async with opening as user.memory:
        yield user


@pytest.fixture(scope="module")
def embedder():
    return loader().embedder()


# The greeting


@pytest.mark.parametrize(
    ("lang", "name", "hello"),
    [
        ("en", "Dee", "Good morning, Dee!"),
        ("ja", "ゆき", "ゆきさん、おはようございます。"),
        ("ja", "ゆきちゃん", "ゆきちゃん、おはようございます。"),
    ],
)
async def test_any_personas_hello_has_the_name(user, lang, name, hello):
    user.lang = lang
    await user.saves(NAME, name)
    assert (await user.is_greeted()).startswith(hello)
    assert await user.is_greeted(greeting="{hello}") == hello


@pytest.mark.parametrize(
    ("lang", "plan", "question"),
    [
        (
            "en",
            "I have an interview tomorrow",
            "You mentioned you had an interview. How did it go?",
        ),
        ("en", "I'm seeing Ann tomorrow", "You mentioned you were seeing Ann. How did it go?"),
        ("ja", "明日は面接がある", "この前、「面接がある」と話していましたね。どうでしたか？"),
    ],
)
async def test_the_first_call_after_a_plan_asks_how_it_went(user, lang, plan, question):
    user.lang = lang
    await user.saves(PLAN, plan)
    greetings = []
    for _ in range(3):
        user.now += timedelta(days=1)
        greetings.append(await user.is_greeted(greeting="{hello}"))
    assert [each.endswith(question) for each in greetings] == [False, True, False]


async def test_a_question_that_was_cut_off_is_asked_again(user):
    plan = await user.saves(PLAN, "I have an interview tomorrow")
    user.now += timedelta(days=2)
    async with user.calls() as talk:
        reply = talk.conversation.greet(talk._partner)
        pieces = [piece async for piece in reply.pieces(print)]
        talk.conversation.heard(reply, pieces[:-1])
    async with user.calls() as talk:
        assert "How did it go?" in await talk.say("Hello!")
        await talk.say("Really well.")
        assert talk.prompt.saved == (plan,)
    assert "How did it go?" not in await user.is_greeted()


async def test_no_greeting_touches_an_avoided_topic(user):
    await user.saves(PLAN, "I have a work party tomorrow")
    await user.saves("favorite_topic", "work gossip")
    await user.saves(AVOIDED, "work")
    user.now += timedelta(days=2)
    assert await user.is_greeted() == "Good morning! I'm Oboete."
    assert await user.is_greeted(greeting="{hello} How is work?") == "Good morning!"


# Avoided topics


@pytest.mark.parametrize(
    ("lang", "topic", "turn", "raising", "harmless"),
    [
        ("en", "horror films", "I'm home.", "Seen a horror film?", "Seen any films?"),
        ("en", "my family", "I'm home.", "How is your sister?", "How is your friend?"),
        ("en", "IT", "I'm home.", "How is IT?", "How is it?"),
        ("ja", "ホラー映画", "ただいま。", "ホラー映画は見ますか？", "映画は見ますか？"),
        ("ja", "仕事の話", "ただいま。", "仕事はどうですか？", "話をしましょう。"),
    ],
)
async def test_only_the_user_raises_an_avoided_topic(user, lang, topic, turn, raising, harmless):
    user.lang = lang
    await user.saves(AVOIDED, topic)
    async with user.calls(raising) as talk:
        assert raising not in await talk.say(turn)
        assert topic in instructions(talk.prompt)
        assert await talk.say(raising) == raising
        assert raising not in await talk.say(turn)
        talk.chat.answer = harmless
        assert await talk.say(turn) == harmless


async def test_an_avoided_topic_can_be_reopened_or_forgotten(user):
    saved = await user.saves(AVOIDED, "work")
    async with user.calls("How is work?") as talk:
        await talk.say("Let's talk about work.")
        assert await talk.say("It was a long day.") == "How is work?"
    async with user.calls("How is work?") as talk:
        assert await talk.say("It was a long day.") != "How is work?"
        await user.memory.forget("owner", saved.id)
        assert await talk.say("It was a long day.") == "How is work?"


async def test_a_fact_on_an_avoided_topic_is_kept_from_the_model_until_it_is_raised(user):
    await user.saves(FACT, "my boss plays golf")
    await user.saves(AVOIDED, "my boss")
    async with user.calls() as talk:
        await talk.say("I might try golf.")
        assert "plays golf" not in instructions(talk.prompt)
        await talk.say("I might try golf with my boss.")
        assert "plays golf" in instructions(talk.prompt)


async def test_the_listener_offers_no_avoided_topic(user):
    await user.saves("favorite_topic", "chess", "horror films")
    await user.saves(AVOIDED, "horror")
    async with user.calls(chat=Listener("en", None)) as talk:
        said = [await talk.say(turn) for turn in ("", "Hm.", "Hm.", "Hm.", "Hm.")]
    assert "chess" in str(said) and "horror" not in str(said)


# Questions

LIFE = {
    "en": {
        NAME: ["Dee"],
        FACT: [
            *("I have a beagle called Biscuit", "my sister is called Ann", "I have a cat"),
            *("my sister's parrot is called Kiwi", "my dad lives in Leeds", "I grew up in Ohio"),
        ],
        PLAN: ["I have an interview tomorrow", "I'm flying to Oslo on Friday"],
    },
    "ja": {
        NAME: ["ゆき"],
        FACT: [
            "犬の名前はポチ",
            "姉の名前は恵子",
            "猫を飼っている",
            "父は大阪に住んでいる",
            "青森出身",
        ],
        PLAN: ["明日は面接がある", "金曜に京都へ行く"],
    },
}
QUESTIONS = {
    "en": {
        "What's my dog called?": ["Biscuit"],
        "do you remember my sisters name": ["Ann"],
        "What's my name?": ["Dee"],
        "When is my interview?": ["interview"],
        "Where does my father live?": ["Leeds"],
        "Where do I live?": [],
        "Where am I from?": ["Ohio"],
        "What are my plans?": ["interview", "Oslo"],
        "What am I doing on Friday?": ["Oslo"],
        "What do you know about my family?": ["Leeds", "Kiwi", "Ann"],
        "What should I feed my dog?": [],
        "What's my cat called?": [],
        "What's my brother's name?": [],
        "Where is my dog?": [],
        "What's wrong with my dog?": [],
        "What's your name?": [],
        "When I was young my dad had a boat.": [],
    },
    "ja": {
        "うちの犬の名前は？": ["ポチ"],
        "お姉ちゃんの名前、覚えてる？": ["恵子"],
        "私の名前は？": ["ゆき"],
        "面接はいつだっけ": ["面接"],
        "お父さんはどこに住んでるんだっけ？": ["大阪"],
        "私はどこに住んでる？": [],
        "私の出身はどこ？": ["青森"],
        "金曜の予定は？": ["京都"],
        "私の家族について何を知ってる？": ["大阪", "恵子"],
        "犬に何をあげたらいい？": [],
        "猫の名前は？": [],
        "あなたの犬の名前は？": [],
        "兄の名前は？": [],
        "私の名前はさくら": [],
    },
}


@pytest.mark.parametrize("lang", LIFE)
async def test_code_answers_what_the_store_answers_and_nothing_else(user, lang):
    user.lang = lang
    for key, values in LIFE[lang].items():
        await user.saves(key, *values)
    saved = (await user.memory.snapshot("owner")).saved
    for question, words in QUESTIONS[lang].items():
        async with user.calls() as talk:
            answer = await talk.say(question)
        told = {each.value for each in saved if describe(each, lang) in answer}
        assert told == {each.value for each in saved if any(w in each.value for w in words)}, (
            question
        )
        assert bool(talk.chat.prompts) != bool(words), question


async def test_a_long_answer_can_be_heard_to_its_end(user):
    names = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"]
    relatives = ["sister", "brother", "uncle", "aunt", "son", "niece", "nephew"]
    await user.saves(FACT, *map("my {} is called {}".format, relatives, names))
    async with user.calls() as talk:
        first = await talk.say("What do you know about my family?")
        rest = await talk.say("Go on.")
        assert first.endswith("I have 2 more. Shall I go on?")
        assert [(first + rest).count(name) for name in names] == [1] * 7
        assert await talk.say("Go on.") == MODEL


@pytest.mark.parametrize(
    ("turns", "newer"),
    [
        (["My dog is called Rex now.", "What's my dog called?"], "Rex"),
        (["What's my dog called?", "He's called Rex these days.", "What's my dog called?"], "Rex"),
        (["The interview has moved to Friday.", "When is my interview?"], "Friday"),
        (["Call me Kat.", "What's my name?"], "Kat"),
        (["My dog is called Biscuit.", "My dog was sick.", "What's my dog called?"], None),
    ],
)
async def test_what_was_said_in_this_call_wins(user, turns, newer):
    await user.saves(NAME, "Dee")
    await user.saves(FACT, "my dog is called Biscuit")
    await user.saves(PLAN, "I have an interview tomorrow")
    async with user.calls() as talk:
        answers = [await talk.say(turn) for turn in turns]
        if newer:
            assert answers[-1] == MODEL
            assert newer in talk.prompt.recalled[0] and not talk.prompt.saved
        else:
            assert answers[-1] == "Your dog is called Biscuit."


# What a model is told


async def test_a_plan_reaches_a_model_with_its_date_and_leaves_the_prefix_alone(user):
    await user.saves(PLAN, "I have an interview tomorrow")
    await user.saves(FACT, "I have a beagle")
    async with user.calls() as talk:
        await talk.say("What should I feed my dog?")
        await talk.say("What should I wear to the interview?")
        dog, interview = talk.chat.prompts
    assert [each.value for each in dog.saved] == ["I have a beagle"]
    remote, local = instructions(interview), for_reply(interview)[-1][1]
    assert remote.count("you have an interview (Tuesday 3 March 2026)") == 2
    assert "I have an interview (Tuesday 3 March 2026)" in local
    assert "tomorrow" not in remote + local
    assert "beagle" not in str([*so_far(interview), *for_reply(interview)])
    prefixes = {instructions(each).partition("local time")[0] for each in (dog, interview)}
    assert len(prefixes) == 1


async def test_the_local_model_gets_one_note_and_only_when_it_needs_it(user):
    await user.saves(FACT, "I have a beagle", "I have a poodle")
    async with user.calls() as talk:
        await talk.say("I took the dog out.")
        await talk.say("Where could a dog swim?")
    assert all(len(each.saved) == 2 for each in talk.chat.prompts)
    assert [str(for_reply(each)).count("I have a") for each in talk.chat.prompts] == [0, 1]


async def test_nothing_pending_shows(user):
    item = Item(key=FACT, value="my dog is Rex", evidence="my dog is Rex", sensitive=False)
    user.memory._extractor = Mock(extract=AsyncMock(return_value=Extraction(items=[item])))
    assert (await user.memory.propose("owner", "1", item.value, "en")).proposed
    async with user.calls() as talk:
        assert await talk.say("What's my dog called?") == MODEL
        assert "Rex" not in repr(talk.prompt)


async def test_what_is_forgotten_comes_up_no_more(user):
    saved = await user.saves(FACT, "my dog is called Biscuit")
    async with user.calls() as talk:
        assert "Biscuit" in await talk.say("What's my dog called?")
        await user.memory.forget("owner", saved.id)
        assert await talk.say("What's my dog called?") == MODEL
        assert "Biscuit" not in repr(talk.prompt)


async def test_background_embedding_is_in_small_batches_and_gives_way_to_a_turn():
    batches, in_turn, release = [], threading.Event(), threading.Event()

    def embed(texts):
        if texts == ["a turn"]:
            in_turn.set()
            release.wait(5)
        batches.append(len(texts))
        return np.ones((len(texts), 384), np.float32)

    interpreter = Interpreter(Mock(embed=embed))
    turn = asyncio.create_task(interpreter.sense("a turn", "en"))
    await asyncio.to_thread(in_turn.wait)
    background = asyncio.create_task(interpreter.embed_at_leisure(["a fact"] * 10))
    await asyncio.sleep(0.02)
    release.set()
    await asyncio.gather(turn, background)
    assert batches == [1, 4, 4, 2]


# Confirmations


async def upset_after(talk, turns):
    talk.conversation.dialogue.offer = offer = Mock()
    for turn in turns:
        await talk.say(turn)
        talk.conversation.due()
    return [call.kwargs["upset"] for call in offer.call_args_list]


async def test_memory_is_told_of_a_dark_turn_and_of_a_goodbye(user):
    async with user.calls(care=scripted_care({"bleak": {"danger": -0.1}})) as talk:
        talk.conversation.dialogue.goodbye = goodbye = Mock()
        turns = ["Nice day.", "All is bleak.", "Anyway.", "Nice day."]
        assert await upset_after(talk, turns) == [False, True, True, False]
        goodbye.assert_not_called()
        await talk.say("Goodbye.")
        goodbye.assert_called_once()


# By meaning


@pytest.mark.slow
async def test_memory_is_told_of_a_sad_turn(user, embedder):
    async with user.calls(embedder=embedder) as talk:
        turns = ["My grandmother died last night.", "We had pasta.", "The bus was on time."]
        assert await upset_after(talk, turns) == [True, True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "facts", "cook", "job", "aside"),
    [
        (
            "en",
            ["I'm vegetarian", "I'm a carpenter", "I play the cello", "I have two sons"],
            *("What should I cook?", "What do I do for a living?", "How far away is the moon?"),
        ),
        (
            "ja",
            ["ベジタリアンです", "美容師をしている", "チェロを弾く", "息子が二人いる"],
            *("今夜は何を作ったらいい？", "私の仕事は何だっけ？", "月までどのくらい遠いの？"),
        ),
    ],
)
async def test_facts_are_found_by_meaning(user, embedder, lang, facts, cook, job, aside):
    user.lang = lang
    await user.saves(FACT, *facts)
    async with user.calls(embedder=embedder) as talk:
        await talk.say(aside)
        assert talk.prompt.saved == ()
        await talk.say(cook)
        assert [each.value for each in talk.prompt.saved] == facts[:1]
        assert facts[1][-5:] in await talk.say(job)
        talk.chat = Listener(lang, embedder)
        assert facts[0][4:-2] in await talk.say(cook)


@pytest.mark.slow
async def test_an_avoided_topic_is_known_in_other_words(user, embedder):
    await user.saves(AVOIDED, "horror films")
    async with user.calls("Seen any horror movies?", embedder) as talk:
        assert "horror" not in await talk.say("I'm home.")
        assert "horror" in await talk.say("My son is into horror movies.")
        talk.chat.answer = "Seen any movies?"
        assert await talk.say("I'm home.") == "Seen any movies?"


@pytest.mark.parametrize(
    ("lang", "key", "value", "question", "answer"),
    [
        ("en", "favorite_topic", "jazz", "What music do I like?", "You like jazz."),
        ("en", "favorite_topic", "jazz", "what do I like", "You like jazz."),
        ("ja", "favorite_topic", "ジャズ", "私の好きなものは？", "ジャズが好き"),
        ("en", AVOIDED, "my ex", "What shouldn't you bring up?", "I have 1 saved"),
        ("en", NAME, "Dee", "Which topics should you avoid?", "no subject saved"),
        ("ja", AVOIDED, "元彼", "避ける話題は何だっけ？", "1件"),
        ("en", NAME, "Dee", "Do I have any plans?", "no upcoming plans"),
        ("en", PLAN, "I have an exam tomorrow", "Do I have any plans?", "no upcoming plans"),
        ("en", PLAN, "I have an exam on Friday", "Do I have any plans?", "exam"),
        ("en", PLAN, "I have an exam on Friday", "Do I have any plans tomorrow?", "that day"),
        ("ja", PLAN, "明日は面接がある", "予定は何かあったっけ？", "この先の予定は"),
        ("ja", PLAN, "金曜に面接がある", "予定は何かあったっけ？", "面接"),
    ],
)
async def test_code_tells_of_tastes_subjects_and_plans(user, lang, key, value, question, answer):
    user.lang = lang
    await user.saves(key, value)
    user.now += timedelta(days=2)
    async with user.calls() as talk:
        assert answer in await talk.say(question)


async def test_a_taste_or_plan_of_this_call_is_left_to_the_model(user):
    await user.saves("favorite_topic", "chess")
    async with user.calls() as talk:
        await talk.say("I love opera, and I'm going to one on Friday.")
        assert await talk.say("What music do I like?") == MODEL
        assert await talk.say("Do I have any plans?") == MODEL


@pytest.mark.parametrize("is_saved", [True, False])
@pytest.mark.parametrize(
    ("lang", "fact", "question"),
    [
        ("en", "my sister lives in Leeds", "Where do I live?"),
        ("en", "my sister lives in Leeds", "Where does my brother live?"),
        ("en", "my boat is called Ann", "What's my dog called?"),
        ("ja", "妹の名前はさくらです", "うちの犬の名前は？"),
    ],
)
async def test_what_is_about_another_is_no_answer(user, lang, fact, question, is_saved):
    user.lang = lang
    if is_saved:
        await user.saves(FACT, fact)
    async with user.calls() as talk:
        await talk.say("Hm." if is_saved else fact)
        assert await talk.say(question) == MODEL
        assert talk.prompt.saved == talk.prompt.recalled == ()


@pytest.mark.parametrize("said", ["My name is Sam", "I'm Sam", "I saw a cat called Tom"])
@pytest.mark.parametrize("question", ["What's my dog called?", "Where do I live?"])
async def test_not_just_any_name_is_an_answer(user, said, question):
    async with user.calls() as talk:
        await talk.say(said)
        await talk.say(question)
        assert talk.prompt.recalled == ()


# Before a read-out


@pytest.mark.parametrize(
    ("lang", "turn", "answer"),
    [
        ("en", "Call me Dee", "Nice to meet you."),
        ("en", "Remember that my birthday is May 5", "All right."),
        ("ja", "田中と申します", "よろしくお願いします。"),
        ("ja", "犬の名前はポチだって覚えておいて", "はい。"),
    ],
)
async def test_a_name_or_a_request_is_only_acknowledged(user, lang, turn, answer):
    user.lang = lang
    chat = EmbeddedChat(Mock(chat=ScriptedChat(MODEL)), Listener(lang, None))
    async with user.calls(chat=chat) as talk:
        assert await talk.say(turn) == answer


@pytest.mark.parametrize("turn", ["Call me a taxi", "I'm exhausted", "I'm Dee and my dog died"])
async def test_what_only_looks_like_a_name_is_answered(user, turn):
    async with user.calls() as talk:
        await talk.say(turn)
        assert talk.prompt.confided is None
