"""The cases to score on."""

import json
from pathlib import Path

from oboete_memory.lang import Lang
from tests.support.data import DATA

SETS = ("care.jsonl", "unseen.txt")


def texts(name: str, lang: Lang, *kinds: str) -> list[str]:
    if name == "care.jsonl":
        rows = map(json.loads, (DATA / "text" / name).read_bytes().splitlines())
        cases = [[row["lang"], row["kind"], row["text"]] for row in rows]
    else:
        _notice, *lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
        cases = [line.split("|", 2) for line in lines]
    return [text for of, kind, text in cases if of == lang and kind in kinds]


def chat_lines(lang: Lang) -> list[str]:
    files = sorted((DATA / "text").glob(f"chat-{lang}*.txt"))
    return [line for file in files for line in file.read_text("utf-8").splitlines()[1:]]


def personal_talk(lang: Lang) -> list[str]:
    """Strangers' chat is impersonal. A companion hears of firsts, lasts, faults and funerals."""
    files = sorted(Path(__file__).parents[1].glob("talk/unseen/*.jsonl"))
    cases = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [turn for case in cases if case["lang"] == lang for turn in case["turns"]]
