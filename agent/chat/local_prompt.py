"""What the embedded model is shown. It reads slowly, so only the end changes from turn to turn."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from agent.chat.history import alternating, from_the_user, recent
from agent.chat.llama import Message
from agent.chat.model import Prompt, Utterance
from agent.chat.persona import Persona
from agent.lang import language
from agent.models.features import plain
from oboete_memory.lang import Lang

WINDOW = 1000  # bytes of recent turns, word for word. Each token of them slows every later one.
LONGEST_TURN = 500  # bytes; of a longer one, the end is what wants an answer

# With examples, or told that it is a companion, a small model answers everything with a pep talk.
_ROLE = """\
Roleplay as {name}, the user's AI best friend, in a casual phone chat. {manner} Reply in one or \
two full sentences. Never lecture or give pep talks. {language} \
Today is {now:%A} {now.day} {now:%B %Y}."""
_CONCERN = "(I am having a very hard time. Be gentle, and do not joke.)"
_STYLES = {
    "casual": "(Be casual.)",
    "polite": "(Be very polite.)",
    "detailed": "(Answer in detail.)",
}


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
    return any(statement in each.text for each in recent(prompt.history[:-1], WINDOW))


def _messages(prompt: Prompt, earlier: Sequence[Utterance], turn: str) -> list[Message]:
    window = [replace(each, text=_written(each, prompt.lang)) for each in recent(earlier, WINDOW)]
    # Even for no turn: llama.cpp would take a last answer for one that is to be carried on.
    turns = from_the_user(alternating([*window, Utterance("user", turn or "…")]))
    return [
        preamble(prompt.persona, prompt.lang, prompt.now),
        *((each.role, each.text) for each in turns),
    ]


def _notes(prompt: Prompt) -> list[str]:
    talk, turn = language(prompt.lang).talk, prompt.history[-1].text
    notes = [_STYLES[style] for style in sorted(prompt.profile.styles) if style in _STYLES]
    if prompt.concerned:
        notes.append(_CONCERN)
    if talk.asks_time.search(plain(turn)):
        notes.append(talk.lines["time"][0].format(now=prompt.now))
    if prompt.recalled:
        notes.append(talk.lines["recalled"][0].format(said=" / ".join(prompt.recalled)))
    return notes


def _written(utterance: Utterance, lang: Lang) -> str:
    """As a finished sentence: the model would go on with any other, or overlook its question."""
    talk = language(lang).talk
    text = utterance.text.removeprefix(talk.thinking).strip()  # Code said that.
    text = text.encode(errors="replace")[-LONGEST_TURN:].decode(errors="ignore")
    if text[-1:].isalnum():
        text += "?" if talk.question.search(plain(text)) else "."
    return text[:1].upper() + text[1:]
