"""Does the embedded English model slow down as a call goes on?

    python -m bench.embedded_chat

One conversation is held for 29 turns. Then each of several lines is answered both as its turn 2
and as its turn 30, alternately, and the time to the first speakable piece is taken.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from datetime import datetime
from pathlib import Path
from statistics import median

from agent.chat.backends import open_backends
from agent.chat.model import Prompt, Utterance
from agent.models.library import Library
from agent.persona import load_persona
from agent.settings import Settings
from memory.preferences import Profile

LINES = Path(__file__).parents[2] / "shared/data/text/chat-en.txt"
TURNS = 30
TRIALS = 20


def prompt(history: list[Utterance], line: str) -> Prompt:
    turns = (*history, Utterance("user", line))
    return Prompt("en", load_persona(None, "en"), Profile(), turns, datetime.now())


async def main() -> None:
    if not LINES.exists():
        raise SystemExit(f"This needs {LINES}.")
    # Statements of a spoken turn's length: many questions are answered by code, at no cost.
    lines = LINES.read_text(encoding="utf-8").splitlines()[1:]
    lines = [line for line in lines if "?" not in line and 8 <= len(line.split()) <= 16]
    settings = Settings(chat="embedded", extractor="rules")
    async with open_backends(settings) as backends:
        library = Library(settings.models_dir)
        model = backends.chat("en", library, ThreadPoolExecutor(1), settings.threads or 2)

        history: list[Utterance] = []
        for line in lines[: TURNS - 1]:
            answer = "".join([piece async for piece in model.reply(prompt(history, line))])
            history += [Utterance("user", line), Utterance("assistant", answer)]

        seconds: dict[int, list[float]] = {2: [], TURNS: []}
        for line in lines[TURNS : TURNS + TRIALS]:
            for turn, taken in seconds.items():
                async with aclosing(model.reply(prompt(history[: 2 * turn - 2], line))) as reply:
                    start = time.perf_counter()
                    await anext(reply)
                    taken.append(time.perf_counter() - start)

    early, late = map(median, seconds.values())
    print(f"First piece, median of {TRIALS}: turn 2 {early:.2f} s, turn {TURNS} {late:.2f} s")
    print(f"Ratio {late / early:.2f} (target: at most 1.3)")


if __name__ == "__main__":
    asyncio.run(main())
