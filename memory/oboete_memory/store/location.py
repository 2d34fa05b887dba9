"""Where memory is kept: in a file, or in a PostgreSQL database."""

import re
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

# A scheme, even in quotes or after "jdbc:" (Path() drops the second slash), or libpq's keywords.
_ADDRESS = re.compile(
    r"\W*(?:[a-z][a-z0-9+]+:)+/|(?:.*\s|\W*)(?:host|dbname|user|password)\s*=", re.IGNORECASE
)
# With "@" allowed in one place only, no part of a password can pass for a host or a database.
_POSTGRESQL = re.compile(
    r"(?P<scheme>postgres(?:ql)?://)"
    r"(?:(?P<user>[^:@/?#]*)(?::[^@/?#]*)?@)?"
    r"(?P<place>(?:(?:\[[\w:.%]+\]|[\w.%-]*)(?::\d+)?(?:,|(?=[/?]|$)))+(?:/[^@?#\s]*)?)"
    r"(?:\?[^@#]*)?",
    re.IGNORECASE,
)

MALFORMED_URL = (
    "A database's URL is like postgresql://user:password@host:5432/name. In a user or a password,"
    " write @ / ? # as %40 %2F %3F %23."
)


@dataclass(frozen=True, repr=False)
class Url:
    """It prints without its password, and without the query, which may hold one."""

    secret: str

    @property
    def is_postgresql(self) -> bool:
        return bool(_POSTGRESQL.fullmatch(self.secret))

    def __repr__(self) -> str:
        if not (parts := _POSTGRESQL.fullmatch(self.secret)):
            return "The database's URL"
        user = f"{parts['user']}@" if parts["user"] else ""
        return parts["scheme"] + user + parts["place"]


Location = Path | Url


def locate(place: str | PathLike[str] | Url) -> Location:
    """Whatever looks like a URL is one, so that a mistyped one never becomes a file's name."""
    if isinstance(place, Url):
        return place
    return Url(fspath(place).strip()) if _ADDRESS.match(fspath(place)) else Path(place)
