"""A toy Latin. What the test does not need is borrowed from English."""

from dataclasses import replace

from agent.lang import language

LANGUAGE = replace(
    language("en"),
    ending=lambda text: "unfinished" if text.endswith((" et", " sed")) else "finished",
    is_backchannel=lambda text: text.strip(".") == "ita",
    instruction="Always speak Latin.",
)
