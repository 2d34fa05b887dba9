"""What the user types is consent by itself, and passes the same checks as any proposal."""

from oboete_memory.extract.checks import check
from oboete_memory.extract.extractor import Item
from oboete_memory.kinds import KINDS, MAX_VALUE
from oboete_memory.preferences import Candidate, Preference, Proposal
from oboete_memory.reading import Reading
from oboete_memory.store import Discarded, Unkeepable


def checked(key: str, typed: Reading, instead_of: Candidate | Preference | None = None) -> Proposal:
    """The words as their own evidence, or Unkeepable. This blocks."""
    if key not in KINDS:
        raise Unkeepable("unknown_key")
    value = typed.text.strip()
    if not 0 < len(value) <= MAX_VALUE:
        raise Unkeepable("value_not_allowed")
    item = Item(
        key=key,
        value=value.lower() if KINDS[key].choices else value,
        evidence=value,
        sensitive=False,
    )
    verdict = check(item, typed.text)
    if isinstance(verdict, Discarded):
        raise Unkeepable(verdict.reason)
    return verdict
