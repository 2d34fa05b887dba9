import subprocess
import sys
from pathlib import Path

import pytest

import oboete_memory

_CONVERSATION = """
import asyncio, sys, threading
from oboete_memory import Dialogue, Memory, RuleExtractor

def note(event, details):
    is_data = event == "open" and any(each in str(details[0]) for each in ("/lang/", "/learned/"))
    if is_data and (is_open or threading.current_thread() is threading.main_thread()):
        print(details[0])

async def converse(lang, *texts):
    global is_open
    async with Memory.open("memory.sqlite3", RuleExtractor()) as memory:
        sys.addaudithook(note)
        async with Dialogue.open(memory, "me", lang) as dialogue:
            is_open = True
            for text in texts:
                assert (await dialogue.observe(await dialogue.read(text, text))).proposed
                assert dialogue.offer() or text != texts[0]

is_open = False
asyncio.run(converse(*sys.argv[1:]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "talk",
    [
        ("en", "I love hiking", "Remember that I have an exam on Friday"),
        ("ja", "私は落語が好きです", "猫を飼っていることを覚えておいて"),
    ],
    ids=lambda talk: talk[0],
)
def test_grammars_and_heads_are_read_at_opening_and_off_the_loop(tmp_path, monkeypatch, talk):
    monkeypatch.setenv("PYTHONPATH", str(Path(oboete_memory.__file__).parents[1]))
    command = [sys.executable, "-c", _CONVERSATION, *talk]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == ""
