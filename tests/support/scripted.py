"""Stand-ins for the detector, the recogniser, the voice and the chat model: a call with no model.

Speech is a hum whose level stands for a text. `ScriptedRecogniser.sound_of` makes it.
"""

from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np

from agent.chat.backends import open_backends
from agent.chat.model import ChatError
from agent.chat.persona import load_persona
from agent.conversation.care.carer import Care
from agent.conversation.care.heads import QUESTIONS
from agent.conversation.care.judge import Judge
from agent.conversation.conversation import Conversation
from agent.conversation.whereabouts import Whereabouts
from agent.ends.calls import CallService
from agent.settings import Settings
from agent.voice.engines import Engines
from audio.lang import LANGUAGES
from audio.pcm import HEARING_FRAME, HEARING_RATE, SPEAKING_RATE, frames_of
from audio.stt.reader import Recognisers
from audio.stt.recogniser import Transcription
from audio.tts.voices import Voice
from audio.worker import Worker
from tests.support.talking import Talk

_QUIETEST, _STEP = 0.2, 0.002


class ScriptedDetector:
    def push(self, frame):
        return float(np.abs(frame).max() > _QUIETEST / 2)

    def skip(self, frame):
        pass

    def restart(self):
        pass


class ScriptedRecogniser:
    def __init__(self):
        self._texts = []

    def sound_of(self, text, seconds=0.6):
        self._texts.append(text)
        beat = np.arange(round(seconds * HEARING_RATE)) // 40 % 2 * 2 - 1
        return (beat * (_QUIETEST + _STEP * (len(self._texts) - 1))).astype(np.float32)

    def transcribe(self, pcm, lang, draft, wanted, lookalikes):
        return Transcription(self._text_of(pcm, lang), 0.0, 0.0, False, False)

    def _text_of(self, pcm, lang):
        levels = np.abs(frames_of(pcm, HEARING_FRAME)).max(axis=1)
        numbers = (round((level - _QUIETEST) / _STEP) for level in levels)
        texts = (self._texts[n] for n in dict.fromkeys(numbers) if 0 <= n < len(self._texts))
        return LANGUAGES[lang].space.join(texts)


class _HalfHeard:
    """For partials, which must not pass for finals."""

    def __init__(self, recogniser):
        self._recogniser = recogniser

    def transcribe(self, *arguments):
        heard = self._recogniser.transcribe(*arguments)
        return replace(heard, text=heard.text[: len(heard.text) // 2])


class ScriptedVoice(Voice):
    def __init__(self, seconds_a_piece=0.04):
        self._seconds = seconds_a_piece

    def synthesise(self, text, speed=1.0):
        time = np.arange(round(self._seconds / speed * SPEAKING_RATE)) / SPEAKING_RATE
        return (0.3 * np.sin(2 * np.pi * 530 * time)).astype(np.float32)


class ScriptedChat:
    """As a vendor's filter does, it refuses any history that holds the word "forbidden"."""

    def __init__(self, answer="Do go on."):
        self.answer, self.prompts, self.expected = answer, [], []

    def expect(self, prompt):
        self.expected.append(prompt)

    async def reply(self, prompt):
        self.prompts.append(prompt)
        if any("forbidden" in utterance.text for utterance in prompt.history):
            raise ChatError("blocked", "The content filter blocked this reply.")
        yield self.answer


class ScriptedScorer:
    """It finds nothing in any text but those that `scores` has a word of."""

    def __init__(self, scores=None):
        self.scores = scores or {}

    def score(self, speaker, texts):
        harmless = dict.fromkeys(QUESTIONS[speaker], -1.0)
        return [
            harmless | next((s for word, s in self.scores.items() if word in text), {})
            for text in texts
        ]


def scripted_care(scores=None):
    return Care(Judge(ScriptedScorer(scores)))


class ScriptedLoader:
    def __init__(self, worker, voice=None, chat=None):
        self.recogniser = ScriptedRecogniser()
        self.voice, self.chat = voice or ScriptedVoice(), chat or ScriptedChat()
        self.faults = []  # one is raised by each next load
        self._worker = worker

    def missing(self, lang, backends):
        return []

    def scorer(self, progress):
        return ScriptedScorer()

    def embedder(self, progress):
        return None

    def load_speech(self, lang):
        pass

    def build(self, lang, backends):
        if self.faults:
            raise self.faults.pop(0)
        partial = _HalfHeard(self.recogniser)
        hearing = self.recogniser, partial, self._worker, lambda _: {}, ScriptedDetector
        return Engines(Recognisers(*hearing), self.voice, self.chat, load_persona(None, lang))


@asynccontextmanager
async def scripted_calls(memory, **stand_ins):
    """The real agent. Its `loader` has the stand-ins."""
    settings = Settings(chat="listener", extractor="rules")
    with Worker() as worker:
        async with open_backends(settings) as backends:
            service = CallService(settings, ScriptedLoader(worker, **stand_ins), backends, memory)
            try:
                yield service
            finally:
                await service.close()


@asynccontextmanager
async def talking(memory, lang="en", answer="I see.", time_zone=None):
    """A conversation in text, with no embedding."""
    whereabouts = Whereabouts.of(time_zone)
    async with Conversation.open(memory, scripted_care(), "owner", lang, whereabouts) as opened:
        yield Talk(opened, ScriptedChat(answer), load_persona(None, lang))
