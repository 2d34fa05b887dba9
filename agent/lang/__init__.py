"""All that the agent knows of a language: one folder here, named by its code.

To add one, add such a folder here, and in audio/lang, memory/oboete_memory/lang and web/page/lang.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import cast

from agent.lang.care import CareWords
from agent.lang.life import LifeWords
from agent.lang.listening import Listening
from agent.lang.matching import Completeness
from agent.lang.talk import TalkWords, Term


@dataclass(frozen=True)
class Greetings:
    """Each pair is (usual, casual)."""

    hello: dict[str, tuple[str, str]]
    by_name: Callable[[str, str], str]  # a hello, with the user's name put into it
    looking_back: Callable[[str], str]  # a plan said back, in the tense for one that is past
    introduction: tuple[str, str]
    about_topic: tuple[str, str]
    on_time: tuple[str, str]
    off_time: tuple[str, str]
    times: dict[str, str]
    sayable: re.Pattern[str]  # a topic that this language's voice can say in a breath


@dataclass(frozen=True)
class Language:
    """Its folder also holds persona.toml."""

    # These three take text in lower case and NFKC.
    ending: Callable[[str], Completeness]
    is_backchannel: Callable[[str], bool]
    leans_back: Callable[[str], bool]  # It needs earlier words, as "and jazz" does.
    join: Callable[[str, str], str]  # the halves of a sentence, with no marks where they meet
    sounds: Callable[[str], list[tuple[str, str]]]  # a text's words, each with how it sounds
    # Matches a text that has an accept phrase's verb, not negated. However the sound scores, that
    # verb is never put into the user's mouth: "share" is not "save".
    says_save: re.Pattern[str]
    greetings: Greetings
    care: CareWords
    listening: Listening
    life: LifeWords
    talk: TalkWords
    terms: Callable[[str], list[Term]]
    apologies: dict[str, str]  # again, later, settings, blocked
    instruction: str  # tells a remote model to speak it
    sample: str  # a plain wish, for `oboete doctor`
    chat_model: str  # in models.lock


@cache
def language(code: str) -> Language:
    return cast(Language, import_module(f"{__name__}.{code}").LANGUAGE)


def folder_of(code: str) -> Path:
    return Path(__file__).parent / code
