"""Our echo guard against WebRTC's canceller, in simulated rooms: `python -m bench.echo [tuning]`.

The canceller takes part if `pywebrtc-audio` is installed. docs/echo.md gives the method.
"""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec

import numpy as np

from audio.echo import EchoGuard
from audio.pcm import FRAME_SECONDS, HEARING_FRAME, SPEAKING_FRAME, Pcm, silence
from audio.stt.dictation import dictate
from audio.stt.reader import Recognisers
from audio.stt.recogniser import Transcription
from audio.stt.transcriber import Heard, Sound, Transcriber, Words
from audio.worker import Worker
from tests.support.echo_scenes import OVERLAP, Scene, barge_ins, echoes, headphones
from tests.support.errors import error_rate
from tests.support.rig import Half, Row, loader, print_rows, share

_TRANSCRIBED = 12  # scenes of each kind
_AT_ONCE = 10  # frames


class Unguarded(EchoGuard):
    """It finds no echo, since it is told of nothing played."""

    def played(self, frame: Pcm) -> None:
        pass


class CancellerFirst(EchoGuard):
    """WebRTC's AEC3, and then the guard. A scene's frames come in step, as AEC3 needs them to."""

    def __init__(self) -> None:
        from pywebrtc_audio import EchoCanceller

        super().__init__()
        self._canceller = EchoCanceller()
        self._far = silence(HEARING_FRAME)

    def played(self, frame: Pcm) -> None:
        self._far = frame.reshape(HEARING_FRAME, -1).mean(axis=1)
        super().played(frame)

    def clean(self, frame: Pcm) -> Pcm:
        return super().clean(self._canceller.process(frame, self._far))


class Canceller(CancellerFirst, Unguarded):
    """AEC3 alone."""


Guard = Callable[[], EchoGuard]
GUARDS: dict[str, Guard] = {"none": Unguarded, "guard": EchoGuard}
if find_spec("pywebrtc_audio"):
    GUARDS |= {"AEC3": Canceller, "AEC3, guard": CancellerFirst}


class Credulous:
    """A recogniser that finds a word in any sound, as Whisper would in an echo."""

    def transcribe(self, *_: object, **__: object) -> Transcription:
        return Transcription("word", 0.0, 0.0, False, False)


@dataclass
class Hearing:
    sounds: list[int] = field(default_factory=list)  # frames, at each of which the agent pauses
    voices: list[int] = field(default_factory=list)  # those that were taken for a voice
    words: bool = False


def hear(scene: Scene, guard: Guard) -> Hearing:
    with Worker() as worker:
        models = Recognisers(Credulous(), Credulous(), worker, lambda _: {})
        return asyncio.run(_hear(scene, guard, models))


async def _hear(scene: Scene, guard: Guard, models: Recognisers) -> Hearing:
    hearing, recognised = Hearing(), asyncio.Event()

    def note(heard: Heard) -> None:
        if isinstance(heard, Sound):
            hearing.sounds.append(index)
            hearing.voices += [index] * heard.voice
        elif isinstance(heard, Words):
            hearing.words = bool(heard.text)
            recognised.set()

    ear = Transcriber(models, scene.lang, note)
    ear.echo = guard()
    for index, (played, heard) in enumerate(scene.frames()):  # noqa: B007
        ear.echo.played(played)
        ear.hear(heard)
    ear.cut_off()
    if hearing.voices:
        recognition = asyncio.create_task(ear.run())
        await recognised.wait()
        recognition.cancel()
    return hearing


def cleaned(scene: Scene, guard: Guard) -> Pcm:
    echo, frames = guard(), []
    for played, heard in scene.frames():
        echo.played(played)
        frames.append(echo.clean(heard))
    return np.stack(frames)


def leaks(scenes: list[Scene], guard: Guard) -> Iterator[tuple[str, str]]:
    heard = [hear(scene, guard) for scene in scenes]
    yield "became words", share([each.words for each in heard])
    yield "taken for a voice", share([bool(each.voices) for each in heard])
    yield "paused the agent", share([bool(each.sounds) for each in heard])


def onsets(scenes: list[Scene], guard: Guard) -> Iterator[tuple[str, str]]:
    """A sound that began before the caller did is an echo, and earns nothing."""
    waits, voiced = [], []
    for scene in scenes:
        hearing = hear(scene, guard)
        waits.append(
            min((i - scene.onset for i in hearing.sounds if i >= scene.onset), default=OVERLAP)
        )
        voiced.append(any(i >= scene.onset for i in hearing.voices))
    yield "noticed within 0.2 s", share([wait < _AT_ONCE for wait in waits])
    yield "noticed within 1 s", share([wait < OVERLAP for wait in waits])
    yield "median time to notice", f"{(np.median(waits) + 1) * FRAME_SECONDS * 1000:.0f} ms"
    yield "taken for a voice", share(voiced)


def words(scenes: list[Scene], guard: Guard) -> Iterator[tuple[str, str]]:
    models, pairs = loader().recognisers("en"), []
    for scene in [scene for scene in scenes if scene.lang == "en"][:_TRANSCRIBED]:
        pcm = cleaned(scene, guard)[scene.onset - _AT_ONCE :].ravel()
        pairs.append((scene.text, asyncio.run(dictate(models, "en", pcm))))
    yield f"word errors in {len(pairs)} clips", f"{error_rate(pairs, 'en'):.1f}%"


def damage(scenes: list[Scene], guard: Guard) -> Iterator[tuple[str, str]]:
    """Level, not waveform: a filter or a delay is no damage."""
    lost = []
    for scene in scenes:
        overlap = slice(scene.onset, scene.onset + OVERLAP)
        before, after = (np.square(x[overlap]).sum() for x in (scene.heard, cleaned(scene, guard)))
        lost.append(10 * np.log10(before / after))
    yield "level lost: median, worst", f"{np.median(lost):.1f} dB, {max(lost):.1f} dB"


def cost(scenes: list[Scene], guard: Guard) -> Iterator[tuple[str, str]]:
    """The same call goes on: the agent speaks, three times over, and then is silent."""

    def microseconds(echo: EchoGuard, frames: list[tuple[Pcm, Pcm]]) -> float:
        start = time.thread_time()
        for played, heard in frames:
            echo.played(played)
            echo.clean(heard)
        return (time.thread_time() - start) / len(frames) * 1e6

    costs = []
    for scene in scenes[:5]:
        echo, speech = guard(), list(scene.frames())
        quiet = [(silence(SPEAKING_FRAME), scene.heard[0])] * 250
        costs.append([microseconds(echo, frames) for frames in (speech * 3, quiet, quiet)])
    speaking, _, silent = np.median(costs, axis=0)
    yield "CPU a frame: speaking, silent", f"{speaking:.0f} µs, {silent:.0f} µs"


def figures(half: Half) -> Iterator[Row]:
    for title, scenes, measures in (
        ("Echo alone", echoes(half), (leaks, cost)),
        ("Echo from mid-call", echoes(half, count=30, after=250), (leaks,)),
        ("A caller over the echo", barge_ins(half), (onsets, words)),
        ("A caller, and no echo", headphones(half), (onsets, words, damage, cost)),
    ):
        for measure in measures:
            for name, guard in GUARDS.items():
                for what, figure in measure(scenes, guard):
                    yield f"{title}: {what} ({name})", "", figure


if __name__ == "__main__":
    print_rows(figures("tuning" if "tuning" in sys.argv else "held-out"))
