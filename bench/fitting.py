"""Fits a `Head` to labelled cases. It needs the `fit` extra."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

from oboete_memory.learned.embedder import Embedder, Tensor
from oboete_memory.learned.features import letters, plain
from oboete_memory.learned.head import likeness

_BATCH = 16

Case = tuple[str, str]
"""A label and a text."""


def read_cases(file: Path) -> list[Case]:
    _notice, *lines = file.read_text("utf-8").splitlines()
    return [(label, text) for label, _, text in (line.partition("|") for line in lines)]


def embed(embedder: Embedder, texts: Sequence[str]) -> Tensor:
    return np.vstack([embedder.embed(texts[n : n + _BATCH]) for n in range(0, len(texts), _BATCH)])


def fit_head(
    file: Path,
    cases: Iterable[Case],
    yeses: Sequence[Collection[str]],
    embedder: Embedder,
    weight_of_letters: float = 0.5,
) -> None:
    """`yeses` holds, for each question, the labels whose answer is yes."""
    labels, texts = zip(*sorted(cases, key=lambda case: len(case[1].encode())), strict=True)
    plains = [plain(text) for text in texts]
    meanings, spellings = embed(embedder, plains), letters(plains)
    kernel = likeness(meanings, meanings) + weight_of_letters * (spellings @ spellings.T)

    weights, bias = np.zeros((len(texts), len(yeses)), np.float32), []
    for column, yes in enumerate(yeses):
        machine = SVC(kernel="precomputed", C=3).fit(kernel, np.isin(labels, list(yes)))
        weights[machine.support_, column] = machine.dual_coef_[0]
        bias.append(machine.intercept_[0])

    used = weights.any(axis=1)
    scale = 127 / np.abs(meanings[used]).max(axis=1, keepdims=True)
    np.savez_compressed(
        file,
        examples=np.round(meanings[used] * scale).astype(np.int8),
        by_example=weights[used],
        by_letters=(weight_of_letters * spellings.T @ weights).astype(np.float16),
        bias=bias,
    )
    print(f"{file.name}: {used.sum()} of {len(texts)} examples")
