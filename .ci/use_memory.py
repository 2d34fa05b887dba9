"""The memory library came without the rest, and takes a preference from proposal to save."""

import asyncio
from importlib.util import find_spec

from oboete_memory import Memory, RuleExtractor

THE_REST = (
    *("agent", "audio", "web"),
    *("aiohttp", "aiortc", "av", "ctranslate2", "faster_whisper", "onnxruntime", "piper"),
)


async def save(text, lang):
    async with Memory.open(f"{lang}.sqlite3", RuleExtractor()) as memory:
        [candidate] = (await memory.propose("me", "turn", text, lang)).proposed
        assert not (await memory.snapshot("me")).saved
        await memory.accept("me", candidate.candidate_id)
        return [preference.value for preference in (await memory.snapshot("me")).saved]


assert not (extras := [name for name in THE_REST if find_spec(name)]), extras
assert asyncio.run(save("I love hiking", "en")) == ["hiking"]
assert asyncio.run(save("私は落語が好きです", "ja")) == ["落語"]
print("The library saves a preference.")
