"""The rig with no model: scripted hearing and speech, and the vendors' stand-ins for chat."""

from contextlib import asynccontextmanager
from dataclasses import replace

from audio.worker import Worker
from tests.support.rig import open_rig
from tests.support.scripted import ScriptedLoader, ScriptedVoice


class _Loader(ScriptedLoader):
    def build(self, lang, backends):
        return replace(super().build(lang, backends), chat=backends.chat(lang, None))

    def speak_as_caller(self, lines, lang, progress=None):
        return {line: self.recogniser.sound_of(line) for line in lines}


@asynccontextmanager
async def open_scripted_rig(*arguments, seconds_a_piece=0.1, **options):
    with Worker() as worker:
        engines = _Loader(worker, ScriptedVoice(seconds_a_piece))

        def sound_of(text, lang):
            return engines.recogniser.sound_of(text)

        async with open_rig(*arguments, engines=engines, sound_of=sound_of, **options) as rig:
            yield rig
