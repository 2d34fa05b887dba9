"""A language is one folder here, named by its code. The modules beside them give the shapes."""

import pkgutil
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from oboete_memory.extras import require
from oboete_memory.lang.dates import Dates
from oboete_memory.lang.facts import Facts
from oboete_memory.lang.grammar import Grammar
from oboete_memory.lang.phrasebook import Phrasebook
from oboete_memory.lang.word_lists import Screening
from oboete_memory.lang.wording import Wording


class Language:
    """Each part is loaded at its first use, since `oboete memory` has to start quickly."""

    def __init__(self, code: str) -> None:
        self._code = code

    @cached_property
    def wording(self) -> Wording:
        """What memory says."""
        return Wording.read(Path(__file__).parent / self._code / "wording.toml")

    @cached_property
    def phrasebook(self) -> Phrasebook:
        """What people say to memory."""
        return cast(Phrasebook, self._load("phrasebook"))

    @cached_property
    def grammar(self) -> Grammar:
        """How they state a wish."""
        return cast(Grammar, self._load("grammar"))

    @cached_property
    def screening(self) -> Screening:
        """What must never be kept."""
        return cast(Screening, self._load("screening"))

    @cached_property
    def dates(self) -> Dates:
        """How they name a day."""
        return cast(Dates, self._load("dates"))

    @cached_property
    def facts(self) -> Facts:
        """What their own clause claims, and how to say it back."""
        return cast(Facts, self._load("facts"))

    def _load(self, part: str) -> object:
        return getattr(import_module(f"{__name__}.{self._code}.{part}"), part.upper())


LANGUAGES = {
    each.name: Language(each.name) for each in pkgutil.iter_modules(__path__) if each.ispkg
}


def usable(code: str) -> Language:
    """A language to converse in, which takes the extra of its name, if there is one.

    Its wording, screening, dates and facts need none, since they apply to any text.
    """
    if code not in LANGUAGES:
        raise ValueError(f"`lang` is one of {', '.join(LANGUAGES)}, not {code!r}.")
    require(code, f'lang="{code}"')
    return LANGUAGES[code]


if TYPE_CHECKING:
    Lang = str
else:  # Pydantic and Typer then refuse any other code.
    Lang = Literal[tuple(LANGUAGES)]
