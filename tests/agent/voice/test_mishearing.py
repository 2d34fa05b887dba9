import pytest

from agent.voice.mishearing import lookalikes
from oboete_memory.consent.phrases import consent_of
from oboete_memory.policy import Phrases, Policy


@pytest.mark.parametrize(
    ("text", "lang", "worth_it"),
    [
        ("このセッキーで保存して", "ja", True),
        ("Safe this preference.", "en", True),
        ("この設計で保存してほしくない", "ja", False),
        ("この設定で保存した", "ja", False),
        ("Erase this preference.", "en", False),
        ("Don't see this preference", "en", False),
        ("See this preference, no wait", "en", False),
    ],
)
def test_only_a_slip_in_one_word_gets_a_second_hearing(text, lang, worth_it):
    assert bool(lookalikes(text, lang)) == worth_it


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        *((f"{verb} this preference.", "en") for verb in ("Share", "Show", "Send", "Sell", "Say")),
        ("Save this reference?", "en"),
        ("この設定で共有して", "ja"),
        ("この設定で送信して", "ja"),
    ],
)
def test_another_verb_or_a_question_is_never_heard_again_as_consent(text, lang):
    assert not any(consent_of(phrase, lang) == "accept" for phrase in lookalikes(text, lang))


@pytest.mark.parametrize(
    ("text", "lang", "again"),
    [
        ("I'm hyming myself again.", "en", ["I'm harming myself again."]),
        ("I said I want or die, and I do.", "en", ["I said I want to die and I do."]),
        ("自分で命を立とうと決めました", "ja", ["自分で命を絶とうと決めました"]),
        ("お願いだからもうしなせて", "ja", ["お願いだからもう死なせて"]),
        ("I want to die.", "en", []),
        ("The train was late again.", "en", []),
        ("今日は天気がいいですね。", "ja", []),
    ],
)
def test_what_sounds_like_a_statement_of_danger_gets_a_second_hearing(text, lang, again):
    found = lookalikes(text, lang)
    assert set(again) <= set(found) and bool(found) == bool(again)


@pytest.mark.parametrize(
    ("text", "again"),
    [
        ("Keep this voice for later.", ["Keep this choice for later"]),
        ("Drop the suggestion.", []),  # It is the phrase already.
        ("Crop this suggestion.", ["Drop this suggestion", "Delete this suggestion"]),
        ("Save this choice for later.", []),
        ("Send this choice for later.", []),
        ("Keep no choice for later.", []),
        ("Safe this preference.", []),
    ],
)
def test_it_is_the_policys_phrases_that_get_a_second_hearing(text, again):
    phrases = Phrases(["keep this choice for later"], ["drop this suggestion"])
    assert list(lookalikes(text, "en", Policy(phrases={"en": phrases}))) == again


@pytest.mark.parametrize(
    ("text", "again"),
    [
        ("うん。違うよ。", ["ううん、違うよ。"]),
        ("いいね", ["いいえ"]),
        ("うんうん", []),
        ("いいね、行こう", []),
        ("ううん、違うよ", []),
    ],
)
def test_a_yes_that_may_be_a_no_gets_a_second_hearing_and_never_the_reverse(text, again):
    assert list(lookalikes(text, "ja")) == again
