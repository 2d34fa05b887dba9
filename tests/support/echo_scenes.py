"""Calls in simulated rooms: what the agent played, and what the microphone gave."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle, islice

import numpy as np

from audio.lang import LANGUAGES
from audio.pcm import (
    HEARING_FRAME,
    HEARING_RATE,
    SPEAKING_FRAME,
    SPEAKING_RATE,
    Pcm,
    decibels,
    frames_of,
    resample,
    silence,
)
from oboete_memory.lang import Lang
from tests.support.data import DATA
from tests.support.rig import LANGS, Half, loader, recordings
from tests.support.room import Flaws, Room

OVERLAP = 50  # frames for which the agent talks on, over a caller
_SECONDS = 10
_AGENT_LEVEL, _CALLER_LEVEL = -20, -24  # dBFS, while they speak

_REPLIES: dict[Lang, tuple[str, ...]] = {
    "en": (
        "Hello, it's good to hear from you.",
        "Shall I remember that you love hiking? Say, save this preference.",
        "Once there was a lighthouse keeper, who kept a goat for company.",
        "Oh, that sounds lovely. Where did you go?",
        "Six of the seven ships sailed south at first light.",
        "I see. Perhaps a short walk would help.",
    ),
    "ja": (
        "こんにちは。お話しできてうれしいです。",
        "登山が好き、と覚えますか。この設定で保存して、と言ってください。",
        "昔、灯台守がいました。彼はヤギと暮らしていました。",
        "それはいいですね。どこへ行きましたか。",
        "七隻のうち六隻が、夜明けに南へ出発しました。",
        "なるほど。少し散歩するといいかもしれません。",
    ),
}


@dataclass(frozen=True)
class Scene:
    name: str
    played: Pcm  # as rows of frames
    heard: Pcm
    lang: Lang = "en"
    text: str = ""  # the caller's
    onset: int = 0  # the frame in which they begin

    def frames(self) -> Iterator[tuple[Pcm, Pcm]]:
        return zip(self.played, self.heard, strict=True)


def echoes(half: Half, count: int = 100, after: int = 0) -> list[Scene]:
    """Nobody speaks but the agent, at -25 to +10 dB. The loudspeaker is off until frame `after`."""
    random, scenes = _random(half, 0), []
    for (flaw, flaws), (voice, far) in islice(_settings(half, random), count):
        level, delay = random.uniform(-25, 10), random.uniform(0.04, 0.5)
        room = Room(level, delay, random.integers(1 << 30), flaws)
        played = frames_of(np.pad(far, (0, SPEAKING_RATE)), SPEAKING_FRAME)
        name = f"{flaw}, {voice}, {level:.0f} dB, {delay:.2f} s"
        heard = [room(frame * (index >= after)) for index, frame in enumerate(played)]
        scenes.append(Scene(name, played, np.stack(heard)))
    return scenes


def barge_ins(half: Half, count: int = 50) -> list[Scene]:
    """The echo is from 20 dB under the caller to 4 dB over."""
    random = _random(half, 1)
    return _calls(half, random, random.uniform(-24, 0, count))


def headphones(half: Half, count: int = 30) -> list[Scene]:
    return _calls(half, _random(half, 2), np.full(count, -np.inf))


def _calls(half: Half, random: np.random.Generator, levels: np.ndarray) -> list[Scene]:
    scenes = []
    for level, ((flaw, flaws), (voice, far)), (lang, text, pcm) in zip(
        levels, _settings(half, random), cycle(_callers(half))
    ):
        onset, delay = int(random.integers(150, 350)), random.uniform(0.04, 0.5)
        room = Room(level, delay, random.integers(1 << 30), flaws)
        person = frames_of(np.pad(pcm, (onset * HEARING_FRAME, HEARING_RATE)), HEARING_FRAME)
        played = np.zeros((len(person), SPEAKING_FRAME), np.float32)
        played[: onset + OVERLAP] = frames_of(far, SPEAKING_FRAME)[: onset + OVERLAP]
        heard = np.stack([room(*frames) for frames in zip(played, person, strict=True)])
        name = f"{flaw}, {voice}, {level:.0f} dB, {delay:.2f} s"
        scenes.append(Scene(name, played, heard, lang, text, onset))
    return scenes


def _random(half: Half, kind: int) -> np.random.Generator:
    return np.random.default_rng([half == "tuning", kind])


def _settings(
    half: Half, random: np.random.Generator
) -> Iterator[tuple[tuple[str, Flaws], tuple[str, Pcm]]]:
    """Every flaw with every kind of far end, over and over."""
    while True:
        for voice, clips in _far_ends(half).items():
            for flaw in _flawed(random).items():
                pieces = [silence(SPEAKING_RATE // 2)]
                while sum(map(len, pieces)) < _SECONDS * SPEAKING_RATE:
                    gap = silence(int(random.uniform(0.1, 0.6) * SPEAKING_RATE))
                    pieces += [clips[random.integers(len(clips))], gap]
                yield flaw, (voice, np.concatenate(pieces)[: _SECONDS * SPEAKING_RATE])


def _flawed(random: np.random.Generator) -> dict[str, Flaws]:
    """One flaw at a time, and then many. All but the plain room have Opus on the line."""
    overdrive, drift = random.uniform(2, 8), random.choice([-1, 1]) * random.uniform(30, 500)
    band = random.uniform(250, 700), random.uniform(3500, 7000)
    jump, noise = random.uniform(0.04, 0.2), random.uniform(-60, -42)
    reverberation, walls = random.uniform(0.5, 1), random.uniform(-3, 6)
    line = Flaws(opus=True)
    laptop = replace(line, overdrive=overdrive, band=band, drift=drift, automatic_gain=True)
    return {
        "plain": Flaws(),
        "overdriven": replace(line, overdrive=overdrive, band=band),
        "drift": replace(line, drift=drift),
        "jumps": replace(line, jump=jump),
        "reverberant": replace(line, reverberation=reverberation, walls=walls),
        "moving": replace(line, moving=True),
        "gain": replace(line, automatic_gain=True),
        "noisy": replace(line, noise=noise),
        "laptop": replace(laptop, noise=noise),
        "all": Flaws(overdrive, band, drift, jump, reverberation, walls, True, noise, True, True),
    }


@cache
def _far_ends(half: Half) -> dict[str, list[Pcm]]:
    voices = {}
    for lang in LANGS:
        speech = loader()._voice(LANGUAGES[lang].voice, steady=True)
        texts = _REPLIES[lang][half == "tuning" :: 2]
        voices[f"voice-{lang}"] = [speech.synthesise(text) for text in texts]
    for folder in ("speech-en", "speech-ja", "meetings"):
        clips = [_spoken_part(pcm, _AGENT_LEVEL) for _, pcm in recordings(DATA / folder, half)]
        voices[folder] = [resample(pcm, HEARING_RATE, SPEAKING_RATE) for pcm in clips]
    return voices


@cache
def _callers(half: Half) -> list[tuple[Lang, str, Pcm]]:
    """Sentences of a few seconds, the languages in turn."""
    by_language = [
        [
            (lang, row["text"], _spoken_part(pcm, _CALLER_LEVEL))
            for row, pcm in recordings(DATA / f"speech-{lang}", half)
            if 2 <= row["duration"] <= 7
        ]
        for lang in LANGS
    ]
    return [caller for callers in zip(*by_language, strict=False) for caller in callers]


def _spoken_part(pcm: Pcm, level: float) -> Pcm:
    """From its first loud frame to a little after its last, at the given level."""
    frames = frames_of(pcm, HEARING_FRAME)
    levels = decibels(frames)
    loud = np.flatnonzero(levels > np.percentile(levels, 95) - 20)
    gain = 10 ** ((level - decibels(frames[loud].ravel())) / 20)
    return np.clip(gain * frames[loud[0] : loud[-1] + 10].ravel(), -1, 1)
