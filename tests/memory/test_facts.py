from datetime import date
from pathlib import Path

import pytest

from oboete_memory.consent.wording import describe
from oboete_memory.facts import restates, restates_plan, supersedes, without_day
from oboete_memory.preferences import Proposal

MONDAY, FRIDAY = date(2027, 3, 1), date(2027, 3, 5)


def fact(words):
    return Proposal("about_me", words, words)


def plan(words, day):
    return Proposal("plan", words, words, day)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_new_fact_restates_the_old_supersedes_it_or_stands_beside_it(lang):
    due, found = {}, {}
    cases = Path(__file__).with_name("lang") / lang / "facts.txt"
    for line in cases.read_text("utf-8").splitlines()[1:]:
        verdict, new, old = line.split("|")
        due[new, old] = (verdict == "restates", verdict == "supersedes")
        found[new, old] = (restates(new, old), supersedes(fact(new), fact(old)))
    assert found == due


def test_a_word_of_change_may_stand_outside_the_value():
    new = Proposal("about_me", "my dog is called Rex", "actually my dog is called Rex")
    assert supersedes(new, fact("my dog Biscuit"))


@pytest.mark.parametrize(
    ("new", "old", "is_moved"),
    [
        ("my interview was moved to Friday", "I have a job interview on Monday", True),
        ("I'm flying to Rome on Friday instead", "we fly to Rome tomorrow", True),
        ("I have an interview on Friday", "I have an interview on Monday", False),
        ("my exam is on Friday now", "I have an interview on Monday", False),
        ("I'm seeing Ann on Friday now", "I'm seeing Sara on Monday", False),
        ("it moved to Friday", "I have an interview on Monday", False),
        ("面接が金曜に延期になった", "月曜に面接がある", True),
        ("やっぱり金曜に京都に行く", "明日京都に行く", True),
        ("金曜に面接を受けることになった", "月曜に面接がある", False),
        ("試験が金曜に変わった", "月曜に面接がある", False),
    ],
)
def test_a_plan_supersedes_only_the_one_that_it_moves(new, old, is_moved):
    assert supersedes(plan(new, FRIDAY), plan(old, MONDAY)) == is_moved


@pytest.mark.parametrize(
    ("new", "old", "is_same"),
    [
        ("my interview is tomorrow", "I've got a job interview on Friday", True),
        ("I have an exam at two tomorrow", "I have an exam at ten on Friday", False),
        ("明日面接を受ける", "金曜に面接がある", True),
        ("明日はるかと会う", "金曜にゆうかと会う", False),
    ],
)
def test_a_plan_is_restated_however_its_day_is_named(new, old, is_same):
    assert restates_plan(new, old) == is_same


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("I have a beagle", "You have a beagle"),
        ("i was born in lagos", "You were born in lagos"),
        ("We’ve got a narrowboat", "You've got a narrowboat"),
        ("I teach and am learning Welsh", "You teach and are learning Welsh"),
        ("my wife and I run a café", "You and your wife run a café"),
        ("My dog Biscuit", "Your dog is called Biscuit"),
        ("my chinchilla Dusty", "Your chinchilla is called Dusty"),
        ("my mother in law doris", "Your mother in law is called doris"),
        ("our twins ella and max", "Your twins are called ella and max"),
        ("my old Volvo", "Your old Volvo"),
        ("my dog snores", "Your dog snores"),
        ("my son loves Paris", "Your son loves Paris"),
        ("my three boys", "You have three boys"),
        ("I rise at 5 a.m. daily", "You rise at 5 a.m. daily"),
        ("work as a nurse", "You work as a nurse"),
        ("Born in Cork", "You were born in Cork"),
        ("Swimming laps is my hobby", "Swimming laps is your hobby"),
        ("I'm in My Fair Lady", "You're in My Fair Lady"),
        ("私は看護師です", "看護師です"),
        ("俺料理人", "料理人"),
        ("私立の高校に通ってる", "私立の高校に通ってる"),
        ("うちの犬のポチ", "犬のポチ"),
        ("うちには亀がいる", "家には亀がいる"),
        ("うちの車はマニュアル", "おうちの車はマニュアル"),
        ("うちわを集めてる", "うちわを集めてる"),
    ],
)
def test_a_fact_is_turned_round_in_its_own_language(words, said):
    assert describe(fact(words), "en") == describe(fact(words), "ja") == said


@pytest.mark.parametrize(
    ("key", "words", "lang", "said"),
    [
        ("favorite_topic", "my dog Biscuit", "en", "You like your dog Biscuit"),
        ("avoided_topic", "My ex", "en", "You'd rather not talk about your ex"),
        ("favorite_topic", "My Fair Lady", "en", "You like My Fair Lady"),
        ("favorite_topic", "the last of us", "en", "You like the last of us"),
        ("preferred_name", "my lord", "en", "You go by my lord"),
        ("avoided_topic", "私の母", "ja", "母の話題は避けたい"),
        ("avoided_topic", "僕の過去", "ja", "自分の過去の話題は避けたい"),
        ("favorite_topic", "うちの猫", "ja", "おうちの猫が好き"),
        ("favorite_topic", "僕のヒーローアカデミア", "ja", "僕のヒーローアカデミアが好き"),
    ],
)
def test_a_topic_is_turned_round_but_not_a_title_or_a_name(key, words, lang, said):
    assert describe(Proposal(key, words, words), lang) == said


@pytest.mark.parametrize(
    ("words", "dated", "undated"),
    [
        ("Tomorrow I'm painting", "You're painting on Friday, March 5", "you're painting"),
        ("my exam's tomorrow", "Your exam's on Friday, March 5", "your exam"),
        ("Friday's my last day", "Your last day is on Friday, March 5", "your last day"),
        (
            "got a gig tomorrow night",
            "You've got a gig on Friday night, March 5",
            "you've got a gig",
        ),
        ("I'm done by the 5th", "You're done by Friday, March 5", "you're done"),
        ("I'm at tomorrow's game", "You're at the game on Friday, March 5", "you're at the game"),
        ("I have an exam", "You have an exam on Friday, March 5", "you have an exam"),
        ("we fly in three days", "You fly on Friday, March 5", "you fly"),
        ("my exam moved to Friday", "Your exam moved to Friday, March 5", "your exam"),
        ("私は明日テストがある", "3月5日金曜日にテストがある", "テストがある"),
        ("今夜は僕が料理する", "3月5日金曜日の夜は自分が料理する", "自分が料理する"),
        ("来週の金曜から旅行する", "3月5日金曜日から旅行する", "旅行する"),
        ("出発はあさっての朝", "出発は3月5日金曜日の朝", "出発"),
        ("来週、出張で金曜に発つ", "出張で3月5日金曜日に発つ", "出張で発つ"),
        ("明日でかける", "3月5日金曜日にでかける", "でかける"),
        ("面接が金曜に延期になった", "面接が3月5日金曜日に延期になった", "面接"),
        ("面接がある", "3月5日金曜日に面接がある", "面接がある"),
    ],
)
def test_a_plan_is_said_with_its_date_and_never_its_own_words_for_it(words, dated, undated):
    assert describe(plan(words, FRIDAY), "en") == dated
    assert without_day(words) == undated
