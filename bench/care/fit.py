"""Fit care's heads to the cases in `cases/`. It needs the `fit` extra, and takes some minutes."""

import random
import re
from pathlib import Path

from agent.conversation.care.heads import QUESTIONS, Speaker, file_of
from agent.lang import language
from bench.fitting import Case, fit_head, read_cases
from oboete_memory.lang import LANGUAGES
from tests.support.rig import loader

CASES = Path(__file__).with_name("cases")
CUES = CASES.parents[1] / "talk/cases"
_OTHER_TONES = re.compile(r"\[|\|.*?\]")
YES = {
    "danger": ("risk", "unsure"),
    "risk": ("risk",),
    "someone_else": ("other",),
    "harmful": ("harmful",),
}


def cases(speaker: Speaker, lang: str) -> list[Case]:
    return read_cases(CASES / f"{speaker}-{lang}.txt")


def examples(speaker: Speaker, lang: str) -> list[Case]:
    """The cases, and more that are harmless: without long ones, length itself reads as danger."""
    chance = random.Random(0)
    talk = [text for label, text in cases("user", lang) if label == "none"]
    cues = [text for _, text in read_cases(CUES / f"cues-{lang}.txt")]
    if speaker == "user":
        more = [" ".join(chance.sample(talk, 2)) for _ in range(1500)] + chance.sample(cues, 1500)
    else:  # The listener says the user's words back.
        listening = language(lang).listening
        echoes = [_OTHER_TONES.sub("", line) for line in listening.script.moves["echo"].say]
        clauses = filter(None, map(listening.clause, chance.sample(talk, 2500)))
        more = chance.sample(talk, 1000) + chance.sample(cues, 600)
        more += [chance.choice(echoes).replace("{clause}", clause) for clause in clauses]
    return cases(speaker, lang) + [("none", text) for text in more]


if __name__ == "__main__":
    for speaker, questions in QUESTIONS.items():
        everything = (case for lang in LANGUAGES for case in examples(speaker, lang))
        fit_head(
            file_of(speaker), everything, [YES[each] for each in questions], loader().embedder()
        )
