"""What to say when a platform asks for words and its user has said nothing.

No line is a question. A yes to it would be taken as the answer to care's or memory's last one.
"""

from functools import cache

from pydantic import BaseModel, Field

from agent.lang import folder_of
from agent.toml_file import read_toml
from oboete_memory.lang import Lang


class _Silence(BaseModel):
    lines: list[str] = Field(min_length=1)


def words_for_silence(lang: Lang, earlier_silences: int) -> str:
    lines = _lines(lang)
    return lines[earlier_silences % len(lines)]


@cache
def _lines(lang: Lang) -> list[str]:
    return read_toml(folder_of(lang) / "silence.toml", _Silence).lines
