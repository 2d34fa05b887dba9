"""Fits a `Head` to labelled cases. It needs the `fit` extra."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array
from sklearn.svm import SVC, LinearSVC

from oboete_memory.learned.embedder import Embedder, Tensor
from oboete_memory.learned.features import letters, plain
from oboete_memory.learned.head import likeness

_BATCH = 16

Case = tuple[str, str]
"""A label and a text."""


Answers = list[tuple[npt.NDArray[np.intp], npt.NDArray[np.bool_]]]
"""For each question, the cases that answer it, and whether each case is a yes."""


def read_cases(file: Path) -> list[Case]:
    _notice, *lines = file.read_text("utf-8").splitlines()
    return [(label, text) for label, _, text in (line.partition("|") for line in lines)]


def embed(embedder: Embedder, texts: Sequence[str]) -> Tensor:
    return np.vstack([embedder.embed(texts[n : n + _BATCH]) for n in range(0, len(texts), _BATCH)])


def fit_head(
    file: Path,
    cases: Iterable[Case],
    yeses: Sequence[Collection[str]],
    embedder: Embedder | None,
    weight_of_letters: float = 0.5,
    unknown: Sequence[Collection[str]] = (),
) -> None:
    """`yeses` holds, for each question, the labels whose answer is yes, and `unknown` those that
    do not answer it. With no embedder, the head goes by letters alone.
    """
    labels, texts = zip(*sorted(cases, key=lambda case: len(case[1].encode())), strict=True)
    plains = [plain(text) for text in texts]
    spellings = weight_of_letters**0.5 * letters(plains)
    answers = [
        (np.flatnonzero(~np.isin(labels, list(left_out))), np.isin(labels, list(yes)))
        for yes, left_out in zip_longest(yeses, unknown, fillvalue=())
    ]
    if embedder:
        arrays = _by_meaning(embed(embedder, plains), spellings, answers)
    else:
        arrays = _by_letters(spellings, answers)
    arrays["by_letters"] = (weight_of_letters**0.5 * arrays["by_letters"]).astype(np.float16)
    np.savez_compressed(file, **arrays)
    print(f"{file.name}: {len(arrays['examples'])} of {len(texts)} examples kept")


def _by_meaning(meanings: Tensor, spellings: Tensor, answers: Answers) -> dict[str, Any]:
    kernel = likeness(meanings, meanings) + spellings @ spellings.T
    weights, bias = np.zeros((len(kernel), len(answers)), np.float32), []
    for column, (rows, is_yes) in enumerate(answers):
        known = kernel if len(rows) == len(kernel) else kernel[np.ix_(rows, rows)]
        machine = SVC(kernel="precomputed", C=3).fit(known, is_yes[rows])
        weights[rows[machine.support_], column] = machine.dual_coef_[0]
        bias.append(machine.intercept_[0])
    used = weights.any(axis=1)
    scale = 127 / np.abs(meanings[used]).max(axis=1, keepdims=True)
    return {
        "examples": np.round(meanings[used] * scale).astype(np.int8),
        "by_example": weights[used],
        "by_letters": spellings.T @ weights,
        "bias": bias,
    }


def _by_letters(spellings: Tensor, answers: Answers) -> dict[str, Any]:
    sparse = csr_array(spellings)
    machines = [
        LinearSVC(C=2, random_state=0).fit(sparse[rows], is_yes[rows]) for rows, is_yes in answers
    ]
    return {
        "examples": np.zeros((0, 1), np.int8),
        "by_example": np.zeros((0, len(answers)), np.float32),
        "by_letters": np.stack([machine.coef_[0] for machine in machines], axis=1),
        "bias": [machine.intercept_[0] for machine in machines],
    }
