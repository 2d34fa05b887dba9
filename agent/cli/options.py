"""The options that are settings. Each defaults to None, which leaves it to Settings."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn

import typer

from oboete_memory.lang import Lang
from oboete_memory.policy import Policy, PolicyError

if TYPE_CHECKING:
    from agent.settings import Settings

Command = Callable[..., None]

_POLICY = "A TOML file of your own kinds of memory, and how they are asked about."


def _policy(given: Policy | str) -> Policy:
    try:
        return given if isinstance(given, Policy) else Policy.load(given)
    except PolicyError as error:
        fail(error)


DbOption = Annotated[
    str | None, typer.Option("--db", help="The memory file, or a postgresql:// URL.")
]
PolicyOption = Annotated[
    Policy,
    typer.Option(
        "--policy",
        envvar="OBOETE_POLICY",
        parser=_policy,
        metavar="FILE",
        show_default=False,
        help=_POLICY,
    ),
]
JsonOption = Annotated[
    bool, typer.Option("--json", envvar="OBOETE_JSON", help="Print JSON Lines and nothing else.")
]

# Each has its type, and its help.
MODELS: dict[str, tuple[Any, str]] = {
    "lang": (Lang, "By default, the system's language."),
    "stt_model": (str, "tiny, base, small, large-v3-turbo, or a CTranslate2 Whisper folder."),
    "models_dir": (Path, "Where models are installed."),
    "chat_model": (str, "The embedded chat model: a GGUF file, or a Hugging Face name."),
}
REPLYING: dict[str, tuple[Any, str]] = {
    "voice": (str, "A voice's name, or the path of a Piper .onnx file."),
    "persona": (Path, "A persona's TOML file."),
    "patience": (float, "Seconds more, up to 3, to wait for a speaker who pauses."),
    "region": (str, "A country's two letters, for helplines where a browser does not tell."),
    "helplines": (Path, "A TOML file of your own crisis and emergency numbers."),
    "chat": (Literal["embedded", "listener", "gemini", "openai"], "What writes the replies."),
}
RUNNING: dict[str, tuple[Any, str]] = {
    "policy": (Path, _POLICY),
    "extractor": (Literal["rules", "model", "gemini", "openai"], "What proposes preferences."),
    "llm_url": (str, "An OpenAI-compatible endpoint, ending in /v1."),
    "llm_model": (str, "The model to ask there."),
    "llm_timeout": (float, "Seconds that a remote model may stall."),
    "device": (Literal["cpu", "cuda"], "Where Whisper runs."),
    "threads": (int, "Threads for the models. By default, the cores."),
}
CALLS = MODELS | REPLYING | RUNNING
SERVER: dict[str, tuple[Any, str]] = {
    "host": (str, "By default 127.0.0.1."),
    "port": (int, "By default 8765."),
    "no_browser": (bool, "Do not open the page."),
    "no_calls": (bool, "Serve the gateway and the memory routes alone, with no speech model."),
    "ice_address": (str, "Offer only this media address."),
    "public_url": (str, "The address that users open."),
    "tls_cert": (Path, "A PEM certificate, for HTTPS."),
    "tls_key": (Path, "Its key."),
    "stun_url": (str, "By default, none is used."),
    "turn_url": (str, "Needs OBOETE_TURN_SECRET."),
    "max_calls": (int, "Calls at once."),
    "max_conversations": (int, "Of other bots, held at once."),
    "max_requests": (int, "Of other bots, a second."),
    "max_replies": (int, "Of the gateway, under way."),
    "max_turns": (int, "Of the memory routes, under way."),
    "server_id": (str, "Among several servers, the name by which the proxy knows this one."),
}


def taking(settings: dict[str, tuple[Any, str]]) -> Callable[[Command], Command]:
    """Give a command these options too. It finds them in its context's `params`."""

    def option(name: str, kind: Any, text: str) -> Parameter:
        flag = typer.Option(f"--{name.replace('_', '-')}", case_sensitive=False, help=text)
        annotation = Annotated[kind | None, flag]
        return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            command(**{name: given[name] for name in given if name not in settings})

        added = (option(name, *each) for name, each in settings.items())
        run.__signature__ = Signature([*signature(command).parameters.values(), *added])  # type: ignore[attr-defined]
        return run

    return decorate


def settings_from(**options: Any) -> "Settings":
    """The environment's settings, under those of the options that were given."""
    from pydantic import ValidationError

    from agent.chat.persona import Persona
    from agent.settings import Settings
    from agent.toml_file import BadFile, read_toml

    given = {k: v for k, v in options.items() if k in Settings.model_fields and v is not None}
    try:
        settings = Settings(**given)
    except PolicyError as error:
        fail(error)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        fail(f"--{name.replace('_', '-')} (OBOETE_{name.upper()}): {problem['msg']}", status=2)
    if settings.persona and "lang" not in settings.model_fields_set:
        try:
            if language := read_toml(settings.persona, Persona).language:
                return Settings(**given, lang=language)
        except BadFile as error:
            fail(error)
    return settings


def printable(text: str) -> str:
    """Text that can't steer the terminal."""
    return "".join(c if c.isprintable() or c == "\u3000" else " " for c in text)


def fail(message: object, status: int = 1) -> NoReturn:
    typer.echo(f"oboete: {message}", err=True)
    raise typer.Exit(status)
