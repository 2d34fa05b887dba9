"""Reading back what `export` wrote, also after a spreadsheet or a person has saved it again."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from oboete_memory.export import revived
from oboete_memory.extract.checks import check
from oboete_memory.extract.extractor import Item
from oboete_memory.extract.sensitive import sensitive_category
from oboete_memory.kinds import BUILT_IN, MAX_EVIDENCE
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Embedder
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import Proposal
from oboete_memory.reading import Reading
from oboete_memory.reasons import explained
from oboete_memory.store import Approved, Discarded

MAX_BYTES = 2 * 2**20  # some 7,000 preferences, which are written in one transaction

_FIELDS = ("key", "value", "evidence", "accepted_at")
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_CLOCK_ERROR = timedelta(days=1)
_TRUTH = {"true": True, "1": True, "false": False, "0": False, "": False}

_Records = Iterator[tuple[str, object]]  # each with its place in the file


class BadExport(Exception):
    """Says where the file is wrong, and how."""


@dataclass(frozen=True)
class Withheld:
    """Left out, without holding up a whole memory.

    It is of a kind that is switched off, or `sensitive` by its meaning alone, which is a guess.
    """

    proposal: Proposal
    reason: str = "sensitive"


def read_export(
    data: bytes,
    now: datetime,
    lang: Lang,
    embedder: Embedder | None = None,
    policy: Policy = DEFAULT,
) -> list[Approved | Withheld]:
    """Each preference, checked as any proposal is. All, or BadExport. This blocks."""
    if len(data) > MAX_BYTES:
        raise BadExport(f"it is larger than {MAX_BYTES // 2**20} MB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadExport("it is not UTF-8 text (a spreadsheet calls that “CSV UTF-8”)") from error
    if not text.strip():  # as a failed export leaves it
        raise BadExport("it is empty")
    read = {"[": _json, "{": _json_lines}.get(text.lstrip()[0], _csv)
    items = []
    for place, record in read(text):
        try:
            items.append(_preference(record, now, lang, embedder, policy))
        except BadExport as error:
            raise BadExport(f"{place}: {error}") from None
    return items


def _json(text: str) -> _Records:
    for number, record in enumerate(_parse(text), 1):
        yield f"item {number}", record


def _json_lines(text: str) -> _Records:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield f"line {number}", _parse(line.rstrip(), number)


def _parse(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise BadExport(f"line {line}: it is not valid JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise BadExport(f"line {first_line}: its JSON is too deep, or a number too long") from error


def _csv(text: str) -> _Records:
    lines = io.StringIO(text, newline="").readlines()
    start, delimiter, names = _heading(lines)
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    place = f"line {start + 1}"
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(names) :]):
                raise BadExport(f"{place}: it has more cells than there are columns")
            if any(cell.strip() for cell in row):
                yield place, dict(zip(names, map(revived, row), strict=False))
            place = f"line {start + rows.line_num + 1}"
    except csv.Error as error:
        raise BadExport(f"{place}: it is not valid CSV ({error})") from error


def _heading(lines: list[str]) -> tuple[int, str, list[str]]:
    """The number of the line that names the columns, what parts them, and the names."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t":  # A spreadsheet chooses by its region.
            names = [_name(cell.strip().strip('"')) for cell in line.split(delimiter)]
            if set(_FIELDS) <= set(names):
                return number, delimiter, names
    raise BadExport(f"it is not JSON, nor CSV with the columns {', '.join(_FIELDS)}")


def _name(field: str) -> str:
    return "_".join(field.lower().split())


def _preference(
    record: object, now: datetime, lang: Lang, embedder: Embedder | None, policy: Policy
) -> Approved | Withheld:
    if not isinstance(record, dict):
        raise BadExport("it is not a JSON object")
    fields = {_name(name): content for name, content in record.items()}
    key, value, evidence, accepted_at = (_text(name, fields.get(name)) for name in _FIELDS)
    key = key.strip().lower()
    at, day = _moment(accepted_at.strip(), now), _day(fields.get("day"))
    if len(evidence.strip()) > MAX_EVIDENCE:  # before a model spends minutes on it
        raise BadExport(explained("evidence_too_long"))
    if key in BUILT_IN and key not in policy.in_use:
        return Withheld(Proposal(key, value, evidence, day), "switched_off")
    item = Item(key=key, value=value, evidence=evidence, sensitive=False)
    reading = Reading(evidence, lang, at.astimezone(), embedder=embedder, policy=policy)
    verdict = check(item, reading, day)
    if isinstance(verdict, Discarded):
        if verdict.reason == "sensitive" and not sensitive_category(evidence):
            return Withheld(Proposal(key, value, evidence, day))
        raise BadExport(explained(verdict.reason, policy))
    if day and not verdict.day:
        raise BadExport("it has a day, which only a plan can have")
    return Approved(verdict, at, _followed_up(fields.get("followed_up")))


def _text(name: str, content: object) -> str:
    if content is None:
        raise BadExport(f"it has no {name}")
    if not isinstance(content, str) or any("\ud800" <= c <= "\udfff" or c == "\0" for c in content):
        raise BadExport(f"its {name} is not text")
    return content


def _moment(text: str, now: datetime) -> datetime:
    """Without a zone, it is local time, as `oboete memory list` shows it."""
    try:
        moment = datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise BadExport(f"write its date, {text[:40]!r}, as 2026-01-31T09:30:00") from error
    if not _EARLIEST <= moment <= now + _CLOCK_ERROR:
        raise BadExport(f"it can't have been accepted on {moment:%Y-%m-%d}")
    return moment


def _day(content: object) -> date | None:
    """The year comes first, since 1/2/2026 is January to some spreadsheets and not to others."""
    if content is None or not (text := _text("day", content).strip()):
        return None
    try:
        return datetime.strptime(text.replace("/", "-"), "%Y-%m-%d").date()
    except ValueError as error:
        raise BadExport(f"write its day, {text[:40]!r}, as 2026-01-31") from error


def _followed_up(content: object) -> bool:
    if (word := "" if content is None else str(content).strip().lower()) not in _TRUTH:
        raise BadExport(f"write its followed_up, {word[:40]!r}, as true or false")
    return _TRUTH[word]
