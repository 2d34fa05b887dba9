from datetime import datetime
from pathlib import Path

import pytest

from oboete_memory.dates import day_named


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_words_name_their_day_or_none(lang):
    due, found = {}, {}
    cases = Path(__file__).with_name("lang") / lang / "days.txt"
    for line in cases.read_text("utf-8").splitlines()[1:]:
        if line.startswith("@"):
            now = datetime.fromisoformat(line.split()[1])
        else:
            day, text = line.split("|")
            due[text, now], found[text, now] = day, str(day_named(text, lang, now) or "-")
    assert found == due


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "on 99/99"),
        ("en", "9999-99-99, March 999"),
        ("en", "ſunday, FRİDAY, the fırst of Aprıl, the ٣rd"),
        ("ja", "九九九九日後の十三月末"),
        ("ja", "〇月〇日、第九十九月曜"),
    ],
)
def test_nonsense_names_no_day(lang, text):
    assert day_named(text, lang, datetime(2027, 1, 6).astimezone()) is None
