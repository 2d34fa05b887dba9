"""Where the memory file is, without the cost of importing Settings."""

import os
from pathlib import Path

from platformdirs import user_data_path


def memory_file() -> Path:
    return Path(os.environ.get("OBOETE_DB") or user_data_path("oboete") / "memory.sqlite3")
