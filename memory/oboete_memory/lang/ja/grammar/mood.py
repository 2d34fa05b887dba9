"""Whether a Japanese predicate is meant. Its ending says most of that, its subject the rest."""

from oboete_memory.kinds import AVOIDED, BUILT_IN, PLAN, TOPIC
from oboete_memory.lang.grammar import Clause
from oboete_memory.lang.ja.grammar.words import LEXICON, is_name, is_person, split_words
from oboete_memory.lang.ja.morphology import Token
from oboete_memory.lang.lexicon import Span

_SAME_BREATH = 40  # characters


def is_meant(clause: Clause, key: str, at: Span) -> bool:
    if LEXICON["no_fact"].search(clause.text, at.start):
        return False
    if key == TOPIC.key and LEXICON["nuisance"].search(clause.text, *at):
        return False
    if key in (TOPIC.key, AVOIDED.key):
        stance = LEXICON["stance"].search(clause.text, at.end)
        likes = stance and LEXICON["likes"].match(stance[0])
        if stance and not (likes and key == AVOIDED.key):  # That is 好きじゃない.
            return bool(likes or key == AVOIDED.key) and is_sincere(clause, Span(*stance.span()))
    elif BUILT_IN[key].is_clause:  # It may hold its own もし.
        at = Span(at.end, at.end)
    return _is_stated(clause, at) and not (
        key == PLAN.key and LEXICON["no_plan"].search(clause.text)
    )


def _is_stated(clause: Clause, at: Span) -> bool:
    earlier, onward = clause.before + clause.text[: at.start], clause.text + clause.after
    return not (
        LEXICON["open_quote"].search(earlier.rstrip("「『"))
        or LEXICON["unreal"].search(LEXICON["sentence_end"].split(earlier)[-1])
        or LEXICON["taken_back"].search(onward, at.end, at.end + _SAME_BREATH)
        or _is_question(clause, at)
    )


def is_sincere(clause: Clause, predicate: Span) -> bool:
    lead = LEXICON["sentence_end"].split(clause.before + clause.text[: predicate.start])[-1]
    onward = clause.text + clause.after
    if not _is_stated(clause, predicate) or _is_about_someone_else(lead, predicate.start):
        return False
    if LEXICON["past"].search(LEXICON["present"].split(lead)[-1]):
        return False
    if LEXICON["echoes"].match(onward, predicate.end) and not LEXICON["self"].search(lead):
        return False
    # 「好きって覚えておいて」 is a quotation in form only.
    remember = LEXICON["remember"].match(onward, predicate.end)
    return remember is not None or not LEXICON["unmeant_ending"].match(onward, predicate.end)


def _is_question(clause: Clause, predicate: Span) -> bool:
    if LEXICON["question_word"].search(clause.text, 0, predicate.end):
        return True
    return clause.text.endswith("?") and not LEXICON["asks_a_favour"].search(clause.text)


def _is_about_someone_else(lead: str, clause_length: int) -> bool:
    """The nearest subject decides. One marked with は outlives its clause; others do not."""
    words = split_words(lead)
    for word in reversed(words):
        if LEXICON["self"].match(lead, word.start):
            return False
        in_clause = word.start >= len(lead) - clause_length
        if in_clause and is_person(word) and LEXICON["marks_subject"].match(lead, word.end):
            return True
        if _is_someone(lead, word) and (mark := LEXICON["marks_theme"].match(lead, word.end)):
            # In 「バッハも好き」 the name is what is liked.
            return not (is_name(word) and lead[mark.end() :][:2] in ("", "好き", "大好"))
    return False


def _is_someone(lead: str, word: Token) -> bool:
    return is_person(word) or is_name(word) or lead.endswith("うちの", 0, word.start)
