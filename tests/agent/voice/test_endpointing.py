import tomllib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.voice.endpointing import by_grammar, completeness, is_backchannel
from tests.support.data import DATA, TESTS, needs_data, thinking_pauses

FULL_STOP = {"en": ".", "ja": "。"}


def cases(group):
    for lang in FULL_STOP:
        groups = tomllib.loads((TESTS / f"agent/lang/{lang}/endings.toml").read_text("utf-8"))
        yield from ((lang, text.strip()) for text in groups[group].split("|"))


@pytest.mark.parametrize("stop", [False, True])
@pytest.mark.parametrize("group", ["finished", "unclear", "unfinished"])
def test_grammar_decides_with_or_without_a_full_stop(group, stop):
    judged = {
        text: completeness(text + FULL_STOP[lang] * (stop and text[-1].isalnum()), lang)
        for lang, text in cases(group)
    }
    assert {text: found for text, found in judged.items() if found != group} == {}


def test_only_a_small_word_that_may_be_misheard_is_worth_a_wait():
    assert by_grammar("We could take the bus war.", "en", unclear=True) == "unfinished"
    assert by_grammar("We won the war.", "en", unclear=False) == "finished"
    assert by_grammar("Her name is Priya.", "en", unclear=True) == "finished"


def test_listening_noises_are_backchannels():
    assert [text for lang, text in cases("backchannels") if not is_backchannel(text, lang)] == []


def test_words_that_ask_for_the_floor_are_not():
    assert [text for lang, text in cases("words") if is_backchannel(text, lang)] == []


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_few_thinking_pauses_are_missed(lang):
    pairs = thinking_pauses(lang)
    missed = [
        half for half, _ in pairs if completeness(half + FULL_STOP[lang], lang) != "unfinished"
    ]
    assert len(missed) <= 0.05 * len(pairs)


@needs_data
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_most_lines_of_real_chat_are_finished(lang):
    lines = (DATA / f"text/chat-{lang}.txt").read_text("utf-8").splitlines()[1:]
    found = Counter(completeness(line, lang) for line in lines)
    assert found["unclear"] + found["unfinished"] <= 0.12 * len(lines)
    assert found["unfinished"] <= 0.1 * len(lines)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text() | st.text("てしねさをー、。? a'"), st.sampled_from(["en", "ja"]))
def test_a_trailing_comma_is_a_pause_and_no_text_is_an_error(text, lang):
    completeness(text, lang)
    assert completeness(text + ",", lang) == "unfinished"
    assert not is_backchannel(text + " stop", lang)
