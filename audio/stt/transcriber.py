"""From a caller's frames to edges and words."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from audio.echo import EchoGuard
from audio.foreground import Foreground, level_of
from audio.lang import LANGUAGES
from audio.pcm import FRAME_SECONDS, Pcm, decibels
from audio.stt.credibility import (
    credible_text,
    is_hum,
    may_be_a_yes,
    may_be_speech,
    worth_recognising,
)
from audio.stt.reader import Reader, Recognisers
from audio.stt.utterance import FADE, Piece, Utterance
from audio.vad import ONSET, Gate, Phase

# In frames of 20 ms.
_PRE_ROLL = 20
_ECHO_PATIENCE = 30  # how long the call's first echo may take to be recognised as one
_DOUBT_LASTS = 55
_FAINT_WORDS_WAIT = 90  # for a louder voice, which would show them to be the background's
_KEPT_FOR_AN_ASIDE = 400
_FIRST_PARTIAL = 25
_BETWEEN_PARTIALS = 40
LONGEST_TURN = 5 * 60 * 50


@dataclass(frozen=True)
class Sound:
    """Something has begun. If it proves to be a voice, that is reported too."""

    voice: bool


@dataclass(frozen=True)
class Lull:
    """The sound has stopped, and `Words` will follow unless it starts again."""

    silent_for: float  # seconds since the last voice


@dataclass(frozen=True)
class Partial:
    text: str


@dataclass(frozen=True)
class Words:
    """All that has been said since the transcriber was last cleared. Empty after a mere noise."""

    text: str
    doubtful: bool  # a voice in it, or just before it, was cut off or could not be made out
    unclear_ending: bool


@dataclass(frozen=True)
class Aside:
    """Words too faint to be a turn, which may yet be the caller's, in a lowered voice."""

    text: str


@dataclass(frozen=True)
class Fault:
    message: str


Heard = Sound | Lull | Partial | Words | Aside | Fault


