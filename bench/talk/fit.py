"""Fit the head that finds a turn's cue to the cases in `cases/`. It needs the `fit` extra."""

import random
from pathlib import Path

from agent.conversation.sense import CUES, HEAD
from bench.care import fit as care
from bench.fitting import Case, fit_head, read_cases
from oboete_memory.lang import LANGUAGES
from tests.support.rig import loader

_SMALL_TALK = 1200  # of care's harmless cases, in each language


def cases(lang: str) -> list[Case]:
    talk = [case for case in care.cases("user", lang) if case[0] == "none"]
    own = read_cases(Path(__file__).with_name("cases") / f"cues-{lang}.txt")
    return own + random.Random(0).sample(talk, _SMALL_TALK)


if __name__ == "__main__":
    everything = (case for lang in LANGUAGES for case in cases(lang))
    fit_head(HEAD, everything, [[cue] for cue in CUES], loader().embedder(), weight_of_letters=1)
