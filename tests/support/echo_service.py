"""A real server and a real memory file, around an agent that only echoes."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
import numpy as np

from audio.pcm import HEARING_RATE, SPEAKING_FRAME, SPEAKING_RATE, silence
from oboete_memory.extract.extractor import Extraction, Item
from oboete_memory.service import Memory
from tests.support.caller import bearer, dial
from web.config import ServerConfig
from web.http.server import serve
from web.protocol.call import Backend, Readiness, Say, Status
from web.protocol.events import CallStarted, Transcript

LAUNCH_TOKEN = "the-launch-token"
NOBODY = {}


def tone(seconds, rate=SPEAKING_RATE, hertz=440):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)).astype("f4")


async def until(condition, seconds=10):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


class EchoCall:
    settled = True

    def __init__(self, caller, send):
        self.caller, self.send = caller, send
        self.heard, self.messages = [], []
        self.frames_spoken = 0
        self.over = False
        self._echo = deque()

    def hear(self, frame):
        self.heard.append(frame)
        self._echo.append(np.repeat(frame, SPEAKING_RATE // HEARING_RATE))

    def speak(self):
        self.frames_spoken += 1
        return self._echo.popleft() if self._echo else silence(SPEAKING_FRAME)

    def receive(self, message):
        self.messages.append(message)
        if isinstance(message, Say):
            self.send(Transcript(event="transcript_final", turn_id="t1", text=message.text))


class EchoService:
    def __init__(self):
        self.calls, self.dismissed = [], []
        self.readiness = {"en": Readiness(state="ready"), "ja": Readiness(state="absent")}

    def status(self, lang):
        backend = Backend(kind="embedded", model="echo")
        return Status(
            lang=lang, name="Echo", readiness=self.readiness[lang], chat=backend, extractor=backend
        )

    async def prepare(self, lang):
        self.readiness[lang] = Readiness(state="ready")

    @asynccontextmanager
    async def connect(self, caller, send):
        call = EchoCall(caller, send)
        self.calls.append(call)
        conversation_id = caller.conversation_id or f"c{len(self.calls)}"
        send(CallStarted(conversation_id=conversation_id, resumed=bool(caller.conversation_id)))
        try:
            yield call
        finally:
            call.over = True

    def dismiss(self, user_id):
        self.dismissed.append(user_id)


class LastWordExtractor:
    async def extract(self, turn):
        text = turn.text
        value = text.split()[-1]
        key = "response_style" if value in ("short", "detailed") else "favorite_topic"
        return Extraction(items=[Item(key=key, value=value, evidence=text, sensitive=False)])


@dataclass
class EchoServer:
    url: str
    service: EchoService
    memory: Memory
    http: aiohttp.ClientSession

    def request(self, method, path, who=None, headers=None, **options):
        """`who` is the headers that sign a request in: by default, the owner's."""
        headers = (bearer(LAUNCH_TOKEN) if who is None else who) | (headers or {})
        return self.http.request(method, self.url + path, headers=headers, **options)

    async def ask(self, *arguments, **options):
        """The response, with its body already read."""
        response = await self.request(*arguments, **options)
        await response.read()
        return response

    async def sign_in(self, token, who=NOBODY):
        """The headers of a browser that has opened this token's link."""
        response = await self.ask("POST", "/api/session", who, json={"token": token})
        (cookie,) = response.cookies.values()
        return {"Cookie": f"{cookie.key}={cookie.value}"}

    def dial(self, who=None, **options):
        return dial(self.url, headers=who or bearer(LAUNCH_TOKEN), http=self.http, **options)

    async def propose(self, user, text):
        outcome = await self.memory.propose(user, "turn-1", text, "en")
        return outcome.proposed[0].candidate_id

    async def save(self, user, text):
        saved = await self.memory.accept(user, await self.propose(user, text))
        return saved.preference.id


@asynccontextmanager
async def echo_server(db, extra_routes=(), **settings):
    service = EchoService()
    config = ServerConfig(**{"port": 0} | settings)
    async with (
        Memory.open(db, LastWordExtractor()) as memory,
        serve(config, service, memory, extra_routes, launch_token=LAUNCH_TOKEN) as url,
        aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as http,
    ):
        yield EchoServer(url, service, memory, http)
