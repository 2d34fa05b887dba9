"""A kind of one's own is proposed with no language model, and with one."""

import json
from pathlib import Path

import pytest

from oboete_memory import ModelExtractor, OwnKind, Policy, RuleExtractor
from oboete_memory.extract.checks import judge
from oboete_memory.preferences import Proposal
from oboete_memory.reading import Reading
from oboete_memory.store import Discarded
from tests.support.policies import POLICY


def cases(lang):
    table = Path(__file__).with_name("wishes.txt").read_text("utf-8").split(f"[{lang}]")[1]
    lines = filter(None, table.split("\n[")[0].splitlines())
    return {text: wishes for text, *wishes in (line.split(" | ") for line in lines)}


async def proposed(text, lang="en", policy=POLICY):
    verdicts = await judge(RuleExtractor(), Reading(text, lang, policy=policy))
    return [each for each in verdicts if isinstance(each, Proposal)]


@pytest.mark.parametrize("lang", ["en", "ja"])
async def test_only_the_speakers_own_lasting_wish_is_proposed_and_under_one_kind(lang):
    wrong = {}
    for text, expected in cases(lang).items():
        found = [each for each in await proposed(text, lang) if expected or each.kind.is_own]
        if (wishes := [f"{each.key}={each.value}" for each in found]) != expected:
            wrong[text] = wishes
    assert wrong == {}


async def test_a_word_that_two_kinds_share_needs_the_kinds_name():
    policy = Policy({key: OwnKind("a size", ["small", "large"]) for key in ("cup", "shirt")}, [])
    assert await proposed("I prefer large", policy=policy) == []
    assert [each.key for each in await proposed("I prefer large shirts", policy=policy)] == [
        "shirt"
    ]


async def test_the_built_in_kinds_go_on_beside_it_unless_they_are_switched_off():
    text = "Call me Dee. I love jazz. I prefer the aisle."
    assert {each.key for each in await proposed(text)} == {
        "preferred_name",
        "favorite_topic",
        "seat",
    }
    only_names = Policy(POLICY.kinds, built_in=["preferred_name"])
    assert {each.key for each in await proposed(text, policy=only_names)} == {
        "preferred_name",
        "seat",
    }


async def test_the_sensitive_check_holds():
    for text in ("My usual is decaf for my diabetes", "My coffee order is 090 1234 5678"):
        assert await judge(RuleExtractor(), Reading(text, "en", policy=POLICY)) == [
            Discarded("", "sensitive")
        ]


async def test_a_model_is_told_the_kinds_in_use_and_held_to_them():
    policy, told = Policy(POLICY.kinds, built_in=["plan"]), {}
    claims = [("seat", "Window"), ("seat", "cockpit"), ("favorite_topic", "clouds")]

    async def ask(instruction, message, schema):
        told.update(
            instruction=instruction, key=schema["properties"]["items"]["items"]["properties"]["key"]
        )
        quote = {"evidence": "I like watching clouds", "sensitive": False}
        return json.dumps(
            {"items": [{"key": key, "value": value} | quote for key, value in claims]}
        )

    verdicts = await judge(
        ModelExtractor(ask), Reading("I like watching clouds", "en", policy=policy)
    )

    assert verdicts == [
        Proposal("seat", "window", "I like watching clouds"),
        Discarded("seat", "value_not_allowed"),
        Discarded("favorite_topic", "unknown_key"),
    ]
    assert told["key"]["enum"] == [*POLICY.kinds, "plan"]
    assert (
        "- seat: where they like to sit on a plane. The value is window or" in told["instruction"]
    )
    assert "favorite_topic" not in told["instruction"]
