"""Whether English words are meant: not quoted, supposed, denied, asked, outgrown or ironic."""

from oboete_memory.kinds import AVOIDED, BUILT_IN, NAME, PLAN, TOPIC
from oboete_memory.lang.en.grammar.words import LEXICON
from oboete_memory.lang.grammar import Clause
from oboete_memory.lang.lexicon import Span

_REACH = 70
"""How many characters back a "said" or an "if" still governs, where no full stop ends it."""


def is_sincere(clause: Clause, predicate: Span) -> bool:
    opening = clause.text[: predicate.start]
    return _is_stated(clause, predicate) and not (
        LEXICON["denied"].search(opening)
        or LEXICON["groan"].search(clause.before + opening)
        or LEXICON["taken_back"].search(clause.text[predicate.end :] + clause.after)
    )


def is_meant(clause: Clause, key: str, at: Span) -> bool:
    if BUILT_IN[key].is_clause:
        value, is_plan = clause.text[slice(*at)], key == PLAN.key
        is_void = (
            LEXICON["no_plan"].search(clause.text) if is_plan else LEXICON["no_fact"].match(value)
        )
        return bool(LEXICON["speaker"].search(value)) and _is_stated(clause, at) and not is_void
    if key == NAME.key and LEXICON["of_a_thing"].match(clause.text):
        return False
    if key not in (TOPIC.key, AVOIDED.key):
        return _is_stated(clause, at)
    if LEXICON["someone_elses"].search(clause.text[: at.start]):
        return False
    if key == AVOIDED.key:
        return _is_stated(clause, at)
    liking = next(iter(LEXICON.find("likes", clause.text[: at.start])), at)
    is_over = LEXICON["liked_once"].match(clause.text, liking.start)
    return is_sincere(clause, liking) and not (
        is_over or LEXICON["nuisance"].search(clause.text, at.start)
    )


def _is_stated(clause: Clause, at: Span) -> bool:
    earlier = clause.before + clause.text[: at.start]
    is_question = clause.text.endswith("?") and not LEXICON["not_asking"].search(clause.text)
    return not (
        is_question
        or _is_governed(earlier, clause.text[at.start :])
        or LEXICON["open_quote"].search(earlier)
    )


def _is_governed(earlier: str, statement: str) -> bool:
    """Whether words before a statement turn it into a report, a supposition or a question."""
    lead = LEXICON["fresh_start"].split(earlier)[-1][-_REACH:]
    plain = LEXICON["harmless"].sub(lambda idiom: "~" * len(idiom[0]), lead + statement)
    return LEXICON["governs"].search(plain[: len(lead)]) is not None
