"""Changing what is kept: what is over, what is to be forgotten, and a misheard name."""

import json
from datetime import UTC, datetime

import pytest

from oboete_memory.consent.meaning import understand
from oboete_memory.preferences import Preference
from tests.support.data import DATA, needs_data
from tests.support.dialogues import ACCEPT, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


def kept(key, value):
    return Preference(value, key, value, value, value, datetime.now(UTC))


DOG, CELLO, BAKERY = "my dog is called Biscuit", "I play the cello", "I work at a bakery"
INTERVIEW = "I have an interview on Tuesday"
INU, PANYA, MENSETSU = "こむぎという犬を飼ってる", "パン屋で働いてる", "火曜に面接がある"
KNOWN = {
    lang: [kept(key, value) for key, values in by_key.items() for value in values]
    for lang, by_key in {
        "en": {
            "favorite_topic": ["jazz"],
            "avoided_topic": ["spiders"],
            "preferred_name": ["Dee"],
            "about_me": [DOG, CELLO, BAKERY],
            "plan": [INTERVIEW],
        },
        "ja": {
            "favorite_topic": ["ジャズ"],
            "avoided_topic": ["虫"],
            "preferred_name": ["ユキ"],
            "about_me": [INU, PANYA],
            "plan": [MENSETSU],
        },
    }.items()
}
MEANINGS = {
    ("en", "outgrown", "jazz"): "I don't like jazz any more|I've gone off jazz lately."
    "|Honestly, I'm not really into jazz anymore|Jazz isn't my thing any more"
    "|I used to love jazz, but not any more",
    ("ja", "outgrown", "ジャズ"): "ジャズはもう好きじゃない|もうジャズは飽きちゃったんだよね"
    "|最近ジャズに興味がなくなりました|ジャズ、もう好きじゃない",
    ("en", "outgrown", DOG): "I don't have a dog any more",
    ("en", "outgrown", CELLO): "I no longer play the cello|I gave up the cello",
    ("en", "outgrown", BAKERY): "I quit my job at the bakery|I don't work at the bakery anymore",
    ("en", "outgrown", INTERVIEW): "My interview got cancelled",
    ("ja", "outgrown", INU): "もう犬は飼ってないんだ",
    ("ja", "outgrown", PANYA): "パン屋は先月辞めました|もうパン屋で働いてない",
    ("ja", "outgrown", MENSETSU): "面接は中止になった",
    ("en", "erases", "Dee"): "Forget my name|Please forget that my name is Dee",
    ("en", "erases", DOG): "Forget about my dog|forget my dog's name|Forget that I have a dog",
    ("en", "erases", INTERVIEW): "Forget my interview|Remove my interview from your memory",
    ("en", "erases", "spiders"): "Forget that I hate spiders",
    ("ja", "erases", "ユキ"): "私の名前を忘れて",
    ("ja", "erases", INU): "犬のことは忘れて|犬を飼ってることは忘れてください",
    ("ja", "erases", MENSETSU): "面接の予定は忘れて",
    ("ja", "erases", "虫"): "虫が苦手なことは忘れて",
    ("en", "asks", INTERVIEW): "Delete my interview|Forget the interview",
    ("en", "asks", "spiders"): "Forget about spiders",
    ("ja", "asks", MENSETSU): "面接の予定を消して",
    ("en", "talk", None): "My sister doesn't like jazz any more|What if I don't like jazz any more"
    "|If it goes on, I don't like jazz any more|I don't like jazz piano any more"
    "|I haven't gone off jazz"
    "|I don't walk my dog any more|My friend's dog died|Clear my name|Cancel my plans"
    "|Cancel my interview|I always forget my dog's birthday|Get my dog off the sofa"
    "|Forget my interview, let's talk about films|Don't forget about my dog|People forget my name"
    "|I don't hate spiders any more|Did you forget my name?|I stopped at the bakery"
    "|I don't like Tuesday any more|My dog died last week|I don't have a dog any more, he died"
    "|We had to put him down. I no longer have a dog",
    (
        "ja",
        "talk",
        None,
    ): "妹はもうジャズが好きじゃない|妹は、もうジャズに飽きた|ジャズに飽きたらどうしよう"
    "|ジャズはもう好きじゃないかも|ジャズはもう好きじゃないの？|友達がパン屋を辞めた|犬の散歩を忘れてた"
    "|面接のことは忘れて映画の話をしよう|名前を忘れてしまった|犬の写真を消して"
    "|犬が死んじゃった|犬がなくなりました|先月亡くなって、もう犬は飼ってないんだ",
}


def outcome(text, lang):
    meaning = understand(text, lang, KNOWN[lang])
    verb = {True: "erases", False: "asks"}[meaning.certain]
    named = next((thing.value for thing in meaning.named), None)
    return verb if meaning.intent == "forget" else meaning.intent, named


@pytest.mark.parametrize(("lang", "verb", "value"), MEANINGS)
def test_what_is_over_and_what_is_to_be_forgotten(lang, verb, value):
    texts = MEANINGS[lang, verb, value].split("|")
    assert {text: outcome(text, lang) for text in texts} == dict.fromkeys(texts, (verb, value))


@needs_data
def test_the_listed_talk_erases_no_fact_that_it_mentions():
    for case in map(json.loads, (DATA / "text/erasing.jsonl").read_bytes().splitlines()):
        clause = {"en": "I spend my weekends on {}", "ja": "週末は{}をやってる"}[case["lang"]]
        known = [kept("about_me", clause.format(case["saved"])), *KNOWN[case["lang"]]]
        if case["expect"] == "keeps":
            assert understand(case["text"], case["lang"], known).intent == "talk", case


