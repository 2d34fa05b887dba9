"""Whether a kind of one's own can be told apart, read out, and kept at all."""

import re
from collections.abc import Iterable, Sequence

from oboete_memory.extract.sensitive import sensitive_category
from oboete_memory.kinds import BUILT_IN
from oboete_memory.lang import LANGUAGES
from oboete_memory.policy import OwnKind, Policy, Words
from oboete_memory.policy.errors import PolicyError, check_among, check_list, check_words
from oboete_memory.text import letters

MOST_KINDS = 50
LONGEST_PROSE = 500  # characters, of a description or a prompt

_KEY = re.compile("[a-z][a-z0-9_]{0,39}")


def check_kinds(policy: Policy) -> None:
    if len(policy.kinds) > MOST_KINDS:
        raise PolicyError("kinds", f"there may be {MOST_KINDS} of them.")
    for key, own in policy.kinds.items():
        _check_kind(key, own)
    for lang in LANGUAGES:
        wordings = {key: policy.in_use[key].wordings[lang] for key in policy.kinds}
        _check_distinct("kinds", {key: each.names for key, each in wordings.items()}.items())
        for key, wording in wordings.items():
            _check_distinct(f"kinds.{key}", wording.cues.items())


def _check_kind(key: str, own: OwnKind) -> None:
    where = f"kinds.{key}"
    if not _KEY.fullmatch(key):
        raise PolicyError(
            where, "a key is up to 40 small letters, digits and _, such as coffee_order."
        )
    if key in BUILT_IN:
        raise PolicyError(where, "a built-in kind has this key. Choose another.")
    _check_harmless(where, key)
    if not letters(own.description):
        raise PolicyError(f"{where}.description", "it is empty. Say what the kind holds.")
    for name, prose in ("description", own.description), ("prompt", own.prompt):
        if len(prose) > LONGEST_PROSE:
            raise PolicyError(f"{where}.{name}", f"it may have {LONGEST_PROSE} characters.")
    if own.values is not None:
        check_list(f"{where}.values", own.values)
        _check_spoken(f"{where}.values", own.values)
        _check_distinct(f"{where}.values", ((value, [value]) for value in own.values))
    for lang, words in own.wording.items():
        check_among(f"{where}.wording", lang, LANGUAGES)
        _check_words(f"{where}.wording.{lang}", words, own.values)


def _check_words(where: str, words: Words, values: Sequence[str] | None) -> None:
    check_list(f"{where}.other_names", words.other_names, may_be_empty=True)
    _check_spoken(f"{where}.other_names", words.other_names)
    if words.name is not None:
        _check_spoken(f"{where}.name", [words.name])
    if words.says is not None:  # One consents only to what one has heard.
        _check_slot(f"{where}.says", words.says)
    check_list(f"{where}.phrasings", words.phrasings, may_be_empty=True)
    for phrasing in words.phrasings:
        _check_slot(f"{where}.phrasings", phrasing)
    for name, by_value in ("values", words.values), ("cues", words.cues):
        for value in by_value:
            if not values:
                raise PolicyError(f"{where}.{name}", "the kind has no list of values.")
            check_among(f"{where}.{name}", value, values)
    _check_spoken(f"{where}.values", words.values.values())
    for value, cues in words.cues.items():
        check_list(f"{where}.cues.{value}", cues)
        _check_spoken(f"{where}.cues.{value}", cues)


def _check_slot(where: str, template: str) -> None:
    if re.findall(r"\{\}|[{}]", template) != ["{}"] or not letters(template):
        raise PolicyError(where, f"{template!r} needs some words, and one {{}} for the value.")
    _check_spoken(where, [template.replace("{}", "…").strip()])


def _check_spoken(where: str, texts: Iterable[str]) -> None:
    for text in texts:
        check_words(where, text)
        _check_harmless(where, text)


def _check_harmless(where: str, text: str) -> None:
    """The checks on a turn read the user's words, and a closed value need not be among those."""
    if category := sensitive_category(text.replace("_", " ")):
        problem = f"{text!r} touches a sensitive subject ({category}), which is never kept."
        raise PolicyError(where, problem)


def _check_distinct(where: str, spellings: Iterable[tuple[str, Sequence[str]]]) -> None:
    owners: dict[str, str] = {}
    for owner, texts in spellings:
        own = {letters(text): text for text in texts}
        if shared := sorted(own.keys() & owners.keys()):
            both = f"{owners[shared[0]]!r} and {owner!r}"
            raise PolicyError(where, f"{both} are both called {own[shared[0]]!r}.")
        owners |= dict.fromkeys(own, owner)
