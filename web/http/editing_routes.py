"""The routes by which users type into their own memory: adding, editing, and correcting a card."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from oboete_memory.kinds import MAX_VALUE
from oboete_memory.lang import Lang
from oboete_memory.policy import Policy
from oboete_memory.preferences import Candidate, Preference
from oboete_memory.service import Memory, Snapshot, Unkeepable
from oboete_memory.store.admission import contradicted
from oboete_memory.typed import checked
from web.auth.access import VISITOR
from web.http.memory_views import pending_view, saved_view
from web.protocol.api import Addition, Typed
from web.protocol.problems import Reason, Refusal, WouldDisplace, read_body, reply

_REFUSALS: dict[str, tuple[Reason, str]] = {
    "sensitive": ("sensitive", "That touches a sensitive subject, which is never kept."),
    "date_unclear": ("date_unclear", "A plan must name one clear day to come."),
    "already_saved": ("already_saved", "That is already saved."),
    "not_a_topic": ("not_plain_text", "That reads as markup or an instruction."),
}


class EditingRoutes:
    def __init__(self, memory: Memory, default_lang: Lang) -> None:
        self._memory = memory
        self._default_lang = default_lang

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/preferences", self._add),
            web.patch("/api/preferences/{id}", self._edit),
            web.post("/api/candidates/{id}/amend", self._amend),
        ]

    async def _add(self, request: web.Request) -> web.Response:
        user, typed = request[VISITOR].user_id, await read_body(request, Addition)
        lang = typed.lang or self._default_lang
        with _refusing(typed.key, typed.value, self._memory.policy):
            await self._ask_first(typed.key, typed, await self._memory.snapshot(user))
            saved = await self._memory.add(user, typed.key, typed.value, lang, typed.zone)
        return reply(saved_view(saved.preference, lang), 201)

    async def _edit(self, request: web.Request) -> web.Response:
        user, typed = request[VISITOR].user_id, await read_body(request, Typed)
        lang, snapshot = typed.lang or self._default_lang, await self._memory.snapshot(user)
        if old := snapshot.preference(request.match_info["id"]):
            with _refusing(old.key, typed.value, self._memory.policy):
                await self._ask_first(old.key, typed, snapshot, old)
                if saved := await self._memory.edit(user, old.id, typed.value, lang, typed.zone):
                    return reply(saved_view(saved.preference, lang))
        raise Refusal("not_found", "That preference is not saved.")

    async def _amend(self, request: web.Request) -> web.Response:
        user, typed = request[VISITOR].user_id, await read_body(request, Typed)
        lang, snapshot = typed.lang or self._default_lang, await self._memory.snapshot(user)
        if old := snapshot.candidate(request.match_info["id"]):
            with _refusing(old.key, typed.value, self._memory.policy):
                await self._ask_first(old.key, typed, snapshot, old)
                if new := await self._memory.amend(
                    user, old.candidate_id, typed.value, lang, typed.zone
                ):
                    return reply(pending_view(new, snapshot, lang, self._memory.now()))
        raise Refusal("not_found", "That candidate is not pending.")

    async def _ask_first(
        self, key: str, typed: Typed, snapshot: Snapshot, old: Candidate | Preference | None = None
    ) -> None:
        """Refuses words that would erase more than the caller has agreed to lose."""
        if (agreed := typed.may_displace) is None:
            return
        lang = typed.lang or self._default_lang
        reading = self._memory.reading(typed.value, lang, typed.zone)
        others = [each for each in snapshot.saved if each != old]
        losses = await asyncio.to_thread(lambda: contradicted(checked(key, reading, old), others))
        if any(each.id not in agreed for each in losses):
            raise WouldDisplace([saved_view(each, lang) for each in losses])


@contextmanager
def _refusing(key: str, value: str, policy: Policy) -> Iterator[None]:
    """Says why memory would not keep the words, without repeating them."""
    try:
        yield
    except Unkeepable as error:
        if error.reason in _REFUSALS:
            raise Refusal(*_REFUSALS[error.reason]) from None
        if key not in policy.in_use:
            raise Refusal("bad_request", f"key: One of {', '.join(policy.in_use)}.") from None
        if choices := policy.in_use[key].values:
            raise Refusal("bad_request", f"value: One of {', '.join(choices)}.") from None
        if not value.strip():
            raise Refusal("empty", "There is nothing to keep.") from None
        if len(value.strip()) > MAX_VALUE:
            raise Refusal("too_long", f"A value may have {MAX_VALUE} characters.") from None
        raise Refusal("wrong_for_kind", "That cannot be kept under this key.") from None
