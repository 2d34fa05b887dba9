"""`python -m bench.talk [PART...]`. Nothing was fitted or tuned on the default cases."""

import argparse
import asyncio
from pathlib import Path

from bench.talk import parts
from bench.talk.calls import keyless
from tests.support.rig import LANGS, print_rows

PARTS = {"cues": parts.cues, "cases": parts.cases, "later": parts.later, "long": parts.long}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--lang", choices=LANGS, action="append")
    parser.add_argument("--listener", action="store_true", help="in English too")
    parser.add_argument("--file", type=Path, action="append", help="other cases for the part")
    given = parser.parse_args()
    for lang in given.lang or LANGS:
        async with keyless(lang, given.listener or lang == "ja") as service:
            for part in given.parts:
                print_rows(await PARTS[part](service, lang, given.file))


asyncio.run(main())
