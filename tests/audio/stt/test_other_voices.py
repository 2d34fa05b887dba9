"""Whose words the transcriber gives. A voice here is a hum, whose pitch stands for a word."""

import asyncio
from contextlib import asynccontextmanager

import numpy as np
import pytest

from audio.pcm import HEARING_FRAME, HEARING_RATE, decibels, frames_of, silence
from audio.stt.dictation import dictate
from audio.stt.reader import Recognisers
from audio.stt.recogniser import Transcription
from audio.stt.transcriber import Aside, Lull, Sound, Transcriber, Words

HERTZ = {"caller": 200, "television": 300, "cough": 400}


def voice(who, level, seconds=1.0):
    """Syllables of 0.2 s, with a frame of silence after each."""
    time = np.arange(round(seconds * HEARING_RATE)) / HEARING_RATE
    wave = np.sin(2 * np.pi * HERTZ[who] * time) * (time % 0.2 < 0.18)
    return (wave * 2**0.5 * 10 ** (level / 20)).astype(np.float32)


def pause(seconds):
    return silence(round(seconds * HEARING_RATE))


def over_television(level, under=20):
    caller = np.concatenate([pause(3), voice("caller", level), pause(3)])
    return caller + voice("television", level - under, 7)


def speaker(frame):
    hertz = np.abs(np.fft.rfft(frame)).argmax() * HEARING_RATE / HEARING_FRAME
    return next((who for who in HERTZ if HERTZ[who] == hertz and decibels(frame) > -70), None)


class Models:
    idle = False

    def push(self, frame):
        return {None: 0.0, "cough": 0.8}.get(speaker(frame), 1.0)

    def skip(self, frame):
        pass

    def restart(self):
        pass

    def transcribe(self, pcm, *_):
        """A word takes 0.4 s, and a cough is none."""
        heard = [speaker(frame) for frame in frames_of(pcm, HEARING_FRAME)]
        words = [who for who in ("television", "caller") if heard.count(who) >= 20]
        return Transcription(" ".join(words), 0.0, 0.0, False, False)

    async def run(self, job, slack):
        return job()


MODELS = Recognisers(Models(), Models(), Models(), None, Models)


class Listener:
    """Ends a turn after 1.1 s of silence, as a call does."""

    def __init__(self):
        self.ear = Transcriber(MODELS, "en", self._on_heard)
        self._words, self._silent, self._turns, self.sounds = None, 0, [], 0
        self.asides = []

    async def hear(self, *clips):
        self._turns, self.sounds = [], 0
        for frame in frames_of(np.concatenate([*clips, pause(2.5)]), HEARING_FRAME):
            self.ear.hear(frame)
            await asyncio.sleep(0)
            self._silent += 1
            if self._words and (self._silent > 48 or not self._words.text):
                self._turns += [self._words] if self._words.text else []
                self._words = None
                self.ear.clear()
        return self._turns

    async def texts(self, *clips):
        return [words.text for words in await self.hear(*clips)]

    def _on_heard(self, heard):
        if isinstance(heard, Aside):
            self.asides.append(heard.text)
            return
        self.sounds += isinstance(heard, Sound)
        self._silent = 0 if isinstance(heard, Lull) else self._silent
        self._words = heard if isinstance(heard, Words) else None


@asynccontextmanager
async def listening(*opening):
    listener = Listener()
    recognition = asyncio.create_task(listener.ear.run())
    await listener.hear(pause(0.2), *opening)
    yield listener
    recognition.cancel()


@pytest.mark.parametrize("under", [15, 20, 25])
async def test_a_television_that_was_on_first_is_background_once_the_caller_speaks(under):
    async with listening() as call:
        assert await call.texts(over_television(-22, under)) == ["caller"]
        assert await call.texts(voice("television", -22 - under, 40)) == []
        assert call.sounds == 0
        (words,) = await call.hear(over_television(-22, under))
        assert (words.text, words.doubtful) == ("caller", False)


async def test_a_television_runs_on_beneath_the_caller_who_can_then_consent():
    async with listening(over_television(-22)) as call:
        (words,) = await call.hear(over_television(-22))
        assert not words.doubtful


async def test_one_short_word_stands_out_of_a_lot_of_background():
    caller = np.concatenate([pause(6), voice("caller", -22, 0.6), pause(1)])
    async with listening() as call:
        assert await call.texts(caller + voice("television", -36.5, 7.6)) == ["caller"]


async def test_faint_first_words_wait_for_a_louder_voice():
    async with listening() as call:
        heard = await call.texts(voice("television", -42), pause(1.5), voice("caller", -22))
        assert heard == ["caller"]


async def test_a_television_that_was_taken_for_the_caller_gives_way():
    async with listening(voice("television", -42)) as call:
        assert await call.texts(over_television(-22)) == ["caller"]
        assert await call.texts(voice("television", -42)) == []


