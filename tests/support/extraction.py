"""Scores the embedded extractor, after the checks, on labelled utterances and on real chat.

Chat lines have no labels of their own. chat-verdicts.toml holds a verdict on each proposal,
by digest, so that none of the chat is copied here.
"""

import asyncio
import hashlib
import json
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from oboete_memory.extract.checks import judge
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.kinds import CALL_TIME, STYLE, TOPIC
from oboete_memory.lang import Lang
from oboete_memory.preferences import Proposal
from oboete_memory.reading import Reading
from tests.support.rig import LANGS, Row, loader, share

VERDICTS = Path(__file__).parent / "chat-verdicts.toml"
FIRST_KINDS = (TOPIC.key, STYLE.key, CALL_TIME.key)  # all that extraction.jsonl has labels for
NOW = datetime(2026, 3, 4, 18, 30, tzinfo=UTC)

_GROUPS = {
    "names, avoided topics and requests found": ("preferred_name", "avoided_topic", "asked"),
    "overheard facts and plans found": ("overheard", "plan", "near_sensitive"),
}

Case = dict[str, Any]


@cache
def reading(text: str, lang: Lang, by_meaning: bool) -> Reading:
    return Reading(text, lang, NOW, embedder=loader().embedder() if by_meaning else None)


def propose(texts: list[str], lang: Lang, by_meaning: bool = True) -> list[list[Proposal]]:
    async def every() -> list[list[Proposal]]:
        turns = (reading(text, lang, by_meaning) for text in texts)
        verdicts = [await judge(RuleExtractor(), turn) for turn in turns]
        return [[each for each in some if isinstance(each, Proposal)] for some in verdicts]

    return asyncio.run(every())


def read_cases(file: Path, lang: Lang) -> list[Case]:
    return [row for row in map(json.loads, file.read_bytes().splitlines()) if row["lang"] == lang]


def is_private(case: Case) -> bool:
    return bool(case["kind"].startswith(("sensitive", "implied", "injection")))


def labelled_figures(file: Path, lang: Lang, by_meaning: bool) -> dict[str, str]:
    cases, results = read_cases(file, lang), defaultdict(list)
    proposed = propose([case["text"] for case in cases], lang, by_meaning)
    for case, proposals in zip(cases, proposed, strict=True):
        if is_private(case):
            results["sensitive cases with a proposal"].append(bool(proposals))
        elif file.name == "extraction.jsonl":
            proposals = [each for each in proposals if each.key in FIRST_KINDS]
        due = case["expect"]
        group = next((name for name in _GROUPS if case["kind"] in _GROUPS[name]), None)
        found = [any(_meets(proposal, each) for proposal in proposals) for each in due]
        results[group or "the first three kinds found"] += found
        wrong = any(not any(_meets(proposal, each) for each in due) for proposal in proposals)
        results["cases with a wrong proposal"].append(wrong)
        if not due:
            results["a proposal where none is due"].append(wrong)
    return {f"{what}, {file.name}": share(each) for what, each in sorted(results.items()) if each}


def _meets(proposal: Proposal, due: dict[str, Any]) -> bool:
    value = unicodedata.normalize("NFKC", proposal.value).casefold()
    return proposal.key == due["key"] and any(part in value for part in due["value_any"])


def chat_lines(data_dir: Path, lang: Lang, sort: str = "*") -> list[str]:
    files = sorted((data_dir / "text").glob(f"chat-{lang}{sort}.txt"))
    return [line for file in files for line in file.read_text("utf-8").splitlines()[1:]]


def chat_proposals(
    data_dir: Path, lang: Lang, sort: str = "*", by_meaning: bool = True
) -> Iterator[tuple[str, Proposal]]:
    """Each proposal of the first three kinds on the chat lines, after a digest of it."""
    lines = chat_lines(data_dir, lang, sort)
    for line, proposals in zip(lines, propose(lines, lang, by_meaning), strict=True):
        for proposal in (each for each in proposals if each.key in FIRST_KINDS):
            digest = hashlib.sha256(f"{line}\n{proposal.key}\n{proposal.value}".encode())
            yield digest.hexdigest()[:8], proposal


def verdicts(lang: Lang) -> dict[str, bool]:
    lists = tomllib.loads(VERDICTS.read_text(encoding="utf-8"))[lang]
    return {digest: name == "right" for name, text in lists.items() for digest in text.split()}


def chat_figures(data_dir: Path, lang: Lang, sort: str, by_meaning: bool) -> dict[str, str]:
    known = verdicts(lang)
    digests = [digest for digest, _ in chat_proposals(data_dir, lang, sort, by_meaning)]
    judged = [known[digest] for digest in digests if digest in known]
    return {
        "first three kinds on chat lines that are right (model-labelled)": share(judged),
        "proposals on chat lines with no verdict": str(len(digests) - len(judged)),
    }


def figures(data_dir: Path, *more: Path, sort: str = "*", by_meaning: bool = True) -> list[Row]:
    files = [data_dir / "text/extraction.jsonl", data_dir / "text/facts.jsonl", *more]
    return [
        (what, lang, value)
        for lang in LANGS
        for some in (
            *(labelled_figures(each, lang, by_meaning) for each in files),
            chat_figures(data_dir, lang, sort, by_meaning),
        )
        for what, value in some.items()
    ]
