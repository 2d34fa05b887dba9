"""A kind of one's own, from the wish to the forgetting, and after its policy has gone."""

from dataclasses import replace

import pytest

from oboete_memory import OwnKind, Policy, Unkeepable
from oboete_memory.export import export
from oboete_memory.export_reader import BadExport, Withheld, read_export
from oboete_memory.preferences import OWNER
from tests.support.dialogues import ACCEPT
from tests.support.policies import POLICY, bot_with
from tests.support.stores import on_disk

SAVED = {
    "en": {"seat": "window", "coffee_order": "a flat white", "favorite_topic": "coffee"},
    "ja": {"seat": "window", "coffee_order": "カフェラテ", "favorite_topic": "将棋"},
}


async def test_it_is_saved_only_on_consent_and_then_reaches_the_prompt(db):
    async with bot_with(POLICY, db) as bot:
        assert (await bot.say("I always sit by the window")).startswith(
            "You prefer the window seat."
        )
        await bot.say("Yes")
        assert (await bot.saved(), bot.scribe.prompt()) == ([], "")
        assert await bot.say(ACCEPT) == "Saved: you prefer the window seat."
        assert "Offer this seat first." in bot.scribe.prompt()
        assert bot.scribe.prompt().endswith('["window"]')


async def test_it_is_said_in_the_language_of_the_call(db):
    async with bot_with(POLICY, db, "ja") as bot:
        said = await bot.say("窓際の席が好きです", "この設定で保存して")
        assert (said, await bot.saved()) == ("「席は窓側がいい」を保存しました。", ["window"])


async def test_one_value_displaces_another_unless_many_are_kept(db):
    async with bot_with(POLICY, db) as bot:
        await bot.add(seat="Window", coffee_order="a mocha", topping="olives")
        assert "Until now, you prefer the window seat" in await bot.say("I prefer the aisle")
        await bot.say(ACCEPT, "My usual is a latte", ACCEPT, "I like ham on my pizza", ACCEPT)
        assert await bot.saved() == ["a latte", "aisle", "ham", "olives"]


async def test_many_of_a_closed_list_are_kept(db):
    policy = Policy({"sauce": OwnKind("their sauces", ["Pesto", "Aioli"], many=True)})
    async with bot_with(policy, db) as bot:
        await bot.say("I love pesto", ACCEPT, "I love aioli", ACCEPT)
        assert await bot.saved() == ["Aioli", "Pesto"]


@pytest.mark.parametrize(
    ("lang", "request_", "key"),
    [
        ("en", "Forget my seat", "seat"),
        ("en", "Please delete my seat preference", "seat"),
        ("en", "Forget that I prefer the window seat", "seat"),
        ("en", "Can you forget my coffee order?", "coffee_order"),
        ("en", "Forget my usual", "coffee_order"),
        ("en", "Forget that my usual is a flat white", "coffee_order"),
        ("en", "Forget that I always order a flat white", "coffee_order"),
        ("en", "Forget that I like coffee", "favorite_topic"),
        ("ja", "座席の好みは忘れて", "seat"),
        ("ja", "席のことは忘れてください", "seat"),
        ("ja", "席は窓側がいいっていうのは忘れて", "seat"),
        ("ja", "いつもの注文のことは忘れて", "coffee_order"),
    ],
)
async def test_it_is_forgotten_by_its_name_or_its_value(db, lang, request_, key):
    async with bot_with(POLICY, db, lang) as bot:
        await bot.add(lang, **SAVED[lang])
        await bot.say(request_)
        assert await bot.saved() == sorted(v for k, v in SAVED[lang].items() if k != key)


@pytest.mark.parametrize(
    ("lang", "orders"),
    [
        (
            "en",
            [
                "Cancel my coffee order",
                "Remove my seat",
                "Delete my seat reservation",
                "Forget my seat belt",
                "Forget that I prefer the aisle seat",
                "Forget that my usual is a mocha",
                "Don't forget my seat",
                "I always forget my seat",
                "Clear the window",
                "Drop the flat white",
                "Forget my wife's seat",
                "Forget the window seat",
            ],
        ),
        (
            "ja",
            ["注文をキャンセルして", "席を取って", "カフェラテは抜いて", "妻の席のことは忘れて"],
        ),
    ],
)
async def test_an_order_about_the_thing_itself_erases_nothing(db, lang, orders):
    async with bot_with(POLICY, db, lang) as bot:
        await bot.add(lang, **SAVED[lang])
        for order in orders:
            await bot.say(order, "Hello there")
            assert (order, await bot.saved()) == (order, sorted(SAVED[lang].values()))


