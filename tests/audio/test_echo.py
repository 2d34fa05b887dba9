"""The guard on made-up voices, which need no model: syllables with harmonics and a moving pitch."""

from functools import cache

import numpy as np
import pytest

from audio.echo import EchoGuard
from audio.echo.history import History
from audio.echo.rows import Rows
from audio.pcm import (
    HEARING_FRAME,
    HEARING_RATE,
    SPEAKING_FRAME,
    SPEAKING_RATE,
    decibels,
    frames_of,
    resample,
    silence,
)
from tests.support.room import Flaws, Room

LAPTOP = Flaws(overdrive=5, band=(400, 6000), drift=300, opus=True)
PAUSE = np.zeros((150, SPEAKING_FRAME), np.float32)


@cache
def babble(seed, pitch, frames):
    random, syllables = np.random.default_rng(seed), []
    while sum(map(len, syllables)) < frames * HEARING_FRAME:
        length = random.integers(2000, 4500)
        phase = np.cumsum(np.linspace(*random.uniform(0.75, 1.3, 2) * pitch, length)) / HEARING_RATE
        partials = np.arange(1, 5000 // pitch)[:, np.newaxis]
        levels = random.uniform(0.3, 1, partials.shape) / partials
        tone = (levels * np.sin(2 * np.pi * partials * phase)).sum(axis=0)
        syllables += [0.15 * tone * np.hanning(length) ** 0.5, silence(random.integers(800))]
    return frames_of(np.concatenate(syllables, dtype=np.float32), HEARING_FRAME)[:frames]


def agent(frames, seed=0):
    pcm = resample(babble(seed, 210, frames).ravel(), HEARING_RATE, SPEAKING_RATE)
    return frames_of(np.pad(pcm, (15 * SPEAKING_FRAME, 0)), SPEAKING_FRAME)[:frames]


def talk(guard, room, played, person=None):
    """What the microphone gave, and what the guard made of it."""
    heard, cleaned = [], []
    for index, frame in enumerate(played):
        guard.played(frame)
        heard.append(room(frame, 0 if person is None else person[index]))
        cleaned.append(guard.clean(heard[-1]))
    return np.stack(heard), np.stack(cleaned)


def acquainted(room):
    guard = EchoGuard()
    talk(guard, room, agent(150))
    return guard


def muted_share(heard, cleaned):
    loud = decibels(heard[:-1]) > -45
    return np.mean(decibels(cleaned[1:])[loud] < -55)


@pytest.mark.parametrize(
    "flaws",
    [Flaws(), LAPTOP, Flaws(moving=True), Flaws(reverberation=0.9, walls=3)],
    ids=["plain", "laptop", "moving", "hall"],
)
@pytest.mark.parametrize(("level", "delay"), [(6, 0.06), (-15, 0.5)])
def test_an_echo_is_found_and_muted(flaws, level, delay):
    room = Room(level, delay, 0, flaws)
    guard = acquainted(room)
    assert guard.delay == pytest.approx(delay * 50, abs=2)
    assert muted_share(*talk(guard, room, agent(120, seed=1))) > 0.97


@pytest.mark.parametrize(("level", "delay"), [(-20, 0.35), (0, 0.2)], ids=["later", "louder"])
def test_a_change_in_the_echo_is_followed_within_two_seconds(level, delay):
    guard, room = acquainted(Room(-20, 0.2, 0)), Room(level, delay, 0)
    heard, cleaned = talk(guard, room, agent(200, seed=1))
    assert muted_share(heard[115:], cleaned[115:]) > 0.97


def test_an_echo_that_begins_in_mid_call_is_explained():
    guard = acquainted(Room(-np.inf, 0.2, 0))
    talk(guard, Room(-10, 0.2, 0), agent(47, seed=1))
    assert guard.explains(22)


@pytest.mark.parametrize("flaws", [Flaws(), LAPTOP], ids=["plain", "laptop"])
def test_a_person_over_the_echo_is_kept_and_is_not_explained(flaws):
    room, person = Room(-12, 0.1, 0, flaws), babble(2, 120, 75)
    guard = acquainted(room)
    _, cleaned = talk(guard, room, agent(75, seed=1), person)
    assert decibels(cleaned.ravel()) == pytest.approx(decibels(person.ravel()), abs=2)
    assert not guard.explains(60)


def test_with_no_echo_not_a_sample_is_changed():
    guard = EchoGuard()
    heard, cleaned = talk(guard, Room(-np.inf, 0.1, 0), agent(300), babble(2, 120, 300))
    assert np.array_equal(cleaned, heard)
    assert guard.delay is None and not guard.undecided and not guard.explains(50)


def test_a_quiet_person_is_whole_from_the_end_of_a_reply_into_the_next():
    room, person = Room(-10, 0.3, 0), babble(2, 120, 165) / 15
    guard = acquainted(room)
    talk(guard, room, PAUSE[:50])
    heard, cleaned = talk(guard, room, np.concatenate([PAUSE[:140], agent(25)]), person)
    assert decibels(cleaned[2:] - heard[1:-1]).max() < -65


def test_silence_costs_no_analysis_and_the_room_is_remembered(monkeypatch):
    room = Room(-10, 0.2, 0)
    guard = acquainted(room)
    talk(guard, room, PAUSE)
    with monkeypatch.context() as patch:
        patch.setattr(History, "catch_up", lambda _: pytest.fail("Nothing has been played."))
        talk(guard, room, PAUSE)
        assert not guard.undecided and not guard.explains(30)
    assert muted_share(*talk(guard, room, agent(75, seed=1))) == 1


def test_a_microphone_that_gives_zeros_harms_nothing():
    room = Room(-10, 0.2, 0)
    guard = acquainted(room)
    _, cleaned = talk(guard, lambda *_: silence(HEARING_FRAME), agent(200, seed=1))
    assert not cleaned[2:].any()
    heard, cleaned = talk(guard, room, agent(200, seed=2))
    assert muted_share(heard[100:], cleaned[100:]) > 0.97


def test_frames_that_come_in_bursts_keep_their_delay():
    guard, room = EchoGuard(), Room(-10, 0.2, 0)
    heard, cleaned = [], []
    for burst in agent(240).reshape(-1, 6, SPEAKING_FRAME):
        for frame in burst:
            guard.played(frame)
        heard += map(room, burst)
        cleaned += map(guard.clean, heard[-len(burst) :])
    assert muted_share(np.stack(heard[100:]), np.stack(cleaned[100:])) > 0.97


def test_catching_up_in_bulk_finds_what_each_frame_would():
    room, eager, lazy = Room(-10, 0.2, 0), History(), History()
    for played in agent(100):
        heard = room(played)
        eager.add(heard, played)
        eager.catch_up()
        lazy.add(heard, played)
    assert lazy.match(30).delay == eager.match(30).delay == 10
    assert lazy.heard == pytest.approx(eager.heard, rel=1e-3, abs=1e-6)


def test_rows_keep_the_latest_however_they_come():
    rows, count = Rows(5), 0
    for size in (5, 1, 3, 2, 5, 4, 1, 1):
        rows.extend(np.arange(count, count + size))
        count += size
        assert list(rows.latest) == list(range(count - 1, count - 6, -1))
