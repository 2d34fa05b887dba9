"""What is recognised when, around the end of a voice."""

import asyncio

import numpy as np

from audio.pcm import HEARING_FRAME, frames_of, silence
from audio.stt.reader import Recognisers
from audio.stt.transcriber import Lull, Transcriber, Words
from audio.worker import Worker
from tests.support.scripted import ScriptedDetector, ScriptedRecogniser
from tests.support.virtual_time import run_virtually


class Noting(ScriptedRecogniser):
    def __init__(self):
        super().__init__()
        self.log = []

    def transcribe(self, *arguments):
        self.log.append((heard := super().transcribe(*arguments)).text)
        return heard


def hear(recogniser, *parts):
    """Each reading and each report of a lull or of words, in order. A number is silent frames."""

    def report(heard):
        if isinstance(heard, Lull | Words):
            recogniser.log.append(("words", heard.text) if isinstance(heard, Words) else "lull")

    async def listen():
        with Worker() as worker:
            models = Recognisers(recogniser, None, worker, lambda _: {}, ScriptedDetector)
            transcriber = Transcriber(models, "en", report)
            running = asyncio.create_task(transcriber.run())
            sounds = (
                silence(part * HEARING_FRAME)
                if isinstance(part, int)
                else recogniser.sound_of(part, 0.4)
                for part in (20, *parts, 30)
            )
            for frame in frames_of(np.concatenate(list(sounds)), HEARING_FRAME):
                transcriber.hear(frame)
                await asyncio.sleep(0.02)
            running.cancel()

    run_virtually(listen())
    return recogniser.log


def test_the_words_are_read_once_before_the_pause_is_certain():
    assert hear(Noting(), "Save it") == ["Save it", "lull", ("words", "Save it")]


def test_a_reading_that_more_speech_overtakes_is_never_the_final():
    first, *rest = hear(Noting(), "Save it", 5, "not")
    assert first == "Save it"
    assert rest == ["Save it not", "lull", ("words", "Save it not")]
