"""Talks over a reply, and says what went wrong."""

import asyncio

import numpy as np

from oboete_memory.lang import Lang
from tests.support.rig import LONG_REPLY, Rig, named

INTERRUPTIONS: dict[Lang, tuple[str, ...]] = {
    "en": ("Wait.", "Hang on a second.", "No, not that one.", "Yeah, but why?", "Stop, please."),
    "ja": ("待って。", "ちょっといいですか。", "いや、違うよ。", "うん、でもなんで？", "やめて。"),
}
SHORT_REPLY: dict[Lang, str] = {"en": "I see.", "ja": "なるほど。"}
QUESTION: dict[Lang, str] = {"en": "What day is it today?", "ja": "今日は何曜日ですか。"}


async def barge_in_faults(rig: Rig, lang: Lang, offset: float, words: str) -> list[str]:
    """Speak again `offset` seconds after a question. The reply must yield, and a new one follow."""
    rig.chat.reply = LONG_REPLY[lang]
    async with rig.call(lang, record=True) as line:
        await line.settle()
        tasks = _own_tasks()
        await line.play(line.sound_of(QUESTION[lang], lang))
        await line.wait(offset)
        rig.chat.reply, start = SHORT_REPLY[lang], len(line.spoken)
        await line.play(line.sound_of(words, lang))
        talked_over = np.any(line.spoken[start + 12 :])
        settling = asyncio.create_task(line.settle())
        stuck = not (await asyncio.wait([settling], timeout=10))[0]
        settling.cancel()
        new = _own_tasks() - tasks
        await line.wait(2)  # Memory's polling comes and goes.
        leaked = new & _own_tasks()
    *earlier, last = named(line, "reply_finished")
    stale = last.text != SHORT_REPLY[lang] or not all(reply.interrupted for reply in earlier)
    faults = {"talked over": talked_over, "stuck": stuck, "leaked": leaked, "stale": stale}
    return [name for name, found in faults.items() if found]


def _own_tasks() -> set[asyncio.Task[object]]:
    return {task for task in asyncio.all_tasks() if "aiohttp" not in repr(task)}
