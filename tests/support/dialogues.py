"""A dialogue over the real service and store, with an extractor and a clock that tests steer."""

import asyncio
import re
import uuid
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from oboete_memory.dialogue import Dialogue
from oboete_memory.extract.extractor import Extraction, Item
from oboete_memory.kinds import BUILT_IN
from oboete_memory.policy import Policy
from oboete_memory.preferences import OWNER
from oboete_memory.service import Memory

ACCEPT, REJECT = "save this preference", "don't remember that"

_KEYS = {value: key for key, kind in BUILT_IN.items() for value in kind.values}


class Clock:
    def __init__(self):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


class GatedExtractor:
    """Proposes X for each "I love X" or 「Xが好き」, while its gate is open.

    "Call me X" gives a name, "I have X" a fact, and "I am X" a fact only when asked.
    """

    def __init__(self):
        self.gate = asyncio.Event()
        self.gate.set()

    async def extract(self, turn):
        text = turn.text
        await self.gate.wait()
        found = re.finditer(r"(?<=I love )\w+|\w+(?=が好き)", text)
        items = [
            Item(key=_KEYS.get(m[0], "favorite_topic"), value=m[0], evidence=text, sensitive=False)
            for m in found
        ]
        patterns = {
            "preferred_name": r"(?<=Call me )\w+|\w+(?=と呼んで)",
            "about_me": r"I (have|am) [\w ]+" if turn.asked else r"I have [\w ]+",
        }
        items += [
            Item(key=key, value=m[0], evidence=m[0], sensitive=False)
            for key, pattern in patterns.items()
            for m in re.finditer(pattern, text)
        ]
        return Extraction(items=items)


class Talk:
    """Plays the part of a call."""

    def __init__(self, memory, extractor, dialogue, events):
        self.memory, self.extractor, self.dialogue, self.events = (
            memory,
            extractor,
            dialogue,
            events,
        )
        self.chatted = []
        self.turn_id = None

    async def say(self, text):
        """Take a turn, and hear memory's answer to its end. None if memory did not answer."""
        return self.play(await self.tell(text))

    async def tell(self, text, doubtful=False):
        """Take a turn, and return memory's answer unplayed."""
        self.turn_id = uuid.uuid4().hex
        turn = await self.dialogue.read(self.turn_id, text, doubtful)
        if turn.for_memory:
            return await self.dialogue.answer(turn)
        self.chatted.append(text)
        self.dialogue.observe(turn)
        if self.extractor.gate.is_set():
            await self.extracted()
        return None

    async def claims(self, text):
        return (await self.dialogue.read("unsaid", text)).for_memory

    async def extracted(self):
        self.extractor.gate.set()
        while self.dialogue.busy:
            await asyncio.wait(self.dialogue._extractions)
        await self.memory.refresh()

    def play(self, line, cut_after=None):
        if line:
            self.dialogue.started(line)
            played = len(line.parts) if cut_after is None else cut_after
            self.dialogue.ended(line, played, interrupted=cut_after is not None)
        return line

    def pause(self, cut_after=None, upset=False):
        """Leave room for a confirmation, and hear so many parts of it."""
        return self.play(self.dialogue.offer(upset=upset), cut_after)

    async def propose(self, value, cut_after=None):
        await self.say(f"I love {value}")
        return self.pause(cut_after)

    async def save(self, *values):
        for value in values:
            await self.propose(value)
            assert (await self.say(ACCEPT)).script == "saved"

    async def saved(self):
        return [each.value for each in (await self.memory.snapshot(OWNER)).saved]

    async def pending(self):
        return [each.value for each in (await self.memory.snapshot(OWNER)).pending]

    def heard_of(self, name):
        return sum(event.event == name for event in self.events)


@asynccontextmanager
async def conversation(memory, extractor, lang="en"):
    events = []
    async with Dialogue.open(memory, OWNER, lang, events.append) as dialogue:
        yield Talk(memory, extractor, dialogue, events)


@asynccontextmanager
async def talking(path, lang="en"):
    """A first conversation on a new memory file. Its clock is `talk.memory.now`."""
    extractor = GatedExtractor()
    async with (
        Memory.open(path, extractor, clock=Clock()) as memory,
        conversation(memory, extractor, lang) as talk,
    ):
        yield talk


def holds(root, word):
    """Whether the word is in any string that can be reached through the root's own data."""
    seen, todo = set(), [root]
    while todo:
        thing = todo.pop()
        if id(thing) in seen or isinstance(thing, Memory | Policy) or callable(thing):
            continue
        seen.add(id(thing))
        if isinstance(thing, str) and word in thing:
            return True
        if isinstance(thing, dict):
            todo += [*thing, *thing.values()]
        elif isinstance(thing, tuple | list | set | frozenset):
            todo += thing
        elif type(thing).__module__.startswith(("oboete_memory.", "agent.")):
            todo += vars(thing).values()
    return False
