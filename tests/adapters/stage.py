"""What a test's call is made of, whichever the framework: a model, a voice and a listener.

The frameworks' own OpenAI clients talk to `Vendor`, on loopback. Speech is a level that stands for
its text, so the listener knows just what was played.
"""

import asyncio
import json
from array import array
from collections import Counter
from contextlib import suppress

from aiohttp import web

from oboete_memory import Scribe

RATE = 24_000
PROMPT = "You are a barista."
REPLY = "Lovely."
PAUSE = 0.05

JAZZ, SAVE = "I love jazz.", "Save this preference."
VALUE, PHRASES = "You like jazz.", 'Say "save'  # the two parts of its confirmation


async def until(condition):
    async with asyncio.timeout(10):
        while not (found := condition()):
            await asyncio.sleep(0.005)
    return found


async def a_while():
    """Long enough for anything that was due to have begun."""
    await asyncio.sleep(6 * PAUSE)


async def saved(memory):
    return [each.value for each in (await memory.snapshot("ann")).saved]


async def pending(memory):
    return [each.value for each in (await memory.snapshot("ann")).pending]


async def save(memory, text=JAZZ):
    """As a button would, outside the call."""
    async with Scribe.open(memory, "ann") as scribe:
        await scribe.hear(text)
    [candidate] = (await memory.snapshot("ann")).pending
    await memory.accept("ann", candidate.candidate_id)


class Vendor:
    def __init__(self):
        self.reply = REPLY
        self.requests = []
        self.synthesised = []
        self.seconds = {}  # of speech that starts with these words; other speech is brief
        self.breaks_off = self.mute = None  # the same, for speech that fails
        self._samples = Counter()

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.post("/chat/completions", self._chat)])
        app.add_routes([web.post("/audio/speech", self._speech)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def shown(self):
        """All that the model has ever been sent."""
        return json.dumps([each["messages"] for each in self.requests], ensure_ascii=False)

    @property
    def messages(self):
        return [(each["role"], each.get("content")) for each in self.requests[-1]["messages"]]

    @property
    def talk(self):
        return [text for role, text in self.messages if role in ("user", "assistant")]

    @property
    def begun(self):
        return [self.synthesised[level - 1] for level in self._samples]

    @property
    def played(self):
        """The texts whose sound was played to its end."""
        texts = {self.synthesised[level - 1]: level for level in self._samples}
        return [text for text, level in texts.items() if self._samples[level] >= self._length(text)]

    def forget_what_was_played(self):
        self._samples.clear()

    async def listen(self, pcm):
        samples = array("h", bytes(pcm))
        await asyncio.sleep(len(samples) / RATE)
        self._samples.update(filter(None, samples))

    def _length(self, text):
        seconds = next((s for start, s in self.seconds.items() if text.startswith(start)), 0.04)
        return round(seconds * RATE)

    async def _chat(self, request):
        body = await request.json()
        self.requests.append(body)
        last = body["messages"][-1]
        delta = {"role": "assistant", "content": self.reply}
        if last["role"] == "user" and "menu" in last["content"]:
            function = {"name": "read_menu", "arguments": "{}"}
            call = {"index": 0, "id": f"c{len(self.requests)}", "type": "function"}
            delta = {"role": "assistant", "tool_calls": [call | {"function": function}]}
        ending = "tool_calls" if "tool_calls" in delta else "stop"
        choices = {"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": ending}
        chunks = [json.dumps({"id": f"r{len(self.requests)}", "choices": [c]}) for c in choices]
        events = "".join(f"data: {each}\n\n" for each in [*chunks, "[DONE]"])
        return web.Response(text=events, content_type="text/event-stream")

    async def _speech(self, request):
        text = (await request.json())["input"].strip()
        self.synthesised.append(text)
        if self.mute and text.startswith(self.mute):
            raise web.HTTPBadRequest
        pcm = array("h", [len(self.synthesised)] * self._length(text)).tobytes()
        response = web.StreamResponse(headers={"Content-Type": "audio/pcm"})
        with suppress(ConnectionResetError):
            await response.prepare(request)
            if self.breaks_off and text.startswith(self.breaks_off):
                await response.write(pcm[: len(pcm) // 2])
                await until(lambda: text in self.begun)
                request.transport.close()
            else:
                await response.write(pcm)
        return response


class Call:
    """A framework's own kind adds the user's single steps, and the bot's `context`."""

    def __init__(self, vendor):
        self.vendor = vendor
        self.menu_read = asyncio.Event()  # The tool waits for it.
        self.menu_read.set()

    async def say(self, text, until_played=None):
        self.vendor.forget_what_was_played()
        await self.start()
        await self.finish(text)
        if until_played:
            await self.hears(until_played)

    async def finish(self, text):
        await self.transcribe(text)
        await self.stop()

    async def hears(self, words):
        await until(lambda: any(words in each for each in self.vendor.played))
        await asyncio.sleep(PAUSE)  # Nobody answers at once.

    async def begins_to_hear(self, words):
        await until(lambda: any(words in each for each in self.vendor.begun))
