"""Reading a policy from TOML. Its tables are the classes in this package, key for field."""

import json
import tomllib
from dataclasses import fields
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from oboete_memory.lang import LANGUAGES
from oboete_memory.policy import Budget, OwnKind, Phrases, Policy, Retention, Words
from oboete_memory.policy.errors import PolicyError, closest

LONGEST = 250_000  # characters

_TABLES = {
    "": Policy,
    "kinds.KEY": OwnKind,
    "kinds.KEY.wording.LANG": Words,
    "phrases.LANG": Phrases,
    "retention": Retention,
    "budget": Budget,
}
_KEYS = {table: [each.name for each in fields(shape)] for table, shape in _TABLES.items()}
_EXPECTED = {
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "int_type": "a whole number, with no quotes",
    "float_type": "a number, with no quotes",
    "list_type": "a list in [brackets]",
    "dict_type": "a table",
    "dataclass_type": "a table",
}


def read_policy(path: Path) -> Policy:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST + 1)
        if len(text) > LONGEST:
            raise PolicyError(str(path), f"it is over {LONGEST:,} characters.")
        tables = tomllib.loads(text)
    except OSError as error:
        raise PolicyError(str(path), f"it can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise PolicyError(str(path), "it is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise PolicyError(str(path), f"it is not valid TOML: {error}.") from None
    try:
        # Only from JSON does strict mode take a table for a dataclass.
        as_json = json.dumps(tables, default=lambda date: None)
        return TypeAdapter(Policy).validate_json(as_json, strict=True, extra="forbid")
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the cause.
        first = min(error.errors(), key=lambda each: each["type"] == "missing")
        raise PolicyError(str(path), _explained(first)) from None
    except PolicyError as error:
        raise PolicyError(str(path), str(error)) from None


def _explained(error: ErrorDetails) -> str:
    place = [part for part in error["loc"] if isinstance(part, str)]
    if error["type"] == "missing":
        problem = "it is missing."
    elif error["type"] == "unexpected_keyword_argument":
        problem = f"there is no such key. {_hint(place)}"
    elif error["type"] == "dataclass_type" and len(place) > 1 and (home := _home(place[-1])):
        problem = (
            f"it is out of place. {home}"  # It stands where a kind's key or a language should.
        )
    else:
        subject = "each entry" if len(place) < len(error["loc"]) else "it"
        expected = _EXPECTED.get(error["type"])
        problem = f"{subject} must be {expected}." if expected else f"{error['msg']}."
    return f"{'.'.join(place)}: {problem}"


def _hint(place: list[str]) -> str:
    *path, key = place
    here = next(table for table in _TABLES if table.split(".")[::2] == (path[::2] or [""]))
    # A table's name is more likely misspelt here than misplaced: "phrases" for "phrasings".
    meant, home = closest(key, _KEYS[here]), _home(key)
    if meant and (not home or key in (table.partition(".")[0] for table in _TABLES)):
        return f"Did you mean {meant!r}?"
    return home or f"The keys here are {', '.join(_KEYS[here])}."


def _home(key: str) -> str | None:
    if key in _KEYS[""]:
        return "It belongs at the top of the file, before any [table]."
    if key in LANGUAGES:
        return "A language's words belong under [kinds.KEY.wording.LANG] or [phrases.LANG]."
    return next((f"It belongs under [{name}]." for name in _KEYS if key in _KEYS[name]), None)
