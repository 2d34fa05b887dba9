"""What memory's questions cost: real chat replayed as calls, counting what is read out."""

import asyncio
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from uuid import uuid4

from oboete_memory.dialogue import Dialogue, Remark
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.service import Memory
from tests.support.rig import LANGS, Row, loader

TURNS = 30  # before the goodbye
_WHAT = f"Confirmations read out, replaying real chat as {TURNS}-turn calls"


def figures(data_dir: Path) -> list[Row]:
    return asyncio.run(_figures(data_dir))


async def _figures(data_dir: Path) -> list[Row]:
    rows = []
    with TemporaryDirectory() as folder:
        async with Memory.open(Path(folder, "memory.sqlite3"), RuleExtractor()) as memory:
            memory.embedder = loader().embedder()
            for lang in LANGS:
                # The first line is a notice.
                lines = (data_dir / f"text/chat-{lang}.txt").read_text("utf-8").splitlines()[1:]
                calls = [lines[at : at + TURNS] for at in range(0, len(lines) - TURNS + 1, TURNS)]
                accept = LANGUAGES[lang].wording.phrases.accept[0]
                for how, answer in (("answered", accept), ("ignored", None)):
                    counts = [await _read_outs(memory, lang, call, answer) for call in calls]
                    figure = (
                        f"{mean(counts):.1f} a call, at most {max(counts)} ({len(calls)} calls)"
                    )
                    rows.append((f"{_WHAT}, {how}", lang, figure))
    return rows


async def _read_outs(memory: Memory, lang: Lang, lines: list[str], answer: str | None) -> int:
    """A new user, who is never upset, pauses after every reply and ends with a goodbye."""
    async with Dialogue.open(memory, uuid4().hex, lang) as dialogue:
        count = 0
        for line in lines:
            count += await _say(dialogue, line) + await _pause(dialogue, answer)
        dialogue.goodbye()
        return count + await _pause(dialogue, answer)


async def _pause(dialogue: Dialogue, answer: str | None) -> int:
    count = 0
    while remark := dialogue.offer():
        count += _hear(dialogue, remark)
        if answer and remark.candidate_id:
            count += await _say(dialogue, answer)
    return count


async def _say(dialogue: Dialogue, text: str) -> int:
    turn = await dialogue.read(uuid4().hex, text)
    if turn.for_memory:
        return _hear(dialogue, await dialogue.answer(turn))
    await dialogue.observe(turn)
    return 0


def _hear(dialogue: Dialogue, remark: Remark | None) -> int:
    """1 for a read-out."""
    if remark:
        dialogue.started(remark)
        dialogue.ended(remark, len(remark.parts), interrupted=False)
    return int(bool(remark and remark.candidate_id))
