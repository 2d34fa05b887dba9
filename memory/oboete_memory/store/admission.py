"""Whether a checked proposal is news, given what is saved, pending and refused."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

from oboete_memory.facts import restates, restates_plan, supersedes
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.store import Snapshot
from oboete_memory.text import folded

MAX_PENDING = 50

Wish = Proposal | Candidate | Preference

_Held = TypeVar("_Held", Candidate, Preference)

_MOST_VERDICTS = 200_000  # some 17 MB
_verdicts: dict[int, bool] = {}  # by hash, so that it holds nobody's words


def fingerprint(key: str, value: str) -> bytes:
    """Recognises a wish, whatever its case, width or spacing, without holding its words."""
    return hashlib.sha256(f"{key}:{_spelling(value)}".encode()).digest()


def twin(wish: Wish, among: Iterable[_Held]) -> _Held | None:
    """What says the same already, in these or like words."""
    return next((held for held in among if _repeats(wish, held)), None)


def contradicted(wish: Wish, among: Iterable[_Held]) -> list[_Held]:
    """All that saving the wish would displace."""
    return [held for held in among if _contradicts(wish, held) and not _repeats(wish, held)]


def objection(proposal: Proposal, snapshot: Snapshot, refused: Collection[bytes]) -> str | None:
    """The reason not to make a new candidate, if there is one."""
    if twin(proposal, snapshot.saved):
        return "already_saved"
    if fingerprint(proposal.key, proposal.value) in refused:
        return "refused_earlier"
    if twin(proposal, snapshot.pending):
        return "already_pending"
    if len(snapshot.pending) >= MAX_PENDING:
        return "too_many_pending"
    return None


class Shelf:
    """Saved preferences, filed so that one that comes back meets only those it could clash with.

    Facts are compared by their spelling alone. What an undo or an import brings back was approved
    as it is, and may well have stood beside a fact that resembles it.
    """

    def __init__(self, saved: Iterable[Preference]) -> None:
        self._by_subject: defaultdict[Hashable, list[Preference]] = defaultdict(list)
        for preference in saved:
            self.add(preference)

    def add(self, preference: Preference) -> None:
        self._by_subject[_subject(preference)].append(preference)

    def objection(self, wish: Wish) -> str | None:
        near = self._by_subject[_subject(wish)]
        if twin(wish, near):
            return "already_saved"
        return "contradicts_saved" if contradicted(wish, near) else None


def _subject(wish: Wish) -> Hashable:
    kind = wish.kind
    if kind.choices or kind.only_one:
        return kind.key
    return frozenset({kind.key, kind.opposite}), _spelling(wish.value), wish.day


def _repeats(wish: Wish, held: Wish) -> bool:
    if (wish.key, wish.day) != (held.key, held.day):
        return False
    if _spelling(wish.value) == _spelling(held.value):
        return True
    in_other_words = restates_plan if wish.day else restates
    return wish.kind.is_clause and in_other_words(wish.value, held.value)


def _contradicts(wish: Wish, held: Wish) -> bool:
    kind = wish.kind
    if held.key != kind.key:
        return held.key == kind.opposite and _spelling(wish.value) == _spelling(held.value)
    if kind.is_clause:
        return _supersedes(wish, held)
    return kind.only_one or held.value in kind.rivals(wish.value)


def _supersedes(new: Wish, old: Wish) -> bool:
    """Each read-out and each card asks again, of every saved fact, and reading them is slow."""
    pair = hash((new.value, new.evidence, new.day, old.value, old.evidence, old.day))
    if (verdict := _verdicts.get(pair)) is None:
        if len(_verdicts) >= _MOST_VERDICTS:
            _verdicts.clear()
        verdict = _verdicts[pair] = supersedes(new, old)
    return verdict


def _spelling(value: str) -> str:
    return "".join(folded(value).split())
