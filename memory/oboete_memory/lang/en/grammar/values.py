"""Makes an English value whole, parts a list, and judges whether each can stand alone."""

from oboete_memory.kinds import BUILT_IN, NAME, TOPIC
from oboete_memory.lang.en.grammar.words import CLOSED, LEXICON, tagged
from oboete_memory.lang.grammar import Clause, Word
from oboete_memory.lang.lexicon import Span

_MOST_WORDS, _LONGEST_NAME = 7, 4


def values(clause: Clause, key: str, at: Span) -> list[Span]:
    if BUILT_IN[key].is_clause:
        return _whole_clause(clause, at)
    words = _whole_phrase(tagged(clause), at)
    if key == NAME.key:
        is_name = len(words) <= _LONGEST_NAME and not LEXICON.lists("no_name", words[0].text)
        is_empty = all(word.tag in ("pointer", "link", "determiner", "mark") for word in words)
        return [Span(words[0].start, words[-1].end)] if is_name and not is_empty else []
    if LEXICON["a_subject"].search(clause.text, 0, words[0].start):  # "…when it rains"
        return []
    if listed := LEXICON["listed_before"].search(clause.text, 0, words[0].start):
        words = [word for word in tagged(clause) if listed.start() <= word.start < words[-1].end]
    found = _topics(_up_to_the_next_clause(words, clause), clause)
    return [each for each in found if key != TOPIC.key or not _is_one_in_particular(each, clause)]


def _whole_clause(clause: Clause, at: Span) -> list[Span]:
    """From its subject to its end. Only "my cat Pickle" may do without what the cat did."""
    text, start = clause.text, at.start
    if not LEXICON["speaker"].search(text[slice(*at)]):
        start = max((each.start for each in LEXICON.find("speaker", text[:start])), default=start)
    named = LEXICON["someone_named"].match(text, start)
    if named and (clause.written.islower() or clause.written[named.start("name")].isupper()):
        is_event = LEXICON["one_doing"].match(text, named.end())
        if is_event or at.end == named.end():
            return [Span(start, named.end())]
    boundary = LEXICON["ends_a_clause"].search(text, at.end)
    end = len(text[: boundary.start() if boundary else None].rstrip(" ,.!?"))
    is_whole = " " in text[start:end] and not LEXICON["someone"].fullmatch(text, start, end)
    is_cut_short = LEXICON["cut_short"].search(text, start, end)
    return [Span(start, end)] if is_whole and not is_cut_short else []


def _topics(words: list[Word], clause: Clause) -> list[Span]:
    pairs = LEXICON.find("fixed_pair", clause.text)
    is_list = any(word.text == "," for word in words)
    items: list[list[Word]] = [[]]
    for word in words:
        # "Guns and roses" may be a title. Kept whole, it is right either way.
        is_title = not is_list and items[-1] and items[-1][-1].tag == "name"
        joins = word.text == "and" and (is_title or any(a < word.start < b for a, b in pairs))
        if word.text in (",", "and", "or") and not joins:
            items.append([])
        else:
            items[-1].append(word)
    return [Span(item[0].start, item[-1].end) for item in items if _stands_alone(item, clause)]


def _whole_phrase(words: list[Word], at: Span) -> list[Word]:
    """No phrase begins or ends amid content words, as in "long car journeys"."""

    def is_content(n: int) -> bool:
        return 0 <= n < len(words) and words[n].tag not in (*CLOSED, "mark")

    inside = [n for n, word in enumerate(words) if at.start <= word.start < at.end]
    first, last = inside[0], inside[-1]
    while first < last and words[first].tag in ("link", "auxiliary"):
        first += 1
    while is_content(first) and is_content(first - 1) and words[first - 1].tag != "ed":
        first -= 1
    while is_content(last) and is_content(last + 1) and words[last].tag != "s":
        last += 1
    return words[first : last + 1]


def _up_to_the_next_clause(words: list[Word], clause: Clause) -> list[Word]:
    """Also without the verb that only says what one does with it: "watch tennis"."""
    if doing := LEXICON["consumes"].match(clause.text, words[0].start, words[-1].end):
        words = [word for word in words if word.start >= doing.end()]
    following = [word for word in tagged(clause) if words and word.start >= words[-1].end][:1]
    is_subject = any(word.text == "the" for word in words[1:])  # "…Tom, the guy is a legend"
    for n, word in enumerate(words + following * is_subject):
        if word.tag == "auxiliary":  # What stands before it is that clause's subject.
            opens = [m for m in range(n) if words[m].text in ("the", "and", ",") and m]
            return words[: opens[-1]] if opens else []
        if LEXICON.lists("ends_a_topic", word.text):
            return words[:n]
    return words


def _is_one_in_particular(at: Span, clause: Clause) -> bool:
    """ "I like the villains" needs the conversation to say which."""
    if not clause.written[slice(*at)].islower() or clause.written.islower():
        return bool(LEXICON["a_work"].fullmatch(clause.text, *at))
    start = at.start + len("the ") * clause.text.startswith("the ", at.start)
    is_definite = LEXICON["likes_the"].search(clause.text[:start])
    return bool(is_definite) and not LEXICON["one_of_a_kind"].search(clause.text, start, at.end)


def _stands_alone(words: list[Word], clause: Clause) -> bool:
    if not 0 < len(words) <= _MOST_WORDS:
        return False
    if any(word.tag == "name" for word in words):
        return True
    text = clause.text[words[0].start : words[-1].end]
    has_an_object = words[0].tag == "ing" and LEXICON["an_object"].match(clause.text, words[-1].end)
    points = any(word.tag == "pointer" for word in words)
    leans = points or has_an_object or LEXICON["leans_back"].search(text)
    return not (leans or all(LEXICON.lists("vague", word.text) for word in words))
