"""Time Oboete and Pipecat from outside, with the same models, clips and stand-in chat model."""

import argparse
import asyncio
import os
import sys
import time
import traceback
from pathlib import Path

import aioice.ice

from bench.delay import chart, load, sections
from bench.delay.servers import ROOT
from tests.support.data import DATA

SECTIONS = {
    "base": sections.base,
    "small": sections.small,
    "launch": sections.launch,
    "barge-in": sections.barge_in,
    "japanese": sections.japanese,
    "long": sections.long,
    "memory": sections.memory,
    "capacity": load.capacity,
    "overload": load.overload,
    "keyless": sections.keyless,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.delay", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--turns", type=_positive, help="in place of each section's own number")
    parser.add_argument("--no-pipecat", action="store_true", help="measure Oboete alone")
    parser.add_argument("--max-calls", type=_positive, default=3, help="the limit to overload")
    parser.add_argument("--chart", type=Path, default=ROOT / "docs/images/delay.svg")
    parser.add_argument(
        "--beside", type=Path, help="a checkout to compare `base` and `keyless` with"
    )
    options = parser.parse_args()
    if not DATA.exists():
        parser.error("the recordings in ../shared/data are needed")

    # aioice skips loopback, and the caller is to use nothing else.
    aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: ["127.0.0.1"]
    run = sections.Run(
        ("Oboete",) if options.no_pipecat else ("Oboete", "Pipecat"),
        options.turns,
        options.max_calls,
        options.beside,
    )
    failed = False
    for name in options.only:
        print(f"{name}: {SECTIONS[name].__doc__}", flush=True)
        started = time.monotonic()
        try:
            asyncio.run(_measure(name, run, options.chart))
        except Exception:  # The sections that remain are still worth their minutes.
            traceback.print_exc()
            failed = True
        print(f"  ({time.monotonic() - started:.0f} s)\n", flush=True)
    return int(failed)


async def _measure(name: str, run: sections.Run, picture: Path) -> None:
    await SECTIONS[name](run)
    if "Pipecat" in run.compared.get(name, {}):
        picture.parent.mkdir(parents=True, exist_ok=True)
        picture.write_text(chart.draw(run.compared, os.cpu_count() or 1), "utf-8")


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
