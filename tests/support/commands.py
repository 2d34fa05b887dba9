"""The `oboete` command, run in this process."""

import json

from typer.testing import CliRunner

from agent.cli import app


def oboete(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


# The defaults' own path, on a small model. No small one speaks Japanese.
KEYLESS = {"en": ("--chat-model", "SmolLM2-135M-Instruct"), "ja": ("--chat", "listener")}
