from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oboete_memory.consent.phrases import consent_of, near_phrase, phrase_of, short_answer
from oboete_memory.lang import LANGUAGES
from tests.support.consent_text import figures
from tests.support.data import DATA, needs_data


def cases(**by_lang):
    return pytest.mark.parametrize(
        ("lang", "text"), [(lang, text) for lang, texts in by_lang.items() for text in texts]
    )


@cases(
    en=[
        "  SAVE, this... preference!! ",
        "Ｒｅｍｅｍｂｅｒ this preference",
        "Uh, yeah, sure, save this preference, thank you.",
        "Please remember this preference.",
        "Save us preference.",
        "All right then, save this preferance for me",
    ],
    ja=[
        "コノセッテイデホゾンシテ",
        "ｺﾉｾｯﾃｲﾃﾞﾎｿﾞﾝｼﾃ",
        "この設定で、保存して下さい。",
        "えーっと、うん、この好みを憶えておいてくださいね",
        "あのー、この好みを覚えて置いて〜",
        "ええ、それじゃあこの設定で保存してもらえますか",
        "うーん、このせってーでほぞんしてよ",
        "OK、この設定で保存して、お願いします",
    ],
)
def test_accepts_however_the_phrase_is_dressed(lang, text):
    assert consent_of(text, lang) == "accept"
    assert not near_phrase(text, lang)


def test_no_opening_or_ending_changes_how_a_japanese_phrase_is_read():
    openings = [
        "",
        "あ",
        "ええと",
        "まあ",
        "そうですね",
        "分かりました",
        "了解",
        "是非",
        "では",
        "よし",
    ]
    endings = ["", "ね", "下さい", "欲しいです", "頂けますか", "頂戴"]
    for expected in ("accept", "reject"):
        for words in product(openings, getattr(LANGUAGES["ja"].wording.phrases, expected), endings):
            assert consent_of("".join(words), "ja") == expected, words


@cases(
    en=[
        "No, do not remember that.",
        "Delete the suggestion.",
        "The lead this suggestion.",
        "dont remember that thanks",
        "Please don't save this preference!",
        "Never remember this preference",
        "Don't... save this preference",
    ],
    ja=[
        "いや、記憶しないでください",
        "気をくしないで",
        "このこうほわさくじょして",
        "この設定は保存しなくていいよ",
        "ううん、この好みは覚えないで",
    ],
)
def test_rejects_in_the_same_way_and_when_the_accept_phrase_is_negated(lang, text):
    assert consent_of(text, lang) == "reject"


@cases(
    en=[
        "Save this reference",
        "Should I save this preference",
        "Saved this preference.",
        "Say this preference",
        "No, save this preference",
        "save this preference tomorrow",
        "save this preference not",
        "I don't remember that",
        "Delete this question",
        "Leave this suggestion",
    ],
    ja=[
        "この設定で保存した",
        "この設定で保存してる",
        "この設定で保存してない",
        "この設定で保存してくれるな",
        "この設定で保存してもいいのかな",
        "この制定で保存して",
        "この好みを覚えていて",
        "記憶しないです",
    ],
)
def test_a_near_miss_decides_nothing(lang, text):
    assert consent_of(text, lang) == "none"
    assert near_phrase(text, lang)


@cases(en=["", "…", "What a nice day", "Save the whales"], ja=["。", "今日はいい天気だね"])
def test_other_talk_is_not_even_near(lang, text):
    assert (consent_of(text, lang), near_phrase(text, lang)) == ("none", False)


@pytest.mark.parametrize(
    ("lang", "expected", "texts"),
    [
        ("en", "filler", ["Umm...", "Well, let me see"]),
        ("en", "yes", ["Yes, please.", "Uh-huh", "Oh yeah, sure, thanks", "Mm-hmm."]),
        ("en", "no", ["No thanks", "Stop.", "Wait", "Remember this preference. Hold on."]),
        ("en", "second_thought", ["Oh, no, wait!", "Actually, I changed my mind"]),
        ("en", "retraction", ["No, don't save that"]),
        ("en", "undo", ["Undo", "No wait, bring it back please"]),
        ("en", None, ["Thanks", "Nobody", "Yes we can", "No, yes", "Save this preference"]),
        ("ja", "filler", ["えーと", "うーん", "あのー"]),
        ("ja", "yes", ["ええ", "はい、お願いします", "うんうん", "そうですね"]),
        (
            "ja",
            "no",
            ["ううん", "ちょっと待って", "やめて", "この設定で保存して、だめ"],
        ),
        ("ja", "second_thought", ["いや、やめて", "いや、待って"]),
        ("ja", "retraction", ["あ、やっぱり今のなし"]),
        ("ja", "undo", ["元に戻して", "あ、元に戻してください"]),
        ("ja", None, ["うどん", "はいはい、それで明日は", "ありがとう"]),
    ],
)
def test_short_answers(lang, expected, texts):
    assert {text: short_answer(text, lang) for text in texts} == dict.fromkeys(texts, expected)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.sampled_from(["en", "ja"]), st.data())
def test_no_phrase_survives_the_loss_of_its_start_or_end(lang, data):
    phrase = data.draw(st.sampled_from(LANGUAGES[lang].wording.phrases.accept))
    lost = data.draw(st.integers(1, len(phrase)))
    assert phrase_of(phrase[lost:], lang) == "none"
    assert phrase_of(phrase[:-lost], lang) == "none"


@pytest.mark.slow
@needs_data
def test_the_labelled_answers_are_all_judged_right_and_no_real_chat_is_taken():
    for what, lang, value in figures(DATA):
        count, _, total = value.split()
        assert int(total) > 0
        assert count == (total if "right" in what else "0"), (what, lang)


@pytest.mark.parametrize(
    ("lang", "text", "consent"),
    [
        ("en", "Save this preference?", "none"),
        ("en", "Yes, remember this preference, please?!", "none"),
        ("en", "Okay? Save this preference.", "accept"),
        ("ja", "この設定で保存して？", "none"),
        ("ja", "この設定で保存してくれる？", "accept"),
    ],
)
def test_a_question_never_accepts(lang, text, consent):
    assert consent_of(text, lang) == consent
