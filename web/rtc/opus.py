"""Opus packets to and from Oboete's frames.

This takes a fraction of a millisecond, so it runs on the event loop: aiortc's own way, through a
thread in each direction, costs more than the codec does.
"""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
import numpy as np

from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, silence

CLOCK_RATE = 48_000
TIME_BASE = Fraction(1, CLOCK_RATE)
TIMESTAMPS = 1 << 32
TICKS_PER_SAMPLE = CLOCK_RATE // HEARING_RATE
SHORTEST_PACKET = CLOCK_RATE // 400

MAX_GAP = HEARING_RATE  # of a longer gap, one second is filled
MAX_CONCEALED = 5 * HEARING_FRAME  # after 100 ms, a guess is worse than silence

_SETTLED = 15  # silent frames, after which the codec rests: more than a breath between sentences
# A windowed sinc that ends at 7.7 kHz. FFmpeg's resampler takes longer than the codec does.
_TAPS = np.sinc(np.arange(-60, 61) * 0.32) * np.kaiser(121, 7)
_LOW_PASS = (_TAPS / _TAPS.sum() / 32768).astype(np.float32)  # and from 16-bit samples


class Encoder:
    def __init__(self, bit_rate: int = 64_000, application: str = "lowdelay") -> None:
        self._bit_rate, self._application = bit_rate, application
        self._codec = self._new_codec()
        self._ticks = self._silent_frames = 0
        self._payload = b""

    def encode(self, pcm: Pcm) -> "av.Packet[Any]":
        """One 20 ms frame at CLOCK_RATE, as one packet."""
        self._silent_frames = 0 if pcm.any() else self._silent_frames + 1
        if self._silent_frames == _SETTLED:
            # The old one's filters ring on. A new one writes true silence, which can be repeated.
            self._codec = self._new_codec()
        if self._silent_frames <= _SETTLED:
            frame = av.AudioFrame.from_ndarray(pcm[np.newaxis], format="flt", layout="mono")
            frame.sample_rate = CLOCK_RATE
            (self._payload,) = map(bytes, self._codec.encode(frame))
        packet: av.Packet[Any] = av.Packet(self._payload)
        packet.pts, packet.time_base = self._ticks, TIME_BASE
        self._ticks += len(pcm)
        return packet

    def _new_codec(self) -> av.AudioCodecContext:
        codec = av.CodecContext.create("libopus", "w")
        codec.format, codec.layout, codec.sample_rate = "flt", "mono", CLOCK_RATE
        codec.bit_rate = self._bit_rate
        codec.options = {"application": self._application, "compression_level": "5"}
        return codec


class Decoder:
    """Turns packets, in order but with some missing, into unbroken mono frames for hearing."""

    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "r")
        self._codec.layout = "mono"  # libopus mixes a stereo stream down by itself
        self._filtered = silence(len(_LOW_PASS) - 1)  # the latest samples at CLOCK_RATE
        self._expected: int | None = None  # the timestamp that follows what has been decoded
        self._empty_packet = b""
        self._rest = silence(0)

    def decode(self, payload: bytes, timestamp: int) -> Pcm:
        """As rows, the frames that this packet completes, those of a gap before it included."""
        filling = self._fill(self._gap_before(timestamp))
        sound = self._decode(payload)
        self._expected = timestamp + len(sound) * TICKS_PER_SAMPLE
        if len(sound):
            # A header with no data makes libopus conceal one frame (RFC 6716, 3.2.1), which
            # FFmpeg offers no other way to ask for.
            self._empty_packet = bytes([payload[0] & 0b1111_1100])
        samples = np.concatenate([self._rest, filling, sound])
        whole = len(samples) - len(samples) % HEARING_FRAME
        self._rest = samples[whole:]
        return samples[:whole].reshape(-1, HEARING_FRAME)

    def _gap_before(self, timestamp: int) -> int:
        if self._expected is None:
            return 0
        ticks = (timestamp - self._expected) % TIMESTAMPS
        if not SHORTEST_PACKET <= ticks < TIMESTAMPS // 2:
            return 0  # the sender's clock has wobbled or gone back: nothing is missing
        return min(ticks // TICKS_PER_SAMPLE, MAX_GAP)

    def _fill(self, gap: int) -> Pcm:
        guess = silence(0)
        while len(guess) < min(gap, MAX_CONCEALED):
            if not len(more := self._decode(self._empty_packet)):
                break
            guess = np.concatenate([guess, more])
        return np.concatenate([guess, silence(gap)])[:gap]

    def _decode(self, payload: bytes) -> Pcm:
        """A damaged packet gives nothing, and so becomes a gap before the next."""
        pieces = [silence(0)]
        if payload:  # to FFmpeg, an empty packet is the end of the stream
            with suppress(av.FFmpegError):
                pieces += [self._decimate(f) for f in self._codec.decode(av.Packet(payload))]
        return np.concatenate(pieces)

    def _decimate(self, frame: av.AudioFrame) -> Pcm:
        new = np.frombuffer(bytes(frame.planes[0]), np.int16, frame.samples)
        samples = np.concatenate([self._filtered, new], dtype=np.float32)
        self._filtered = samples[frame.samples :]
        return np.convolve(samples, _LOW_PASS, "valid")[::TICKS_PER_SAMPLE]
