"""Fit the listener's head to the cases in `cases/`. It needs the `fit` extra.

With `--hold-out` it fits on four fifths of them, scores on the rest, and writes nothing.
"""

import argparse
import random
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from agent.chat.listener.kinds import FAMILY_OF, HEAD, features, verdict
from agent.lang import language
from bench.fitting import embed
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.learned.embedder import Embedder
from oboete_memory.learned.features import plain
from tests.support.rig import loader

CASES = Path(__file__).with_name("cases")

_BARE = ("nod", "report", "story", "wonder")  # After a plain report, these no longer set the kind.
_SLACK = 20  # scikit-learn's C
_FAINT = 0.06  # A weight below this changes no verdict, and the file is far smaller without it.


class Case(NamedTuple):
    kind: str
    text: str
    lang: Lang

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.text.encode()) % 5 == 0


def cases(lang: Lang) -> list[Case]:
    _notice, *lines = (CASES / f"{lang}.txt").read_text("utf-8").splitlines()
    return [Case(kind, text, lang) for kind, _, text in (line.partition("|") for line in lines)]


def examples(written: Sequence[Case], lang: Lang) -> list[Case]:
    """Each case as written, and as speech has it: with no question mark, or after other words."""
    lead_ins = [case.text for case in written if case.kind == "lead_in"]
    reports = [case.text for case in written if case.kind == "report"]
    found = []
    for case in (case for case in written if case.kind != "lead_in"):
        chance = random.Random(case.text)
        after_a_report = case.kind not in _BARE and chance.random() < 0.25
        before = chance.choice(reports if after_a_report else lead_ins)
        found += [case, Case(case.kind, f"{before} {case.text.rstrip('?')}", lang)]
        if case.text.endswith("?"):
            found.append(case._replace(text=case.text.rstrip("?")))
    return found


def matrix(some: Sequence[Case], embedder: Embedder) -> sparse.csr_array:
    plains = [plain(case.text) for case in some]
    distinct = sorted(set(plains), key=lambda text: (len(text.encode()), text))
    meaning = dict(zip(distinct, embed(embedder, distinct), strict=True))
    rows = (
        features(
            [text], meaning[text][None], [language(case.lang).listening.is_question(case.text)]
        )
        for case, text in zip(some, plains, strict=True)
    )
    return sparse.vstack([sparse.csr_array(row) for row in rows], format="csr")


def fit(written: Sequence[Case], embedder: Embedder) -> LogisticRegression:
    some = [
        example
        for lang in LANGUAGES
        for example in examples([case for case in written if case.lang == lang], lang)
    ]
    # Halfway to balanced, or plain reports, being most of the cases, would swallow the rest.
    counts = Counter(case.kind for case in some)
    weights = {kind: (len(some) / len(counts) / count) ** 0.5 for kind, count in counts.items()}
    model = LogisticRegression(C=_SLACK, tol=1e-3, class_weight=weights)
    return model.fit(matrix(some, embedder), [case.kind for case in some])


def save(model: LogisticRegression) -> None:
    weights = np.where(np.abs(model.coef_) < _FAINT, 0, model.coef_).T
    scales = np.abs(weights).max(axis=0) / 127
    np.savez_compressed(
        HEAD,
        kinds=model.classes_,
        weights=np.round(weights / scales).astype(np.int8),
        scales=scales.astype(np.float32),
        bias=model.intercept_.astype(np.float32),
    )
    print(f"{HEAD.name}: {HEAD.stat().st_size // 1024} kB")


def score(model: LogisticRegression, unseen: Sequence[Case], embedder: Embedder) -> None:
    outcomes: dict[Lang, Counter[str]] = {lang: Counter() for lang in LANGUAGES}
    for case, row in zip(unseen, model.predict_proba(matrix(unseen, embedder)), strict=True):
        is_question = language(case.lang).listening.is_question(case.text)
        found = verdict(dict(zip(model.classes_, row, strict=True)), is_question)
        is_general = found in (FAMILY_OF[case.kind], "report", "question")
        outcome = "right" if found == case.kind else "general" if is_general else "another kind"
        outcomes[case.lang][outcome] += 1
    for lang, counts in outcomes.items():
        shares = (f"{name} {count / counts.total():.0%}" for name, count in counts.most_common())
        print(f"{lang}, {counts.total()} cases: {', '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", action="store_true")
    hold_out = parser.parse_args().hold_out
    embedder = loader().embedder()
    written = [case for lang in LANGUAGES for case in cases(lang)]
    if hold_out:
        model = fit([case for case in written if not case.is_held_out], embedder)
        score(model, [c for c in written if c.is_held_out and c.kind != "lead_in"], embedder)
    else:
        save(fit(written, embedder))


if __name__ == "__main__":
    main()
