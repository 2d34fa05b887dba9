"""Turns what is written into what a person would say for it."""

from audio.lang import LANGUAGES


def aloud(text: str, lang: str) -> str:
    """The text for a voice to read. What voices already read well is left as it is."""
    for pattern, spoken in LANGUAGES[lang].readings:
        text = pattern.sub(spoken, text)
    return text
