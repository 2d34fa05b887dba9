"""Is a file what it should be? Its SHA-256, and that of a model's whole folder."""

import hashlib
from pathlib import Path


def file_checksum(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def folder_checksum(folder: Path) -> str:
    """That of what `sha256sum *` prints there, so hidden files such as .DS_Store do not count."""
    names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    listing = "".join(f"{file_checksum(folder / name)}  {name}\n" for name in names)
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()