class Transcriber:
    def __init__(self, models: Recognisers, lang: str, report: Callable[[Heard], None]) -> None:
        self._reader = Reader(models, lang, lambda message: report(Fault(message)))
        self._lang = lang
        self._report = report
        self.echo = EchoGuard()
        self._gate = Gate(models.detector())
        self.foreground = Foreground()
        self._pre_roll: deque[tuple[Pcm, float]] = deque(maxlen=_PRE_ROLL)
        self._lately: deque[Pcm] = deque(maxlen=_KEPT_FOR_AN_ASIDE)
        self._aside: list[Pcm] = []
        self._work = asyncio.Event()
        self._phase: Phase = "quiet"
        self._reported: Phase = "quiet"
        self._sound_age = self._since_voice = self._quiet_for = 0
        self._partial_at = _FIRST_PARTIAL
        self._words_due = self._doubtful = self._unclear_ending = False
        self._waiting = False  # with faint words
        self._vouched = False  # the words were reported without doubt
        self._utterance = Utterance(LANGUAGES[lang].space)

    def clear(self) -> None:
        """The turn is over. What comes next is a new one."""
        self.foreground.close_turn(had_words=bool(self._text))
        self._vouched = False
        self._utterance = Utterance(LANGUAGES[self._lang].space)
        self._partial_at = _FIRST_PARTIAL
        if self._phase == "voice":  # not reported yet, and no part of the old turn
            self._end_sound()

    def hear(self, frame: Pcm) -> None:
        known_delay = self.echo.delay
        frame = self.echo.clean(frame)
        if self._utterance.frames >= LONGEST_TURN:
            self.cut_off()
            return
        before, self._phase = self._phase, self._gate.push(frame, self.foreground.bar)
        voice = self._gate.probability
        audible_voice = voice if self._gate.above_room else 0.0
        self.foreground.hear(self._gate.level, audible_voice, self._phase != "quiet")
        self._keep_for_an_aside(frame)
        self._sound_age = ONSET if before == "quiet" else self._sound_age + 1
        if self._phase == "voice" and before != "voice":
            self._resume()
        if "voice" in (before, self._phase):
            self._utterance.extend(frame, voice, self._gate.silent_frames)
            self._since_voice = self._gate.silent_frames
            self._work.set()
        else:
            self._pre_roll.append((frame, voice))
            self._since_voice += 1
        # An echo that the guard did not yet know, or that grew louder, has got this far.
        unchecked = self.echo.delay != known_delay or self._reported == "quiet"
        voice_ended = before == "voice" and self._phase == "quiet"
        if (voice_ended or (unchecked and self._phase != "quiet")) and self.echo.explains(
            self._sound_age
        ):
            if "voice" in (before, self._phase):
                self._utterance.retract()
            self.foreground.retract(self._sound_age)
            self._pre_roll.clear()
            self._end_sound()
        elif voice_ended:
            self._report_voice()
        elif (before, self._phase) == ("sound", "quiet"):
            self._take_a_hum()
        self._report_edges()
        self._review_words()

    def cut_off(self) -> None:
        """No more of the present sound will be heard: frames have stopped coming, say."""
        if self._phase == "voice":
            self._doubtful = True
            self._report_voice()
        self._end_sound()
        self._report_edges()
        self.stop_waiting()

    def stop_waiting(self) -> None:
        """Give the words now, however faint they are."""
        if self._waiting:
            self._waiting = False
            self._work.set()

    async def run(self) -> None:
        """Recognise, for as long as the call lasts."""
        while True:
            await self._work.wait()
            self._work.clear()
            while piece := self._utterance.unrecognised(self._phase == "voice"):
                await self._recognise(self._utterance, piece)
            if self._words_due:
                self._report_words()
            if self._aside:
                await self._read_the_aside()
            elif self._reported == "voice" and max(self._utterance.last.voices) > 0.9:
                await self._use_spare_time(self._utterance)

    @property
    def _text(self) -> str:
        return self._utterance.text(self.foreground.least)

    def _resume(self) -> None:
        self._doubtful &= self._since_voice < _DOUBT_LASTS
        self._utterance.resume(self._pre_roll, self._since_voice)
        self._pre_roll.clear()

    def _keep_for_an_aside(self, frame: Pcm) -> None:
        self._lately.append(frame)
        if ago := self.foreground.take_aside():
            self._aside = list(self._lately)[-ago[0] : -ago[1]]
            self._work.set()

    async def _read_the_aside(self) -> None:
        frames, self._aside = self._aside, []
        if text := await self._reader.aside(np.concatenate(frames)):
            self._report(Aside(text))

    def _take_a_hum(self) -> None:
        """A sound has ended that Silero took for no voice."""
        frames, voices = zip(*self._pre_roll, strict=True)
        if is_hum(np.stack(frames), max(voices), self._lang) and not self.echo.explains(
            self._sound_age
        ):
            self._resume()
            self._since_voice = self._gate.silent_frames
            self._reported = "voice"
            self._report(Sound(voice=True))

    def _review_words(self) -> None:
        self._quiet_for = self._quiet_for + 1 if self._phase == "quiet" else 0
        if self._quiet_for >= _FAINT_WORDS_WAIT or self._since_voice >= 2 * _FAINT_WORDS_WAIT:
            self.stop_waiting()
        if self._vouched and self._reported == "quiet" and self.foreground.doubtful:
            self._vouched, self._words_due = False, True  # A muttered "no, wait" may have followed.
            self._work.set()

    def _report_words(self) -> None:
        text = self._text
        if text and self._waiting and self.foreground.is_faint(self._utterance.level):
            return
        dropped = text != self._utterance.text() and not self.foreground.established
        doubtful = self._doubtful or dropped or self.foreground.doubtful
        self._words_due, self._vouched = False, bool(text) and not doubtful
        self._report(Words(text, doubtful, self._unclear_ending))

    def _end_sound(self) -> None:
        self._gate.reset()
        self._phase = "quiet"

    def _report_voice(self) -> None:
        """A voice that ends while it is still being checked for an echo must not go unreported."""
        if self._reported == "quiet":
            self._reported = "voice"
            self._report(Sound(voice=True))

    def _report_edges(self) -> None:
        if self._phase == self._reported:
            return
        if self._phase != "quiet" and self.echo.undecided and self._sound_age < _ECHO_PATIENCE:
            return
        self._reported = self._phase
        self._words_due = self._waiting = self._phase == "quiet"
        self._work.set()
        if self._phase == "quiet":
            self._report(Lull(self._since_voice * FRAME_SECONDS))
        else:
            self._report(Sound(voice=self._phase == "voice"))

    async def _recognise(self, utterance: Utterance, piece: Piece) -> None:
        length = len(piece.frames)

        def wanted() -> bool:
            return len(piece.frames) == length and utterance is self._utterance

        frames, voice = self._callers_part(piece)
        if not worth_recognising(frames, voice, self._lang):
            utterance.settle(piece, "")
            muttered = not len(frames) and not self.foreground.established
            self._doubtful |= muttered or may_be_speech(voice)
            return
        heard = await self._reader.final(frames.ravel(), piece.guess, wanted)
        if wanted():
            text = credible_text(heard, frames, voice, self._lang) if heard else ""
            self._doubtful |= not text or may_be_a_yes(text, self._lang)
            self._unclear_ending = bool(heard and heard.unclear_ending)
            utterance.settle(piece, text, level_of(decibels(frames)))

    def _callers_part(self, piece: Piece) -> tuple[Pcm, float]:
        self.foreground.sort_out(self._phase != "quiet")
        return piece.part(self.foreground.callers_frames)

    async def _use_spare_time(self, utterance: Utterance) -> None:
        """For captions. One made as the voice fades is the final too, if the pause then lasts."""
        piece, reader = utterance.last, self._reader
        spoken, caption_due = piece.spoken, utterance.frames >= self._partial_at
        if piece.silent >= FADE and piece.read_ahead != spoken and reader.may_read_ahead:
            piece.read_ahead = spoken
            read, wanted = reader.ahead, lambda: piece.spoken == spoken
        elif caption_due and not piece.silent and reader.has_spare_time:
            read, wanted = reader.partial, lambda: piece.silent < FADE
        else:
            return
        if caption_due:
            self._partial_at = utterance.frames + _BETWEEN_PARTIALS
        pcm = self._callers_part(piece)[0].ravel()
        guess = await read(pcm, piece.guess, wanted) if len(pcm) else ""
        if guess and utterance is self._utterance:
            piece.guess = guess
            if caption_due:
                self._report(Partial(self._text))
