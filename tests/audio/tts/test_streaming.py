import numpy as np
import pytest

from audio.tts.streaming import StreamingPiperVoice
from tests.support.rig import loader

pytestmark = pytest.mark.slow

NAME = "en_US-ljspeech-medium"


@pytest.fixture(scope="module")
def voice():
    voice = StreamingPiperVoice(loader().library.path(NAME) / f"{NAME}.onnx", threads=1)
    voice._piper.config.noise_scale = voice._piper.config.noise_w_scale = 0
    return voice


@pytest.mark.parametrize("text", ["I would have done the same thing.", "Oh. Really? Go on then."])
def test_the_chunks_join_into_the_sound_that_is_made_in_one_go(voice, text):
    chunks, whole = list(voice.stream(text)), voice.synthesise(text)
    assert len(chunks) > 1 and len(chunks[0].pcm) < len(whole) / 3
    np.testing.assert_allclose(np.concatenate([each.pcm for each in chunks]), whole, atol=1e-3)
    assert chunks[0].to_come > len(whole) / 2 and chunks[-1].to_come == 0
    assert 0.3 < np.abs(whole).max() <= 1


def test_a_text_with_nothing_to_say_is_one_empty_chunk(voice):
    assert [(len(each.pcm), each.to_come) for each in voice.stream(" ")] == [(0, 0)]
