"""Plain orders, and the words on the buttons of the page."""

import pytest

from oboete_memory.consent.phrases import consent_of, plain_order
from oboete_memory.consent.wording import READ_OUTS, SpeechAct, render
from tests.support.data import DATA, needs_data
from tests.support.dialogues import conversation, talking


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "memory.sqlite3") as talk:
        yield talk


CASES = {
    ("en", "accept"): "Yes, save it.|yes remember that|Um, yeah, keep it, please|Save|Okay, save.",
    (
        "ja",
        "accept",
    ): "覚えておいて|はい、おぼえておいてね|うん、保存して|保存してください|保存する",
    ("en", "reject"): "Don’t save|No, don't save it.|Yes, do not save that",
    ("ja", "reject"): "保存しない|いや、保存しないで",
    ("en", "none"): "Save it|Remember that.|Um, remember that|Yes, save it?|Save?|Yes, save this"
    "|Yes, save it, no, wait|No, save it|Yes, I remember that|Yes, save it for tomorrow|Saved",
    ("ja", "none"): "覚えておいて？|保存する？|覚えて|はい、保存|保存してない|保存してほしくない"
    "|覚えておいて、いや待って|いや、保存して|写真を保存して|保存してと言ってください|覚えておかないで",
}


@pytest.mark.parametrize(("lang", "expected"), CASES)
def test_the_closed_list(lang, expected):
    texts = CASES[lang, expected].split("|")
    assert {text: consent_of(text, lang) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_any_order_that_a_read_out_holds_is_known_to_be_quoted(lang):
    parts = {part for script in READ_OUTS for part in render(SpeechAct(script), lang)}
    pieces = {part[at : at + n] for part in parts for at in range(len(part)) for n in range(3, 14)}
    found = {plain_order(piece, lang) for piece in pieces}
    assert found == {None, "quoted_order"}


@pytest.mark.slow
@needs_data
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_no_real_chat_line_decides(lang):
    paths = (DATA / "text").glob(f"chat-{lang}*.txt")
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    assert {consent_of(line, lang) for line in lines} == {"none"}


@pytest.mark.parametrize(
    ("order", "cut_after", "since", "saves"),
    [
        ("Yes, save it", None, [], True),
        ("Yes, save it", 1, [], True),
        ("Yes, save it", 0, [], False),
        ("Yes, save it", None, ["Yes"], True),  # The hint is a read-out.
        ("Yes, save it", None, ["Um"], False),
        ("Yes, save it", None, ["What time is it?"], False),
        ("Yes, save it", 1, ["What time is it?"], False),
        ("Save", None, [], True),
        ("Save", 1, [], False),
    ],
)
async def test_it_saves_only_in_the_very_next_turn(talk, order, cut_after, since, saves):
    offer = await talk.propose("jazz", cut_after)
    for text in since:
        await talk.say(text)
    answer = await talk.say(order)
    assert await talk.saved() == (["jazz"] if saves else [])
    if not saves:
        assert answer.candidate_id == offer.candidate_id
        assert (await talk.say(order)).script == "saved"


async def test_what_may_be_an_echo_is_asked_for_again_in_words_that_cannot_echo(talk):
    async with conversation(talk.memory, talk.extractor, "ja") as talk:
        await talk.say("落語が好き")
        talk.pause(cut_after=1)
        assert "保存" not in "".join((await talk.say("保存して")).parts)
        assert await talk.saved() == []
        assert (await talk.say("保存して")).script == "saved"


async def test_an_order_that_may_have_lost_a_word_is_asked_about(talk):
    await talk.propose("jazz")
    assert (await talk.tell("Yes, save it", doubtful=True)).script == "ask_again"


async def test_what_may_be_a_protest_against_a_forgetting_saves_nothing_else(talk):
    await talk.save("jazz")
    await talk.say("I love tea")
    await talk.say("Forget that I like jazz")
    assert "tea" in talk.pause().parts[0]
    await talk.say("Yes, keep it")
    assert "tea" not in await talk.saved()


async def test_dont_save_rejects_and_is_otherwise_ordinary_talk(talk):
    assert not await talk.claims("Don't save")
    await talk.propose("jazz")
    assert (await talk.say("Don't save")).script == "rejected"
    assert await talk.pending() == []
