"""From what memory means to say to its words. Code says it, so that it is true."""

from dataclasses import dataclass

from oboete_memory.facts import Thing, said_back, topic_said_back
from oboete_memory.kinds import KINDS, NAME
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.lang.wording import Script, Wording
from oboete_memory.preferences import Candidate, Preference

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
    return _capitalised(_clause(thing, LANGUAGES[lang].wording))


def render(act: SpeechAct, lang: Lang) -> tuple[str, ...]:
    """The parts to speak, in order."""
    wording = LANGUAGES[lang].wording
    what, phrases = _listed(act.named, wording), wording.phrases
    fields = {
        "what": what,
        "What": _capitalised(what),
        "old": _listed(act.instead_of, wording),
        "more": str(len(act.about) - len(act.named) or ""),
        "count": wording.counts[len(act.about) > 1].format(len(act.about)),
        "scope": wording.scope,
        "accept": phrases.accept[0],
        "reject": phrases.reject[0],
        "erase_all": phrases.erase_all,
        "erase_for_good": phrases.erase_for_good,
    }
    empty = [f"{{{name}}}" for name, text in fields.items() if not text]
    return tuple(
        part.format_map(fields)
        for part in wording.scripts[act.script]
        if not any(field in part for field in empty)
    )


def fixed_parts(lang: Lang) -> tuple[str, ...]:
    """The parts of a confirmation and its answers that never vary: worth synthesising ahead."""
    scripts: tuple[Script, ...] = (*READ_OUTS, "rejected")
    return tuple(dict.fromkeys(part for name in scripts for part in render(SpeechAct(name), lang)))


def _clause(thing: Thing, wording: Wording) -> str:
    kind, value = wording.kinds[thing.key], thing.value
    if kind.choices:
        return kind.choices[value]["says"]
    if KINDS[thing.key].is_clause:
        return kind.says.format(said_back(value, thing.day))
    return kind.says.format(value if thing.key == NAME.key else topic_said_back(value))


def _listed(things: tuple[Candidate | Preference, ...], wording: Wording) -> str:
    items = [wording.item.format(_clause(thing, wording)) for thing in things]
    return _joined(items, *wording.list_joints)


def _joined(items: list[str], comma: str, conjunction: str) -> str:
    return conjunction.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
