"""Turns that are said in order to be remembered, so that a read-out is their real answer."""

from agent.chat.model import Confided
from agent.conversation.sense import topical
from agent.lang import language
from oboete_memory.dialogue import Turn
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.kinds import NAME
from oboete_memory.lang import Lang
from oboete_memory.learned.features import plain

_BESIDE_A_NAME = 2  # terms, such as "call" and "meet"


async def confided_in(turn: Turn, lang: Lang) -> Confided | None:
    if turn.meaning.intent == "remember":
        return "request"
    known = language(lang)
    if not known.life.introduces.fullmatch(plain(turn.text)):
        return None
    # "Call me a taxi" and "I'm exhausted" have the same form.
    items = (await RuleExtractor().extract(turn.reading)).items
    if [item.key for item in items] != [NAME.key]:
        return None
    rest = topical(known.terms(turn.text.replace(items[0].value, " ")), lang)
    return "name" if len(rest) <= _BESIDE_A_NAME else None
