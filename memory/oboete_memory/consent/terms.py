"""The consent machine's state, the events that go in, and the actions that come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from oboete_memory.consent.meaning import Meaning
from oboete_memory.consent.wording import SpeechAct
from oboete_memory.lang.wording import Script
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.store import Edit, Saved, Snapshot


@dataclass(frozen=True)
class Readout:
    """The candidate last read out, for as long as it is pending."""

    candidate_id: str
    playing: bool = True
    heard: bool = False  # Its value was played whole.
    cut: bool = False  # Speech stopped it, and that speech has not arrived as a turn yet.
    barged_by: str | None = None  # The turn that stopped it, if that went to the extractor.
    open: bool = True  # Nothing said since has drawn "this preference" away from it.
    latest: bool = True  # Nothing at all has been said since, by either side.
    hinted: bool = False
    repeated: bool = False  # It has had its one fresh offer after a false alarm.
    turns: int = 0  # Since it was read, not counting fillers and bare yeses.


@dataclass(frozen=True)
class Question:
    """What memory has asked about erasing. Only the next turn can answer it."""

    script: Script
    options: tuple[str, ...]  # The candidate ids of the things at stake.
    heard: bool = False


@dataclass(frozen=True)
class Statement:
    """The last turn, if the chat model answered it: what "remember that" would mean."""

    turn_id: str
    raised: tuple[str, ...] = ()


@dataclass(frozen=True)
class State:
    """Words are held in `memory`, which mirrors the store, and in `undoable`. Nowhere else."""

    memory: Snapshot
    policy: Policy = DEFAULT
    queue: tuple[str, ...] = ()  # Candidates that this conversation has yet to read out.
    requested: str | None = None  # The one among them that the user has asked to hear.
    overheard: Mapping[str, str] = field(default_factory=dict)  # Unread too, each to its turn.
    fresh: tuple[str, ...] = ()  # The latest turns of talk, the last one first.
    turns_to_wait: int = 0  # before another overheard candidate is read out
    parting: int | None = None  # After a goodbye, how many more may be offered.
    readout: Readout | None = None
    introduced: bool = False  # The long form of the confirmation has been played.
    saving: bool = False
    undoable: Edit | None = None
    last_edit: Literal["save", "erasure"] | None = None  # Even when it can no longer be undone.
    question: Question | None = None
    outgrown: tuple[str, ...] = ()  # What is saved, and the last turn said is over.
    unlisted: tuple[str, ...] = ()  # The rest of the list that is being read.
    statement: Statement | None = None
    extracting: frozenset[str] = frozenset()  # Turns whose candidates will be offered,
    withdrawn: frozenset[str] = frozenset()  # and turns whose candidates were refused in advance.
    outright: frozenset[str] = frozenset()  # Those still extracting that asked to be remembered.
    request: str | None = None  # The last turn, if it asked outright to be remembered.
    prompted: str | None = None  # The candidate that came of that,
    owed: Script | None = None  # or what to say, since nothing did.


# Events


@dataclass(frozen=True)
class Addressed:
    """A committed turn that memory answers."""

    turn_id: str
    meaning: Meaning


@dataclass(frozen=True)
class Talked:
    """A committed turn that the chat model answers, and that goes to the extractor."""

    turn_id: str
    meaning: Meaning


@dataclass(frozen=True)
class Extracted:
    turn_id: str
    candidate_ids: tuple[str, ...]
    failed: bool = False
    reason: str | None = None  # for which the checks discarded an item


@dataclass(frozen=True)
class Changed:
    memory: Snapshot
    by_button: Saved | None = None


@dataclass(frozen=True)
class Started:
    script: Script
    candidate_id: str | None
    names: frozenset[str]


@dataclass(frozen=True)
class Ended:
    script: Script
    candidate_id: str | None
    parts_played: int
    interrupted: bool


@dataclass(frozen=True)
class Unreported:
    """A read-out was handed to a voice that did not say in time whether it was played."""

    candidate_id: str


@dataclass(frozen=True)
class FalseAlarm:
    """What stopped the read-out was a noise or a backchannel."""


@dataclass(frozen=True)
class Requested:
    """The user asked to hear a candidate."""

    candidate_id: str


@dataclass(frozen=True)
class Goodbye:
    """The last turn was one."""


@dataclass(frozen=True)
class Reconnected:
    pass


@dataclass(frozen=True)
class Committed:
    """The store has answered `Accept`. None: the clock or a button was first."""

    saved: Saved | None


@dataclass(frozen=True)
class Amended:
    """The store has answered `Amend`: with the new candidate, or a reason, or too late."""

    candidate_id: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Waited:
    """`ExtractAgain` has ended, or is taking too long for the answer to wait."""


@dataclass(frozen=True)
class Erased:
    """The store has answered `Forget` or `Undo`, and this would reverse what it did."""

    edit: Edit


@dataclass(frozen=True)
class WriteFailed:
    uncertain: bool = False  # It may have been committed all the same.


Event = (
    Addressed
    | Talked
    | Extracted
    | Changed
    | Started
    | Ended
    | Unreported
    | FalseAlarm
    | Requested
    | Goodbye
    | Reconnected
    | Committed
    | Amended
    | Waited
    | Erased
    | WriteFailed
)


# Actions, to be run in order. An act is true only if the writes before it succeed.


@dataclass(frozen=True)
class Accept:
    candidate_id: str


@dataclass(frozen=True)
class Reject:
    candidate_id: str


@dataclass(frozen=True)
class Amend:
    candidate_id: str
    value: str


@dataclass(frozen=True)
class ExtractAgain:
    """The last statement, as a request. `Extracted` then bears the id of the turn that asked."""

    turn_id: str


@dataclass(frozen=True)
class Undo:
    edit: Edit


@dataclass(frozen=True)
class Forget:
    preferences: tuple[Preference, ...]


@dataclass(frozen=True)
class ForgetTalk:
    pass


@dataclass(frozen=True)
class ForgetAll:
    pass


@dataclass(frozen=True)
class NoteAmbiguous:
    candidate: Candidate


Action = (
    Accept
    | Reject
    | Amend
    | ExtractAgain
    | Undo
    | Forget
    | ForgetTalk
    | ForgetAll
    | NoteAmbiguous
    | SpeechAct
)

Step = tuple[State, tuple[Action, ...]]
