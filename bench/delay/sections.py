"""The measurements of one call at a time."""

import asyncio
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from bench.delay.report import milliseconds, show, show_ratio, show_turns, verdict
from bench.delay.rig import Conversation, Name, Setup, converse, running
from bench.delay.script import (
    FIRST_TOKEN_SECONDS,
    REPLIES,
    Replies,
    monologue,
    seconds,
    sentences,
    short_sentences,
)
from bench.delay.talk import Turn, call, median, percentile

_SILENT_SECONDS = 8
_BESIDE_EARLIER = 12  # turns
_NATURAL_PAUSE = 0.4  # about the longest that a speaker rests at a comma


@dataclass
class Run:
    names: tuple[Name, ...]
    turns: int | None  # None leaves it to each section
    max_calls: int
    earlier: Path | None = None  # a checkout of another version
    compared: dict[str, dict[Name, list[Turn]]] = field(default_factory=dict)  # by Whisper model

    async def reference(self, whisper: str, count: int) -> list[Turn]:
        """Oboete's first English turns, from the comparison if that has been run."""
        turns = self.compared.get(whisper, {}).get("Oboete", [])[:count]
        if len(turns) < count:
            turns = (await converse(Setup(whisper=whisper), short_sentences("en", count))).turns
        show_turns(f"English with {whisper}, for reference", turns)
        return turns


async def base(run: Run) -> None:
    """End of speech to first sound, with Whisper base"""
    ours = await _compare(run, "base", own_at_most=0.22)
    if run.earlier:
        clips = short_sentences("en", run.turns or _BESIDE_EARLIER)
        _show(theirs := await converse(Setup(checkout=run.earlier), clips), "The other version")
        show_ratio("Ratio of peak memory", ours.server.peak_bytes / theirs.server.peak_bytes, 1)


async def small(run: Run) -> None:
    """End of speech to first sound, with Whisper small"""
    await _compare(run, "small", own_at_most=0.17)


async def _compare(run: Run, whisper: str, own_at_most: float) -> Conversation:
    clips = short_sentences("en", run.turns or 30)
    results: list[Conversation] = []
    for name in run.names:
        results.append(result := await converse(Setup(name, whisper=whisper), clips))
        run.compared.setdefault(whisper, {})[name] = result.turns
        _show(result, name)
    if len(results) == 2:
        ours, theirs = results
        own = [median(each.turns) - FIRST_TOKEN_SECONDS for each in results]
        tails = percentile(ours.turns, 95), percentile(theirs.turns, 95)
        show_ratio("Ratio of medians", median(ours.turns) / median(theirs.turns))
        show_ratio("Ratio of own delays", own[0] / own[1], own_at_most)
        show_ratio("Ratio of 95th percentiles", tails[0] / tails[1])
        show_ratio("Ratio of CPU times", ours.cpu_seconds / theirs.cpu_seconds, 1)
    return results[0]


def _show(result: Conversation, name: str) -> None:
    show_turns(name, result.turns)
    show("  CPU time", f"{result.cpu_seconds:.1f} s")
    show("  peak memory", f"{result.server.peak_bytes / 1e6:,.0f} MB")
    show("  launch to ready", f"{result.server.launch_seconds:.1f} s")


async def launch(run: Run) -> None:
    """Launch to ready with Whisper base, in turn, with the files in the page cache"""
    times: dict[Name, list[float]] = {name: [] for name in run.names}
    for _ in range(1 + (run.turns or 5)):
        for name in run.names:
            async with running(Setup(name), Replies(REPLIES["en"])) as server:
                times[name].append(server.launch_seconds)
    medians = [statistics.median(each[1:]) for each in times.values()]
    for name, middle in zip(times, medians, strict=True):
        show(name, f"median {milliseconds(middle)}")
    if len(medians) == 2:
        show_ratio("Ratio of medians", medians[0] / medians[1], 1)


