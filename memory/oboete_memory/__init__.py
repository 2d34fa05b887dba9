"""A memory that keeps only what its user has explicitly approved.

A model may only propose (`extract`). Code checks the proposal. The person decides (`consent`).
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Answer", "Budget", "Candidate", "Dialogue", "Extraction", "ExtractionError", "Item", "Memory",
    "MissingExtra", "ModelError", "ModelExtractor", "OwnKind", "Phrases", "Policy", "PolicyError",
    "Preference", "PreferenceExtractor", "Profile", "Reading", "Remark", "Retention",
    "RuleExtractor", "Scribe", "SentenceEmbedder", "Snapshot", "StoreError", "Turn", "Unkeepable",
    "Words",
]  # fmt: skip

_HOMES = {
    "dialogue": ("Dialogue", "Remark", "Turn"),
    "extract.extractor": (
        "Extraction",
        "ExtractionError",
        "Item",
        "ModelExtractor",
        "PreferenceExtractor",
    ),
    "extract.rules.extractor": ("RuleExtractor",),
    "extras": ("MissingExtra",),
    "models.embedding": ("SentenceEmbedder",),
    "models.folder": ("ModelError",),
    "policy": ("Budget", "OwnKind", "Phrases", "Policy", "PolicyError", "Retention", "Words"),
    "preferences": ("Candidate", "Preference"),
    "profile": ("Profile",),
    "reading": ("Reading",),
    "scribe": ("Answer", "Scribe"),
    "service": ("Memory",),
    "store": ("Snapshot", "StoreError", "Unkeepable"),
}

if TYPE_CHECKING:
    from oboete_memory.dialogue import Dialogue, Remark, Turn
    from oboete_memory.extract.extractor import (
        Extraction,
        ExtractionError,
        Item,
        ModelExtractor,
        PreferenceExtractor,
    )
    from oboete_memory.extract.rules.extractor import RuleExtractor
    from oboete_memory.extras import MissingExtra
    from oboete_memory.models.embedding import SentenceEmbedder
    from oboete_memory.models.folder import ModelError
    from oboete_memory.policy import Budget, OwnKind, Phrases, Policy, PolicyError, Retention, Words
    from oboete_memory.preferences import Candidate, Preference
    from oboete_memory.profile import Profile
    from oboete_memory.reading import Reading
    from oboete_memory.scribe import Answer, Scribe
    from oboete_memory.service import Memory
    from oboete_memory.store import Snapshot, StoreError, Unkeepable
else:  # A type checker that saw this would take any misspelt name for an object.

    def __getattr__(name: str) -> object:
        """Imported on demand, so that a command that needs only the store starts quickly."""
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
