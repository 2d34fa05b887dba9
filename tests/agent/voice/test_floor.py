import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.voice.floor import (
    WAITS,
    Finished,
    Floor,
    Held,
    Invited,
    Lull,
    Ready,
    Sound,
    Tick,
    Typed,
    Words,
    step,
)


class Stage:
    def __init__(self, patience=0.0):
        self.floor, self.now, self.patience = Floor(patience=patience), 0.0, patience

    def send(self, *events):
        done = []
        for event in events:
            self.floor, actions = step(self.floor, event, self.now)
            done += actions
        return done

    def wait(self, seconds, something_to_say=False):
        done = []
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            done += self.send(Tick(something_to_say, self.patience))
        return done

    def hear(self, reading):
        return self.send(Sound(voice=reading != "nothing"), Lull(0), Words(reading))


def speaking(resumable=True):
    stage = Stage()
    assert stage.send(Typed(), Ready(resumable)) == ["answer_typed", "play"]
    return stage


def test_a_finished_sentence_is_answered_quickly_and_committed_at_the_first_sound():
    stage = Stage()
    assert stage.hear("finished") == ["answer"]
    assert stage.send(Ready(True)) + stage.wait(0.42) == []
    assert stage.wait(0.04) == ["commit", "play"]


def test_typed_text_is_taken_while_speech_is_heard_and_its_reply_waits():
    stage = Stage()
    assert stage.send(Sound(voice=True), Typed(), Ready(True)) == ["answer_typed"]
    assert stage.send(Lull(0), Words("nothing")) == ["dismiss", "play"]


def test_a_spoken_turn_that_ends_later_replaces_the_reply_to_a_typed_one():
    stage = Stage()
    assert stage.hear("unclear") + stage.send(Typed()) == ["answer_typed"]
    assert stage.wait(1.2) == ["stop", "answer", "commit"]


def test_a_slow_reply_does_not_keep_the_turn_open():
    stage = Stage()
    assert stage.hear("finished") + stage.wait(1.2) == ["answer", "commit"]


@pytest.mark.parametrize("patience", [0, 2])
@pytest.mark.parametrize(
    ("ending", "pause"), [("finished", 0.4), ("unclear", 1), ("unfinished", 2)]
)
def test_a_pause_is_not_cut_in_on_for_as_long_as_the_ending_deserves(ending, pause, patience):
    stage = Stage(patience)
    assert stage.hear(ending) + stage.wait(pause + patience) == ["answer"]
    assert stage.send(Ready(True)) == []
    assert stage.wait(0.24) == ["commit", "play"]


@pytest.mark.parametrize(("after", "going_on"), [(1.4, True), (1.6, False)])
def test_only_a_sound_early_in_the_reply_may_be_the_rest_of_the_turn(after, going_on):
    stage = Stage()
    assert stage.hear("finished") + stage.wait(5) == ["answer", "commit"]
    assert stage.send(Ready(True)) + stage.wait(after) + stage.send(Sound(True)) == [
        "play",
        "pause",
    ]
    assert stage.floor.going_on == going_on


def test_a_sound_over_a_confirmation_is_never_the_rest_of_a_turn():
    stage = Stage()
    stage.hear("finished")
    stage.send(Ready(True))
    assert stage.wait(0.5) + stage.send(Finished(False)) == ["commit", "play"]
    assert stage.wait(1.1, True) + stage.send(Ready(False), Sound(True)) == [
        "offer",
        "play",
        "stop",
    ]
    assert not stage.floor.going_on


def test_going_on_drops_the_reply_and_commits_once():
    stage = Stage()
    done = stage.hear("finished") + stage.wait(0.3) + stage.hear("finished") + stage.wait(2)
    assert done == ["answer", "stop", "answer", "commit"]


def test_a_noise_holds_a_reply_back_but_does_not_drop_it():
    stage = Stage()
    stage.hear("finished")
    stage.wait(0.5)
    assert stage.send(Sound(voice=False), Ready(True)) == []
    assert stage.send(Lull(0.6), Words("finished")) == ["commit", "play"]


def test_words_for_memory_are_acted_on_only_once_they_cannot_be_taken_back():
    stage = Stage()
    assert stage.hear("for_memory") + stage.wait(1.04) == []
    assert stage.wait(0.1) == ["answer", "commit"]


def test_sound_pauses_and_only_words_cancel():
    assert speaking().hear("nothing") == ["pause", "dismiss", "play"]
    assert speaking().hear("finished") == ["pause", "stop", "answer"]
    stage = speaking()
    assert stage.hear("backchannel") + stage.wait(0.6) == ["pause", "dismiss", "play"]


def test_a_backchannel_into_silence_is_a_turn():
    stage = Stage()
    assert stage.hear("backchannel") + stage.wait(0.5) == ["answer"]


def test_a_confirmation_never_resumes():
    stage = speaking(resumable=False)
    assert stage.hear("nothing") + stage.wait(5) == ["stop", "dismiss"]


def test_an_offer_waits_for_a_pause_and_longer_after_a_question():
    for asked, pause in ((False, 1), (True, 3)):
        stage = speaking()
        assert stage.send(Finished(asked)) + stage.wait(pause - 0.04, True) == []
        assert stage.wait(0.1, True) == ["offer"]


def test_an_offer_that_was_asked_for_does_not_wait():
    assert speaking().send(Finished(True), Invited(), Tick(True)) == ["offer"]


def test_push_to_talk_keeps_the_turn_open():
    stage = Stage()
    assert stage.send(Held(True)) + stage.hear("finished") + stage.wait(5) == []
    assert stage.send(Held(False)) == ["answer", "commit"]


EVENTS = st.one_of(
    st.builds(Sound, st.booleans()),
    st.builds(Lull, st.floats(0, 2)),
    st.builds(Words, st.sampled_from(["nothing", *WAITS])),
    st.builds(Ready, st.booleans()),
    st.builds(Held, st.booleans()),
    st.builds(Tick, st.booleans()),
    st.sampled_from([Typed(), Invited(), Finished(False)]),
)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(st.lists(st.tuples(EVENTS, st.floats(0, 1)), max_size=40))
def test_in_any_order_the_agent_never_talks_over_the_user_and_never_gets_stuck(script):
    stage = Stage()
    for event, seconds in script:
        stage.now += seconds
        if not isinstance(event, Typed) or stage.floor.user == "quiet":
            stage.send(event)
        assert stage.floor.agent != "speaking" or stage.floor.user == "quiet"
    stage.send(Held(False), Sound(True), Lull(0), Words("finished"), Ready(True))
    stage.wait(1.2)
    stage.send(Ready(True))
    assert (stage.floor.user, stage.floor.agent) == ("quiet", "speaking")
