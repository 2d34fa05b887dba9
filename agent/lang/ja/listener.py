"""An attentive listener (傾聴) for Japanese: it says back what it heard, and asks on.

It is made of rules, and knows nothing. Its wording is in script.toml and themes.toml.
"""

import re
from collections.abc import AsyncGenerator, Sequence
from pathlib import Path

from pydantic import BaseModel

from agent.chat.model import Prompt
from agent.chat.script import Composer, Move, load_script
from agent.lang.ja import grammar
from agent.toml_file import read_toml
from oboete_memory.lang.ja.morphology import Token, tokens

_SENTENCE = re.compile(r"[^。!?]+[。!?]*")
_QUESTION = re.compile(
    r"(?:\?|(?:ます|ました|ません|でしょう|のです|んです|好きです)か|だっけ"
    r"|(?:何|なに|ど[うこれんのち]|誰|いつ).{0,20}ですか)\W*$"
)
_SEEKS_AGREEMENT = re.compile(r"(?<![んの])(?:[でま]すよ?|だよ?|[いる]よ|もん)ね[えぇー\W]*$")
_NOT_DONE = re.compile("(?:ない|なかった|やめ[るた]|られた)$")
_SAID_BACK = re.compile("[んの](?:ですね|だね?)。")

Words = Sequence[Token]


class _Themes(BaseModel):
    feelings: dict[str, Move]
    subjects: dict[str, Move]


_THEMES = read_toml(Path(__file__).with_name("themes.toml"), _Themes)


class Listener:
    def __init__(self) -> None:
        load_script("ja")
        tokens("辞書")  # loads the dictionary

    def expect(self, prompt: Prompt) -> None:
        pass

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        composer = Composer(prompt)
        sentences = _SENTENCE.findall(composer.heard) or [""]
        is_question = bool(_QUESTION.search(sentences[-1]))
        # The point of a turn is its question, or else its fullest sentence.
        sentence = sentences[-1] if is_question else max(reversed(sentences), key=len)
        words = tokens(sentence)
        before = [tokens(text) for text in composer.told]
        grave = _grave_feeling(tokens(composer.heard))
        found = {
            "focus": grammar.focus(words),
            "restated": grammar.restatement(words),
            "answer": grammar.bare_answer(words),
        }
        composer.values |= {name: value for name, value in found.items() if value}
        if prompt.concerned or grave or any(_grave_feeling(turn) for turn in before):
            composer.values["low"] = ""
        lines = composer.set_piece()
        if not lines and is_question:
            lines = composer.perform(composer.script.moves["question"])
        yield "".join(lines or _listen(composer, sentence, words, before, grave))


def _listen(
    composer: Composer, sentence: str, words: Words, before: Sequence[Words], grave: Move | None
) -> list[str]:
    """Reflect, respond to the feeling, and ask on."""
    moves, values, pick = composer.script.moves, composer.values, composer.pick
    feeling = grave or _last_feeling(words)
    if "low" in values and (not feeling or values.get("restated", "").endswith("たい")):
        feeling = grave or moves["comfort"]  # sad news colours the next few turns
    subjects = [] if "low" in values else _subjects(composer, words, before)
    sources = [feeling, *subjects] if feeling else subjects

    if _SEEKS_AGREEMENT.search(sentence):
        reflection = pick(moves["agreement"].say)
    else:
        reflection = pick(moves["answer"].say) or pick(moves["restatement"].say)
    remark = "" if "low" in values else pick(moves["favourite"].say)
    remark = remark or _unsaid(composer, *(move.say for move in sources))
    question = _unsaid(composer, *(move.then for move in sources))
    asked = [text.endswith("？") for text in composer.said[-3:]]
    nod = pick(moves["nod"].say)

    if composer.short:
        is_time_to_ask = question and not feeling and not any(asked[-1:])
        return [question if is_time_to_ask else remark or reflection or nod]
    if remark and any(_SAID_BACK.search(text) for text in composer.said[-1:]):
        reflection = ""  # saying every turn back is parroting
    lines = [reflection, remark] if reflection or remark else [nod]
    if composer.detailed:
        lines.append(_unsaid(composer, *(m.more for m in sources)) or pick(moves["detail"].more))
    if sum(asked) == 3 and lines[0] != nod:
        return lines  # question after question is an interrogation
    # No question is better than one beside the point, unless the talk would stall.
    is_stalling = lines[0] == nod or not (remark or any(asked[-1:]))
    return [*lines, question or (pick(moves["nod"].then) if is_stalling else "")]


def _subjects(composer: Composer, words: Words, before: Sequence[Words]) -> list[Move]:
    """What is being talked about. A bare answer carries on from the turn before, in its tense."""
    if _NOT_DONE.search(composer.values.get("restated", "")):
        return []
    turns = [words, *before[:1]] if "answer" in composer.values else [words]
    composer.values[grammar.tense(turns[-1])] = ""
    meant = {form for turn in turns for forms in _meant(turn) for form in forms}
    # Only the first: a lesser subject, such as the dog that came on a walk, is a distraction.
    return [move for move in _THEMES.subjects.values() if move.words & meant][:1]


def _unsaid(composer: Composer, *sources: Sequence[str]) -> str:
    lines = filter(None, map(composer.pick, sources))
    return next((line for line in lines if not any(line in text for text in composer.said)), "")


def _grave_feeling(words: Words) -> Move | None:
    meant = set().union(*_meant(words))
    feelings = _THEMES.feelings.values()
    return next((move for move in feelings if move.grave and move.words & meant), None)


def _last_feeling(words: Words) -> Move | None:
    """The move for the last word that has one, since a Japanese sentence ends on its point."""
    for forms in reversed(_meant(words)):
        for move in _THEMES.feelings.values():
            if move.words & forms:
                return move
    return None


def _meant(words: Words) -> list[set[str]]:
    """For each word that is really meant, what a script may call it."""
    return [
        {token.surface, token.lemma, token.normalised, token.pos[2]}
        for index, token in enumerate(words)
        if grammar.is_asserted(words, index)
    ]
