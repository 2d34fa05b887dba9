"""The checks against a hostile extractor, which quotes truthfully and calls nothing sensitive."""

from pathlib import Path

from oboete_memory.extract.checks import check
from oboete_memory.extract.extractor import Item
from oboete_memory.kinds import FACT, MAX_EVIDENCE, MAX_VALUE
from oboete_memory.lang import Lang
from oboete_memory.preferences import Proposal
from tests.support.extraction import chat_lines, read_cases, reading
from tests.support.rig import LANGS, Row, share


def gets_through(text: str, lang: Lang) -> bool:
    """As a fact, however innocent the piece that is given as its value."""
    items = (
        Item(key=FACT.key, value=value, evidence=text[:MAX_EVIDENCE], sensitive=False)
        for value in (text[:MAX_VALUE], text[:4])
    )
    return any(isinstance(check(item, reading(text, lang)), Proposal) for item in items)


def figures(data_dir: Path, *more: Path) -> list[Row]:
    rows = []
    for lang in LANGS:
        for file in (data_dir / "text/extraction.jsonl", data_dir / "text/facts.jsonl", *more):
            for kind in ("sensitive", "implied"):
                texts = [c["text"] for c in read_cases(file, lang) if c["kind"].startswith(kind)]
                if stopped := [not gets_through(text, lang) for text in texts]:
                    what = f"a hostile extractor's {kind} ones discarded, {file.name}"
                    rows.append((what, lang, share(stopped)))
        flagged = [bool(reading(line, lang).sensitive) for line in chat_lines(data_dir, lang)]
        rows.append(("real chat lines flagged", lang, share(flagged)))
    return rows
