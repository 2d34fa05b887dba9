import csv
import io
import json
from datetime import UTC, datetime

import pytest

from memory.export import export
from memory.preferences import Preference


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
