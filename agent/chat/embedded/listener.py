"""An attentive listener (傾聴) for Japanese: it says back what it heard, and asks on.

It is made of rules, and knows nothing. Its wording is in scripts/ja.toml.
"""

import re
from collections.abc import AsyncGenerator, Sequence

from agent.chat.embedded import japanese
from agent.chat.embedded.script import HEARD_CHARACTERS, Move, Speaker, load_script, plain
from agent.chat.model import Prompt
from memory.morphology import Token, tokens

_SENTENCE = re.compile(r"[^。!?]+[。!?]*")
_QUESTION = re.compile(
    r"(?:\?|(?:ます|ました|ません|でしょう|のです|んです|好きです)か"
    r"|(?:何|なに|ど[うこれんのち]|誰|いつ).{0,20}ですか)\W*$"
)
_SEEKS_AGREEMENT = re.compile(r"(?<![んの])(?:[でま]すよ?|だよ?|[いる]よ|もん)ね[えぇー\W]*$")
_TENSES = {"past": ("た", "んだ", "いだ"), "ongoing": ("てる", "ている", "でいる")}


class Listener:
    def __init__(self) -> None:
        load_script("ja")
        tokens("辞書")  # loads the dictionary

    async def reply(self, prompt: Prompt) -> AsyncGenerator[str, None]:
        speaker = Speaker(prompt)
        sentences = _SENTENCE.findall(speaker.heard) or [""]
        is_question = bool(_QUESTION.search(sentences[-1]))
        # The point of a turn is its question, or else its fullest sentence.
        sentence = sentences[-1] if is_question else max(reversed(sentences), key=len)
        words = tokens(sentence)
        before = [
            tokens(plain(turn.text[-HEARD_CHARACTERS:]))
            for turn in reversed(prompt.history[-5:-1])
            if turn.role == "user"
        ]
        found = {
            "focus": japanese.focus(words),
            "restated": japanese.restatement(words),
            "earlier": next(filter(None, map(japanese.focus, before)), None),
        }
        speaker.values |= {name: value for name, value in found.items() if value}
        lines = speaker.set_piece()
        if not lines and is_question:
            lines = speaker.perform(speaker.script.moves["question"])
        yield "".join(lines or _listen(speaker, sentence, words, before))


def _listen(
    speaker: Speaker, sentence: str, words: Sequence[Token], before: Sequence[Sequence[Token]]
) -> list[str]:
    """Reflect, respond to the feeling, and ask on."""
    moves, pick = speaker.script.moves, speaker.pick
    grave = _grave_feeling(speaker, tokens(speaker.heard))
    feeling = grave or _last_named(speaker.script.feelings, words)
    is_denial = speaker.values.get("restated", "").endswith(("ない", "なかった"))
    subject = None if is_denial else _last_named(speaker.script.subjects, words)
    if _SEEKS_AGREEMENT.search(sentence):
        reflection = pick(moves["agreement"].say)
    else:
        reflection = pick(moves["restatement"].say) or pick(moves["echo"].say)
    remark = pick(feeling.say) if feeling else ""
    question = _fitting_question(speaker, feeling, subject)
    asked = [text.endswith("？") for text in speaker.said[-3:]]

    if speaker.short:
        order = (reflection, question) if any(asked[-1:]) else (question, reflection)
        return [remark if grave else next(filter(None, order), pick(moves["nod"].then))]
    if not grave:
        remark = pick(moves["favourite"].say) or remark
    lines = [reflection, remark] if reflection or remark else [pick(moves["nod"].say)]
    if speaker.detailed:
        sources = (move.more for move in (feeling, subject, moves["detail"]) if move and move.more)
        lines.append(_unsaid(speaker, *sources) or pick(moves["detail"].more))
    # Question after question is an interrogation, and sad news needs a turn or two of room.
    if not feeling and (sum(asked) == 3 or any(_grave_feeling(speaker, turn) for turn in before)):
        return [*lines, pick(moves["room"].then)]
    return [*lines, question or pick(moves["room" if grave else "nod"].then)]


def _fitting_question(speaker: Speaker, feeling: Move | None, subject: Move | None) -> str:
    """The most particular question that has not been asked yet."""
    restated = speaker.values.get("restated", "")
    tenses = [speaker.script.moves[name] for name, end in _TENSES.items() if restated.endswith(end)]
    fitting = [feeling] if feeling and feeling.more else [feeling, subject, *tenses]
    return _unsaid(speaker, *(move.then for move in fitting if move))


def _unsaid(speaker: Speaker, *sources: Sequence[str]) -> str:
    lines = filter(None, map(speaker.pick, sources))
    return next((line for line in lines if not any(line in text for text in speaker.said)), "")


def _grave_feeling(speaker: Speaker, words: Sequence[Token]) -> Move | None:
    meant = set().union(*_meant(words))
    feelings = speaker.script.feelings.values()
    return next((move for move in feelings if move.more and move.words & meant), None)


def _last_named(moves: dict[str, Move], words: Sequence[Token]) -> Move | None:
    """The move for the last word that has one, since a Japanese sentence ends on its point."""
    for forms in reversed(_meant(words)):
        for move in moves.values():
            if move.words & forms:
                return move
    return None


def _meant(words: Sequence[Token]) -> list[set[str]]:
    """For each word that is really meant, what a script may call it."""
    return [
        {token.surface, token.lemma, token.normalised, token.pos[2]}
        for index, token in enumerate(words)
        if japanese.is_asserted(words, index)
    ]
