"""The `oboete` command. Commands import what they need when they run, to keep `--help` quick."""

import io
import sys

import typer

from agent.cli import doctor, explain, memory, models, run, serve, users

app = typer.Typer(
    help="A voice companion that remembers only what you approve. With no command, it serves.",
    epilog="""Examples:

  oboete --lang ja

  oboete run hello.wav --out call.wav

  echo "I love jazz" | oboete explain

  oboete memory list""",
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show variables, and so users' words.
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
)
app.command(epilog="Example: oboete serve --lang ja --port 9000 --no-browser")(serve.serve)
app.command(epilog="Example: oboete run hello.wav barge-in.toml --out call.wav")(run.run)
app.command(epilog='Example: echo "I love jazz" | oboete explain --json')(explain.explain)
app.command(epilog="Example: oboete doctor --lang ja")(doctor.doctor)
app.add_typer(memory.app, name="memory")
app.add_typer(models.app, name="models")
app.add_typer(users.app, name="user")


def main() -> None:
    # Windows gives a pipe or a file its own code page, which may have no Japanese.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "serve")
    app(arguments, prog_name="oboete")
