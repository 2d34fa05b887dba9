"""What customers say to a coffee bot whose policy gives few words."""

import pytest

from oboete_memory import OwnKind, Policy, Words
from oboete_memory.reading import Reading
from tests.memory.policy.test_extraction import proposed

ORDER = Words(says="your usual order is {}", phrasings=["I always have {}"])
CAFE = Policy(
    {
        "usual_order": OwnKind("their usual order", wording={"en": ORDER}),
        "milk": OwnKind(
            "the milk in their coffee",
            ["oat", "soy"],
            wording={"en": Words(says="you take {} milk")},
        ),
        "snack": OwnKind("their snack", wording={"en": Words(says="you like {}")}),
        "shop": OwnKind("their branch", wording={"en": Words(says="you collect at {}")}),
    }
)


async def wishes(text):
    return [f"{each.key}={each.value}" for each in await proposed(text, policy=CAFE)]


@pytest.mark.parametrize(
    "order",
    [
        "an americano",
        "a latte without sugar",
        "a double espresso with one sugar",
        "a large latte, extra hot, no foam",
        "a cappuccino, decaf",
        "an oat milk latte",
    ],
)
async def test_an_order_is_kept_whole(order):
    assert await wishes(f"My usual order is {order}") == [f"usual_order={order}"]


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("I take oat milk", "milk=oat"),
        ("I only drink soy", "milk=soy"),
        ("I drink soy milk", "milk=soy"),
        ("Oat milk, always", "milk=oat"),
        ("Change my milk to soy", "milk=soy"),
        ("I've switched to soy milk", "milk=soy"),
        ("I always have oat milk", "milk=oat"),
        ("I always have oat milk in my coffee", "milk=oat"),
        ("I normally have a mocha", "usual_order=a mocha"),
        ("Change my usual order to a mocha", "usual_order=a mocha"),
        ("My new usual order is a mocha, thank you", "usual_order=a mocha"),
        ("I collect at Elm Park", "shop=Elm Park"),
        ("I like jazz", "favorite_topic=jazz"),
        ("My name is Dee", "preferred_name=Dee"),
    ],
)
async def test_a_natural_statement_is_proposed_once(text, wish):
    assert await wishes(text) == [wish]


@pytest.mark.parametrize(
    "text",
    [
        "My order is a mocha",
        "My order is taking forever",
        "My usual order is taking forever",
        "My usual order is fine",
        "My usual order is fine as it is",
        "My milk is fine",
        "I don't take oat milk",
        "I never drink soy",
        "I take oat milk today",
    ],
)
async def test_a_verdict_or_todays_order_is_neither_a_value_nor_a_name(text):
    assert [each for each in await wishes(text) if not each.startswith("about_me")] == []


@pytest.mark.parametrize(
    "rest", ["insulin", "decaf since I'm pregnant", "tea, as my doctor put me on new pills"]
)
def test_a_phrasing_hides_nothing_sensitive(rest):
    assert Reading(f"My usual order is {rest}", "en", policy=CAFE).sensitive


def test_a_kind_prints_as_its_key():
    assert repr(CAFE.kind("milk")) == "Kind('milk')"
