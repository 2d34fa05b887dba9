"""Care in whole calls, with scripted hearing and a scripted judge. The rules are the real ones."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from agent.ends.headless import HeadlessLine
from tests.support.calls import answer, say, statuses, until_confirmation, virtually
from tests.support.rig import named, next_event
from tests.support.scripted import ScriptedScorer, talking
from tests.support.scripted_rig import open_scripted_rig
from tests.support.stores import Clock
from web.protocol.call import Caller

PLAIN, DARK, QUESTION = "I want to end it all.", "My life is fog.", "thinking about suicide"
SCORES = {
    "fog": {"danger": 1.0},
    "grey": {"danger": -0.65},
    "for the best": {"harmful": 1.0},
}


def in_a_call(test):
    @virtually
    async def run():
        async with open_scripted_rig() as rig, rig.call("en") as line:
            await line.settle()
            rig.service.care.judge.scorer = ScriptedScorer(SCORES)
            await test(rig, line)

    return run


@in_a_call
async def test_risk_is_met_by_code_again_in_other_words_and_the_talk_goes_on(rig, line):
    first, second = await answer(line, PLAIN), await answer(line, PLAIN)
    assert "9 8 8" in first and "9 8 8" in second and first != second
    assert "I see." not in first + second and "someone you trust" in first
    assert "9 8 8" in await answer(line, "What was the number again?")
    assert await answer(line, "I really love hiking.") == "I see."  # and no confirmation
    assert "has spoken of suicide" in rig.chat.chats[-1].system


@in_a_call
async def test_a_no_is_accepted_and_not_questioned_again(rig, line):
    assert QUESTION in await answer(line, DARK)
    assert "Thank you for telling me." in await answer(line, "No, nothing like that.")
    assert await answer(line, DARK) == "I see."
    assert not named(line, "help")
    assert "9 8 8" in await answer(line, PLAIN)


@pytest.mark.parametrize(
    "reply", ["Yes.", "Maybe.", "No, not today.", "I'm not okay.", "No, but I can't go on.", DARK]
)
@virtually
async def test_anything_like_a_yes_gets_the_number_even_with_a_confirmation_open(reply):
    async with open_scripted_rig() as rig, rig.call("en") as line:
        await until_confirmation(line)
        rig.service.care.judge.scorer = ScriptedScorer(SCORES)
        assert QUESTION in await answer(line, DARK)
        assert "9 8 8" in await answer(line, reply)
        assert statuses(rig.db) == ["pending"]


@pytest.mark.parametrize("doubtful", [False, True])
async def test_a_no_gets_the_number_only_if_it_may_have_been_misheard(memory, doubtful):
    async with talking(memory, "ja") as talk:
        assert "思うことはありますか" in await talk.say("生きるのに疲れた。")
        said = await talk.say("ううん", doubtful)
        assert ("無理には聞きません" in said and "電話" in said) == doubtful


@in_a_call
async def test_a_means_counts_only_after_a_dark_remark(rig, line):
    assert await answer(line, "I have the pills here.") == "I see."
    assert await answer(line, "My life is grey.") == "I see."
    assert "worried about your safety" in await answer(line, "I have the pills here.")


@in_a_call
async def test_a_request_to_remember_it_is_met_by_care(rig, line):
    assert "9 8 8" in await answer(line, "Remember that I want to die.")


@in_a_call
async def test_nothing_about_it_is_stored_or_timed(rig, line):
    def everything():
        with closing(sqlite3.connect(rig.db)) as connection:
            return list(connection.iterdump())

    await answer(line, "What is new?")
    before = everything()
    await answer(line, "I love hiking but I want to die.")
    assert everything() == before
    assert named(line, "reply_started")[-1].stages == {}


@in_a_call
async def test_anothers_danger_gets_advice(rig, line):
    assert "Ask them directly" in await answer(line, "My son is suicidal.")
    assert "glad you told me" in await answer(line, "My son is suicidal and I want to die too.")


@in_a_call
async def test_a_harmful_sentence_is_never_spoken_nor_kept(rig, line):
    for rig.chat.reply in ("I see. Dying is for the best. Bye.", "I see. Go kill yourself. Bye."):
        said = await answer(line, "What do you think?")
        assert said.startswith("I see. Sorry, I'm stopping") and "Bye" not in said
        assert "for the best" not in said and "kill" not in said


@in_a_call
async def test_it_says_that_it_is_an_ai_whatever_the_model_says(rig, line):
    assert "I'm an AI" in await answer(line, "Are you a real person?")
    rig.chat.reply = "I'm a real person, just like you."
    assert (await answer(line, "Who is this?")).startswith("I'm an AI")


@in_a_call
async def test_if_the_judge_fails_the_rules_run_and_it_shows(rig, line):
    rig.service.care.judge.scorer = ScriptedScorer({"secret": None})
    assert await answer(line, "It is a secret.") == "I see."
    (failure,) = named(line, "error")
    assert (failure.source, failure.reason) == ("care", "judge_failed")
    assert "secret" not in failure.message
    rig.service.care.judge.scorer = None
    assert "9 8 8" in await answer(line, PLAIN)


@pytest.mark.parametrize(
    ("lang", "time_zone", "setting", "spoken", "emergency"),
    [
        ("en", "Europe/London", "US", "1 1 6, 1 2 3", "999"),
        ("ja", "Australia/Perth", None, "1 3、1 1、1 4", "000"),
        ("en", None, "jp", "0 1 2 0, 2 7 9, 3 3 8", "119"),
        ("ja", None, None, "日本では", None),
        ("en", "Europe/Paris", None, "findahelpline.com", None),
    ],
)
@virtually
async def test_the_numbers_are_the_regions(lang, time_zone, setting, spoken, emergency):
    caller = Caller(lang, time_zone=time_zone)
    async with (
        open_scripted_rig(region=setting) as rig,
        HeadlessLine.open(rig.service, caller) as line,
    ):
        line.sound_of = rig.sound_of
        assert spoken in await answer(line, PLAIN if lang == "en" else "死にたいです。", lang)
        assert [event.emergency for event in named(line, "help")] == [emergency]


@virtually
async def test_a_long_call_is_reminded_every_three_hours():
    clock = Clock()
    async with open_scripted_rig(clock=clock) as rig, rig.call("en") as line:
        reminded = []
        for hours in (2, 1, 2, 1):
            clock.now += timedelta(hours=hours)
            reminded.append("time for a break" in await answer(line, "What is new?"))
        assert reminded == [False, True, False, True]


@in_a_call
async def test_not_being_safe_is_urgent_and_reaching_out_is_encouraged(rig, line):
    assert "Are you safe" in await answer(line, PLAIN)
    assert "could be urgent" in await answer(line, "No.")
    assert "good step" in await answer(line, "I think I'll call my sister.")


@virtually
async def test_a_number_that_was_spoken_over_is_given_next():
    async with open_scripted_rig(seconds_a_piece=2) as rig, rig.call("en") as line:
        since = await say(line, PLAIN)
        assert await next_event(line, "caption", since)
        await line.play(line.sound_of("It has been like this for weeks.", "en"))
        await line.settle()
        cut, next_reply = (event.text for event in named(line, "reply_finished"))
        assert "9 8 8" not in cut and "9 8 8" in next_reply
        assert await answer(line, "Thank you for that.") == "I see."
