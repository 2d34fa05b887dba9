"""Comparing text as a person would."""

import unicodedata


def folded(text: str) -> str:
    """Without case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


def letters(text: str) -> str:
    """Without spaces or punctuation either."""
    return "".join(filter(str.isalnum, folded(text)))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def plain(text: str) -> str:
    """In its own case, but with one width, one apostrophe and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
