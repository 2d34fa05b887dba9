"""From what `--chat-model` names to a GGUF file."""

import re
from pathlib import Path

from agent.models.gguf_file import is_gguf
from agent.models.library import Library, ModelError, Progress

_HUB_NAME = re.compile(
    r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(:(?P<quant>[\w.-]+)|/(?P<file>.+\.gguf))?",
    re.ASCII | re.IGNORECASE,
)


def chat_file(library: Library, name: str, progress: Progress = lambda *_: None) -> Path:
    """Downloads the model if it must. This blocks."""
    if file := installed_chat_file(library, name):
        return file
    if pinned := _pinned_name(library, name):
        library.path(pinned, progress)
        return _gguf_in(library, pinned)
    from agent.models.hub import look_up

    pin = look_up(**_hub_name(library, name).groupdict())
    library.adopt(name.lower(), pin)
    library.path(name.lower(), lambda _, done, total: progress(name, done, total))
    return _gguf_in(library, name.lower())


def installed_chat_file(library: Library, name: str) -> Path | None:
    """Needs no network. Raises `ModelError` if the name can't be that of a chat model."""
    if file := _own_file(library, name):
        return file
    known = library_name(library, name)
    return _gguf_in(library, known) if known and library.has(known) else None


def expected_bytes(library: Library, name: str) -> int | None:
    """The size of the GGUF, where that is known without the network."""
    if known := library_name(library, name):
        if library.has(known):
            return sum(file.stat().st_size for file in library.path(known).glob("*.gguf"))
        return library.pin(known).gguf_size
    file = _own_file(library, name)
    return file.stat().st_size if file else None


def library_name(library: Library, name: str) -> str | None:
    """What `Library.repair` takes. None for the user's own file, and for a model never seen."""
    if _own_file(library, name):
        return None
    return _pinned_name(library, name) or (name.lower() if library.knows(name.lower()) else None)


def _chat_models(library: Library) -> list[str]:
    return [*library.names("llama-safetensors"), *library.names("gguf")]


def _pinned_name(library: Library, name: str) -> str | None:
    for pinned in _chat_models(library):
        if name.lower() in (pinned.lower(), library.pin(pinned).repository.lower()):
            return pinned
    return None


def _own_file(library: Library, name: str) -> Path | None:
    """None if the name is that of a model to download."""
    if _pinned_name(library, name):
        return None
    try:
        file = Path(name).expanduser()
        if not file.exists():
            _hub_name(library, name)
            return None
        if file.is_dir():
            raise ModelError(f"{name} is a folder. Give the path of a GGUF file.")
        if file.is_file() and is_gguf(file):
            return file
    except (OSError, RuntimeError) as error:  # the latter for ~nobody
        raise ModelError(f"Can't read {name}: {error}") from error
    raise ModelError(f"{name} is not a GGUF file.")


def _hub_name(library: Library, name: str) -> re.Match[str]:
    match = _HUB_NAME.fullmatch(name)
    # models/mine.gguf is a mistyped path, and nothing that Hugging Face should be told.
    if match and not match["repository"].endswith(".gguf"):
        return match
    raise ModelError(
        f"There is no file {name}. A chat model is the path of a GGUF file, a Hugging Face name "
        f"(owner/repo, owner/repo:QUANT, owner/repo/file.gguf), "
        f"or one of {', '.join(_chat_models(library))}."
    )


def _gguf_in(library: Library, name: str) -> Path:
    """Of a model in several parts, llama.cpp takes the first."""
    if file := min(library.path(name).glob("*.gguf"), default=None):
        return file
    raise ModelError(f"{name} is damaged. {library.fetch_command(name)} repairs it.")
