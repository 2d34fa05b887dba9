"""Whether a checked proposal is news, given what is saved, pending and refused."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import TypeVar

from memory.preferences import Candidate, Key, Preference, Proposal, rivals
from memory.store import Snapshot

MAX_PENDING = 50

_Held = TypeVar("_Held", Candidate, Preference)


def identity(key: Key, value: str) -> tuple[Key, str]:
    """What two wishes share if they differ only in case, width or spacing."""
    return key, "".join(unicodedata.normalize("NFKC", value).casefold().split())


def twin(proposal: Proposal, among: Iterable[_Held]) -> _Held | None:
    wanted = identity(proposal.key, proposal.value)
    return next((held for held in among if identity(held.key, held.value) == wanted), None)


def contradicted(wish: Proposal | Candidate, among: Iterable[_Held]) -> list[_Held]:
    values = rivals(wish.key, wish.value)
    return [held for held in among if held.key == wish.key and held.value in values]


def objection(
    proposal: Proposal, snapshot: Snapshot, refused: Collection[tuple[Key, str]]
) -> str | None:
    """The reason not to make a new candidate, if there is one."""
    if twin(proposal, snapshot.saved):
        return "already_saved"
    if identity(proposal.key, proposal.value) in {identity(*wish) for wish in refused}:
        return "refused_earlier"
    if twin(proposal, snapshot.pending):
        return "already_pending"
    if len(snapshot.pending) >= MAX_PENDING:
        return "too_many_pending"
    return None
