"""What one `Memory` may keep, for how long, and in which words it asks. docs/policy.md has more.

The store needs a policy and `oboete memory` has to start quickly, so what reads a file or checks
its words is imported only when there is one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from os import PathLike
from pathlib import Path

from oboete_memory.kinds import BUILT_IN, Kind
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.policy.errors import PolicyError, check_among, check_list, check_range
from oboete_memory.policy.own_kinds import OwnKind, Words, kind_of, stray

__all__ = ["DEFAULT", "Budget", "OwnKind", "Phrases", "Policy", "PolicyError", "Retention", "Words"]

LONGEST_EXPIRY = timedelta(days=1)


@dataclass(frozen=True)
class Phrases:
    """The words that decide, in one language. The first of each is read out."""

    accept: Sequence[str] | None = None  # in place of the language's own
    reject: Sequence[str] | None = None  # beside them, since refusing must stay easy


@dataclass(frozen=True)
class Retention:
    """It can only be shortened: whatever opens the store with no policy sweeps by the defaults."""

    event_days: int = 30
    plan_days: int = 7  # after the plan's day

    def __post_init__(self) -> None:
        why = " It can only be shortened, since a command run with no policy keeps no more."
        check_range("retention.event_days", self.event_days, 1, Retention.event_days, why)
        check_range("retention.plan_days", self.plan_days, 0, Retention.plan_days, why)


@dataclass(frozen=True)
class Budget:
    """How often a candidate is read out unasked."""

    turns_for_one_overheard: int = 5
    turns_after_unanswered: int = 2
    at_a_goodbye: int = 2  # candidates

    def __post_init__(self) -> None:
        check_range("budget.turns_for_one_overheard", self.turns_for_one_overheard, 1, 1000)
        check_range("budget.turns_after_unanswered", self.turns_after_unanswered, 0, 1000)
        check_range("budget.at_a_goodbye", self.at_a_goodbye, 0, 5)


@dataclass(frozen=True)
class Policy:
    """Its fields are the keys of a policy file. One that makes no sense raises PolicyError."""

    kinds: Mapping[str, OwnKind] = field(default_factory=dict)
    built_in: Sequence[str] = tuple(BUILT_IN)  # the keys that are on
    expiry_minutes: float = 10  # of a candidate
    retention: Retention = Retention()
    budget: Budget = Budget()
    phrases: Mapping[str, Phrases] = field(default_factory=dict)  # by language

    def __post_init__(self) -> None:
        # In less than half a minute, a candidate could not be read out and answered.
        most = LONGEST_EXPIRY // timedelta(minutes=1)
        check_range("expiry_minutes", self.expiry_minutes, 0.5, most)
        check_list("built_in", self.built_in, may_be_empty=True)
        for key in self.built_in:
            check_among("built_in", key, BUILT_IN)
        if not (self.kinds or self.built_in):
            raise PolicyError("built_in", "with no kind at all, nothing could be kept.")
        if self.kinds or self.phrases:
            from oboete_memory.policy.kind_checks import check_kinds
            from oboete_memory.policy.phrase_checks import check_phrases

            check_kinds(self)
            check_phrases(self)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Policy":
        """Read a TOML file. A PolicyError names the file, and the line or the key."""
        from oboete_memory.policy.file import read_policy

        return read_policy(Path(path))

    @cached_property
    def in_use(self) -> Mapping[str, Kind]:
        """The kinds that can be proposed and saved, by key."""
        own = {key: kind_of(key, each) for key, each in self.kinds.items()}
        return own | {key: kind for key, kind in BUILT_IN.items() if key in self.built_in}

    def kind(self, key: str) -> Kind:
        """Of any key at all, since a store may hold what another policy saved."""
        return self.in_use.get(key) or self._switched_off.get(key) or stray(key)

    @property
    def expiry(self) -> timedelta:
        return timedelta(minutes=self.expiry_minutes)

    def accept_phrases(self, lang: Lang) -> tuple[str, ...]:
        own = self.phrases.get(lang, Phrases()).accept
        return tuple(own or LANGUAGES[lang].wording.phrases.accept)

    def reject_phrases(self, lang: Lang) -> tuple[str, ...]:
        own = self.phrases.get(lang, Phrases()).reject or ()
        return tuple(dict.fromkeys((*own, *LANGUAGES[lang].wording.phrases.reject)))

    @cached_property
    def _switched_off(self) -> Mapping[str, Kind]:
        return {key: replace(kind, is_on=False) for key, kind in BUILT_IN.items()}


DEFAULT = Policy()