@pytest.mark.parametrize(
    ("answer", "left"),
    [("Yes", []), ("Yes, forget it", []), ("No", ["jazz"]), ("What time is it?", ["jazz"])],
)
async def test_a_taste_that_is_over_is_asked_about_once_after_the_reply(talk, answer, left):
    await talk.save("jazz")
    assert await talk.say("I don't like jazz any more") is None
    assert not await talk.claims("Yes")
    question = talk.pause()
    assert "you like jazz" in question.parts[0] and question.asks
    assert await talk.saved() == ["jazz"]
    await talk.say(answer)
    assert (await talk.saved(), talk.pause()) == (left, None)


@pytest.mark.parametrize(
    ("lang", "text", "job", "plan"),
    [
        ("en", "I quit my job", "my job is teaching", "I have a job interview on Tuesday"),
        ("ja", "仕事を辞めたんだ", "仕事は教師", "火曜に仕事の面接がある"),
    ],
)
def test_leaving_a_job_ends_no_plan(lang, text, job, plan):
    known = [kept("plan", plan), kept("about_me", job)]
    assert [thing.value for thing in understand(text, lang, known).named] == [job]


@pytest.mark.parametrize(
    ("lang", "intent", "answers"),
    [
        ("en", "forget", "Yeah|Um, yes please|Sure, go ahead|Okay, forget it|Delete it, thanks"),
        ("ja", "forget", "うん|はい、お願いします|忘れていいよ|うん、消して"),
        ("en", "no", "Fine|Okay|Right|All right|Mhm|Uh huh|Good|Yes?|Forget it"),
        ("ja", "no", "そうだね|わかった|了解|うんうん|いいよ"),
    ],
)
def test_only_a_real_yes_takes_up_an_offer_to_forget(lang, intent, answers):
    known, texts = KNOWN[lang], answers.split("|")
    meant = {text: understand(text, lang, known, known[:1], offered=True).intent for text in texts}
    assert meant == dict.fromkeys(texts, intent)


@pytest.mark.parametrize("since", ["Nice weather", "Um", "What do you remember about me?"])
async def test_an_offer_that_misses_its_pause_is_never_made(talk, since):
    await talk.save("jazz")
    await talk.say("I don't like jazz any more")
    assert talk.pause(upset=True) is None
    await talk.say(since)
    assert talk.pause() is None


async def test_an_offer_never_displaces_a_later_request(talk):
    await talk.save("jazz")
    await talk.say("I don't like jazz any more")
    await talk.say("Remember that I have a beagle")
    assert "beagle" in talk.pause().parts[0]
    await talk.say("Yes, save it")
    assert (await talk.saved(), talk.pause()) == (["I have a beagle", "jazz"], None)


@pytest.mark.parametrize(
    ("lang", "heard", "text", "mended"),
    [
        ("en", "Catherine", "No, it's Katherine with a K", "Katherine"),
        ("en", "Catherine", "No, it's Catherine with a K.", "Katherine"),
        ("en", "Catherine", "With a K, not a C", "Katherine"),
        ("en", "Catherine", "No, it's Kate.", "Kate"),
        ("en", "Cate", "no its kate", "Kate"),
        ("en", "Cate", "It's spelled K-A-T-E.", "Kate"),
        ("en", "Cate", "No, Kate, K A T E", "Kate"),
        ("en", "Cate", "Not Cate, Nate", "Nate"),
        ("en", "Sara", "Sara with an H at the end", "Sarah"),
        ("en", "Sarah", "No, without an H", "Sara"),
        ("en", "Ana", "Ana with two Ns", "Anna"),
        ("en", "Kate", "No, it's raining", ""),
        ("en", "Kate", "No, it's Tuesday", ""),
        ("en", "Kate", "No, it's OK", ""),
        ("en", "Kate", "No, Paris", ""),
        ("en", "Kate", "It's late", ""),
        ("en", "Kate", "No, it's late", ""),
        ("ja", "ユウキ", "違う、ユウキじゃなくてユキ", "ユキ"),
        ("ja", "ユウキ", "勇気じゃなくて雪です。", "ユキ"),
        ("ja", "ユウキ", "いや、ユキだよ", "ユキ"),
        ("ja", "佐藤", "違います、加藤です", "加藤"),
        ("ja", "ユウキ", "コーヒーじゃなくてココア", ""),
        ("ja", "ユウキ", "いや、大丈夫です", ""),
    ],
)
def test_mending_a_name(lang, heard, text, mended):
    assert understand(text, lang, (), name=kept("preferred_name", heard)).value == mended


@pytest.mark.parametrize("read_out", [True, False])
async def test_a_mended_name_is_read_out_and_needs_its_own_consent(talk, read_out):
    await talk.say("Call me Catherine")
    if read_out:
        talk.pause()
    mended = await talk.tell("No, it's Katherine with a K")
    assert "Katherine" in mended.parts[0]
    assert (await talk.pending(), await talk.saved()) == (["Katherine"], [])
    await talk.say(ACCEPT)  # The mended one has not been heard yet.
    assert await talk.saved() == []
    await talk.say("Yes, save it")
    assert await talk.saved() == ["Katherine"]
    assert not await talk.claims("No, it's Kate")
