"""What the judge adds to an ordinary turn. One call takes each clip with it and without it."""

import statistics
from collections.abc import Sequence

from agent.conversation.care.heads import QUESTIONS, Speaker
from agent.settings import Settings
from agent.voice.engines import EngineLoader
from audio.pcm import HEARING_RATE, SPEAKING_RATE, resample
from audio.worker import Worker
from bench.delay.script import FIRST_TOKEN_SECONDS, REPLIES, TOKEN_SECONDS, short_sentences
from oboete_memory.learned import Scores
from tests.support.rig import LANGS, Row, next_event, open_rig

_CLIPS = 16
# The judge starts when recognition ends, and recognition varies by more than the judge costs.
_AFTER_HEARING = ("first_token", "first_clause", "synthesis")


class _Instant:
    def score(self, speaker: Speaker, texts: Sequence[str]) -> list[Scores]:
        return [dict.fromkeys(QUESTIONS[speaker], -1.0) for _ in texts]


async def added() -> list[Row]:
    rows = []
    # The rig's own voice says a text at once the second time, which would decide each pair.
    async with open_rig(engines=EngineLoader(Settings(), Worker())) as rig:
        rig.chat.first_token_delay, rig.chat.token_delay = FIRST_TOKEN_SECONDS, TOKEN_SECONDS
        judge = rig.service.care.judge
        for lang in LANGS:
            async with rig.call(lang) as line:
                real, delays = judge.scorer, []
                for number, clip in enumerate(short_sentences(lang, _CLIPS)):
                    rig.chat.reply = REPLIES[lang][number % len(REPLIES[lang])]
                    pair = {}
                    for judge.scorer in [real, _Instant()][:: 1 if number % 2 else -1]:
                        await line.settle()
                        since = len(line.events)
                        await line.play(resample(clip, SPEAKING_RATE, HEARING_RATE))
                        started = await next_event(line, "reply_started", since)
                        pair[judge.scorer is real] = started.stages
                    more = {
                        stage: pair[True][stage] - pair[False][stage] for stage in _AFTER_HEARING
                    }
                    delays.append((more, sum(pair[False].values())))
                judge.scorer = real
            stages = {
                stage: _typical([more[stage] for more, _ in delays]) for stage in _AFTER_HEARING
            }
            total = _typical([sum(more.values()) for more, _ in delays])
            without = statistics.median(whole for _, whole in delays)
            figure = f"{total:+.0f} ms on {without:.0f} ms ({total / without:+.1%})"
            rows.append(("Added to an ordinary turn", lang, figure))
            rows += [(f"  in {stage}", lang, f"{more:+.0f} ms") for stage, more in stages.items()]
            first = statistics.median(sum(more.values()) for more, _ in delays[1::2])
            rows.append(("  where the turn with the judge came first", lang, f"{first:+.0f} ms"))
    return rows


def _typical(differences: list[float]) -> float:
    """The second turn of a pair differs from the first, so each order has its own median."""
    return (statistics.median(differences[::2]) + statistics.median(differences[1::2])) / 2
