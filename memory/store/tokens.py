"""User names and sign-in tokens."""

import hashlib
import re
import secrets

from memory.store import UserError


def check_name(name: str) -> None:
    # No colon, which leaves identifiers such as "gateway:alice" free for other callers.
    if not re.fullmatch(r"\w[\w.-]{0,31}", name):
        raise UserError("A name is 1 to 32 letters, digits, dots, dashes or underscores.")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_hash(token: str) -> str:
    """256 random bits cannot be guessed, so the hash needs no salt and no stretching."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
