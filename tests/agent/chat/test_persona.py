from datetime import datetime

import pytest

from agent.chat.persona import greeting, load_persona
from agent.toml_file import BadFile
from oboete_memory.profile import Profile
from tests.support.chat import profile

MORNING = datetime(2026, 3, 3, 8)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "persona.toml"


def greet(lang, now=MORNING, **saved):
    return greeting(load_persona(None, lang), lang, profile(**saved), now)


def test_a_file_saved_on_windows_overlays_the_default(file):
    file.write_bytes('name = "ハル"\r\ngreeting = "{name}です。"\r\n'.encode("utf-8-sig"))
    persona = load_persona(file, "ja")

    assert greeting(persona, "ja", Profile(), MORNING) == "ハルです。"
    assert persona.manner == load_persona(None, "ja").manner


def test_a_persona_for_another_language_is_not_used(file):
    file.write_text('name = "Haru"\nlanguage = "ja"')
    assert load_persona(file, "en") == load_persona(None, "en")


@pytest.mark.parametrize("language", ["EN", "ｅｎ"])
def test_the_language_may_be_in_any_case_or_width(file, language):
    file.write_text(f'name = "Haru"\nlanguage = "{language}"', "utf-8")
    assert load_persona(file, "en").name == "Haru"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'nmae = "Sam"', "unknown key 'nmae'"),
        (b"name = Sam", "line 1"),
        (b'language = "fr"', "language: .*'en' or 'ja'"),
        (b'greeting = "Hi {user}"', "{user} is not one of"),
        ('name = "ハル"'.encode("shift_jis"), "save it as UTF-8"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_is_explained(file, content, message):
    if content:
        file.write_bytes(content)
    with pytest.raises(BadFile, match=message):
        load_persona(file, "en")


def test_the_greeting_fits_the_time_and_the_tone():
    assert greet("en") == "Good morning! I'm Oboete."
    assert greet("ja", MORNING.replace(hour=19)) == "こんばんは。オボエテです。"
    assert greet("ja", styles={"casual"}) == "おはよう。オボエテだよ。"


def test_the_greeting_knows_the_preferred_time():
    assert "your time" in greet("en", call_time="morning")
    assert "お好きな夜" in greet("ja", MORNING.replace(hour=19), call_time="night")
    assert "You prefer weekends" in greet("en", call_time="weekend")


def test_the_greeting_takes_up_one_topic_that_it_can_say():
    topics = ("将棋", "my garden", "long " * 12, "jazz", "chess")
    greetings = {greet("en", MORNING.replace(minute=n), topics=topics) for n in range(10)}
    assert greetings == {f"Good morning! Shall we talk about {it}?" for it in ("jazz", "chess")}
