"""The library without its extras. .ci/check-installs does it in a fresh environment."""

import json
import sys
from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from oboete_memory import Dialogue, Memory, MissingExtra, RuleExtractor, SentenceEmbedder
from oboete_memory.export import export
from oboete_memory.extract.sensitive import is_a_secret, sensitive_category
from oboete_memory.extras import is_installed
from tests.support.data import sensitive_cases


@contextmanager
def without(module):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, module, None)
        patch.setattr("oboete_memory.lang.ja.morphology._tokenizer", Mock(side_effect=ImportError))
        is_installed.cache_clear()
        try:
            yield
        finally:
            is_installed.cache_clear()


@pytest.fixture
async def memory(tmp_path):
    async with Memory.open(tmp_path / "memory.sqlite3", RuleExtractor()) as memory:
        yield memory


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("I love hiking", ["hiking"]),
        ("I love 寿司", ["寿司"]),
        ("I love ドラゴンボール films", ["ドラゴンボール films"]),
        ("Call me ゆき", ["ゆき"]),
        ("Remember that I have とうにょうびょう", []),
        ("Remember that I take くすり", []),
    ],
)
async def test_english_may_hold_japanese_without_the_dictionary(memory, text, values):
    with without("sudachipy"):
        outcome = await memory.propose("me", "turn", text, "en")
    assert not outcome.failed and [each.value for each in outcome.proposed] == values


def test_no_listed_word_is_missed_for_want_of_the_dictionary():
    variants = ["かぶを買った", "つえがいる", "弥撒に行く", "私はmsです", "風邪のアドレス"]
    texts = [*variants, *(text for _, text in sensitive_cases("ja"))]
    listed = [text for text in texts if sensitive_category(text)]
    secrets = [text for text in texts if is_a_secret(text)]
    assert len(listed) > 100 and secrets
    with without("sudachipy"):
        assert [text for text in listed if not sensitive_category(text)] == []
        assert [text for text in secrets if not is_a_secret(text)] == []


async def test_what_was_saved_in_japanese_is_listed_exported_and_forgotten(memory):
    items = {"favorite_topic": "落語", "about_me": "猫を飼っている", "plan": "明日は面接がある"}
    for key, value in items.items():
        await memory.add("me", key, value, "ja")

    async def answer(text):
        return " ".join((await dialogue.answer(await dialogue.read(text, text))).parts)

    with without("sudachipy"):
        async with Dialogue.open(memory, "me", "en") as dialogue:
            assert "猫を飼っている" in "".join(dialogue.profile().instructions(memory.now()))
            assert "落語" in await answer("What do you remember about me?")
            exported = json.loads(export(dialogue.saved, "json"))
            assert {each["key"]: each["value"] for each in exported} == items
            assert "落語" in await answer("Forget that I like 落語")
            assert len(dialogue.saved) == 2
            for each in dialogue.saved:
                await memory.forget("me", each.id)
        assert not (await memory.snapshot("me")).saved


async def test_japanese_is_refused_at_once_with_the_name_of_its_extra(memory):
    refused = pytest.raises(MissingExtra, match=r"oboete-memory\[ja\]")
    with without("sudachidict_core"):
        with refused:
            async with Dialogue.open(memory, "me", "ja"):
                pass
        with refused:
            memory.propose("me", "turn", "落語が好き", "ja")
        with refused:
            await memory.add("me", "favorite_topic", "落語", "ja")


async def test_an_unknown_language_is_refused_with_those_that_there_are(memory):
    with pytest.raises(ValueError, match="one of en, ja, not 'en-US'"):
        await memory.prepare("en-US")


async def test_the_sentence_model_names_its_extra():
    with without("ctranslate2"), pytest.raises(MissingExtra, match=r"oboete-memory\[embedding\]"):
        await SentenceEmbedder.load()
