"""Who the companion is, and how it opens a call."""

import re
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from agent.choices import AnyCase
from agent.lang import folder_of, language
from agent.toml_file import read_toml
from oboete_memory.call_times import is_call_time, part_of_day
from oboete_memory.lang import Lang
from oboete_memory.profile import Profile

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class Persona(BaseModel):
    """A persona file. `load_persona` fills what it leaves out from the language's default."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str = Field(default="Oboete", min_length=1, max_length=40)
    manner: str = Field(default="", max_length=600)
    greeting: str = Field(default="", max_length=200)
    voice: str | None = Field(default=None, min_length=1)
    language: AnyCase[Lang] | None = None

    @field_validator("greeting")
    @classmethod
    def _has_known_placeholders(cls, text: str) -> str:
        for name in PLACEHOLDER.findall(text):
            if name not in ("hello", "opener", "name"):
                raise ValueError(f"{{{name}}} is not one of {{hello}}, {{opener}} and {{name}}")
        return text


def load_persona(path: Path | None, lang: Lang) -> Persona:
    """The persona for calls in `lang`. A file written for another language is not used."""
    default = read_toml(folder_of(lang) / "persona.toml", Persona)
    if path is None:
        return default
    own = read_toml(path, Persona)
    if own.language not in (None, lang):
        return default
    return default.model_copy(update=own.model_dump(exclude_unset=True))


def hello(lang: Lang, profile: Profile, now: datetime) -> str:
    words = language(lang).greetings
    plain = words.hello[part_of_day(now)]["casual" in profile.styles]
    return words.by_name(plain, profile.name) if profile.name else plain


def time_name(lang: Lang, call_time: str) -> str:
    return language(lang).greetings.times[call_time]


def sayable_topics(profile: Profile, lang: Lang) -> list[str]:
    """The newest few favourite topics that fit into a spoken sentence of this language."""
    return [
        topic for topic in profile.topics[:50] if language(lang).greetings.sayable.fullmatch(topic)
    ][:5]


def greeting(
    persona: Persona, lang: Lang, profile: Profile, now: datetime, question: str = ""
) -> str:
    """The call's first words. They touch on one saved thing at most, and not always the same.

    A `question` takes the opener's place, or else comes last.
    """
    words = language(lang).greetings
    casual = "casual" in profile.styles
    openers = [words.about_topic[casual].format(topic=t) for t in sayable_topics(profile, lang)]
    if profile.call_time:
        remark = words.on_time if is_call_time(profile.call_time, now) else words.off_time
        openers.append(remark[casual].format(time=time_name(lang, profile.call_time)))
    openers = openers or [words.introduction[casual].format(name=persona.name)]
    values = {
        "hello": hello(lang, profile, now),
        "opener": question or openers[now.minute % len(openers)],
        "name": persona.name,
    }
    text = PLACEHOLDER.sub(lambda match: values[match[1]], persona.greeting)
    return (
        text if question in text else language(lang).listening.script.space.join([text, question])
    )
