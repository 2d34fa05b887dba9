"""Saved preferences as JSON or CSV, with text kept as text."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import fields
from typing import Literal

from oboete_memory.preferences import Preference

Format = Literal["json", "csv"]

MEDIA_TYPES: dict[Format, str] = {"json": "application/json", "csv": "text/csv"}

_COLUMNS = [field.name for field in fields(Preference) if field.name != "policy"]


def as_record(preference: Preference) -> dict[str, str | bool | None]:
    return {name: getattr(preference, name) for name in _COLUMNS} | {
        "accepted_at": preference.accepted_at.isoformat(),
        "day": preference.day.isoformat() if preference.day else None,
    }


def export(preferences: Iterable[Preference], format: Format) -> bytes:
    records = [as_record(preference) for preference in preferences]
    if format == "json":
        return (json.dumps(records, ensure_ascii=False, indent=2) + "\n").encode()
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    writer.writerows(map(_cell, record.values()) for record in records)
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Japanese


def revived(cell: str) -> str:
    """The words that a cell of a CSV export stands for."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell) else cell


def _cell(content: str | bool | None) -> str:
    return json.dumps(content) if isinstance(content, bool) else _inert(content or "")


def _inert(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _is_formula(cell) else cell


def _is_formula(cell: str) -> bool:
    """Also behind apostrophes, so that `revived` never takes away one of the user's own."""
    start = unicodedata.normalize("NFKC", cell.lstrip("'")).lstrip()
    return start.startswith(("=", "+", "-", "@"))
