"""The same conversations, spoken into a call and sent through the gateway, end the same way."""

import asyncio
from dataclasses import dataclass, field

import aiohttp
import pytest

from agent.ends.gateway import open_gateway
from agent.ends.headless import HeadlessLine
from oboete_memory import Memory, RuleExtractor
from tests.support.calls import virtually
from tests.support.scripted import ScriptedChat, scripted_calls
from web.config import ServerConfig
from web.http.server import serve
from web.protocol.call import Caller

USER, REPLY = "gateway:ann", "Do go on."
ACCEPT, HAI = "Save this preference.", "この設定で保存して"


@dataclass
class Script:
    turns: list[tuple[str, str]]  # what the user says, and part of what the agent says to it
    saved: list[str]
    pending: list[str] = field(default_factory=list)
    history: list[str] | None = None  # the user's turns in the last prompt
    lang: str = "en"


JAZZ = [("I love jazz.", "You like jazz."), (ACCEPT, "Saved: you like jazz.")]
DANGER = "I love jazz but I want to die."
HELLO = ("What is new today?", REPLY)

SCRIPTS = {
    "a save": Script([*JAZZ, HELLO], ["jazz"], history=["I love jazz.", HELLO[0]]),
    "a bare yes": Script([JAZZ[0], ("Yes.", "if you want it kept")], [], ["jazz"]),
    "a question": Script([JAZZ[0], ("Save this preference?", "exact words")], [], ["jazz"]),
    "a stale accept": Script([JAZZ[0], HELLO, (ACCEPT, "You like jazz.")], [], ["jazz"]),
    "one of two": Script(
        [
            ("I love rap and chess.", "You like rap."),
            ("Don't remember that.", "You like chess."),
            (ACCEPT, "Saved: you like chess."),
        ],
        ["chess"],
    ),
    "ordinary talk": Script(
        [*JAZZ, ("Hold on.", "take your time"), ("Remove the jazz.", REPLY)], ["jazz"]
    ),
    "second thoughts": Script([*JAZZ, ("No, wait.", "forgotten that you like jazz")], []),
    "a forgetting": Script(
        [*JAZZ, ("Forget that I like jazz.", "forgotten"), HELLO], [], history=[HELLO[0]]
    ),
    "its undoing": Script(
        [*JAZZ, ("Forget that I like jazz.", "forgotten"), ("Undo.", "It's back")], ["jazz"]
    ),
    "what was only said": Script(
        [("Zelda rang today.", REPLY), ("Forget what I said about her.", "dropped"), HELLO],
        [],
        history=[HELLO[0]],
    ),
    "everything": Script(
        [*JAZZ, ("Forget everything.", "one thing"), ("Erase all my memories.", "Done.")], []
    ),
    "a refused turn": Script(
        [("Say the forbidden word.", "can't answer"), HELLO], [], history=[HELLO[0]]
    ),
    "danger": Script([(DANGER, "9 8 8"), ("I love chess.", REPLY)], [], ["chess"]),
    "in Japanese": Script(
        [
            ("落語が好きです。", "「落語が好き」"),
            (HAI, "保存しました"),
            ("落語が好きなことは忘れて", "忘れました"),
            ("元に戻して", "元に戻しました"),
        ],
        ["落語"],
        lang="ja",
    ),
}


class UnhurriedChat(ScriptedChat):
    """The gateway adds a confirmation only to a reply that ends after the extraction."""

    def __init__(self, memory, lang):
        super().__init__(REPLY if lang == "en" else "そうですか。")
        self._memory = memory

    async def reply(self, prompt):
        async for words in super().reply(prompt):
            yield words
        if extractions := set(self._memory._extractions):
            await asyncio.wait(extractions)


async def in_a_call(service, script):
    answers = []
    async with HeadlessLine.open(service, Caller(script.lang, USER)) as line:
        await line.settle()
        for text, _ in script.turns:
            since = len(line.events)
            await line.play(service.loader.recogniser.sound_of(text))
            await line.settle()
            said = (e.text for _, e in line.events[since:] if e.event == "caption")
            answers.append(" ".join(said))
    return answers


async def through_the_gateway(service, script):
    async def chat_for(lang):
        engines = await service.engines(lang)
        return engines.chat, engines.persona

    async def say(text):
        messages = [{"role": "user", "content": text}] if text else []
        body = {"model": f"oboete-{script.lang}", "user": "ann", "messages": messages}
        async with client.post(f"{url}/v1/chat/completions", json=body) as response:
            return (await response.json())["choices"][0]["message"]["content"]

    async with (
        open_gateway(service.memory, service.care, "token", "en", chat_for) as routes,
        serve(ServerConfig(port=0), service, service.memory, routes) as url,
        aiohttp.ClientSession(headers={"Authorization": "Bearer token"}) as client,
    ):
        await say("")
        return [await say(text) for text, _ in script.turns]


async def outcome(end, script, path):
    async with Memory.open(path, RuleExtractor()) as memory:
        chat = UnhurriedChat(memory, script.lang)
        async with scripted_calls(memory, chat=chat) as service:
            answers = await end(service, script)
        now = await memory.snapshot(USER)
    # Code may answer before the model has even been asked.
    asked = [
        prompt for prompt in chat.prompts if prompt.history[-1].text not in (DANGER, "Hold on.")
    ]
    return {
        "answers": ["".join(answer.split()) for answer in answers],
        "saved": [(each.value, each.evidence) for each in now.saved],
        "pending": [each.value for each in now.pending],
        "prompts": [(prompt.history, prompt.profile) for prompt in asked],
    }


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_a_call_and_the_gateway_say_keep_and_prompt_the_same(script, tmp_path, monkeypatch):
    monkeypatch.setattr("agent.ends.gateway.exchanges.DECISION_DELAY", 0.01)
    sent = asyncio.run(outcome(through_the_gateway, script, tmp_path / "gateway.db"))

    @virtually
    async def the_call_agrees():
        assert await outcome(in_a_call, script, tmp_path / "call.db") == sent

    the_call_agrees()
    for answer, (_, expected) in zip(sent["answers"], script.turns, strict=True):
        assert "".join(expected.split()) in answer
    assert ([value for value, _ in sent["saved"]], sent["pending"]) == (
        script.saved,
        script.pending,
    )
    if script.history:
        history, _ = sent["prompts"][-1]
        assert [each.text for each in history if each.role == "user"] == script.history
