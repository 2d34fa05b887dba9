"""A ring buffer that reads as one array."""

import numpy as np

from audio.pcm import Pcm


class Rows:
    """The latest rows, newest first. They are moved only when the room before them is used up."""

    def __init__(self, length: int, *shape: int) -> None:
        self._rows = np.zeros((2 * length, *shape), np.float32)
        self._start = length
        self.latest: Pcm = self._rows[length:]

    def extend(self, rows: Pcm) -> None:
        """The rows come oldest first, and are no more than are kept."""
        length = len(self.latest)
        if self._start < len(rows):
            self._rows[length:], self._start = self.latest, length
        self._start -= len(rows)
        self.latest = self._rows[self._start : self._start + length]
        self.latest[: len(rows)] = rows[::-1]
