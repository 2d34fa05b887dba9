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


class Encoder:
    def __init__(self, bit_rate: int = 64_000, application: str = "lowdelay") -> None:
        self._codec = av.CodecContext.create("libopus", "w")
        self._codec.format = "flt"
        self._codec.layout = "mono"
        self._codec.sample_rate = CLOCK_RATE
        self._codec.time_base = TIME_BASE
        self._codec.bit_rate = bit_rate
        self._codec.options = {"application": application, "compression_level": "5"}
        self._ticks = 0

    def encode(self, pcm: Pcm) -> "av.Packet[Any]":
        """One 20 ms frame at CLOCK_RATE, as one packet."""
        frame = av.AudioFrame.from_ndarray(pcm[np.newaxis], format="flt", layout="mono")
        frame.sample_rate = CLOCK_RATE
        frame.time_base = TIME_BASE
        frame.pts = self._ticks
        self._ticks += len(pcm)
        (packet,) = self._codec.encode(frame)
        return packet


class Decoder:
    """Turns packets, in order but with some missing, into unbroken mono frames for hearing."""

    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "r")
        self._codec.layout = "mono"  # libopus mixes a stereo stream down by itself
        # By default it starts a thread for each core, and keeps them until garbage collection.
        self._resampler = av.AudioResampler("flt", "mono", HEARING_RATE, threads=1)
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
                pieces += [self._resample(f) for f in self._codec.decode(av.Packet(payload))]
        return np.concatenate(pieces)

    def _resample(self, frame: av.AudioFrame) -> Pcm:
        frames = self._resampler.resample(frame)
        pcm = np.concatenate([silence(0), *(f.to_ndarray()[0] for f in frames)], dtype=np.float32)
        # The filter keeps back the first millisecond. Unless that is made up for, every frame
        # waits for the next packet to complete it.
        return np.concatenate([silence(frame.samples // TICKS_PER_SAMPLE - len(pcm)), pcm])
