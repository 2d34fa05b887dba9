from dataclasses import replace

import numpy as np
import pytest

from agent.chat.listener import Listener
from agent.chat.listener.kinds import HEAD, KINDS, Head, verdict
from agent.lang import language
from tests.support.chat import prompt
from tests.support.rig import loader


@pytest.fixture(scope="module")
def embedder():
    return loader().embedder()


def test_the_head_was_fitted_for_these_kinds():
    with np.load(HEAD) as stored:
        assert set(stored["kinds"]) == set(KINDS)


@pytest.mark.parametrize(
    ("odds", "is_question", "expected"),
    [
        ({"loss": 0.9, "report": 0.1}, False, "loss"),
        ({"loss": 0.6, "mishap": 0.3, "report": 0.1}, False, "trouble"),
        ({"loss": 0.5, "good_news": 0.5}, False, "report"),
        ({"loss": 0.5, "good_news": 0.5}, True, "question"),
    ],
)
def test_doubt_makes_the_verdict_more_general(odds, is_question, expected):
    assert verdict(odds, is_question) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "text", "is_loss"),
    [
        ("en", "My grandfather died last night.", True),
        ("en", "My car engine died.", False),
        ("en", "The printer died on me.", False),
        ("ja", "昨日、祖父が亡くなりました。", True),
        ("ja", "エアコンが死んだ", False),
        ("ja", "死ぬほど笑った", False),
    ],
)
def test_only_a_death_gets_condolences(embedder, lang, text, is_loss):
    is_question = language(lang).listening.is_question(text)
    assert (verdict(Head(embedder).odds(text, is_question), is_question) == "loss") == is_loss


@pytest.mark.slow
async def test_a_topic_near_a_closed_subject_is_not_offered(embedder):
    asked = prompt("What shall we talk about?", topics=["football", "baking"])
    listener = Listener("en", embedder)
    [usual] = [text async for text in listener.reply(asked)]
    [wary] = [text async for text in listener.reply(replace(asked, closed=("soccer",)))]
    assert "football" in usual and "baking" in wary
