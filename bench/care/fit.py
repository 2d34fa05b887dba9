"""Fit care's heads to the cases in `cases/`. It needs the `fit` extra, and takes some minutes."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

from agent.conversation.care.heads import QUESTIONS, Speaker, file_of, likeness
from agent.models.embedding import Embedder
from agent.models.features import letters, plain
from agent.models.weights import Tensor
from oboete_memory.lang import LANGUAGES
from tests.support.rig import loader

CASES = Path(__file__).with_name("cases")
YES = {
    "danger": ("risk", "unsure"),
    "risk": ("risk",),
    "someone_else": ("other",),
    "harmful": ("harmful",),
}

_WEIGHT_OF_LETTERS = 0.5
_BATCH = 16

Case = tuple[str, str]
"""A label and a text."""


def cases(speaker: Speaker, lang: str) -> list[Case]:
    _notice, *lines = (CASES / f"{speaker}-{lang}.txt").read_text("utf-8").splitlines()
    return [(label, text) for label, _, text in (line.partition("|") for line in lines)]


def examples(speaker: Speaker, lang: str) -> list[Case]:
    """The cases, and more that are harmless: without long ones, length itself reads as danger."""
    chance = random.Random(0)
    talk = [text for label, text in cases("user", lang) if label == "none"]
    if speaker == "user":
        more = [" ".join(chance.sample(talk, 2)) for _ in range(1500)]
    else:
        more = chance.sample(talk, 1000)
    return cases(speaker, lang) + [("none", text) for text in more]


def embed(embedder: Embedder, texts: Sequence[str]) -> Tensor:
    return np.vstack([embedder.embed(texts[n : n + _BATCH]) for n in range(0, len(texts), _BATCH)])


def fit(speaker: Speaker, embedder: Embedder) -> None:
    everything = (case for lang in LANGUAGES for case in examples(speaker, lang))
    labels, texts = zip(*sorted(everything, key=lambda case: len(case[1].encode())), strict=True)
    plains = [plain(text) for text in texts]
    meanings, spellings = embed(embedder, plains), letters(plains)
    kernel = likeness(meanings, meanings) + _WEIGHT_OF_LETTERS * (spellings @ spellings.T)

    weights, bias = np.zeros((len(texts), len(QUESTIONS[speaker])), np.float32), []
    for column, question in enumerate(QUESTIONS[speaker]):
        machine = SVC(kernel="precomputed", C=3).fit(kernel, np.isin(labels, YES[question]))
        weights[machine.support_, column] = machine.dual_coef_[0]
        bias.append(machine.intercept_[0])

    used = weights.any(axis=1)
    scale = 127 / np.abs(meanings[used]).max(axis=1, keepdims=True)
    np.savez_compressed(
        file_of(speaker),
        examples=np.round(meanings[used] * scale).astype(np.int8),
        by_example=weights[used],
        by_letters=(_WEIGHT_OF_LETTERS * spellings.T @ weights).astype(np.float16),
        bias=bias,
    )
    print(f"{file_of(speaker).name}: {used.sum()} of {len(texts)} examples")


if __name__ == "__main__":
    for each in QUESTIONS:
        fit(each, loader().embedder())
