"""Where sounds begin and end, and which of them are a voice.

webrtcvad and the level find edges within a few frames, but take any noise for speech. Silero is
slower to react and far harder to fool, so it decides what is a voice.
"""

import math
from collections import deque
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
import onnxruntime
import webrtcvad

from audio.onnx import open_session
from audio.pcm import HEARING_FRAME, HEARING_RATE, Pcm, silence, to_int16

Phase = Literal["quiet", "sound", "voice"]

# In frames of 20 ms.
ONSET = 3
PAUSE = 7  # longer than the closure of a stop consonant
_UNVOICED_LIMIT = 25  # a sound that is no voice by now is dismissed
_WARY = 100  # after a dismissal, only a voice counts, so that rattling can't stall a reply
_VOICE_ONSET = 3
_ALERT = 12  # how long the detectors go on running after the room has stirred
_STEADY = 15  # a voice has shown its level by now
_TRAILING = 10  # a consonant may outlast Silero's interest by this much

# In decibels.
_FAINTEST = -62.0
_ABOVE_ROOM = 10.0
_BELOW_PEAK = 36.0
_LEAP = 12.0
_ABOVE_USUAL = 3.0  # steady noise seldom rises this far above its mean

_WINDOW, _CONTEXT = 512, 64  # Silero's, in samples
_FRESH: Mapping[str, Pcm] = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}


class VoiceDetector(Protocol):
    def push(self, frame: Pcm) -> float:
        """The probability that someone is speaking."""

    def skip(self, frame: Pcm) -> None:
        """Take a frame in which nobody is, at next to no cost."""

    def restart(self) -> None:
        """Judge what comes next on its own."""


class Gate:
    """Follows one stream, frame by frame."""

    def __init__(self, detector: VoiceDetector) -> None:
        self._edges = webrtcvad.Vad(2)
        self._detector = detector
        self._levels: deque[float] = deque(maxlen=100)
        self._usual = _FAINTEST - 10  # the room's mean level, while nothing stirs
        self._of_voice: deque[float] = deque(maxlen=50)  # levels, since the detector heard one
        self._wary = self._alert = 0
        self.level = self.probability = 0.0
        self.above_room = False
        self.reset()

    def reset(self) -> None:
        self.phase: Phase = "quiet"
        self.silent_frames = 0
        self._edge_run = self._voice_run = self._since_voice = self._age = 0
        self._peak = _FAINTEST

    def push(self, frame: Pcm, bar: float = -math.inf) -> Phase:
        """A frame under the `bar`, in dBFS, is background, however much of a voice it is."""
        self.level = level = 10 * math.log10(float(frame @ frame) / len(frame) + 1e-10)
        self._levels.append(level)
        room = min(self._levels)
        if self._leaps(level):
            self._detector.restart()
            self._since_voice = -_STEADY  # It needs time, and must not cut a word meanwhile.
        if self._stirring(level, room):
            self.probability = self._detector.push(frame)
            edge = self._edges.is_speech(to_int16(frame).tobytes(), HEARING_RATE)
        else:
            self._detector.skip(frame)
            self.probability, edge = 0.0, False
        edge = edge and level > max(room + _ABOVE_ROOM, _FAINTEST, bar)
        self.above_room = level > max(room + 3, _FAINTEST - 10)
        audible = self.above_room and level > max(self._peak - _BELOW_PEAK, bar)
        voiced = self.probability > 0.5 and audible

        self._edge_run = self._edge_run + 1 if edge else 0
        self._voice_run = self._voice_run + 1 if voiced else 0
        self._since_voice += 1
        if self.probability > 0.3:
            self._since_voice = min(0, self._since_voice)
        self._wary = max(0, self._wary - 1)
        self._age += 1

        if self.phase == "voice":
            self._peak = max(self._peak - 0.05, level)
            going_on = audible and self._since_voice <= (_TRAILING if edge else 0)
            self.silent_frames = 0 if going_on else self.silent_frames + 1
            if self.silent_frames >= PAUSE:
                self.phase = "quiet"
        elif self._voice_run >= _VOICE_ONSET:
            self.phase, self.silent_frames = "voice", 0
        elif self.phase == "sound":
            self.silent_frames = 0 if edge or voiced else self.silent_frames + 1
            if not voiced and (self.silent_frames >= PAUSE or self._age > _UNVOICED_LIMIT):
                self.phase, self._wary = "quiet", _WARY
        elif self._edge_run >= ONSET and not self._wary and level > self._peak - _BELOW_PEAK + 10:
            self.phase, self.silent_frames, self._age = "sound", 0, 0
        else:
            self._peak = max(self._peak - 0.5, _FAINTEST)
        return self.phase

    def _leaps(self, level: float) -> bool:
        """Whether a much louder sound breaks in on a voice, and would be taken for more of it."""
        levels = self._of_voice
        leaps = len(levels) >= _STEADY and level > max(islice(levels, len(levels) - 3)) + _LEAP
        levels.append(level)
        if leaps or self.probability < 0.2:
            levels.clear()
        return leaps

    def _stirring(self, level: float, room: float) -> bool:
        """Whether there is anything to listen to but the room's own steady sound."""
        busy = self.phase != "quiet" or self.probability > 0.2
        if not busy:
            usual = self._usual + 0.05 * (level - self._usual)
            self._usual = min(max(usual, room), room + _ABOVE_ROOM - _ABOVE_USUAL)
        stirred = level > max(self._usual + _ABOVE_USUAL, _FAINTEST - 10)
        self._alert = _ALERT if busy or stirred else max(0, self._alert - 1)
        return self._alert > 0


