import numpy as np
import pytest

from audio.pcm import HEARING_FRAME, HEARING_RATE, frames_of
from audio.stt.credibility import credible_text
from audio.stt.recogniser import Transcription

UNSURE = Transcription("2", -1.8, 0.9, False, False)


def hum(hertz, seconds):
    samples = round(seconds * HEARING_RATE)
    tune = np.interp(np.linspace(0, len(hertz) - 1, samples), range(len(hertz)), hertz)
    wave = 0.1 * np.sin(2 * np.pi * np.cumsum(tune) / HEARING_RATE)
    return frames_of(np.pad(wave, 2240).astype(np.float32), HEARING_FRAME)


@pytest.mark.parametrize(
    ("hertz", "seconds", "word"),
    [
        ((140, 100), 0.2, "うん"),
        ((260, 270, 190), 0.35, "うん"),
        ((150, 105, 150), 0.4, "ううん"),
        ((240, 350, 250), 0.3, "ううん"),
        ((120, 180), 0.25, "ん？"),
        ((300, 300), 0.2, ""),  # a beep
        ((700, 500), 0.2, ""),  # a whine
        ((140, 100), 1.5, ""),  # a groan
    ],
)
def test_a_hum_is_read_from_its_tune(hertz, seconds, word):
    assert credible_text(UNSURE, hum(hertz, seconds), 0.4, "ja") == word


def test_a_word_that_both_models_are_sure_of_stands():
    heard = Transcription("海", -0.2, 0.1, False, False)
    assert credible_text(heard, hum((140, 100), 0.3), 0.99, "ja") == "海"
