"""One thing that the agent says, and how much of it has really been played."""

from dataclasses import dataclass

import numpy as np

from audio.pcm import SPEAKING_FRAME, SPEAKING_RATE, Pcm, decibels, silence

_BREATHS = {".!?。！？": 0.26, ",;:、": 0.12}  # seconds of silence after each kind of mark
_REWIND = 100  # frames: how far back to look for a pause to resume from
_FADE = np.linspace(1, 0, SPEAKING_FRAME, dtype=np.float32) ** 4


@dataclass
class _Piece:
    text: str
    sound: Pcm
    lead_in: int  # silent frames before its words
    to_come: int = 0  # samples that are still being made, at most

    @property
    def length(self) -> int:
        """In frames, with those to come."""
        return (len(self.sound) + self.to_come) // SPEAKING_FRAME + 1

    def has(self, position: int) -> bool:
        return not self.to_come or (position + 1) * SPEAKING_FRAME <= len(self.sound)

    def frames(self, start: int, count: int = 1) -> Pcm:
        """Silent where there is no sound."""
        part = self.sound[start * SPEAKING_FRAME : (start + count) * SPEAKING_FRAME]
        return np.append(part, silence(count * SPEAKING_FRAME - len(part))).reshape(count, -1)


class Playout:
    def __init__(self) -> None:
        self._pieces: list[_Piece] = []
        self._whole: list[str] = []
        self._position = 0  # in the first of _pieces
        self._furthest = 0
        self._breath = 0
        self.last_piece = ""
        self.complete = False  # no more pieces will come

    def add(self, text: str, pcm: Pcm, to_come: int = 0) -> None:
        """A piece. While some of it is `to_come`, that must follow by `extend`."""
        self.last_piece, lead_in = text, self._breath
        self._pieces.append(_Piece(text, silence(lead_in * SPEAKING_FRAME), lead_in))
        self.extend(pcm, to_come)
        mark = text.rstrip("\"”’')」』）")[-1:]
        seconds = next((s for marks, s in _BREATHS.items() if mark in marks), 0.02)
        self._breath = round(seconds * SPEAKING_RATE / SPEAKING_FRAME)

    def extend(self, pcm: Pcm, to_come: int) -> None:
        piece = self._pieces[-1]
        piece.sound, piece.to_come = np.concatenate([piece.sound, pcm]), to_come

    @property
    def finished(self) -> bool:
        return self.complete and not self._pieces

    @property
    def seconds_left(self) -> float:
        """Of the pieces that have been added."""
        frames = sum(piece.length for piece in self._pieces) - self._position
        return frames * SPEAKING_FRAME / SPEAKING_RATE

    @property
    def whole_pieces(self) -> int:
        return len(self._whole)

    @property
    def played(self) -> list[str]:
        """The pieces played, the last one only as far as it went."""
        if not self._pieces:
            return self._whole
        piece = self._pieces[0]
        share = max(0, self._furthest - piece.lead_in) / (piece.length - piece.lead_in)
        cut = int(share * len(piece.text))
        begun = piece.text[: cut + 1].rpartition(" ")[0] if " " in piece.text else piece.text[:cut]
        return [*self._whole, begun] if begun else self._whole

    def next_frame(self) -> tuple[Pcm, str | None]:
        """The next 20 ms, and the text of the piece that begins with them, if one does."""
        if not self._pieces:
            self._breath = max(0, self._breath - 1)  # waiting for the next piece is breath enough
            return silence(SPEAKING_FRAME), None
        piece = self._pieces[0]
        if not piece.has(self._position):
            return silence(SPEAKING_FRAME), None
        frame = piece.frames(self._position)[0]
        begins = self._position == self._furthest == piece.lead_in
        self._position += 1
        self._furthest = max(self._furthest, self._position)
        if self._position == piece.length and not piece.to_come:
            self._whole.append(self._pieces.pop(0).text)
            self._position = self._furthest = 0
        return frame, piece.text if begins else None

    def fade_out(self) -> Pcm:
        """A last frame that ends the sound without a click."""
        if not self._pieces:
            return silence(SPEAKING_FRAME)
        faded: Pcm = self._pieces[0].frames(self._position)[0] * _FADE
        return faded

    def rewind(self) -> None:
        """Go back to where a speaker would pick up: the piece's start, or else its last lull."""
        if self._position <= _REWIND:
            self._position = 0
            return
        start = self._position - _REWIND
        levels = decibels(self._pieces[0].frames(start, _REWIND))
        self._position = start + int(np.convolve(levels, np.ones(3), "valid").argmin()) + 1
