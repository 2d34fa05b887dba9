"""The routes by which users see, approve and forget their own memory, in a call or out of one."""

import asyncio
from collections import Counter

from aiohttp import web

from oboete_memory.export import MEDIA_TYPES, export
from oboete_memory.lang import Lang
from oboete_memory.service import Memory, Snapshot, StoreError
from web import limits
from web.auth.access import VISITOR, Visitor
from web.auth.credentials import Credentials
from web.http.memory_views import memory_view
from web.protocol.api import MemoryView, Paused, Query
from web.protocol.problems import Refusal, read_body, read_query, reply
from web.races import first_of

KEEP_ALIVE_SECONDS = 15  # proxies close a silent stream


class MemoryRoutes:
    def __init__(self, memory: Memory, credentials: Credentials, default_lang: Lang) -> None:
        self._memory = memory
        self._credentials = credentials
        self._default_lang = default_lang
        self._streams: Counter[str] = Counter()
        self._closing = asyncio.Event()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/memory", self._show),
            web.get("/api/memory/stream", self._stream, allow_head=False),
            web.get("/api/memory/export", self._export),
            web.put("/api/memory/paused", self._pause),
            web.post("/api/candidates/{id}/accept", self._accept),
            web.post("/api/candidates/{id}/reject", self._reject),
            web.delete("/api/preferences/{id}", self._forget),
            web.delete("/api/preferences", self._forget_all),
        ]

    def end_streams(self) -> None:
        self._closing.set()

    async def _show(self, request: web.Request) -> web.Response:
        snapshot = await self._memory.snapshot(request[VISITOR].user_id)
        return reply(await self._view(snapshot, self._lang(request)))

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        visitor, lang = request[VISITOR], self._lang(request)
        if self._streams[visitor.user_id] >= limits.MAX_STREAMS_PER_USER:
            raise Refusal("too_fast", "Too many pages are open. Close some of them.")
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
        )
        self._streams[visitor.user_id] += 1
        try:
            await response.prepare(request)
            await first_of(
                {
                    "pushing": self._push_views(response, visitor, lang),
                    "revoked": self._credentials.while_vouched_for(visitor.credential),
                    "closing": self._closing.wait(),
                }
            )
        except* (ConnectionError, StoreError):
            pass  # the page opens the stream again, and is told then what is wrong
        finally:
            self._streams[visitor.user_id] -= 1
        return response

    async def _push_views(self, response: web.StreamResponse, visitor: Visitor, lang: Lang) -> None:
        """Only the latest view is sent, so nothing queues up behind a slow reader."""
        changed = asyncio.Event()
        unsubscribe = self._memory.subscribe(visitor.user_id, lambda _: changed.set())
        try:
            shown = None
            while True:
                changed.clear()
                snapshot = await self._memory.snapshot(visitor.user_id)
                if not await self._credentials.user_for(visitor.credential):
                    return
                if snapshot != shown:
                    view, shown = await self._view(snapshot, lang), snapshot
                    await response.write(f"data: {view.model_dump_json()}\n\n".encode())
                while not changed.is_set():
                    try:
                        await asyncio.wait_for(changed.wait(), KEEP_ALIVE_SECONDS)
                    except TimeoutError:
                        await response.write(b":\n\n")
        finally:
            unsubscribe()

    async def _export(self, request: web.Request) -> web.Response:
        format = read_query(request, Query).format
        snapshot = await self._memory.snapshot(request[VISITOR].user_id)
        return web.Response(
            body=export(snapshot.saved, format),
            content_type=MEDIA_TYPES[format],
            charset="utf-8",
            headers={"Content-Disposition": f'attachment; filename="oboete.{format}"'},
        )

    async def _pause(self, request: web.Request) -> web.Response:
        paused = (await read_body(request, Paused)).paused
        await self._memory.set_paused(request[VISITOR].user_id, paused)
        return web.Response(status=204)

    async def _accept(self, request: web.Request) -> web.Response:
        saved = await self._memory.accept(request[VISITOR].user_id, request.match_info["id"])
        return _done_if(saved, "That candidate is not pending.")

    async def _reject(self, request: web.Request) -> web.Response:
        rejected = await self._memory.reject(request[VISITOR].user_id, request.match_info["id"])
        return _done_if(rejected, "That candidate is not pending.")

    async def _forget(self, request: web.Request) -> web.Response:
        forgotten = await self._memory.forget(request[VISITOR].user_id, request.match_info["id"])
        return _done_if(forgotten, "That preference is not saved.")

    async def _forget_all(self, request: web.Request) -> web.Response:
        await self._memory.forget_all(request[VISITOR].user_id)
        return web.Response(status=204)

    async def _view(self, snapshot: Snapshot, lang: Lang) -> MemoryView:
        """Off the event loop, which carries calls: there may be a thousand things to word."""
        return await asyncio.to_thread(memory_view, snapshot, lang, self._memory.now())

    def _lang(self, request: web.Request) -> Lang:
        return read_query(request, Query).lang or self._default_lang


def _done_if(result: object, otherwise: str) -> web.Response:
    if not result:
        raise Refusal("not_found", otherwise)
    return web.Response(status=204)
