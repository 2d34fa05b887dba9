"""うん is yes and ううん is no. Whisper writes both alike, but their tunes differ."""

from collections.abc import Sequence
from itertools import accumulate

_TWO_BEATS = 8  # frames
_CLIMB, _FALL = 4.5, 2.0  # semitones


def spell_hum(letters: str, tune: Sequence[float]) -> str:
    """うん only falls, and うん？ only rises. ううん does both, in either order."""
    if letters not in ("", "ん", "うん", "んん"):
        return ""
    climb = max(now - low for now, low in zip(tune, accumulate(tune, min), strict=True))
    fall = max(high - now for now, high in zip(tune, accumulate(tune, max), strict=True))
    if climb < _CLIMB:
        return "うん"
    if fall < _FALL:
        return "ん？"
    return "ううん" if len(tune) >= _TWO_BEATS else "うん"
