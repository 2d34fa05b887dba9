"""Where memory is, without the cost of importing Settings."""

import os

from platformdirs import user_data_path

from oboete_memory.store.location import Location, locate


def memory_location(given: str | None = None) -> Location:
    place = given or os.environ.get("OBOETE_DB")
    return locate(place or user_data_path("oboete") / "memory.sqlite3")
