"""What the embedded model is shown. It reads slowly, so only the end changes from turn to turn."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from agent.chat.history import alternating, from_the_user, recent
from agent.chat.llama import Message
from agent.chat.manners import has_just_asked
from agent.chat.model import Prompt, Utterance
from agent.chat.persona import Persona
from agent.lang import language
from oboete_memory.facts import without_day
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain
from oboete_memory.preferences import Preference
from oboete_memory.profile import dated

WINDOW = 1000  # bytes of recent turns, word for word. Each token of them slows every later one.
LONGEST_TURN = 500  # bytes; of a longer one, the end is what wants an answer

# With examples, or told that it is a companion, a small model answers everything with a pep talk.
_ROLE = """\
You are {name}, an AI, chatting on the phone with a friend. {manner} React to the last thing they \
said, in one or two short sentences, and mention its details. If they ask something, answer it \
directly. {language} Today is {now:%A} {now.day} {now:%B %Y}."""
_CONCERN = "They are having a very hard time, so be gentle."
_STYLES = {"casual": "Be casual.", "polite": "Be very polite.", "detailed": "Answer in detail."}
_MOST_VALUES = 3  # of one kind
_LAST_QUESTION = re.compile(r"(?<![^.!?。！？])[^.!?。！？]++[?？]$")


def preamble(persona: Persona, lang: Lang, now: datetime) -> Message:
    """The same for every call of a day."""
    speak = language(lang).instruction
    return "system", _ROLE.format(name=persona.name, manner=persona.manner, language=speak, now=now)


def so_far(prompt: Prompt) -> list[Message]:
    """The start of the next turn's prompt."""
    return _messages(prompt, prompt.history, "")


def for_reply(prompt: Prompt) -> list[Message]:
    *earlier, turn = prompt.history
    return _messages(prompt, earlier, " ".join([*_notes(prompt), _written(turn, prompt.lang)]))


def is_in_view(statement: str, prompt: Prompt) -> bool:
    return any(
        plain(statement) in plain(each.text) for each in _window(prompt.history[:-1], prompt.lang)
    )


def _window(history: Sequence[Utterance], lang: Lang) -> list[Utterance]:
    """The user's story, without the model's reactions to it: shown those, it only varies them.

    Its answers to questions stay, and so does a question that it has just asked.
    """
    talk = language(lang).talk
    shown = [
        replace(each, text=_written(each, lang))
        for at, each in enumerate(history)
        if each.role == "user" or (at and talk.is_question(history[at - 1].text))
    ]
    if shown and shown[-1].role == "user":
        asked = _LAST_QUESTION.search(history[-1].text) if history[-1].role != "user" else None
        shown.append(Utterance("assistant", asked[0].strip() if asked else talk.go_on))
    return recent(shown, WINDOW)


def _messages(prompt: Prompt, earlier: Sequence[Utterance], turn: str) -> list[Message]:
    window = _window(earlier, prompt.lang)
    # Even for no turn: llama.cpp would take a last answer for one that is to be carried on.
    turns = from_the_user(alternating([*window, Utterance("user", turn or "…")]))
    _, role = preamble(prompt.persona, prompt.lang, prompt.now)
    wishes = [_STYLES[style] for style in sorted(prompt.profile.styles) if style in _STYLES]
    system = " ".join([role, *wishes, *_own_kinds(prompt), *[_CONCERN] * prompt.concerned])
    return [("system", system), *((each.role, each.text) for each in turns)]


def _own_kinds(prompt: Prompt) -> list[str]:
    """A line for each kind that a policy adds. They seldom change, so they stay in the cache."""
    lines = []
    for key, kind in prompt.profile.own_kinds.items():
        values = json.dumps(prompt.profile.values[key][:_MOST_VALUES], ensure_ascii=False)
        lines.append(f"Their {kind.wordings[prompt.lang].names[0]}: {values}.")
    return lines


def _notes(prompt: Prompt) -> list[str]:
    talk, turn = language(prompt.lang).talk, prompt.history[-1].text
    notes = []
    if talk.asks_time.search(plain(turn)):
        notes.append(talk.lines["time"][0].format(now=prompt.now))
    if prompt.recalled:
        notes.append(talk.lines["recalled"][0].format(said=" / ".join(prompt.recalled)))
    if prompt.saved and _is_needed(prompt.saved[0], prompt):
        notes.append(talk.lines["saved"][0].format(said=_as_the_user(prompt.saved[0], prompt.lang)))
    return notes


def _is_needed(saved: Preference, prompt: Prompt) -> bool:
    """A note delays the reply and is apt to be imitated, so a mere likeness earns none."""
    known, turn = language(prompt.lang), prompt.history[-1].text
    if is_in_view(saved.value, prompt) or not all(
        is_in_view(each, prompt) for each in prompt.recalled
    ):
        return False
    stems = {term.stem for term in known.terms(turn)}
    is_named = any(term.stem in stems for term in known.terms(saved.value))
    answers_follow_up = saved.day and len(prompt.history) <= 3 and has_just_asked(prompt)
    return bool(is_named or answers_follow_up or known.talk.is_question(turn))


def _as_the_user(saved: Preference, lang: Lang) -> str:
    """A plan has been turned round to "you", and a note is part of the user's turn."""
    if not saved.day:
        return saved.value
    return dated(language(lang).listening.retold(without_day(saved.value)), saved.day)


def _written(utterance: Utterance, lang: Lang) -> str:
    """As a finished sentence: the model would go on with any other, or overlook its question."""
    talk = language(lang).talk
    text = utterance.text.removeprefix(talk.thinking).strip()  # Code said that.
    text = text.encode(errors="replace")[-LONGEST_TURN:].decode(errors="ignore")
    if text[-1:].isalnum():
        text += "?" if talk.is_question(text) else "."
    return text[:1].upper() + text[1:]