@pytest.mark.parametrize("request_", ["Forget my seat", "Delete my seat preference"])
@pytest.mark.parametrize("key", ["seat", "seat_preference", "preferred_seat"])
async def test_a_key_is_name_enough_but_a_part_of_it_only_asks(db, key, request_):
    async with bot_with(Policy({key: OwnKind("where they sit", ["window", "aisle"])}), db) as bot:
        await bot.say("On long flights I prefer the window seat", ACCEPT)
        assert await bot.saved() == ["window"]
        await bot.say(request_)
        if key.replace("_", " ") not in request_:
            assert await bot.saved() == ["window"]
            await bot.say("Yes")
        assert await bot.saved() == []


async def test_memory_says_what_this_policy_can_keep(db):
    policy = Policy({"seat": POLICY.kinds["seat"]}, built_in=["preferred_name"])
    async with bot_with(policy, db) as bot:
        said = await bot.say("Remember that I have a beagle")
        assert said.endswith("I can keep your seat, and your name.")
        with pytest.raises(Unkeepable, match="unknown_key"):
            await bot.add(about_me="I have a beagle")


async def test_two_memories_keep_each_to_its_own_policy(tmp_path):
    room = Policy({"room": OwnKind("their hotel room", ["window", "courtyard"])}, built_in=[])
    async with bot_with(POLICY, tmp_path / "a") as airline, bot_with(room, tmp_path / "b") as hotel:
        for bot in (airline, hotel):
            await bot.say("I prefer the window", ACCEPT, "I love jazz", ACCEPT)
        question = "What do you remember?"
        assert await hotel.say(question) == "I remember that your room is window."
        assert "you prefer the window seat, and you like jazz" in await airline.say(question)


async def test_what_the_policy_lacks_is_listed_and_forgotten_but_told_to_no_model(db):
    async with bot_with(POLICY, db) as bot:
        await bot.say("I usually take the exit row", ACCEPT)
        await bot.add(coffee_order="a flat white", favorite_topic="jazz")
        await bot.say("I like olives on my pizza")
    async with bot_with(Policy(built_in=["preferred_name"]), db) as bot:
        listing = await bot.say("What do you remember?")
        for each in ("your seat is extra_legroom", "your coffee order is a flat white", "jazz"):
            assert each in listing
        assert bot.scribe.prompt() == ""
        assert (await bot.say(ACCEPT)).startswith("Your topping is olives.")
        await bot.say("Don't remember that", "Forget my seat", "Forget that I like jazz")
        assert await bot.saved() == ["a flat white"]
        assert b"exit row" not in on_disk(db)
    async with bot_with(POLICY, db) as bot:
        assert "a flat white" in bot.scribe.prompt()


async def test_a_value_that_has_left_the_list_is_still_said_and_displaced(db):
    async with bot_with(POLICY, db) as bot:
        await bot.add(seat="aisle")
    seat = replace(POLICY.kinds["seat"], values=["window", "middle"], wording={})
    async with bot_with(Policy({"seat": seat}), db) as bot:
        assert "Until now, your seat is aisle" in await bot.say("I prefer the window seat")
        await bot.say(ACCEPT)
        assert await bot.saved() == ["window"]


@pytest.mark.parametrize("format", ["json", "csv"])
async def test_an_export_comes_back_under_a_policy_that_has_its_kinds(db, format):
    async with bot_with(POLICY, db) as bot:
        await bot.add(**SAVED["en"])
        data, now = export((await bot.memory.snapshot(OWNER)).saved, format), bot.memory.now()

    items = read_export(data, now, "en", policy=POLICY)
    assert {each.proposal.key: each.proposal.value for each in items} == SAVED["en"]
    topic, *_ = read_export(data, now, "en", policy=replace(POLICY, built_in=[]))
    assert isinstance(topic, Withheld) and topic.reason == "switched_off"
    with pytest.raises(BadExport, match="needs the policy that has it"):
        read_export(data, now, "en")
