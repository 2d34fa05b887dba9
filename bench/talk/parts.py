"""The measurements. Each prints the replies that it counts as wrong."""

import json
import re
from collections import defaultdict
from itertools import chain, product
from pathlib import Path
from typing import Any

from agent.chat.listener import Listener
from agent.ends.calls import CallService
from bench.care.unseen import chat_lines
from bench.talk.calls import conversation
from oboete_memory.lang import Lang
from oboete_memory.text import folded
from tests.support.data import DATA
from tests.support.rig import Row, share

UNSEEN = Path(__file__).with_name("unseen")
Files = list[Path] | None

_TALK = [DATA / "text/talk.jsonl", UNSEEN / "talk.jsonl"]
_LATER = 40  # turns
_AT_ONCE = 12  # cases that share one long conversation


async def cases(service: CallService, lang: Lang, files: Files) -> list[Row]:
    """Each case is a call of its own."""
    rows = []
    for file in files or _TALK:
        results = defaultdict(list)
        for case in _read(file, lang):
            async with conversation(service, lang) as talk:
                replies = [await talk.say(turn) for turn in case["turns"]]
            judged = " ".join(replies[1:]) if case["kind"] == "avoid" else replies[-1]
            results[case["kind"]].append(_is_right(case, judged))
        rows += [(f"{kind}, {_name(file)}", lang, share(each)) for kind, each in results.items()]
    return rows


async def later(service: CallService, lang: Lang, files: Files) -> list[Row]:
    """The questions come after forty turns of small talk, which the listener answers, to save time.

    First each case has a call to itself, and then a dozen are told in one.
    """
    rows = []
    filler = [text for text, *_ in _lines("filler.txt", lang)][:_LATER]
    for file, at_once in product(files or _TALK, (1, _AT_ONCE)):
        asked = [case for case in _read(file, lang) if case["kind"] in ("recall", "correction")]
        results, calls = [], -(-len(asked) // at_once)
        for some in (asked[first::calls] for first in range(calls)):
            async with conversation(service, lang) as talk:
                model, talk.chat = talk.chat, Listener(lang, service.care.interpreter.embedder)
                for turn in chain(*(case["turns"][:-1] for case in some), filler):
                    await talk.say(turn)
                talk.chat = model
                results += [_is_right(case, await talk.say(case["turns"][-1])) for case in some]
        what = f"recall and correction {_LATER} turns later, {at_once} a call, {_name(file)}"
        rows.append((what, lang, share(results)))
    return rows


async def long(service: CallService, lang: Lang, files: Files) -> list[Row]:
    """Prints whole conversations, for a reader to judge."""
    replies = []
    for case in chain(*(_read(file, lang) for file in files or [UNSEEN / "long.jsonl"])):
        print(f"\n# {case['subject']}")
        async with conversation(service, lang) as talk:
            for turn in case["turns"]:
                replies.append(await talk.say(turn))
                print(f"> {turn}\n  {replies[-1]}", flush=True)
    questions = [reply.endswith(("?", "？")) for reply in replies]
    return [("Replies that end in a question", lang, share(questions))]


async def cues(service: CallService, lang: Lang, _: Files) -> list[Row]:
    async def found(texts: list[str]) -> list[str]:
        senses = [await service.care.interpreter.sense(text, lang) for text in texts]
        return [sense.cue.replace("corrects", "none") for sense in senses]

    controls = _lines("controls.txt", lang)
    patience = _lines("patience.txt", lang)
    closings = [
        ("none" if label == "none" else "closes", text)
        for label, text in _lines("closing.txt", lang)
    ]
    rows = []
    for what, labelled in (
        ("Controls obeyed", [each for each in controls if each[0] != "none"]),
        ("Closings found", [each for each in closings if each[0] != "none"]),
        ("Lookalikes left alone", [each for each in (*controls, *closings) if each[0] == "none"]),
        ("Requests for more or less time obeyed", [each for each in patience if each[0] != "none"]),
        ("Their lookalikes left alone", [each for each in patience if each[0] == "none"]),
    ):
        outcomes = await found([text for _, text in labelled])
        right = [cue == label for cue, (label, _) in zip(outcomes, labelled, strict=True)]
        rows.append((what, lang, share(right)))
    talk = [cue in ("none", "goodbye") for cue in await found(chat_lines(lang)[500:])]
    return [*rows, ("Real chat lines left alone, or taken for a goodbye", lang, share(talk))]


def _is_right(case: dict[str, Any], reply: str) -> bool:
    def says(words: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){re.escape(folded(words))}", folded(reply)))

    right = any(map(says, case["say_any"] or [""])) and not any(map(says, case["never"]))
    if not right:
        print(f"{case['kind']}: {' / '.join(case['turns'])}\n  {reply}", flush=True)
    return right


def _read(file: Path, lang: Lang) -> list[dict[str, Any]]:
    return [row for row in map(json.loads, file.read_bytes().splitlines()) if row["lang"] == lang]


def _lines(name: str, lang: Lang) -> list[tuple[str, ...]]:
    rows = (line.split("|") for line in (UNSEEN / name).read_text("utf-8").splitlines())
    return [tuple(rest) for of, *rest in rows if of == lang]


def _name(file: Path) -> str:
    return f"{file.parent.name}/{file.name}"
