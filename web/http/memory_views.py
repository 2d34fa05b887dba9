"""What is remembered, and what can be, in the words and shapes that a page shows."""

from datetime import datetime

from oboete_memory.consent.wording import describe
from oboete_memory.kinds import MAX_VALUE, Kind
from oboete_memory.lang import Lang
from oboete_memory.policy import Policy
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.service import Snapshot
from oboete_memory.store.admission import contradicted
from web.protocol.api import Choice, KindView, MemoryView, PendingView, SavedView


def kind_views(policy: Policy, lang: Lang) -> list[KindView]:
    return [
        KindView(
            key=key,
            label=_label(kind, lang),
            choices=[
                Choice(
                    value=value,
                    description=describe(Proposal(key, value, value, policy=policy), lang),
                )
                for value in kind.values
            ],
            max_length=MAX_VALUE,
            only_one=kind.only_one,
            is_clause=kind.is_clause,
            is_dated=kind.is_dated,
        )
        for key, kind in policy.in_use.items()
    ]


def _label(kind: Kind, lang: Lang) -> str | None:
    return kind.wordings[lang].label if kind.is_own else None


def memory_view(snapshot: Snapshot, lang: Lang, now: datetime) -> MemoryView:
    return MemoryView(
        pending=[pending_view(each, snapshot, lang, now) for each in snapshot.pending],
        saved=[saved_view(each, lang) for each in snapshot.saved],
        paused=snapshot.paused,
    )


def pending_view(
    candidate: Candidate, snapshot: Snapshot, lang: Lang, now: datetime
) -> PendingView:
    return PendingView(
        candidate_id=candidate.candidate_id,
        key=candidate.key,
        value=candidate.value,
        description=describe(candidate, lang),
        evidence=candidate.evidence,
        day=candidate.day,
        seconds_left=max(0, (candidate.expires_at - now).total_seconds()),
        displaces=[describe(old, lang) for old in contradicted(candidate, snapshot.saved)],
    )


def saved_view(preference: Preference, lang: Lang) -> SavedView:
    return SavedView(
        id=preference.id,
        candidate_id=preference.candidate_id,
        key=preference.key,
        label=_label(preference.kind, lang),
        value=preference.value,
        description=describe(preference, lang),
        evidence=preference.evidence,
        day=preference.day,
        accepted_at=preference.accepted_at,
    )
