import numpy as np
import pytest

from agent.ends.headless import Loudspeaker
from agent.voice.mishearing import lookalikes
from audio.pcm import (
    HEARING_FRAME,
    HEARING_RATE,
    SPEAKING_FRAME,
    SPEAKING_RATE,
    frames_of,
    resample,
)
from audio.stt.dictation import dictate
from audio.stt.reader import Recognisers
from audio.stt.recogniser import Leeway
from audio.stt.transcriber import Sound, Transcriber
from audio.stt.whisper import WhisperRecogniser
from audio.vad import Gate, Silero
from tests.support.errors import error_rate
from tests.support.rig import LONG_REPLY, loader, spoken
from tests.support.room import Room

pytestmark = pytest.mark.slow


def sounds(lang, room, person=None, at=200):
    """The frames at which the ear reports a sound, while the agent talks into this room."""
    found, index = [], 0
    ear = Transcriber(
        Recognisers(None, None, None, None),
        lang,
        lambda heard: isinstance(heard, Sound) and found.append(index),
    )
    agent = resample(np.pad(spoken(LONG_REPLY[lang], lang), 16000), HEARING_RATE, SPEAKING_RATE)
    others = dict(enumerate([] if person is None else frames_of(person, HEARING_FRAME), at))
    for index, played in enumerate(frames_of(agent, SPEAKING_FRAME)):
        ear.echo.played(played)
        ear.hear(room(played) + others.get(index, 0))
    return found


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(("decibels", "delay"), [(0, 0.04), (-10, 0.5), (-30, 0.21)])
def test_an_echo_is_no_sound(lang, decibels, delay):
    assert sounds(lang, Loudspeaker(decibels, delay)) == []
    assert sounds(lang, Room(decibels, delay, seed=0)) == []


def test_a_person_is_heard_at_once_over_an_echo():
    first, *_ = sounds("ja", Room(-10, 0.2, seed=0), spoken("Hang on a second.", "en"))
    assert 200 <= first <= 210


async def test_a_quiet_lone_no_is_heard():
    quiet = spoken("No.", "en") / 30
    assert (await dictate(loader().recognisers("en"), "en", quiet)).lower().strip(".!") == "no"


@pytest.mark.parametrize(
    ("word", "late"), [("はい", 0), ("うん", 0), ("うん", 256), ("ううん", 128)]
)
async def test_a_lone_japanese_answer_is_heard(word, late):
    pcm = np.pad(spoken(f"{word}。", "ja"), (late, 0))
    assert (await dictate(loader().recognisers("ja"), "ja", pcm)).strip("。") == word


async def test_a_monologue_is_transcribed_whole():
    sentences = [
        f"On day {day} we walked along the river and had lunch outside" for day in ("one", "two")
    ]
    said = sentences * 6
    pcm = np.concatenate([spoken(sentence, "en") for sentence in said])
    heard = await dictate(loader().recognisers("en"), "en", pcm)
    assert len(pcm) > 35 * HEARING_RATE
    assert error_rate([(" ".join(said), heard.replace("1", "one").replace("2", "two"))], "en") < 5


def test_a_model_converted_elsewhere_is_decoded_by_ctranslate2(tmp_path):
    for file in loader().library.path("whisper-tiny").iterdir():
        if file.suffix in (".bin", ".json"):
            (tmp_path / file.name).symlink_to(file)
    pcm = np.pad(spoken("What day is it today?", "en"), 3200)
    heard = WhisperRecogniser(tmp_path, threads=1).transcribe(
        pcm, "en", lookalikes=lambda _: {"Good night": Leeway(2, at_least=-6)}
    )
    assert heard.text == "What day is it today?"


def test_a_wrong_draft_changes_no_word():
    pcm = np.pad(spoken("What day is it today?", "en"), 3200)
    whisper = loader().recognisers("en").final
    for draft in ("", "What day is it today?", "What day was that then?", "Save this preference."):
        assert whisper.transcribe(pcm, "en", draft).text == "What day is it today?"


async def test_a_second_hearing_does_not_turn_another_word_into_the_phrase():
    heard = await dictate(
        loader().recognisers("en"), "en", spoken("Remember this conference.", "en")
    )
    assert lookalikes(heard, "en") and "conference" in heard


def test_a_long_silence_does_not_dull_the_ear():
    def certainty(seconds):
        gate = Gate(Silero())
        pcm = np.pad(spoken("待ってください。", "ja"), (seconds * HEARING_RATE, 0))
        return max(gate.push(frame) and gate.probability for frame in frames_of(pcm, HEARING_FRAME))

    assert certainty(40) == pytest.approx(certainty(1), abs=0.02)
