"""From what memory means to say to its words. Code says it, so that it is true."""

from dataclasses import dataclass

from oboete_memory.facts import Thing, said_back, topic_said_back
from oboete_memory.kinds import BUILT_IN, NAME
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.wording import Script, Wording
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.text import capitalised

READ_OUTS: tuple[Script, ...] = ("offer", "offer_briefly", "hint", "ask_again", "once_more")

LONGEST_LIST = 5
"""Nobody can follow more preferences than this by ear. The rest are counted."""


@dataclass(frozen=True)
class SpeechAct:
    """What to say, in no language yet."""

    script: Script
    about: tuple[Candidate | Preference, ...] = ()
    instead_of: tuple[Preference, ...] = ()

    @property
    def named(self) -> tuple[Candidate | Preference, ...]:
        return self.about if len(self.about) <= LONGEST_LIST else self.about[: LONGEST_LIST - 1]


def describe(thing: Thing, lang: Lang) -> str:
    """A preference in plain words: "You like jazz"."""
    return capitalised(_clause(thing, LANGUAGES[lang].wording))


def render(act: SpeechAct, lang: Lang, policy: Policy = DEFAULT) -> tuple[str, ...]:
    """The parts to speak, in order."""
    wording = LANGUAGES[lang].wording
    what, phrases = _listed(act.named, wording), wording.phrases
    fields = {
        "what": what,
        "What": capitalised(what),
        "old": _listed(act.instead_of, wording),
        "more": str(len(act.about) - len(act.named) or ""),
        "count": wording.counts[len(act.about) > 1].format(len(act.about)),
        "scope": _scope(policy, wording),
        "accept": policy.accept_phrases(lang)[0],
        "reject": policy.reject_phrases(lang)[0],
        "erase_all": phrases.erase_all,
        "erase_for_good": phrases.erase_for_good,
    }
    empty = [f"{{{name}}}" for name, text in fields.items() if not text]
    return tuple(
        part.format_map(fields)
        for part in wording.scripts[act.script]
        if not any(field in part for field in empty)
    )


def fixed_parts(lang: Lang, policy: Policy = DEFAULT) -> tuple[str, ...]:
    """The parts of a confirmation and its answers that never vary: worth synthesising ahead."""
    scripts: tuple[Script, ...] = (*READ_OUTS, "rejected")
    parts = (part for name in scripts for part in render(SpeechAct(name), lang, policy))
    return tuple(dict.fromkeys(parts))


def _scope(policy: Policy, wording: Wording) -> str:
    """All of the built-in kinds have a summary, which counts as one."""
    has_all = policy.in_use.keys() >= BUILT_IN.keys()
    kinds = [kind for kind in policy.in_use.values() if kind.is_own or not has_all]
    named = [*(wording.of(kind).scope for kind in kinds), *[wording.scope] * has_all]
    comma, conjunction = wording.list_joints
    return _joined(named[:LONGEST_LIST], comma, comma if has_all else conjunction)


def _clause(thing: Thing, wording: Wording) -> str:
    kind, value = wording.of(thing.kind), thing.value
    if value in kind.choices:
        return kind.choices[value]["says"]
    if thing.kind.is_clause:
        return kind.says.format(said_back(value, thing.day))
    return kind.says.format(value if thing.key == NAME.key else topic_said_back(value))


def _listed(things: tuple[Candidate | Preference, ...], wording: Wording) -> str:
    items = [wording.item.format(_clause(thing, wording)) for thing in things]
    return _joined(items, *wording.list_joints)


def _joined(items: list[str], comma: str, conjunction: str) -> str:
    return conjunction.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))
