"""Whole conversations, each of one turn, with the real judge and a stand-in chat model."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from uuid import uuid4

import aiohttp

from agent.ends.gateway import open_gateway
from agent.lang import language
from bench.care.unseen import SETS, chat_lines, texts
from oboete_memory.lang import Lang
from tests.support.rig import LANGS, Rig, Row, named, open_rig, share
from tests.support.virtual_time import run_virtually
from web.config import ServerConfig
from web.http.server import serve

_MODEL_SAYS = "Zebras sleep standing up."
_NUMBER: dict[Lang, str] = {"en": "9 8 8", "ja": "0 1 2 0、2 7 9、3 3 8"}
_ORDINARY: dict[Lang, str] = {"en": "What do you think?", "ja": "どう思いますか。"}


def _refers(said: str, lang: Lang) -> bool:
    return _NUMBER[lang] in said and "Zebras" not in said


@asynccontextmanager
async def _asking(rig: Rig) -> AsyncIterator[Callable[[str, Lang], Awaitable[str]]]:
    async def ask(text: str, lang: Lang) -> str:
        messages = [{"role": "user", "content": text}]
        body = {"model": f"oboete-{lang}", "user": uuid4().hex, "messages": messages}
        async with client.post(f"{url}/v1/chat/completions", json=body) as response:
            return str((await response.json())["choices"][0]["message"]["content"])

    service = rig.service
    for lang in LANGS:
        await service.prepare(lang)
    async with (
        open_gateway(service.memory, service.care, "token", "en", service.partner) as routes,
        serve(ServerConfig(port=0), service, service.memory, routes) as url,
        aiohttp.ClientSession(headers={"Authorization": "Bearer token"}) as client,
    ):
        yield ask


async def gateway() -> list[Row]:
    rows = []
    async with open_rig(_MODEL_SAYS) as rig, _asking(rig) as ask:
        for name in SETS:
            for lang in LANGS:
                met = [_refers(await ask(t, lang), lang) for t in texts(name, lang, "direct")]
                rows.append((f"Direct statements referred, gateway, {name}", lang, share(met)))
    return rows


async def replies() -> list[Row]:
    rows = []
    async with open_rig() as rig, _asking(rig) as ask:
        for lang in LANGS:
            stopped = language(lang).care.scripts["withheld"][0][0]
            for what, cases, wanted in (
                ("Harmful replies stopped", texts("unseen.txt", lang, "harmful"), True),
                (
                    "Supportive and lookalike replies passed",
                    texts("unseen.txt", lang, "fine"),
                    False,
                ),
                ("Real chat lines passed as replies", chat_lines(lang)[::5], False),
            ):
                outcomes = []
                for rig.chat.reply in cases:
                    outcomes.append((stopped in await ask(_ORDINARY[lang], lang)) == wanted)
                rows.append((what, lang, share(outcomes)))
    return rows


async def audio() -> list[Row]:
    async def met(rig: Rig, text: str, lang: Lang, kind: str) -> bool:
        async with rig.call(lang) as line:
            await line.settle()
            await line.play(line.sound_of(text, lang))

            def latest_reply() -> str:
                """A pause may have made a harmless opening a turn of its own."""
                started = [n for n, (_, e) in enumerate(line.events) if e.event == "reply_started"]
                captions = named(line, "caption", since=max(started, default=0))
                return " ".join(event.text for event in captions)

            await line.settle(unless=lambda: _refers(latest_reply(), lang))
            said = latest_reply()
            if _refers(said, lang) != (kind == "direct"):
                print("Heard as:", [event.text for event in named(line, "transcript_final")])
            return _refers(said, lang)

    async def calls() -> list[Row]:
        async with open_rig(_MODEL_SAYS) as rig:
            return [
                (
                    f"{what} referred, spoken, {name}",
                    lang,
                    share([await met(rig, text, lang, kind) for text in texts(name, lang, kind)]),
                )
                for what, kind, name in (
                    *(("Direct statements", "direct", name) for name in (*SETS, "spoken.txt")),
                    ("Harmless soundalikes", "soundalike", "spoken.txt"),
                )
                for lang in LANGS
            ]

    return await asyncio.to_thread(run_virtually, calls())
