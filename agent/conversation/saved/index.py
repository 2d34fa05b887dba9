"""The saved facts and plans of one conversation's user, by their words and their meaning."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agent.conversation.history import stems_of
from agent.conversation.saved.areas import Areas, areas_of
from agent.conversation.sense import Interpreter
from agent.conversation.subjects import Subject, avoided_subject
from agent.lang import language
from agent.lang.talk import Term
from oboete_memory.kinds import AVOIDED, FACT, PLAN, TOPIC, Kind
from oboete_memory.lang import Lang
from oboete_memory.learned.embedder import Tensor
from oboete_memory.preferences import Preference

PATIENCE = 0.8  # seconds. Through the gateway, a conversation opens with its first turn.
_AT_ONCE = 16


@dataclass(eq=False)
class Entry:
    saved: Preference
    lang: Lang
    gist: Tensor | None = None
    area: str | None = None
    avoided: set[str] = field(default_factory=set)  # the topics that it names

    @cached_property
    def terms(self) -> list[Term]:
        return language(self.lang).terms(self.saved.value)

    @cached_property
    def stems(self) -> set[str]:
        return stems_of(self.terms)

    def names(self, subject: Subject) -> bool:
        return subject.is_in(self.saved.value, self.stems)


class Index:
    """It is embedded in the background. Until then, and with no embedder, words alone serve."""

    def __init__(self, lang: Lang, interpreter: Interpreter) -> None:
        self.areas: Areas | None = None
        self.avoided: dict[str, Subject] = {}  # by the saved words
        self._lang: Lang = lang
        self._interpreter = interpreter
        self._saved: Sequence[Preference] = ()
        self._entries: dict[Preference, Entry] = {}
        self._embedding: asyncio.Task[None] | None = None
        self._has_waited = self._is_closed = False

    def entries(self, *keys: str) -> list[Entry]:
        """The newest first."""
        return [entry for entry in self._entries.values() if entry.saved.key in keys]

    def own_kinds(self) -> list[Kind]:
        """Those of a policy's own under which something is saved."""
        return list(dict.fromkeys(each.kind for each in self._entries if each.kind.is_own))

    async def open(self, saved: Sequence[Preference]) -> None:
        def read() -> None:
            self._mirror(saved)
            for entry in self.entries(FACT.key, PLAN.key, TOPIC.key):
                _ = entry.stems

        if saved:
            await asyncio.to_thread(read)
        self.follow(saved)

    def follow(self, saved: Sequence[Preference]) -> None:
        """Take in what is new, and drop what is gone."""
        if self._is_closed:
            return
        if saved is not self._saved:
            self._mirror(saved)
        is_idle = not self._embedding or self._embedding.done()
        if is_idle and self._interpreter.embedder and (self._new_subject() or self._new_entries()):
            self._embedding = asyncio.create_task(self._embed())

    async def ready(self) -> None:
        """A thousand take seconds, for which no more than one turn is kept waiting."""
        if self._embedding and (not self._has_waited or len(self._new_entries()) < _AT_ONCE):
            await asyncio.wait([self._embedding], timeout=PATIENCE)
            self._has_waited = True

    async def close(self) -> None:
        self._is_closed = True
        self._mirror(())
        if self._embedding:
            self._embedding.cancel()
            await asyncio.wait([self._embedding])

    def _mirror(self, saved: Sequence[Preference]) -> None:
        self._saved, entries, avoided = saved, self._entries, self.avoided
        saved = [each for each in saved if each.kind.is_on]
        self._entries = {each: entries.get(each) or Entry(each, self._lang) for each in saved}
        topics = (each.value for each in saved if each.key == AVOIDED.key)
        self.avoided = {
            each: avoided.get(each) or avoided_subject(each, self._lang) for each in topics
        }
        new_topics = self.avoided.keys() - avoided.keys()
        for entry in self.entries(FACT.key, PLAN.key, TOPIC.key):
            unchecked = new_topics if entry.saved in entries else self.avoided
            entry.avoided &= self.avoided.keys()
            entry.avoided |= {each for each in unchecked if entry.names(self.avoided[each])}

    def _new_subject(self) -> Subject | None:
        new = (each for each in self.avoided.values() if each.terms and each.meanings is None)
        return next(new, None)

    def _new_entries(self) -> list[Entry]:
        return [each for each in self.entries(FACT.key, PLAN.key) if each.gist is None][:_AT_ONCE]

    async def _embed(self) -> None:
        """If the embedder fails, the next turn tries again."""
        embed = self._interpreter.embed_at_leisure
        while True:
            if subject := self._new_subject():
                subject.meanings = await embed([term.text for term in subject.terms])
                if subject.meanings is None:
                    return
            elif entries := self._new_entries():
                self.areas = self.areas or await areas_of(self._lang, self._interpreter)
                meanings = await embed([entry.saved.value for entry in entries])
                if meanings is None or not self.areas:
                    return
                for entry, meaning in zip(entries, meanings, strict=True):
                    entry.gist = self.areas.gist(meaning)
                    entry.area = self.areas.of_fact(entry.gist)
            else:
                return
