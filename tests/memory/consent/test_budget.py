"""The budget of questions."""

import pytest

from tests.support.dialogues import ACCEPT, REJECT, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


PETS = ["cat", "dog", "pony", "goat", "parrot", "rabbit", "newt"]


@pytest.mark.parametrize("answer", [None, REJECT])
async def test_one_overheard_fact_in_five_turns_is_read_out(talk, answer):
    read = []
    for pet in PETS:
        await talk.say(f"I have a {pet}")
        if talk.pause():
            read.append(pet)
            if answer:
                await talk.say(answer)
    assert read == ["cat", "rabbit"]


async def test_none_is_read_to_someone_upset_nor_once_it_is_stale(talk):
    await talk.say("I have a cat")
    assert talk.pause(upset=True) is None
    for text in ("It rained", "It cleared up"):
        await talk.say(text)
    assert (talk.pause(), await talk.pending()) == (None, ["I have a cat"])


@pytest.mark.parametrize("text", ["Remember that I have a dog", "Call me Dee"])
async def test_what_is_asked_for_is_outside_the_budget(talk, text):
    await talk.say("I have a cat")
    talk.pause()
    await talk.say(ACCEPT)
    await talk.say(text)
    assert text.split()[-1] in talk.pause(upset=True).parts[0]


@pytest.mark.parametrize(("answer", "offered"), [(ACCEPT, ["goat", "pony"]), (None, ["goat"])])
async def test_a_goodbye_offers_up_to_two_and_waits_for_each_answer(talk, answer, offered):
    for pet in PETS[:4]:
        await talk.say(f"I have a {pet}")
        talk.pause()
    await talk.say("Goodbye")
    talk.dialogue.goodbye()
    assert talk.pause(upset=True) is None
    read = []
    while line := talk.pause():
        read += [pet for pet in PETS if pet in line.parts[0]]
        if answer:
            await talk.say(answer)
    assert read == offered


async def test_talking_on_after_a_goodbye_ends_its_offers(talk):
    for text in ("I have a cat", "It rained", "Goodbye"):
        await talk.say(text)
    talk.dialogue.goodbye()
    await talk.say("Oh, one more thing")
    assert talk.pause() is None
