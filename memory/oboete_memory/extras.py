"""The parts of the library that are installed only when asked for."""

from functools import cache
from importlib.util import find_spec

_MODULES = {
    "embedding": (
        "ctranslate2",
        "filelock",
        "huggingface_hub",
        "platformdirs",
        "sentencepiece",
        "tokenizers",
    ),
    "ja": ("sudachidict_core", "sudachipy"),
}


class MissingExtra(ImportError):
    """The message names the extra to install."""


@cache
def is_installed(extra: str) -> bool:
    """True of a name that is no extra, such as "en". Nothing is imported."""
    return all(map(find_spec, _MODULES.get(extra, ())))


def require(extra: str, needed_by: str) -> None:
    if not is_installed(extra):
        raise MissingExtra(
            f'{needed_by} needs the "{extra}" extra. '
            f"Install the library again, as oboete-memory[{extra}]."
        )