async def test_background_in_the_callers_pause_is_left_out():
    caller = np.concatenate([voice("caller", -22), pause(0.9), voice("caller", -22)])
    async with listening() as call:
        assert await call.texts(caller + voice("television", -42, 2.9)) == ["caller"]


@pytest.mark.parametrize(
    ("opening", "level"),
    [
        ([], -47),
        ([voice("caller", -22), pause(1)], -37),
        ([voice("cough", -8, 0.4)], -47),
        ([voice("caller", -47), pause(3), voice("caller", -10, 0.6)], -47),
        ([voice("caller", -3)], -25),
    ],
    ids=["quiet", "leaning back", "after a cough", "after a shout", "after a first shout"],
)
async def test_a_soft_caller_is_heard(opening, level):
    async with listening(*opening) as call:
        assert await call.texts(voice("caller", level)) == ["caller"]


async def test_a_faint_voice_straight_after_the_callers_is_someone_else():
    async with listening() as call:
        heard = await call.texts(voice("caller", -22), pause(1.4), voice("television", -37))
        assert heard == ["caller"]


async def test_a_cough_does_not_cost_a_quiet_caller_their_words():
    async with listening() as call:
        assert await call.texts(voice("caller", -47), voice("cough", -15, 0.3)) == ["caller"]


async def test_a_caller_who_has_become_much_quieter_is_heard_again_but_not_trusted_at_once():
    async with listening(voice("caller", -22)) as call:
        tries = [await call.hear(voice("caller", -47), pause(2)) for _ in range(9)]
    heard = [words for turn in tries for words in turn]
    assert not tries[0] and all(tries[6:])
    assert heard[0].doubtful and not heard[-1].doubtful


async def test_another_microphone_may_be_at_any_level():
    async with listening(voice("caller", -22)) as call:
        call.ear.foreground.forget()
        (words,) = await call.hear(voice("caller", -47))
        assert words.doubtful


async def test_a_voice_15_db_under_the_callers_cannot_consent():
    async with listening(voice("caller", -22), pause(1)) as call:
        (words,) = await call.hear(voice("television", -37))
        assert words.doubtful


@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
@pytest.mark.parametrize("gap", [0.2, 0.7])
async def test_words_beside_a_mutter_that_was_left_out_are_doubtful(order, gap):
    async with listening(voice("caller", -22)) as call:
        clips = [voice("television", -44, 0.6), pause(gap), voice("caller", -22)]
        (words,) = await call.hear(*clips[::order])
        assert (words.text, words.doubtful) == ("caller", True)


async def test_earlier_mutters_do_not_make_the_next_one_background():
    async with listening(voice("caller", -22)) as call:
        await call.hear(*[voice("television", -44, 1.6), pause(2.5)] * 2)
        (words,) = await call.hear(voice("television", -44, 0.6), pause(0.2), voice("caller", -22))
        assert words.doubtful


async def test_words_just_after_a_whisper_are_doubtful(monkeypatch):
    monkeypatch.setattr("audio.stt.credibility.has_pitch", lambda _: False)
    async with listening() as call:
        (words,) = await call.hear(voice("cough", -24, 0.4), pause(0.4), voice("caller", -22))
        assert (words.text, words.doubtful) == ("caller", True)


async def test_a_lowered_voice_is_reported_aside_but_a_television_that_runs_on_is_not():
    async with listening() as call:
        await call.hear(voice("caller", -22), pause(0.4), voice("television", -37, 1.6))
        await call.hear(voice("television", -42, 1.6))
        assert call.asides == ["television"] * 2
        await call.hear(voice("television", -42, 10), pause(1), voice("television", -42))
        assert len(call.asides) == 2


@pytest.mark.parametrize("seconds", [0.6, 1.4])
async def test_one_shout_over_the_television_does_not_shut_the_caller_out(seconds):
    shout = np.concatenate([pause(1), voice("caller", -12, seconds), pause(2 - seconds)])
    async with listening(over_television(-30), over_television(-30)) as call:
        await call.hear(shout + voice("television", -50, 3))
        assert await call.texts(over_television(-30)) == ["caller"]


async def test_a_television_that_had_several_turns_gives_way_to_two_of_the_callers():
    async with listening(*[voice("television", -42), pause(3)] * 5) as call:
        await call.hear(*[voice("caller", -22), pause(3)] * 2)
        assert await call.texts(voice("television", -42)) == []


async def test_a_much_quieter_caller_who_speaks_at_length_is_heard_again():
    async with listening(voice("caller", -22)) as call:
        tries = [await call.texts(voice("caller", -42, 7), pause(3)) for _ in range(5)]
    assert tries[-1] == ["caller"]


async def test_a_recording_is_read_without_its_background():
    assert await dictate(MODELS, "en", over_television(-22)) == "caller"
    assert await dictate(MODELS, "en", voice("caller", -47)) == "caller"
