import random

import av
import numpy as np
import psutil
import pytest

from audio.pcm import HEARING_FRAME, decibels, frames_of, to_int16
from tests.support.echo_service import tone
from web.rtc.opus import Decoder, Encoder


def packets(pcm):
    encoder = Encoder()
    return [bytes(encoder.encode(frame)) for frame in frames_of(pcm, 960)]


def as_a_browser_would(left, right, milliseconds):
    codec = av.CodecContext.create("libopus", "w")
    codec.format, codec.layout, codec.sample_rate, codec.bit_rate = "s16", "stereo", 48000, 32000
    codec.options = {"application": "voip", "frame_duration": str(milliseconds)}
    samples = to_int16(np.stack([left, right], axis=1)).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="stereo")
    frame.sample_rate = 48000
    return [bytes(packet) for packet in codec.encode(frame)]


def hear(payloads, ticks=960, start=0, lost=()):
    decoder = Decoder()
    return [
        decoder.decode(payload, (start + n * ticks) % 2**32)
        for n, payload in enumerate(payloads)
        if n not in lost
    ]


def test_each_packet_gives_its_frame_at_once_even_where_the_clock_wraps():
    heard = hear(packets(tone(0.2)), start=2**32 - 3 * 960)
    assert [frames.shape for frames in heard] == [(1, HEARING_FRAME)] * 10


@pytest.mark.parametrize("milliseconds", [10, 20, 60])
def test_a_loss_is_concealed_in_packets_of_any_length(milliseconds):
    payloads = as_a_browser_would(tone(1.2), tone(1.2), milliseconds)
    clean = np.concatenate(hear(payloads, ticks=48 * milliseconds))
    lossy = np.concatenate(hear(payloads, ticks=48 * milliseconds, lost={12}))
    assert lossy.shape == clean.shape
    first_lost = slice(12 * 16 * milliseconds, 12 * 16 * milliseconds + 160)
    assert np.corrcoef(clean.ravel()[first_lost], lossy.ravel()[first_lost])[0, 1] > 0.8


def test_a_stereo_caller_with_one_silent_side_is_heard():
    heard = np.concatenate(hear(as_a_browser_would(0 * tone(0.4), tone(0.4), 20)))
    assert decibels(heard[-1]) > -25


def test_a_long_gap_fades_to_silence_and_is_cut_to_a_second():
    decoder = Decoder()
    *before, after = packets(tone(0.2))
    for n, payload in enumerate(before):
        decoder.decode(payload, n * 960)
    frames = decoder.decode(after, 3600 * 48000)
    assert len(frames) == 50 + 1
    assert frames[0].any()
    assert not frames[5:50].any()


def test_decoding_starts_no_thread():
    (payload,) = packets(tone(0.02))
    before, decoder = {thread.id for thread in psutil.Process().threads()}, Decoder()
    decoder.decode(payload, 0)
    assert {thread.id for thread in psutil.Process().threads()} <= before


def test_a_clock_that_goes_back_fills_nothing():
    decoder = Decoder()
    first, second = packets(tone(0.04))
    decoder.decode(first, 48000)
    assert len(decoder.decode(second, 0)) == 1


def test_hearing_goes_on_after_damaged_packets():
    generator = random.Random(0)
    junk = [generator.randbytes(generator.choice([0, 1, 2, 50, 1200])) for _ in range(300)]
    heard = hear(junk + packets(tone(2)))
    assert all(np.isfinite(frames).all() for frames in heard)
    assert decibels(heard[-1][0]) == pytest.approx(decibels(tone(1)), abs=1)


def test_a_silence_is_sent_in_a_few_bytes_and_the_sound_after_it_starts_at_full_strength():
    payloads = packets(np.concatenate([tone(0.2), 0 * tone(1), tone(0.2)]))
    heard = np.concatenate(hear(payloads))
    assert len(payloads[55]) == 3 and not heard[55].any()
    np.testing.assert_allclose(decibels(heard[60:]), decibels(heard[:10]), atol=0.5)


def test_what_is_too_high_to_be_heard_does_not_fold_down():
    whistle = np.sin(2 * np.pi * 11_000 * np.arange(9600) / 48_000, dtype=np.float32) / 2
    assert decibels(np.concatenate(hear(packets(whistle)))[-1]) < -40
