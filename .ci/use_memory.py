"""The library as a bot's author has it: alone or, given "extras", with its extras.

It is type-checked against the installed package too.
"""

import asyncio
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import assert_type

from oboete_memory import Answer, Memory, MissingExtra, Scribe, SentenceEmbedder

THE_REST = ("agent", "audio", "web", "aiortc", "av", "faster_whisper", "onnxruntime", "piper")
EXTRAS = ("asyncpg", "ctranslate2", "huggingface_hub", "sudachipy")


async def saved_after(memory: Memory, lang: str, *turns: str) -> list[str]:
    async with Scribe.open(memory, turns[0], lang) as scribe:
        for turn in turns:
            scribe.played(assert_type(await scribe.hear(turn), Answer).say_id)
    return [each.value for each in (await memory.snapshot(turns[0])).saved]


async def alone() -> None:
    assert not (found := [name for name in EXTRAS if find_spec(name)]), found
    async with Memory.open("alone.sqlite3") as memory:
        assert await saved_after(memory, "en", "I love 寿司", "Save this preference") == ["寿司"]
        assert not await saved_after(memory, "en", "Remember that I take くすり", "Yes, save it")
        try:
            await saved_after(memory, "ja", "私は落語が好きです")
        except MissingExtra as error:
            print(error)
        else:
            raise AssertionError("Japanese was not refused.")


async def with_extras() -> None:
    import_module("oboete_memory.store.postgres.database")
    async with Memory.open("extras.sqlite3", embedder=await SentenceEmbedder.load()) as memory:
        turns = "私は落語が好きです", "この設定で保存して"
        assert await saved_after(memory, "ja", *turns) == ["落語"]
        # Only a head that knows meaning clears a listed word.
        assert await saved_after(memory, "en", "Remember that I'm a pharmacist", "Yes, save it")


assert not (found := [name for name in (*THE_REST, "torch") if find_spec(name)]), found
asyncio.run(with_extras() if "extras" in sys.argv else alone())
print("The library saves a preference.")
