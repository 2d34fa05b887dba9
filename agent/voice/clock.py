"""A call's clock, by which the user's silences are measured."""

from audio.pcm import FRAME_SECONDS

_STALL = 40  # frames. A line that brings none for longer has stopped, and is not merely late.


class Clock:
    """It goes by the frames heard, so that sound which is late is never taken for silence.

    The frames spoken keep real time. They stop it from running ahead when late sound comes in a
    burst, and they drive it while there is no sound to go by.
    """

    def __init__(self) -> None:
        self._frames = self._spoken = 0
        self._unheard = _STALL  # A caller who types may never send a frame.

    @property
    def now(self) -> float:
        return self._frames * FRAME_SECONDS

    @property
    def deaf(self) -> bool:
        return self._unheard > _STALL

    def heard(self) -> None:
        self._unheard = 0
        self._frames = min(self._frames + 1, self._spoken)

    def spoke(self) -> None:
        self._spoken += 1
        self._unheard += 1
        self._frames += self.deaf
