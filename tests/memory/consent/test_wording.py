from datetime import UTC, datetime
from typing import get_args

import pytest

from oboete_memory.consent.meaning import Meaning, understand
from oboete_memory.consent.phrases import consent_of
from oboete_memory.consent.wording import SpeechAct, describe, fixed_parts, render
from oboete_memory.kinds import BUILT_IN
from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.wording import Script
from oboete_memory.preferences import Preference

both_languages = pytest.mark.parametrize("lang", ["en", "ja"])


def preference(value, key="favorite_topic"):
    return Preference(value, key, value, value, value, datetime.now(UTC))


@both_languages
@pytest.mark.parametrize("script", ["offer", "offer_briefly", "hint", "ask_again"])
def test_a_read_out_opens_with_the_value_and_does_not_end_on_a_phrase(lang, script):
    first, *rest = render(SpeechAct(script, (preference("{jazz}"),)), lang)
    assert describe(preference("{jazz}"), lang) in first
    assert len(first) <= len("You like {jazz}.")
    assert set(rest) <= set(fixed_parts(lang))
    assert LANGUAGES[lang].wording.phrases.accept[0] in rest[-1]
    assert (LANGUAGES[lang].wording.phrases.reject[0] in rest[-1]) == (script != "hint")
    assert all(consent_of(rest[-1][start:], lang) == "none" for start in range(len(rest[-1])))


@both_languages
def test_no_part_of_any_script_is_itself_a_command(lang):
    for script in get_args(Script):
        parts = render(SpeechAct(script, (preference("jazz"),), (preference("tea"),)), lang)
        intents = {understand(part, lang, ()).intent for part in parts}
        assert parts
        assert not intents & {"accept", "reject", "forget_all", "forget_that", "erase_all", "undo"}


@both_languages
def test_every_fixed_value_can_be_forgotten_in_the_words_that_describe_it(lang):
    known = [preference(v, key) for key in BUILT_IN for v in BUILT_IN[key].values]
    for each in known:
        words = describe(each, lang)
        request = {
            "en": f"Forget that {words.replace('You', 'I')}",
            "ja": f"{words}っていうのは忘れて",
        }
        assert understand(request[lang], lang, known) == Meaning("forget", (each,), certain=True)


@both_languages
def test_a_long_list_is_summarised(lang):
    named, counted = render(
        SpeechAct("listing", tuple(preference(f"t{n}") for n in range(40))), lang
    )
    assert [f"t{n}" in named for n in range(5)] == [True] * 4 + [False]
    assert "36" in counted
