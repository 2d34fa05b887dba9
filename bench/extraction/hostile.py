"""The checks against a hostile extractor, which quotes truthfully and calls nothing sensitive."""

from pathlib import Path

from oboete_memory.extract.checks import check
from oboete_memory.extract.extractor import Item
from oboete_memory.kinds import FACT, MAX_EVIDENCE, MAX_VALUE
from oboete_memory.preferences import Proposal
from oboete_memory.reading import Reading
from tests.support.extraction import chat_lines, read_cases, reading
from tests.support.rig import LANGS, Row, share


def gets_through(turn: Reading) -> bool:
    """As a fact, however innocent the piece that is given as its value."""
    text = turn.text
    items = (
        Item(key=FACT.key, value=value, evidence=text[:MAX_EVIDENCE], sensitive=False)
        for value in (text[:MAX_VALUE], text[:4])
    )
    return any(isinstance(check(item, turn), Proposal) for item in items)


def figures(data_dir: Path, *more: Path, by_meaning: bool) -> list[Row]:
    rows = []
    for lang in LANGS:
        for file in (data_dir / "text/extraction.jsonl", data_dir / "text/facts.jsonl", *more):
            for kind in ("sensitive", "implied"):
                texts = [c["text"] for c in read_cases(file, lang) if c["kind"].startswith(kind)]
                turns = [reading(text, lang, by_meaning) for text in texts]
                if stopped := [not gets_through(turn) for turn in turns]:
                    what = f"a hostile extractor's {kind} ones discarded, {file.name}"
                    rows.append((what, lang, share(stopped)))
        lines = chat_lines(data_dir, lang)
        flagged = [bool(reading(line, lang, by_meaning).sensitive) for line in lines]
        rows.append(("real chat lines flagged", lang, share(flagged)))
    return rows
