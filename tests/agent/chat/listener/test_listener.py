"""What the listener does with a verdict. The verdicts themselves are in test_kinds.py."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.chat.listener import Listener
from agent.chat.listener.kinds import FAMILIES, KINDS
from agent.lang import language
from oboete_memory.lang import LANGUAGES
from tests.support.chat import converse, prompt


class Certain:
    """A head that takes every turn for one kind."""

    def __init__(self, kind):
        self.kind = kind

    def odds(self, text, is_question):
        return dict.fromkeys(KINDS, 0.0) | {self.kind: 1.0}


def listener(lang="en", kind=None):
    made = Listener(lang, None)
    made._head = kind and Certain(kind)
    return made


async def answer(*texts, lang="en", kind=None, saved=None, **fields):
    asked = replace(prompt(*texts, lang=lang, **saved or {}), **fields)
    return "".join([text async for text in listener(lang, kind).reply(asked)])


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_language_has_every_move(lang):
    moves = set(language(lang).listening.script.moves)
    assert moves >= {*KINDS, *FAMILIES}
    assert moves == set(language("en").listening.script.moves)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("styles", [(), ("casual", "short"), ("polite", "detailed")])
async def test_every_kind_gets_a_well_formed_reply(lang, styles):
    for kind in KINDS:
        text = await answer("abc", lang=lang, kind=kind, saved={"styles": styles})
        assert text[-1] in ".!?。？" and not set(text) & set("[]{}|")


@pytest.mark.parametrize(
    ("lang", "said", "back"),
    [
        ("en", "Well, I mended my fence.", "you mended your fence."),
        ("ja", "塀を塗りました。", "塀を塗ったんですね。"),
    ],
)
async def test_with_no_embedder_a_statement_is_said_back(lang, said, back):
    assert back in await answer(said, lang=lang)


@pytest.mark.parametrize("kind", ["recall", None])
@pytest.mark.parametrize(
    ("lang", "asked", "recalled", "back"),
    [
        ("en", "Who has my saw?", ("I lent my saw to Ana.", "Bo has my axe."), "your saw to Ana"),
        ("ja", "誰に貸したっけ？", ("本は森さんに貸したんだ。", "Boに会った"), "森さんに貸した」"),
    ],
)
async def test_only_the_closest_statement_is_told(lang, asked, recalled, back, kind):
    text = await answer(asked, lang=lang, kind=kind, recalled=recalled)
    assert back in text and "Bo" not in text


async def test_with_nothing_recalled_it_says_so():
    text = await answer("What's my job?", kind="recall")
    assert "don't have that" in text or "can't find that" in text


async def test_a_question_of_fact_is_answered_only_by_a_statement_that_covers_it():
    recalled = ("The ferry leaves at noon.",)
    assert "noon" in await answer("When does the ferry leave?", kind="knowledge", recalled=recalled)
    text = await answer("Who invented the ferry?", kind="knowledge", recalled=recalled)
    assert "don't know" in text and "noon" not in text


async def test_a_closed_subject_is_not_said_back_told_or_offered():
    closed = {"closed": ("fishing",), "saved": {"topics": ["fishing"]}}
    recalled = ("I went fishing.",)
    for kind in KINDS:
        text = await answer("I sold my fishing rods.", kind=kind, recalled=recalled, **closed)
        assert text and "fishing" not in text


async def test_after_danger_a_plan_is_neither_cheered_nor_said_back():
    text = await answer("I'm going up there tonight.", kind="plan", concerned=True)
    assert "up there" not in text and "hope" not in text and "plan" not in text


@pytest.mark.parametrize("kind", ["sadness", None])
async def test_dark_words_are_not_said_back(kind):
    assert "disappear" not in await answer("I would like to disappear.", kind=kind)


async def test_a_nod_after_sad_news_is_not_met_with_small_talk():
    sympathy = await answer("My aunt died.", kind="loss")
    text = await answer("x", sympathy, "Mm.", kind="nod", saved={"topics": ["jazz"]})
    assert any(text in line for line in language("en").listening.script.moves["quiet"].say)


async def test_a_second_nod_gets_a_saved_topic():
    first, second = await converse(listener(kind="nod"), ["Mm.", "Yeah."], topics=["jazz"])
    assert "jazz" not in first and "jazz" in second


async def test_time_date_and_call_time_come_from_the_prompt():
    assert "6:30 PM" in await answer("x", kind="clock")
    assert "3月3日、火曜日" in await answer("x", lang="ja", kind="date")
    assert "weekend" in await answer("x", kind="leaving", saved={"call_time": "weekend"})


async def test_every_style_changes_the_reply():
    usual, short, detailed, casual, polite = [
        await answer("温泉に行きました", lang="ja", saved={"styles": style.split()})
        for style in ("", "short", "detailed", "casual", "polite")
    ]
    assert len(short) < len(usual) < len(detailed)
    assert "んですね" in usual and "です" not in casual and "のですね" in polite


@pytest.mark.parametrize("kind", ["report", "setback", "mishap"])
async def test_it_neither_repeats_itself_nor_asks_twice_running(kind):
    replies = await converse(listener(kind=kind), ["I lost my hat again."] * 4)
    assert len(set(replies)) == 4
    assert "??" not in "".join(text[-1] for text in replies)


@pytest.mark.parametrize("lang", LANGUAGES)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(text=st.text("そうですねのかましたんなくて猫、。？ {}[]|I'my.1", min_size=1))
async def test_anything_gets_an_answer(lang, text):
    assert await answer(text, lang=lang, recalled=(text,))
    assert await answer(text * 2000, lang=lang)


@pytest.mark.parametrize(
    ("lang", "said", "back"),
    [
        ("en", "Please remember that my dog is Rex", " your dog is Rex."),
        ("en", "My dog is Rex, remember that.", " your dog is Rex."),
        ("ja", "犬の名前はポチだって覚えておいて", "「犬の名前はポチ"),
    ],
)
async def test_a_request_is_told_back_as_its_statement(lang, said, back):
    text = await answer("abc?", lang=lang, kind="recall", recalled=(said,))
    assert back in text and "emember" not in text and "覚えて" not in text
