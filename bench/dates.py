"""Is a plan given the right day, and an unclear one none? `python -m bench.dates`"""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from oboete_memory.dates import day_named
from tests.support.rig import print_rows, share

CASES = Path(__file__).with_name("data") / "dates.txt"


def main() -> None:
    results = defaultdict[str, list[bool]](list)
    for line in CASES.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        lang, clock, text, due = line.split("|")
        found = str(day_named(text, lang, datetime.fromisoformat(clock)) or "unclear")
        results[lang].append(found == due)
        if found != due:
            print(f"WRONG at {clock}: {text} → {found}, not {due}")
    print_rows(
        ("Plans given the right day, or rightly none", lang, share(each))
        for lang, each in results.items()
    )


if __name__ == "__main__":
    main()
