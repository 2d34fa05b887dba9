import numpy as np

from audio.pcm import SPEAKING_FRAME
from audio.playout import Playout


def sound(frames):
    return np.full(frames * SPEAKING_FRAME - 1, 0.5, np.float32)


def play(playout, frames):
    return [caption for _ in range(frames) if (caption := playout.next_frame()[1])]


def test_only_words_that_were_played_count():
    playout = Playout()
    playout.add("First.", sound(10))
    playout.add("one two six ten", sound(40))
    assert play(playout, 10 + 13 + 21) == ["First.", "one two six ten"]
    assert (playout.played, playout.whole_pieces) == (["First.", "one two"], 1)


def test_resuming_starts_the_piece_again_without_a_second_caption():
    playout = Playout()
    playout.add("あいうえお", sound(50))
    playout.complete = True
    play(playout, 30)
    playout.rewind()
    assert playout.played == ["あいう"]
    assert play(playout, 49) == [] and not playout.finished
    play(playout, 1)
    assert playout.finished


def test_a_long_piece_resumes_from_its_last_lull():
    playout, pcm = Playout(), sound(300)
    pcm[150 * SPEAKING_FRAME : 153 * SPEAKING_FRAME] = 0
    playout.add("long", pcm)
    play(playout, 200)
    playout.rewind()
    assert round(playout.seconds_left, 1) == 3.0


def test_a_piece_that_comes_in_chunks_waits_for_them_and_loses_nothing():
    playout, pcm = Playout(), np.linspace(0.1, 0.9, 10 * SPEAKING_FRAME - 7, dtype=np.float32)
    playout.add("one two six ten", pcm[:2500], to_come=9000)
    frames = [playout.next_frame()[0] for _ in range(6)]
    assert (playout.played, playout.whole_pieces) == ([], 0)
    playout.extend(pcm[2500:], to_come=0)
    frames += [playout.next_frame()[0] for _ in range(8)]
    heard = np.concatenate(frames)
    assert np.array_equal(heard[heard > 0], pcm) and playout.whole_pieces == 1