async def japanese(run: Run) -> None:
    """Japanese with its defaults, against English with Whisper small"""
    count = run.turns or 8
    english = await run.reference("small", count)
    result = await converse(Setup(lang="ja", whisper=None), short_sentences("ja", count))
    show_turns("Japanese", result.turns)
    show_ratio("Ratio of medians", median(result.turns) / median(english), 1.15)


async def barge_in(run: Run) -> None:
    """CPU use of a silent call, then start of a barge-in to last sound"""
    clips = short_sentences("en", (run.turns or 6) + 1)
    medians = []
    for name in run.names:
        replies = Replies(REPLIES["stories"])
        async with running(Setup(name), replies) as server, call(server, replies) as talker:
            before = server.cpu_seconds()
            await asyncio.sleep(_SILENT_SECONDS)
            idle = (server.cpu_seconds() - before) / _SILENT_SECONDS
            show(f"{name}, silent call", f"{idle:.1%} of a core")
            overruns = await talker.barge_in(clips)
        medians.append(statistics.median(overruns))
        show(
            f"{name}, barge-in",
            f"median {milliseconds(medians[-1])}, longest {milliseconds(max(overruns))}, "
            f"{len(overruns)} times",
        )
    if len(medians) == 2:
        show_ratio("Ratio of medians", medians[0] / medians[1], 0.35)


async def long(run: Run) -> None:
    """A 30 s utterance, against the 3 s sentence that it ends with"""
    endings = sorted(sentences("en"), key=lambda clip: abs(seconds(clip) - 3))[: run.turns or 2]
    # Two calls, so that both lengths get the same replies.
    brief = (await converse(Setup(), endings)).turns
    lengthy = (await converse(Setup(), [monologue(clip, 30) for clip in endings])).turns
    show_turns("3 s", brief)
    show_turns("30 s", lengthy)
    show_ratio("Ratio of medians", median(lengthy) / median(brief), 1.5)


async def memory(run: Run) -> None:
    """A slow extractor and a full memory, against neither"""
    count = run.turns or 8
    plain = await run.reference("base", count)
    for label, setup in (
        ("An extractor that takes 5 s", Setup(extraction_seconds=5)),
        ("1,000 saved preferences", Setup(saved_preferences=1000)),
    ):
        result = await converse(setup, short_sentences("en", count))
        show_turns(label, result.turns)
        show_ratio("Ratio of medians", median(result.turns) / median(plain), 1.05)


async def keyless(run: Run) -> None:
    """The embedded chat model, late in a conversation against early"""
    last = max(run.turns or 60, 3)
    # Turn 1 is the warm-up. The last turns say again what the first ones said.
    window = min(6, (last - 1) // 2)
    clips = short_sentences("en", last - 1 - window)
    result = await converse(Setup(keyless=True), clips + clips[:window])
    turns = result.turns
    early, late = turns[:window], turns[-window:]
    show_turns(f"Turns 2 to {1 + window}", early)
    show_turns(f"Turns {last - window + 1} to {last}", late)
    show_ratio("Ratio of medians", median(late) / median(early), 1.15)
    show_turns("All turns", turns)
    gap = max(turn.gap for turn in turns)
    target = f"{verdict(gap <= _NATURAL_PAUSE)}: at most {milliseconds(_NATURAL_PAUSE)}"
    show("Longest silence inside a sentence", f"{milliseconds(gap)}  ({target})")
    show("Peak memory", f"{result.server.peak_bytes / 1e6:,.0f} MB")
    show("Launch to ready", f"{result.server.launch_seconds:.1f} s")
    if run.earlier:
        same = clips[:_BESIDE_EARLIER]
        theirs = (await converse(Setup(keyless=True, checkout=run.earlier), same)).turns
        show_turns(f"The first {len(same)}", turns[: len(same)])
        show_turns("The same, with the other version", theirs)
        show_ratio("Ratio of medians", median(turns[: len(same)]) / median(theirs), 1.1)
