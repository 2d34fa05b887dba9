"""Which voice is the caller's: the loudest that speaks, as a television or a next table is not.

A level alone can't tell a caller who leans back from someone further off. So the margin is wide
until another voice has shown itself, and then closes to just above that voice.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median_high, median_low

import numpy as np
import numpy.typing as npt

from audio.pcm import Pcm

# In dBFS.
_LOUDEST = -13.0  # a shout counts for no more
_FAINT = -30.0  # a quiet caller, or the background of an ordinary one

# In decibels under the caller.
_FULL_VOICE = 7.0
_OWN = 10.0  # always theirs
_SUSPECT = 13.0  # from here on, not sure enough to act on
_BESIDE = 13.5  # someone else, if the caller has just spoken at full voice
_APART = 18.0  # someone else

_HEADROOM = 9.0  # above the other voices, whose peaks stand out of their level
_SYLLABLES = 10.0  # the range of a voice's vowels. A wider one would take in the background.

# Silero's probabilities.
_MAYBE, _SURE = 0.3, 0.93

# In frames of 20 ms.
_PEAK = 5
_LEAD, _TRAIL = 6, 10  # soft sounds this near to the caller's loud ones are theirs too
_LAG = 3  # Silero's, behind a voice
_EVIDENCE = 15
_SOFT_START = 60  # for so long, a faint voice may yet rise
_NEAR = 55  # words this far apart may belong together
_STAYS_PUT = 80  # too soon after speaking to have leant far back, or to have heard a reply
_REMEMBERED = 20 * 50
_BREATH, _RUNS_ON = 40, 6 * 50
_LAPSES_AFTER, _STRANGER_STAYS = 30 * 50, 60 * 50
_TRIES = 2
_WAITS_FOR_AN_ANSWER, _WAITS = 4 * 50, 3


def level_of(levels: Sequence[float] | Pcm) -> float:
    """A voice's level, from those of its frames. Pauses and clicks don't count."""
    if not len(levels):
        return -math.inf
    rising = np.sort(levels)
    peak = rising[-min(_PEAK, len(rising) // 3 + 1)]
    syllables = np.minimum(rising[rising > peak - _SYLLABLES], peak)
    return 10 * math.log10(np.mean(10 ** (syllables / 10)))


class Foreground:
    """Follows one call. All that it knows is a few levels, in RAM."""

    def __init__(self) -> None:
        self._now = 0
        self._turn: deque[tuple[int, float, float]] = deque(maxlen=_REMEMBERED)  # when, dB, voice
        self._lately: deque[tuple[int, float, float]] = deque(maxlen=_LAG + 1)
        self._others: deque[tuple[int, float]] = deque()
        self._caller: deque[float] = deque(maxlen=5)  # the levels of the last turns
        self._usual: deque[float] = deque(maxlen=5)  # the same, for consent: `forget` spares it
        self._level = self._reference = -math.inf  # of the open turn; of the caller
        self._caller_at = self._run_began = self._run_length = self._tries = self._waits = 0
        self._stranger_at = self._ran_on_at = -_STRANGER_STAYS
        self._aside_until = 0
        self._unsorted = self._opened = False
        self.least = -math.inf  # the level of the faintest voice that may be the caller's
        self.bar = -math.inf  # a frame must be louder, while other voices are about

    @property
    def established(self) -> bool:
        """Whether the other voices have gone on for too long to be the caller's muttering."""
        return bool(self._others) and self._now - self._ran_on_at < _STRANGER_STAYS

    @property
    def doubtful(self) -> bool:
        """Whether the open turn may be someone else's, or have lost a muttered "don't"."""
        if not self._turn:
            return False
        if self._usual and self._level < median_high(self._usual) - _SUSPECT:
            return True
        muttered = bool(self._others) and self._others[-1][0] > self._turn[0][0] - _NEAR
        return muttered and not self.established

    def take_aside(self) -> tuple[int, int] | None:
        """How many frames ago faint speech began and ended, once, if it may be the caller's."""
        ended = self._others[-1][0] if self._others else 0
        if ended <= self._aside_until or self._now - ended < _BREATH:
            return None
        began, self._aside_until = max(self._run_began, self._aside_until), ended
        if self.established or ended - began < _EVIDENCE:
            return None
        return self._now - began + _LEAD, self._now - ended - _TRAIL

    def is_faint(self, level: float) -> bool:
        """Whether words at this level may be the background's, with the caller yet to speak."""
        return level < (min(self._caller[-1] - _SUSPECT, _FAINT) if self._caller else _FAINT)

    def hear(self, level: float, voice: float, speaking: bool) -> None:
        """`voice` is the probability of one, and `speaking` says that the gate is open."""
        self._now += 1
        self._opened |= speaking
        self._lately.append((self._now, level, voice))
        if voice > _MAYBE:
            self._turn.extend(self._lately)
            self._lately.clear()
            self._unsorted = True
        if self._unsorted and self._now % 3 == 0:
            self.sort_out(speaking)
        elif not self._turn and self._others and self._now % 10 == 0:
            self._grow_old()

    def sort_out(self, speaking: bool) -> None:
        """Take the other voices out of the open turn."""
        if not self._turn:
            return
        times, levels, voices = np.array(self._turn, np.float64).T
        spoken = _level_of_speech(levels, voices)
        self._level = spoken if spoken > -math.inf else level_of(levels)
        self._set_bars(spoken)
        if self._opened and self._level >= self.least:
            faint = self._beside_the_caller(times, levels, speaking)
            self._stranger_at = self._now if faint.any() else self._stranger_at
        else:
            judged = not speaking or self.bar > -math.inf or len(times) >= _SOFT_START
            faint = np.full(len(times), judged)
        faint &= times < self._now - _LEAD
        self._unsorted = self._now - times[-1] <= 2 * _TRAIL
        if faint.any():
            if self._opened or self.bar > -math.inf:  # or it was a mere breath
                self._note_others(times[faint], levels[faint])
            kept = (frame for frame, gone in zip(self._turn, faint, strict=True) if not gone)
            self._turn = deque(kept, maxlen=_REMEMBERED)
            self._set_bars(spoken)

    def callers_frames(self, levels: Pcm) -> npt.NDArray[np.bool_]:
        """Which frames of a stretch of sound are the caller's."""
        own = _around(np.arange(len(levels)), levels > self.bar)
        for run in _runs(own):
            own[run] = level_of(levels[run]) >= self.least
        return own

    def retract(self, frames: int) -> None:
        """The last frames were nobody's: an echo of the agent, say."""
        while self._turn and self._turn[-1][0] >= self._now - frames:
            self._turn.pop()
        self._level = level_of([level for _, level, _ in self._turn])
        self._opened = bool(self._turn)
        self._set_bars()

    def close_turn(self, had_words: bool) -> None:
        """Only words teach a level: a cough or a bang does not."""
        if had_words and self._turn:
            self._learn(self._level)
        self._turn.clear()
        self._opened = False
        self._level = -math.inf
        self._set_bars()

    def forget(self) -> None:
        """Listen to any voice again, as at the start of the call."""
        self._caller.clear()
        self._others.clear()
        self._tries = self._waits = 0
        self._stranger_at = self._ran_on_at = -_STRANGER_STAYS
        self._set_bars()

    @property
    def _stranger_about(self) -> bool:
        return self._now - self._stranger_at < _STRANGER_STAYS

    def _learn(self, level: float) -> None:
        # What was taken for the caller may have been the television. But one shout proves nothing.
        caller = self._caller
        in_earnest = self.bar > -math.inf or len(self._turn) > _NEAR
        before = list(caller) if len(caller) == 1 and in_earnest else list(caller)[:-1]
        lately = min([level, *list(caller)[len(before) :]])
        if before and max(before) < lately - _SUSPECT:
            caller.clear()
            self._usual.clear()
        self._caller.append(min(level, _LOUDEST))
        self._usual.append(level)
        self._caller_at, self._tries, self._waits = self._turn[-1][0], 0, 0

    def _set_bars(self, in_this_turn: float = -math.inf) -> None:
        known = median_low(self._caller) if self._caller else -math.inf
        loudest = min(known + _OWN, _LOUDEST) if known > _FAINT else _LOUDEST
        self._reference = caller = max(known, min(in_this_turn, loudest))
        began = self._turn[0][0] if self._turn else self._now
        just_spoke = known if began - self._caller_at < _STAYS_PUT else -math.inf
        self.least = max(caller - _APART, min(max(in_this_turn, just_spoke), caller) - _BESIDE)
        self.bar = -math.inf
        if len(self._others) >= _EVIDENCE:
            others = level_of([level for _, level in self._others])
            if self._stranger_about:
                least = max(caller - _BESIDE, others + _HEADROOM)
            else:  # It may be the caller, who is not yet loud enough.
                least = max(self.least, others + _HEADROOM / 3)
            self.least = min(least, caller - _OWN)
            self.bar = self.least

    def _beside_the_caller(self, times: Pcm, levels: Pcm, speaking: bool) -> npt.NDArray[np.bool_]:
        if self.bar > -math.inf:
            own = _around(times, levels > self.bar)
            for run in _runs(own):
                own[run] = run.stop == len(own) or level_of(levels[run]) >= self.least
            return ~own
        caller = min(self._level, self._reference)
        # A sentence may fade a long way, but does so without a break.
        own = _around(times, levels > caller - _BESIDE)
        for run in _runs(own):
            own[run] = levels[run].max() > caller - _FULL_VOICE
        faint = ~own
        for run in _runs(faint):
            unfinished = speaking and run.stop == len(faint)
            enough = run.stop - run.start >= _EVIDENCE * (2 if unfinished else 1)
            faint[run] = enough and level_of(levels[run]) < caller - _BESIDE
        return faint

    def _note_others(self, times: Pcm, levels: Pcm) -> None:
        last = self._others[-1][0] if self._others else -math.inf
        gap = times[0] - last - sum(last < time < times[0] for time, _, _ in self._turn)
        if gap > _BREATH:
            self._run_began, self._run_length = int(times[0]), 0
            self._tries += 1
            self._waits += gap > _WAITS_FOR_AN_ANSWER
        self._run_length += len(times)
        # Few who wait for an answer do.
        if times[-1] - self._run_began > _RUNS_ON and self._run_length > _RUNS_ON * 2 / 3:
            self._stranger_at = self._ran_on_at = self._now
        self._others.extend(zip(map(int, times), levels, strict=True))
        while self._others[0][0] < times[-1] - _REMEMBERED:
            self._others.popleft()

    def _grow_old(self) -> None:
        """A faint voice that keeps trying, in an otherwise quiet room, is the caller after all."""
        quiet_for = self._now - self._others[-1][0]
        if (
            quiet_for > _BREATH
            and self._tries >= _TRIES
            and self._now - self._caller_at > _LAPSES_AFTER
            and (self._waits > _WAITS or not self._stranger_about)
        ):
            self.forget()
        elif quiet_for > _REMEMBERED:
            self._others.clear()
            self._set_bars()


def _level_of_speech(levels: Pcm, voices: Pcm) -> float:
    """Without what is much louder than all that Silero is sure of, such as a cough."""
    sure = levels[voices > _SURE]
    return level_of(levels[levels < sure.max() + _FULL_VOICE]) if len(sure) > 1 else -math.inf


def _around(times: npt.NDArray[np.number], loud: npt.NDArray[np.bool_]) -> npt.NDArray[np.bool_]:
    """Which frames lie just before a loud one, or just after."""
    at = times[loud]
    return np.searchsorted(at, times + _LEAD, "right") > np.searchsorted(at, times - _TRAIL)


def _runs(flags: npt.NDArray[np.bool_]) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return map(slice, edges[::2], edges[1::2])