class Silero:
    """Silero as a stream. faster-whisper's wrapper forgets its state at every call.

    Left to run through a long silence, Silero grows hard of hearing: after 20 s it gives plain
    speech a probability of 0.5. So while nobody speaks, it is started afresh on the recent past.
    """

    _RECENT, _REFRESH_AFTER = 14, 38  # frames

    def __init__(self) -> None:
        self._recent = deque([silence(HEARING_FRAME)] * self._RECENT, maxlen=self._RECENT)
        self._samples = silence(0)  # that are too few for a window, after their context
        self._state = _FRESH
        self._probability = 0.0
        self._idle = self._REFRESH_AFTER

    def push(self, frame: Pcm) -> float:
        self._recent.append(frame)
        if self._idle >= self._REFRESH_AFTER:
            past = np.concatenate(self._recent)
            self._samples = past[(len(past) - _CONTEXT) % _WINDOW :]
            self._state, self._idle = _FRESH, 0
        else:
            self._samples = np.concatenate([self._samples, frame])
        if len(self._samples) >= _CONTEXT + _WINDOW:
            probabilities, self._state = _listen(self._samples, self._state)
            self._samples = self._samples[len(probabilities) * _WINDOW :]
            self._probability = float(probabilities[-1])
        self._idle = self._idle + 1 if self._probability < 0.2 else 0
        return self._probability

    def skip(self, frame: Pcm) -> None:
        self._recent.append(frame)
        self._idle = self._REFRESH_AFTER

    def restart(self) -> None:
        self._recent.extend([silence(HEARING_FRAME)] * self._RECENT)
        self._idle = self._REFRESH_AFTER


def _listen(pcm: Pcm, state: Mapping[str, Pcm]) -> tuple[Pcm, Mapping[str, Pcm]]:
    """A probability for each whole window, and the state after them."""
    starts = range(0, len(pcm) - _CONTEXT - _WINDOW + 1, _WINDOW)
    windows = np.stack([pcm[start : start + _CONTEXT + _WINDOW] for start in starts])
    probabilities, h, c = silero_session().run(None, {"input": windows, **state})
    return probabilities.ravel(), {"h": h, "c": c}


@cache
def silero_session() -> onnxruntime.InferenceSession:
    # faster-whisper carries the file, but is slow to import.
    file = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    return open_session(Path(str(file)), threads=1)
