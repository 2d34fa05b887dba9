import numpy as np
import pytest

from audio.pcm import HEARING_FRAME, HEARING_RATE, frames_of
from audio.vad import ONSET, Gate


class Counting:
    pushed = 0

    def push(self, frame):
        self.pushed += 1
        return 0.0

    def skip(self, frame):
        pass

    def restart(self):
        pass


@pytest.mark.parametrize("hiss", [0, 0.003])
def test_the_detector_rests_in_a_steady_room_and_an_onset_is_no_later_for_it(hiss):
    random, detector = np.random.default_rng(0), Counting()
    gate = Gate(detector)
    for frame in frames_of(random.normal(0, hiss, 10 * HEARING_RATE).astype("f"), HEARING_FRAME):
        gate.push(frame)
    assert detector.pushed < 25
    bang = random.normal(0, 0.1, (ONSET, HEARING_FRAME)).astype("f")
    assert [gate.push(frame) for frame in bang][-1] == "sound"
