import numpy as np

from audio.pcm import HEARING_FRAME
from audio.stt.utterance import Utterance

FRAME = np.ones(HEARING_FRAME, np.float32)


def test_three_minutes_without_a_pause_lose_no_frame_and_keep_few():
    utterance, pieces, recognised = Utterance(" "), [], 0
    utterance.resume([], pause=0)
    for _ in range(180 * 50):
        utterance.extend(FRAME, voice=1)
        if piece := utterance.unrecognised(speaking=True):
            recognised += len(piece.frames)
            utterance.settle(piece, "words")
            pieces.append(piece)
    assert recognised + len(utterance.last.frames) == 180 * 50
    assert not any(piece.frames for piece in pieces)
    assert utterance.text().split() == ["words"] * len(pieces)


def test_retracting_an_echo_leaves_what_the_user_had_said():
    utterance = Utterance(" ")
    utterance.resume([(FRAME, 0)], pause=0)
    utterance.settle(utterance.last, "hello")
    utterance.resume([(FRAME, 0)], pause=10)
    utterance.extend(FRAME, voice=1)
    utterance.retract()
    assert (utterance.text(), len(utterance.last.frames)) == ("hello", 1)
    assert utterance.unrecognised(speaking=False) is None
