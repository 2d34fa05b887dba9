import csv
import io
import json
from datetime import UTC, date, datetime

import pytest

from oboete_memory.export import as_record, export
from oboete_memory.export_reader import MAX_BYTES, BadExport, read_export
from oboete_memory.preferences import Preference, Proposal
from oboete_memory.store import Approved

NOW = datetime(2026, 3, 3, 8, 30, 15, 123456, UTC)
ITEMS = [
    Proposal("favorite_topic", "将棋", '将棋, "本当に"\r\n好き\u2028です'),
    Proposal("favorite_topic", "-ology words", "-ology words; I love them"),
    Proposal("favorite_topic", "'80s pop", "'=) '80s pop is the best"),
    Proposal("favorite_topic", "photography", "I love … and photography"),
    Proposal("response_style", "short", "keep it brief"),
    Proposal("plan", "I fly on Friday", "I fly on Friday", date(2026, 2, 27)),
]
SAVED = [Preference("p1", i.key, i.value, i.evidence, "c1", NOW, i.day, bool(i.day)) for i in ITEMS]
HEADING = "key,value,evidence,accepted_at\n"
JAZZ = {
    "key": "favorite_topic",
    "value": "jazz",
    "evidence": "I love jazz",
    "accepted_at": "2026-01-01",
}


def quoting(evidence):
    return [Preference("p1", "favorite_topic", "将棋", evidence, "c1", datetime.now(UTC))]


def csv_row(evidence):
    data = export(quoting(evidence), "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return row


def test_both_formats_keep_the_words():
    words = '将棋, "本当に"\n好き'
    [record] = json.loads(export(quoting(words), "json"))
    for row in (record, csv_row(words)):
        assert (row["value"], row["evidence"]) == ("将棋", words)


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "＝1"])
def test_a_spreadsheet_sees_no_formula(formula):
    assert csv_row(formula)["evidence"] == f"'{formula}"


def saved_again(**dialect):
    sheet = io.StringIO()
    heading, *rows = csv.reader(io.StringIO(export(SAVED, "csv").decode("utf-8-sig"), newline=""))
    table = [["My memory"], [name.title() for name in heading], *rows, [""] * 8]
    csv.writer(sheet, **dialect).writerows([*reversed(row), ""] for row in table)
    return sheet.getvalue().encode()


@pytest.mark.parametrize(
    "data",
    [
        export(SAVED, "json"),
        export(SAVED, "csv"),
        "".join(json.dumps(as_record(p), ensure_ascii=False) + "\r\n" for p in SAVED).encode(),
        saved_again(delimiter=";"),
        saved_again(delimiter="\t", lineterminator="\r"),
    ],
    ids=["json", "csv", "lines", "semicolons", "tabs"],
)
def test_an_export_reads_back_as_it_was(data):
    assert read_export(data, NOW, "en") == [Approved(item, NOW, bool(item.day)) for item in ITEMS]


@pytest.mark.parametrize("data", [export([], "json"), export([], "csv")])
def test_an_export_of_nothing_reads_back_as_nothing(data):
    assert read_export(data, NOW, "en") == []


@pytest.mark.parametrize("day", ["2026/2/1", ""])
def test_a_plan_is_dated_by_a_spreadsheet_or_by_when_it_was_said(day):
    data = f"day,followed_up,{HEADING}{day},TRUE,plan,I fly,I fly tomorrow,2026-01-31 09:30"
    [plan] = read_export(data.encode(), NOW, "en")
    assert (plan.proposal.day, plan.followed_up) == (date(2026, 2, 1), True)


def test_a_row_may_be_typed_by_hand():
    data = f"{HEADING}Response_Style, Short, be brief, 2026-01-31 09:30".encode()
    assert read_export(data, NOW, "en") == [
        Approved(
            Proposal("response_style", "short", "be brief"),
            datetime(2026, 1, 31, 9, 30).astimezone(),
        )
    ]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"evidence": "I love jazz, and I have diabetes"}, "sensitive"),
        ({"key": "password"}, "key is not one of"),
        ({"key": "response_style"}, "wrong for its key"),
        ({"value": "chess"}, "does not occur"),
        ({"value": "<b>", "evidence": "I love <b>"}, "markup"),
        ({"evidence": None}, "no evidence"),
        ({"value": 7}, "not text"),
        ({"evidence": "jazz \ud800"}, "not text"),
        ({"accepted_at": "01/02/2026"}, "01/02/2026"),
        ({"day": "2026-01-02"}, "only a plan"),
        ({"key": "plan"}, "no clear day"),
        ({"key": "plan", "day": "1/2/2026"}, "1/2/2026"),
        ({"key": "plan", "day": 46000}, "not text"),
        ({"followed_up": "perhaps"}, "true or false"),
        ({"accepted_at": "9999-01-01"}, "can't have been"),
    ],
)
def test_a_bad_item_is_named(change, problem):
    with pytest.raises(BadExport, match=f"^item 2: .*{problem}"):
        read_export(json.dumps([JAZZ, JAZZ | change]).encode(), NOW, "en")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (f'{json.dumps(JAZZ)}\n\n{{"key": \n'.encode(), "line 3: .* not valid JSON"),
        (b"", "empty"),
        (b"[7]", "item 1: .* not a JSON object"),
        (b"[" * 100_000, "too deep"),
        (f'{HEADING}\nfavorite_topic,jazz,"I love\njazz'.encode(), "line 3: .* not valid CSV"),
        (
            f"{HEADING}favorite_topic,jazz,Oh,I love jazz,2026-01-01".encode(),
            "line 2: .* more cells",
        ),
        (f"{HEADING}favorite_topic,jazz".encode(), "line 2: .* no evidence"),
        (b"key,value\n", "columns key, value, evidence, accepted_at"),
        (f"{HEADING}将棋".encode("shift_jis"), "CSV UTF-8"),
        (b" " * (MAX_BYTES + 1), "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(data, problem):
    with pytest.raises(BadExport, match=problem):
        read_export(data, NOW, "en")
