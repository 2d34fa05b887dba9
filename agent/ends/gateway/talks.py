"""The conversations of the memory routes: a scribe for memory, and a watch for care."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict, dataclass
from uuid import uuid4

from agent.conversation.care.carer import Assessment, Care
from agent.conversation.care.watch import Watch
from agent.conversation.whereabouts import Whereabouts
from agent.ends.gateway.table import Table
from oboete_memory.briefing import briefing
from oboete_memory.consent.meaning import Meaning
from oboete_memory.dialogue import Turn
from oboete_memory.lang import LANGUAGES, Lang
from oboete_memory.scribe import MAX_RETRIABLE, Answer, Mood, ReusedTurnId, Scribe
from oboete_memory.service import Memory, Snapshot, StoreError
from web.http.v1.access import Refusal, User
from web.protocol import bots
from web.protocol.events import Helpline

_JUDGED_AT_ONCE = 2
"""The rest wait their turn here, where no deadline is running that would leave care to rules."""


class Talks:
    """Implements `web.http.v1.memory.Talks`."""

    def __init__(self, memory: Memory, care: Care, lang: Lang, table: Table, max_turns: int):
        self._memory = memory
        self._care = care
        self._lang: Lang = lang
        self._table = table
        self._max_turns = max_turns
        self._turns: set[asyncio.Task[bots.TurnAnswer]] = set()
        self._judging = asyncio.Semaphore(_JUDGED_AT_ONCE)

    async def hear(self, user: User, turn: bots.Turn) -> bots.TurnAnswer:
        """It is taken to its end even if the caller leaves, since it may retry."""
        if len(self._turns) >= self._max_turns:
            raise Refusal("busy", "Too many turns are under way. Try again.")
        self._turns.add(task := asyncio.create_task(self._hear(user, turn)))
        task.add_done_callback(self._turns.discard)
        return await asyncio.shield(task)

    def close(self) -> None:
        """Nobody is left to answer, so shutting down waits for no slow extractor."""
        for turn in self._turns:
            turn.cancel()

    async def due(self, user: User, said: bots.InConversation) -> bots.Say:
        talk = self._find(user, said.conversation)
        return await talk.due() if talk else bots.Say()

    async def played(self, user: User, report: bots.Played) -> bots.Receipt:
        talk = self._find(user, report.conversation)
        if not talk or report.say_id not in talk.say_ids:
            raise Refusal("not_found", "No conversation under way has given that `say_id`.")
        return bots.Receipt(counted=talk.played(report.say_id, report.up_to))

    async def end(self, user: User, said: bots.InConversation) -> None:
        self._table.end((user.id, said.conversation))

    def prompt(self, user: User, conversation: str | None, memory: Snapshot) -> str:
        if conversation and (talk := self._find(user, conversation)) and talk.scribe:
            return talk.scribe.prompt(memory.saved)
        now = self._memory.now().astimezone(Whereabouts.of(user.time_zone).zone)
        return briefing(memory.saved, now)

    async def _hear(self, user: User, turn: bots.Turn) -> bots.TurnAnswer:
        async def begin() -> _Talk:
            return _Talk(self._memory, self._care, user, self._lang, self._judging)

        key = user.id, turn.conversation
        async with self._table.using(key, begin) as talk:
            self._table.touch(key)
            return await talk.hear(turn)

    def _find(self, user: User, conversation: str) -> "_Talk | None":
        return self._table.find((user.id, conversation), _Talk)


@dataclass
class _Verdict:
    """What a turn's answer holds beside the scribe's. None of it is the user's words."""

    assessment: Assessment | None = None  # None for a closed phrase
    say_id: str | None = None  # of care's words
    unheard: bool = False  # The store was away, so no scribe has had the turn.
    forgot: bool | None = None  # None until it has been answered


