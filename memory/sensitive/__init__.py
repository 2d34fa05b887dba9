"""Our own detection of what must never be remembered, whatever an extractor says."""

import re
import unicodedata


def sensitive_kind(text: str) -> str | None:
    written = unicodedata.normalize("NFKC", text)
    return "contact" if re.search(r"\w@\w|(\d[ -]?){7}", written) else None
