"""Reading the TOML files that people write: personas and scenarios."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound=BaseModel)


class BadFile(Exception):
    """One sentence that names the file and what is wrong with it."""


def read_toml(path: Path, model: type[Model]) -> Model:
    """Read and validate a file. A model that forbids extra keys gets mistyped ones named."""
    try:
        return model.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadFile(f"{path} is not UTF-8 text: save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadFile(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise BadFile(f"{path}: {'; '.join(map(_explain, error.errors()))}.") from error


def _explain(error: ErrorDetails) -> str:
    key = ".".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    if error["type"] == "extra_forbidden":
        return f"unknown key {key!r}"
    if error["type"] == "missing":
        return f"missing key {key!r}"
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{key}: {message}" if key else message
