"""A memory that keeps only what its user has explicitly approved.

A model may only propose (`extract`). Code checks the proposal. The person decides (`consent`).
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oboete_memory.dialogue import Dialogue, Remark, Turn
    from oboete_memory.extract.extractor import ModelExtractor, PreferenceExtractor
    from oboete_memory.extract.rules.extractor import RuleExtractor
    from oboete_memory.preferences import Candidate, Preference
    from oboete_memory.profile import Profile
    from oboete_memory.scribe import Answer, Scribe
    from oboete_memory.service import Memory
    from oboete_memory.store import StoreError, Unkeepable

__all__ = [
    "Answer", "Candidate", "Dialogue", "Memory", "ModelExtractor", "Preference",
    "PreferenceExtractor", "Profile", "Remark", "RuleExtractor", "Scribe", "StoreError", "Turn",
    "Unkeepable",
]  # fmt: skip

_HOMES = ("preferences", "store", "profile", "service", "dialogue", "scribe", "extract.extractor")


def __getattr__(name: str) -> object:
    """Imported on demand, so that a command that needs only the store starts quickly."""
    for home in (*_HOMES, "extract.rules.extractor") if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
