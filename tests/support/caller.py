"""A plain aiortc caller. It knows a server only by `/api/offer`, its sound and its events."""

import asyncio
import json
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import aiohttp
import av
import numpy as np
from aiortc import MediaStreamTrack, RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError

from audio.pcm import (
    FRAME_SECONDS,
    SPEAKING_FRAME,
    SPEAKING_RATE,
    Pcm,
    decibels,
    frames_of,
    silence,
    to_int16,
)

AUDIBLE_DECIBELS = -50


class Refused(Exception):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"{status}: {body}")
        self.status = status
        self.body = body


@dataclass(frozen=True)
class Span:
    """When a clip's first and last frames left the caller, by `time.monotonic`."""

    start: float
    end: float


class Microphone(MediaStreamTrack):
    """Sends the clips that it is given, in real time, and silence between them."""

    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._queue: deque[tuple[Pcm, asyncio.Future[float]]] = deque()
        self._started = 0.0
        self._frames = 0

    async def play(self, clip: Pcm) -> Span:
        loop = asyncio.get_running_loop()
        frames = [(frame, loop.create_future()) for frame in frames_of(clip, SPEAKING_FRAME)]
        self._queue.extend(frames)
        return Span(await frames[0][1], await frames[-1][1])

    async def recv(self) -> av.AudioFrame:
        self._started = self._started or time.monotonic()
        await asyncio.sleep(self._started + self._frames * FRAME_SECONDS - time.monotonic())
        pcm = silence(SPEAKING_FRAME)
        if self._queue:
            pcm, sent = self._queue.popleft()
            if not sent.cancelled():
                sent.set_result(time.monotonic())
        frame = av.AudioFrame.from_ndarray(to_int16(pcm)[np.newaxis], format="s16", layout="mono")
        frame.sample_rate = SPEAKING_RATE
        frame.time_base = Fraction(1, SPEAKING_RATE)
        frame.pts = self._frames * SPEAKING_FRAME
        self._frames += 1
        return frame


class Phone:
    """The caller's end of one call. Waits have no deadline: wrap them in `asyncio.timeout`."""

    def __init__(self, *, microphone: bool = True, channel: bool = True) -> None:
        self.events: list[dict[str, Any]] = []
        self.sounds: list[float] = []  # when each audible frame arrived, by `time.monotonic`
        self.peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._microphone = Microphone()
        self._changed = asyncio.Event()
        self._events_taken: dict[str, int] = {}
        self.peer.on("connectionstatechange", self._changed.set)
        if microphone:
            self.peer.addTrack(self._microphone)
        else:
            self.peer.addTransceiver("audio", "recvonly")
        self.channel = self.peer.createDataChannel("events") if channel else None
        if self.channel:
            self.channel.on("open", self._changed.set)
            self.channel.on("message", self._note)

    async def offer(self) -> dict[str, str]:
        await self.peer.setLocalDescription()
        return {"sdp": self.peer.localDescription.sdp, "type": "offer"}

    async def connect(self, answer: str) -> None:
        await self.peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        await self._until(lambda: self.peer.connectionState == "connected")
        await self._until(lambda: not self.channel or self.channel.readyState != "connecting")

    async def say(self, clip: Pcm) -> Span:
        """Speak a mono clip at SPEAKING_RATE, and return once it has all been sent."""
        return await self._microphone.play(clip)

    def send(self, **message: object) -> None:
        assert self.channel
        self.channel.send(json.dumps(message))

    async def event(self, name: str) -> dict[str, Any]:
        """The first event of this name that has not been returned yet."""

        def named() -> list[dict[str, Any]]:
            return [event for event in self.events if event.get("event") == name]

        taken = self._events_taken.get(name, 0)
        await self._until(lambda: len(named()) > taken)
        self._events_taken[name] = taken + 1
        return named()[taken]

    async def first_sound(self, after: float) -> float:
        await self._until(lambda: bool(self.sounds) and self.sounds[-1] > after)
        return next(at for at in self.sounds if at > after)

    async def last_sound(self, quiet: float) -> float:
        """Wait until nothing has been heard for `quiet` seconds; say when the sound stopped."""
        await self.first_sound(after=0)
        while (remaining := self.sounds[-1] + quiet - time.monotonic()) > 0:
            await asyncio.sleep(remaining)
        return self.sounds[-1]

    async def ended(self) -> None:
        """Wait until the server has closed the line."""
        await self._until(lambda: self.peer.connectionState in ("closed", "failed"))

    async def listen(self) -> None:
        track = self.peer.getReceivers()[0].track
        with suppress(MediaStreamError):
            while isinstance(frame := await track.recv(), av.AudioFrame):
                if decibels(frame.to_ndarray()[0].astype(np.float32) / 32768) > AUDIBLE_DECIBELS:
                    self.sounds.append(time.monotonic())
                    self._changed.set()

    def _note(self, message: str) -> None:
        self.events.append(json.loads(message))
        self._changed.set()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@asynccontextmanager
async def dial(
    url: str,
    *,
    headers: Mapping[str, str],
    query: Mapping[str, str] | None = None,
    http: aiohttp.ClientSession | None = None,
    microphone: bool = True,
    channel: bool = True,
    **fields: str,
) -> AsyncIterator[Phone]:
    """Call the server at `url`. `headers` sign in; `fields`, such as `lang`, go into the offer."""
    phone = Phone(microphone=microphone, channel=channel)
    try:
        offer = await phone.offer() | fields
        async with (http or aiohttp).request(
            "POST", f"{url}/api/offer", params=query, json=offer, headers=headers
        ) as reply:
            if not reply.ok:
                raise Refused(reply.status, await reply.text())
            answer = await reply.json()
        await asyncio.wait_for(phone.connect(answer["sdp"]), 15)
        listening = asyncio.create_task(phone.listen())
        try:
            yield phone
        finally:
            listening.cancel()
    finally:
        await phone.peer.close()
