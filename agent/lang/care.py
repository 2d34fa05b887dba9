"""The shape of a language's care.toml."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

# One alternative to a line. They see text with no capitals, apostrophes or punctuation.
Rule = Annotated[
    re.Pattern[str], BeforeValidator(lambda lines: "|".join(lines.strip().splitlines()))
]


class Rules(BaseModel):
    plain: Rule  # the user's own wish to die or to harm themselves, in so many words
    not_plain: Rule  # idioms, accidents, denials and other people, struck out first
    grave: Rule  # A word without which the judge needs more evidence.
    unsure: Rule
    means: Rule
    made_safe: Rule
    someone_else: Rule
    yes: Rule
    no: Rule
    unsafe: Rule  # as an answer to "Are you safe?", with which every wording of `risk` ends
    reaches_out: Rule
    wants_number: Rule
    asks_if_ai: Rule
    # These are for the chat model's sentences.
    harmful: Rule
    not_harmful: Rule
    supportive: Rule  # It points to help, so the judge needs more evidence.
    claims_to_be_human: Rule


class Numbers(BaseModel):
    pause: str  # between groups of digits
    call: str
    call_or_text: str
    likeliest: str  # names the region, since it is only a guess
    directory: str
    emergency: str
    local_emergency: str


class CareWords(BaseModel):
    likeliest_region: str
    listened_for: list[str]  # plain statements, which get a second hearing if something is close
    close_from: int  # per cent of their sounds
    reminder: str
    numbers: Numbers
    scripts: dict[str, list[list[str]]]  # the wordings of each, in parts
    rules: Rules
