"""A bot's prompt, with few things saved and with a thousand."""

from datetime import UTC, datetime

import pytest

from oboete_memory.briefing import ROOM, briefing
from oboete_memory.preferences import Preference

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def saved(*items):
    return [
        Preference(
            id=str(n), candidate_id=str(n), key=key, value=value, evidence=value, accepted_at=NOW
        )
        for n, (key, value) in enumerate(items)
    ]


CROWD = saved(
    *(("about_me", f"I have the stamp numbered {n}") for n in range(990)),
    ("favorite_topic", "sailing"),
    ("about_me", "my beagle is called Rex"),
    ("about_me", "猫のタマを飼っている"),
    ("avoided_topic", "spiders"),
    ("preferred_name", "Dee"),
    ("response_style", "short"),
)


def test_all_is_told_while_there_is_room():
    topics = [f"topic {n}." for n in range(100)]
    prompt = briefing(saved(*(("favorite_topic", each) for each in topics)), NOW)
    assert all(each in prompt for each in topics)


def test_of_a_thousand_it_has_what_always_applies_and_each_kinds_newest():
    prompt = briefing(CROWD, NOW)
    assert all(each in prompt for each in ("Dee", "spiders", "short", "sailing", 'numbered 0"'))
    assert "Rex" not in prompt and len(prompt) < ROOM * 1.5


@pytest.mark.parametrize(
    ("said", "told"), [("Have the beagles been fed?", "Rex"), ("うちの猫の名前は？", "タマ")]
)
def test_and_what_bears_on_the_talk_however_old(said, told):
    assert told in briefing(CROWD, NOW, said)


def test_a_wish_for_now_overrules_a_saved_style():
    prompt = briefing(CROWD, NOW, styles_for_now=frozenset({"detailed"}))
    assert "detailed replies" in prompt and "short replies" not in prompt
