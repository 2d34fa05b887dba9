"""Which played frame belongs beside each heard one."""

from collections import deque

from audio.pcm import SPEAKING_FRAME, Pcm, silence

_LONGEST_BURST = 60  # frames
_NOTHING = silence(SPEAKING_FRAME)


class Timing:
    """Pairs each heard frame with one played frame, steadily, though frames come in bursts."""

    def __init__(self) -> None:
        self._frames: deque[Pcm] = deque(maxlen=_LONGEST_BURST)
        self._lead = 0  # frames played, less frames heard
        self._leads: deque[int] = deque(maxlen=100)

    def played(self, frame: Pcm) -> None:
        self._frames.append(frame)
        self._lead += 1

    def heard(self) -> Pcm:
        self._lead -= 1
        self._leads.append(self._lead)
        late = self._lead - min(self._leads)
        return self._frames[-1 - late] if late < len(self._frames) else _NOTHING
