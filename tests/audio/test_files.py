import av
import numpy as np
import pytest

from audio.files import BadAudio, read_audio, write_wav
from audio.pcm import HEARING_RATE, resample
from tests.support.calls import TESTS

CLEAN = read_audio(TESTS / "fixtures/preference-en.wav")


def encode(path, codec, rate, gains):
    layout = {1: "mono", 2: "stereo"}[len(gains)]
    channels = np.outer(gains, resample(CLEAN, HEARING_RATE, rate)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
    frame.sample_rate = rate
    with path.open("wb") as file, av.open(file, "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])


@pytest.mark.parametrize(
    ("name", "codec", "rate", "gains"),
    [
        ("a.wav", "pcm_mulaw", 8000, [1]),
        ("a.WAV", "pcm_s24le", 96000, [0, 1]),
        ("a.wav", "pcm_f32le", 44100, [1, -1]),
        ("録音 10:30.flac", "flac", 48000, [1, 1]),
        ("a.mp3", "mp3", 44100, [1, 0]),
        ("a.m4a", "aac", 44100, [1]),
        ("a.ogg", "libopus", 48000, [1]),
        ("a.webm", "libopus", 48000, [1, 1]),
    ],
)
def test_any_ordinary_recording_sounds_like_the_clean_one(tmp_path, name, codec, rate, gains):
    encode(tmp_path / name, codec, rate, gains)
    heard = read_audio(tmp_path / name)
    likeness = np.abs(np.correlate(np.pad(heard, 800), CLEAN)).max() / (CLEAN @ CLEAN)
    assert likeness == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("content", [b"", b"not a sound", None])
def test_what_is_no_recording_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "notes.wav").write_bytes(content)
    with pytest.raises(BadAudio, match=r"notes\.wav"):
        read_audio(tmp_path / "notes.wav")


def test_what_is_written_can_be_read(tmp_path):
    write_wav(tmp_path / "both.wav", 24000, (CLEAN, HEARING_RATE), (CLEAN[:0], 48000))
    assert np.allclose(read_audio(tmp_path / "both.wav")[: len(CLEAN) - 9], CLEAN[:-9], atol=0.05)
