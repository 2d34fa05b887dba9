"""The sound of one turn, kept as pieces that are recognised one by one while it is spoken."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import numpy.typing as npt

from audio.pcm import Pcm, decibels
from audio.pitch import has_pitch

# In frames of 20 ms. The shorter the last piece, the sooner the words are there; but Whisper
# mishears a scrap without its sentence, so only long speech is cut, and at first at a clear pause.
_CLEAR_PAUSE = 18
_ENDS_AT_CLEAR_PAUSE = 300
_ENDS_AT_ANY_PAUSE = 450
_ENDS_ANYWAY = 500  # In a longer piece, Whisper may write a repeated sentence only once.
_SEARCHED_FOR_A_LULL = 150
_LEAD_IN = 10
# Whisper gets this much of the silence after a voice, so it can begin before the pause is certain.
FADE = 4


@dataclass(eq=False)
class Piece:
    frames: list[Pcm] = field(default_factory=list)
    voices: list[float] = field(default_factory=list)  # Silero's probability for each
    level: float = math.inf  # of the voice that said its text
    text: str | None = None  # None until it is recognised as it now stands
    earlier: str | None = None  # its text before the voice last began again
    guess: str = ""  # for captions, meanwhile
    silent: int = 0  # frames at its end
    read_ahead: int = 0  # how much was `spoken` when it was last read in spare time

    @property
    def spoken(self) -> int:
        """Frames, until the voice has faded."""
        return len(self.frames) - max(0, self.silent - FADE)

    def part(self, choose: Callable[[Pcm], npt.NDArray[np.bool_]]) -> tuple[Pcm, float]:
        """The frames chosen by their levels, muted between, and Silero's highest probability."""
        frames = np.stack(self.frames[: self.spoken])
        chosen = choose(decibels(frames))
        # Beneath a bang, it is the background that Silero hears.
        if not chosen.any() or not (chosen.all() or has_pitch(frames[chosen])):
            return frames[:0], 0.0
        first, last = np.flatnonzero(chosen)[[0, -1]]
        frames[~chosen] = 0
        return frames[max(0, first - _LEAD_IN) : last + 1], max(compress(self.voices, chosen))

    def keep(self, count: int) -> None:
        del self.frames[count:], self.voices[count:]
        self.silent = 0


class Utterance:
    def __init__(self, space: str) -> None:
        self._space = space
        self._pieces: list[Piece] = []
        self._stretch = 0  # frames of the last piece since the voice last began
        self.frames = 0

    @property
    def last(self) -> Piece:
        return self._pieces[-1]

    @property
    def level(self) -> float:
        """Of its loudest words."""
        return max((piece.level for piece in self._pieces if piece.text), default=-math.inf)

    def text(self, least: float = -math.inf) -> str:
        """The words of the voices that are at `least` so loud."""
        pieces = (piece for piece in self._pieces if piece.level >= least)
        texts = (piece.guess if piece.text is None else piece.text for piece in pieces)
        return self._space.join(filter(None, texts))

    def unrecognised(self, speaking: bool) -> Piece | None:
        """The oldest piece that waits for recognition. One still being spoken does not."""
        settled = self._pieces[:-1] if speaking else self._pieces
        return next((piece for piece in settled if piece.text is None), None)

    def resume(self, lead_in: Sequence[tuple[Pcm, float]], pause: int) -> None:
        """The voice begins, or begins again after `pause` frames."""
        enough = _ENDS_AT_CLEAR_PAUSE if pause >= _CLEAR_PAUSE else _ENDS_AT_ANY_PAUSE
        if not self._pieces or not 0 < len(self.last.frames) < enough or self.last.text == "":
            self._pieces.append(Piece())
        self.last.earlier, self.last.text = self.last.text, None
        self.last.frames += [frame for frame, _ in lead_in]
        self.last.voices += [voice for _, voice in lead_in]
        self.last.silent, self._stretch = 0, len(lead_in)

    def extend(self, frame: Pcm, voice: float, silent: int = 0) -> None:
        piece = self.last
        piece.silent = silent
        piece.frames.append(frame)
        piece.voices.append(voice)
        self._stretch += 1
        self.frames += 1
        if len(piece.frames) >= _ENDS_ANYWAY:
            levels = decibels(np.stack(piece.frames[-_SEARCHED_FOR_A_LULL:-25]))
            lull = int(np.convolve(levels, np.ones(4), "valid").argmin()) + 2
            cut = lull - _SEARCHED_FOR_A_LULL
            self._pieces.append(Piece(piece.frames[cut:], piece.voices[cut:], silent=silent))
            piece.keep(cut)
            self._stretch, piece.earlier = -cut, None

    def retract(self) -> None:
        """What has come since the voice last began was not the user after all."""
        piece = self.last
        piece.keep(-self._stretch)
        piece.text = piece.earlier
        if not piece.frames:
            self._pieces.pop()

    def settle(self, piece: Piece, text: str, level: float = -math.inf) -> None:
        """A mumble that spoils a piece does not cost the words that came before it."""
        piece.text = piece.guess = text or piece.earlier or ""
        piece.level = level if text else piece.level
        for older in self._pieces[:-1]:
            if older.text is not None:
                older.keep(0)  # which keeps a monologue in flat memory
