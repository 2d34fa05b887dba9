"""`python -m bench.talk.saved`: is the saved fact that bears on a turn found among others?"""

import argparse
import asyncio
import time
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from random import Random

from agent.conversation.saved.index import Index
from agent.conversation.saved.relevance import relevant
from agent.conversation.sense import Interpreter
from bench.talk.parts import UNSEEN
from oboete_memory.kinds import FACT
from oboete_memory.lang import Lang
from oboete_memory.preferences import Preference
from tests.support.rig import LANGS, Row, loader, print_rows, share

_SIZES = (20, 1000)


async def measure(
    lang: Lang, cases: Path, among: Path | None, interpreter: Interpreter
) -> list[Row]:
    pairs = [line.split("|")[1:] for line in _lines(cases) if line.startswith(f"{lang}|")]
    others = _others(lang, {fact for fact, _ in pairs}, among)[: max(_SIZES) - 1]
    values, now = [*(fact for fact, _ in pairs), *others], datetime.now(UTC)
    index, started = Index(lang, interpreter), time.process_time()
    await index.open([Preference(each, FACT.key, each, each, each, now) for each in values])
    while any(entry.gist is None for entry in index.entries(FACT.key)):
        await asyncio.sleep(0.1)
    rows = [(f"CPU to embed {len(values)}", lang, f"{time.process_time() - started:.1f} s")]
    entries = index.entries(FACT.key)
    senses = [await interpreter.sense(turn, lang) for _, turn in pairs]
    chat = [line.split("|")[-1] for line in _lines(UNSEEN / "filler.txt") if line[:2] == lang]
    asides = [await interpreter.sense(turn, lang) for turn in chat]
    for size in _SIZES:
        crowd = entries[len(pairs) :][: size - 1]
        found = [
            relevant(sense, [*crowd, due], index.areas, lang)
            for sense, due in zip(senses, entries, strict=False)
        ]
        results = list(zip(entries, found, strict=False))
        noted = [bool(relevant(sense, crowd, index.areas, lang)) for sense in asides]
        among_them = f"among {len(crowd) + 1}"
        rows += [
            (f"found, {among_them}", lang, share([due in each for due, each in results])),
            (f"first, {among_them}", lang, share([[due] == each[:1] for due, each in results])),
            (f"small talk given a fact, {among_them}", lang, share(noted)),
        ]
    await index.close()
    return rows


def _others(lang: Lang, besides: set[str], file: Path | None) -> list[str]:
    """A file's lines, or else ten things each of a hundred acquaintances."""
    if file:
        facts = [line[3:] for line in _lines(file) if line.startswith(f"{lang}|")]
    else:
        parts = [line.split("|")[1:] for line in _lines(UNSEEN / "crowd.txt") if line[:2] == lang]
        facts = ["".join(each) for each in product(*parts)]
    return [each for each in Random(0).sample(facts, len(facts)) if each not in besides]


def _lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--among", type=Path, help="other facts, a line each, as en|I keep bees")
    parser.add_argument("--file", type=Path, default=UNSEEN / "saved.txt", help="other cases")
    given, interpreter = parser.parse_args(), Interpreter(loader().embedder())
    for lang in LANGS:
        print_rows(await measure(lang, given.file, given.among, interpreter))


if __name__ == "__main__":
    asyncio.run(main())