class _Talk:
    def __init__(
        self, memory: Memory, care: Care, user: User, lang: Lang, judging: asyncio.Semaphore
    ) -> None:
        self.scribe: Scribe | None = None  # once the store has been there
        self.say_ids: dict[str, None] = {}  # the oldest first
        self._memory = memory
        self._user_id = user.id
        self._lang: Lang = lang
        self._whereabouts = Whereabouts.of(user.time_zone, user.region)
        self._watch = Watch(care, self._whereabouts.region)
        self._judging = judging
        self._verdicts: dict[str, _Verdict] = {}  # by turn id, the oldest first
        self._unreported: str | None = None  # the say id of care's answer to the latest turn
        self._forgot = False
        self._opening = asyncio.Lock()
        self._end = AsyncExitStack()

    async def close(self) -> None:
        await self._end.aclose()

    async def hear(self, turn: bots.Turn) -> bots.TurnAnswer:
        if turn.turn_id not in self._verdicts:
            self._lang = turn.lang or self._lang
        lang, answer = self._lang, Answer()
        async with self._opening:
            if not self.scribe and turn.turn_id not in self._verdicts:
                await self._open_or_judge_alone(turn, lang)
        earlier = self._verdicts.get(turn.turn_id)
        if self.scribe and not (earlier and earlier.unheard):
            try:
                answer = await self.scribe.hear(turn.text, turn.turn_id, wait=turn.wait, lang=lang)
            except ReusedTurnId as error:
                raise Refusal("reused_id", str(error)) from None
        return self._answer(answer, self._verdicts.get(turn.turn_id, _Verdict()), lang)

    async def due(self) -> bots.Say:
        answer = await self.scribe.due() if self.scribe else Answer()
        return bots.Say(say=answer.say, say_id=self._given(answer.say_id))

    def played(self, say_id: str, up_to: str | None) -> bool:
        if say_id != self._unreported:
            return bool(self.scribe and self.scribe.played(say_id, up_to))
        self._unreported = None
        if up_to is not None:
            self._watch.cut_short(up_to)
        return True

    async def _open_or_judge_alone(self, turn: bots.Turn, lang: Lang) -> None:
        opening = Scribe.open(
            self._memory,
            self._user_id,
            lang,
            forget_talk=self._note_forgetting,
            zone=self._whereabouts.zone,
            screen=self._screen,
        )
        with suppress(StoreError):
            self.scribe = await self._end.enter_async_context(opening)
            return
        reading, now = self._memory.reading(turn.text, lang), self._memory.now()
        await self._screen(Turn(turn.turn_id, reading, Meaning("talk"), 0, now, doubtful=False))
        self._verdicts[turn.turn_id].unheard = True

    async def _screen(self, turn: Turn) -> Mood:
        async with self._judging:
            assessment, mood = await self._watch.screen(turn)
        speaks = assessment and assessment.say and not turn.for_memory
        self._unreported = uuid4().hex if speaks else None
        self._verdicts[turn.id] = _Verdict(assessment, self._unreported)
        _trim(self._verdicts)
        return mood

    def _answer(self, answer: Answer, verdict: _Verdict, lang: Lang) -> bots.TurnAnswer:
        if verdict.forgot is None:
            verdict.forgot, self._forgot = self._forgot, False
        care, help = verdict.assessment, None
        if care and verdict.say_id:
            answer = Answer(False, LANGUAGES[lang].wording.space.join(care.say), verdict.say_id)
            if to := care.referral:
                lines = [Helpline(**dict(line), region=to.region) for line in to.helplines]
                help = bots.Help(helplines=lines, emergency=to.emergency, directory=to.directory)
        self._given(answer.say_id)
        return bots.TurnAnswer(
            **asdict(answer),
            replaces_reply=answer.handled or bool(verdict.say_id),
            care=care.level if care else "none",
            help=help,
            forgot=verdict.forgot,
        )

    def _given(self, say_id: str | None) -> str | None:
        if say_id:
            self.say_ids[say_id] = None
            _trim(self.say_ids)
        return say_id

    def _note_forgetting(self) -> None:
        self._forgot = True


def _trim(oldest_first: dict[str, None] | dict[str, _Verdict]) -> None:
    if len(oldest_first) > MAX_RETRIABLE:
        del oldest_first[next(iter(oldest_first))]
