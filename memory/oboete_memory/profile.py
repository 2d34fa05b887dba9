"""All that a chat model may know: saved preferences, overlaid with wishes for now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Self

from oboete_memory.facts import without_day
from oboete_memory.kinds import BUILT_IN, CALL_TIME, NAME, PLAN, STYLE, TOPIC, Kind
from oboete_memory.preferences import Preference


@dataclass(frozen=True)
class Profile:
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by key, newest first
    own_kinds: Mapping[str, Kind] = field(default_factory=dict)  # among those

    @classmethod
    def of(cls, saved: Sequence[Preference], styles_for_now: frozenset[str] = frozenset()) -> Self:
        """What is saved under a kind that is not in use is left out."""
        saved = [each for each in saved if each.kind.is_on]
        own = {each.key: each.kind for each in saved if each.kind.is_own}
        by_key = {key: [each for each in saved if each.key == key] for key in BUILT_IN | own}
        del by_key[PLAN.key][PLAN.most_shown :]  # Rewording one takes time, at every turn.
        values = {key: tuple(map(as_told, each)) for key, each in by_key.items()}
        styles = overlaid(frozenset(values[STYLE.key]), styles_for_now)
        return cls(values | {STYLE.key: tuple(sorted(styles))}, dict(sorted(own.items())))

    @property
    def name(self) -> str | None:
        return next(iter(self.values.get(NAME.key, ())), None)

    @property
    def topics(self) -> tuple[str, ...]:
        return self.values.get(TOPIC.key, ())

    @property
    def styles(self) -> frozenset[str]:
        return frozenset(self.values.get(STYLE.key, ()))

    @property
    def call_time(self) -> str | None:
        return next(iter(self.values.get(CALL_TIME.key, ())), None)

    def without(self, saved: Sequence[Preference]) -> Self:
        gone = {(each.key, as_told(each)) for each in saved}
        return replace(
            self,
            values={
                key: tuple(value for value in values if (key, value) not in gone)
                for key, values in self.values.items()
            },
        )

    def instructions(self, now: datetime, said: str = "") -> list[str]:
        """Paragraphs for a system prompt. Of many values, the newest and any just `said`."""
        paragraphs = []
        for key, kind in {**BUILT_IN, **self.own_kinds}.items():
            if values := self.values.get(key):
                older = values[kind.most_shown :]
                named = [each for each in older if each.casefold() in said.casefold()]
                paragraphs.append(kind.instruct([*named[:3], *values][: kind.most_shown], now))
        return paragraphs


def as_told(saved: Preference) -> str:
    """A plan has its date in place of "tomorrow", which was true only on the day it was said."""
    return dated(without_day(saved.value), saved.day) if saved.day else saved.value


def dated(plan: str, day: date) -> str:
    return f"{plan} ({day:%A} {day.day} {day:%B %Y})"


def overlaid(styles: frozenset[str], newer: frozenset[str]) -> frozenset[str]:
    return styles - {rival for style in newer for rival in STYLE.rivals(style)} | newer
