"""How results are printed."""

import statistics
from collections import Counter
from collections.abc import Sequence

from bench.delay.talk import Turn, median, percentile


def show(label: str, value: str) -> None:
    print(f"  {label:<44} {value}", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def show_turns(label: str, turns: Sequence[Turn]) -> None:
    faults = Counter(turn.fault for turn in turns if turn.fault)
    show(
        label,
        f"median {milliseconds(median(turns))}, "
        f"95th percentile {milliseconds(percentile(turns, 95))}, "
        f"{len(turns) - faults.total()} turns"
        + "".join(f", and {count} {fault.upper()}" for fault, count in faults.items()),
    )
    stages = {
        name: statistics.median(turn.stages[name] for turn in turns if name in turn.stages)
        for name in dict.fromkeys(name for turn in turns for name in turn.stages)
    }
    if stages:
        show("  median stages, ms", ", ".join(f"{name} {ms:.0f}" for name, ms in stages.items()))


def show_ratio(label: str, ratio: float, at_most: float | None = None) -> None:
    target = f"  ({verdict(ratio <= at_most)}: at most {at_most:.2f})" if at_most else ""
    show(label, f"{ratio:.2f} ×{target}")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
