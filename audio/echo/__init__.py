"""Keep the agent's own voice out of what it hears.

We know what we played. Likeness of harmonics finds its echo and the delay (`history`), the echo
teaches what the loudspeaker and the room do (`path`), and what that predicts is muted (`muter`).
"""

from audio.echo.history import LENGTH, LONGEST_DELAY, History
from audio.echo.muter import Muter
from audio.echo.timing import Timing
from audio.pcm import HEARING_FRAME, SPEAKING_FRAME, Pcm, silence

# In frames of 20 ms.
_SEARCHED = (12, 30)  # a clear echo shows in the short stretch, a murky one in the long
_SEARCHED_FOR_A_FAINT_ONE = 100
_SEARCH_EVERY = 10
_USUAL_DELAY = 35  # at most
_WOBBLE = 2  # in the delay that is found, as a held vowel matches its neighbours
_USUAL_JUMP = 12  # in the delay, at most
_RINGING = 50  # the longest that a room goes on sounding
_ACQUAINTED = 30  # this much speech, once its echo is due, shows what the room is like
_ONSET = 4
_JUST_FOUND = 12

_LOUD = SPEAKING_FRAME * 10 ** (-35 / 10)  # the energy of a frame at -35 dB

# A match's sureness: the less there is to expect an echo, the more is asked.
_SURE = 1.55
_SURE_IF_EXPECTED = 1.15
_SURE_IF_JUST_FOUND = 0.7


class EchoGuard:
    def __init__(self) -> None:
        self._timing = Timing()
        self._history = History()
        self._muter = Muter(self._history)
        self._delay: int | None = None
        self._previous = silence(HEARING_FRAME)
        self._now = self._loud_frames = self._acquainted_at = 0
        self._sounded_at = self._loud_at = self._found_at = -LENGTH

    def played(self, frame: Pcm) -> None:
        self._timing.played(frame)

    @property
    def delay(self) -> int | None:
        """In frames, once an echo has been found."""
        return self._delay

    @property
    def undecided(self) -> bool:
        """Whether a sound that begins now may yet prove to be an echo."""
        if self._now - self._loud_at >= LONGEST_DELAY:
            return False
        if not self._acquainted:
            return True
        if self._delay is None:
            return False
        match = self._history.match(_ONSET)
        return match.close and self._expects(match.delay)

    def clean(self, frame: Pcm) -> Pcm:
        """The frame without its echo. Once there is an echo, the result lags by one frame."""
        self._take(frame, self._timing.heard())
        previous, self._previous = self._previous, frame
        if self._idle:
            self._muter.rest()
            return frame if self._delay is None else previous
        if self._muter.surprised or not self._acquainted or self._now % _SEARCH_EVERY == 0:
            self._search()
        return frame if self._delay is None else self._muter.mute(self._delay, previous)

    def explains(self, frames: int) -> bool:
        """Whether the last frames were, in the main, an echo. If so, the guard learns from it."""
        if self._idle:
            return False
        frames = min(frames, LENGTH)
        if self._delay is None:
            self._search(frames)
        if self._delay is None:
            return False
        match = self._history.match(frames)
        if self._now - self._found_at <= _JUST_FOUND:  # It was heard before it could be muted.
            return match.sureness > _SURE_IF_JUST_FOUND
        return match.close and match.sureness > self._sureness_needed(match.delay)

    @property
    def _idle(self) -> bool:
        return self._now - self._sounded_at > LONGEST_DELAY + _RINGING

    @property
    def _acquainted(self) -> bool:
        return self._loud_frames >= _ACQUAINTED and self._now >= self._acquainted_at

    def _take(self, heard: Pcm, played: Pcm) -> None:
        self._now += 1
        self._history.add(heard, played)
        if energy := played @ played:
            self._sounded_at = self._now
        if energy > _LOUD:
            self._loud_at = self._now
            self._loud_frames += 1
            if self._loud_frames == _ACQUAINTED:
                self._acquainted_at = self._now + _USUAL_DELAY

    def _search(self, longest: int = _SEARCHED_FOR_A_FAINT_ONE) -> None:
        """Find the delay, or follow it. A long stretch would still show the one before a jump."""
        for frames in (*_SEARCHED, longest) if self._delay is None else _SEARCHED:
            match = self._history.match(frames)
            if match.sureness > self._sureness_needed(match.delay):
                self._settle_on(match.delay, frames)
                return

    def _settle_on(self, delay: int, frames: int) -> None:
        if self._delay is None:
            self._muter.learn(delay, frames)
        if self._delay is None or abs(delay - self._delay) > _WOBBLE:
            self._found_at = self._now
            self._muter.forget_person()  # It was the echo, where none was expected.
        self._delay = delay

    def _sureness_needed(self, delay: int) -> float:
        return _SURE_IF_EXPECTED if self._expects(delay) else _SURE

    def _expects(self, delay: int) -> bool:
        if self._delay is None:
            return not self._acquainted
        return abs(delay - self._delay) <= _USUAL_JUMP
