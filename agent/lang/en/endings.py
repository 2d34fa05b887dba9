"""English endings, read from the last few words and the shape of the last clause."""

import re
from itertools import groupby, pairwise, takewhile

from agent.lang.en import word_classes as en
from agent.lang.matching import Completeness, is_made_of, words

_SENTENCE_BREAK = re.compile(r"(?<!\bmr)(?<!\bmrs)(?<!\bdr)(?<!\.)[.!?] +")
_WORD = re.compile(r"\w+(?:['-]\w+)*")
_CONTRACTION = re.compile(r"\w+'(?:s|m|re|ve|ll|d)")

# Whole, although their last word usually asks for more.
_CLOSING_PHRASE = re.compile(
    r"""\b(?:
        (?:think|thought|guess|hope|suppose|believe|say|said|do|did|or|much)\ (?:so|not)
        | (?:why|course|maybe|probably|definitely|absolutely|certainly|or|rather)\ not
        | not\ (?:really|always|quite|usually|often) | (?:at|that's|it|them|you)\ all
        | (?:and\ so|from\ now|later|what's\ going|right|spot)\ on | (?:'d|would)\ love\ to
        | (?:so|neither|nor)\ (?:do|did|am|have|can|was|would)\ \w+ | as\ well | a\ while
        | i\ (?:see|guess|suppose|bet) | don't\ know\ (?:who|which|where|when)
        | ^(?:i|it)\ (?:do|does|did|will) | (?:let's|we'll)\ (?:see|go) | keep\ going
        | (?:don't|can't)\ (?:remember|say|tell) | you\ (?:like|want|wish) | let\ me\ know
    )$""",
    re.VERBOSE,
)
# Open, although their last word is usually a fine one to end on.
_OPENING_PHRASE = re.compile(
    r"""\b(?:
        (?<!do\ )(?<!did\ )(?<!as\ )you\ know | (?:^do|did)\ you\ know(?:\ that)? | i\ mean
        | for\ (?:example|instance) | by\ the\ way | to\ be\ honest | in\ fact | even\ though
        | (?:(?<!what\ )(?<!who\ )(?:is|was)|think|thinking|thought|said|heard|read|feel)\ that
        | (?:think|feel)\ (?:of|about) | (?:what|how)\ about | how\ (?:many|much|long|often)
        | (?:and|but)\ (?:then|now|after\ that) | (?:your|my)\ favou?rite | you\ please
        | (?:wondering|wonder|me|about|and)\ (?:what|how|why|where|who)
        | (?:figure|find|found|turns|turned)\ out | (?:pick|picked|ended|set)\ up
        | (?:going|want|wanted|went|used|trying|need|is)\ (?:too|two|2)  # a misheard "to"
        | i'm\ (?:pretty\ |quite\ )?(?:sure|afraid) | ^let\ me\ (?:see|think)
        | can't\ (?:stand|bear) | (?:is|was|probably|of)\ the\ most | (?:a|the)\ .+\ who
        | (?:the|a|an)(?:\ \w+){1,2}\ (?:where|when) | know\ (?:who|which|where|whether|when)
        | (?:\w+\ ){2}since | call\ (?:those|these)
        | ah | mr|mrs|dr | ^it | ^there
    )$""",
    re.VERBOSE,
)
_SUBORDINATE = re.compile(
    r"""(?:(?:back|even|ever|right|just|only)\ )?(?:
        if | when | whenever | while | although | though | because | since | unless | until | once
        | after | before | whereas | as\ (?:soon|long|far)\ as | as(?=\ (?:i|we|he|she|they)\b)
        | (?:every|each|by\ the|(?:the\ )?(?:first|last|next))\ time | the\ moment | in\ case
    )(?![\w'])""",
    re.VERBOSE,
)
# With no main clause yet, these openings promise one.
_PROMISING = re.compile(
    r"""(?:what|all)\ i\b | the\ (?:\w+\ )?(?:thing|reason)\b | speaking\ of
        | one\ of\ (?:my|the)\ (?:\w+\ )?things
        | (?!(?:back|only|just|because|until)\b)(?:\w+\ ){0,2}(?:
            if | when | whenever | while | although | though | unless | once | whereas | soon
            | time | (?:since|after|before)(?=\ (?:i|we|you|he|she|they)\b)
        )\ \w""",
    re.VERBOSE,
)
# Its object came first: "nothing to worry about", "the town I come from".
_STRANDING = re.compile(
    r"""\b(?:(?:some|no|any)(?:thing|one|body|where)|easy|hard|fun|nice|lot)\ to(?:\ \w+){2,3}$
        | (?:\bis|\bwas|'s)\ (?:the|a|an)(?:\ \w+){1,2}\ (?:i|we|you|he|she|they)(?:\ \w+){2,3}$
        | \b(?:stay|sleep|slept|join)(?:ed|ing)?\ in$
        | \b(?:left|leave|turn|switch)\w*(?:\ \w+){1,2}\ on$""",
    re.VERBOSE,
)
_EMBEDDED_QUESTION = re.compile(
    r"""\b(?:know|wonder\w*|remember|forg[eo]t|sure|idea|that's|that\ is|just|exactly|tell\ me)
        \ (?:what|who|where|why|how)(?:\ [\w'-]+){2,4}$""",
    re.VERBOSE,
)
_AFTERTHOUGHT = re.compile(r"(?:\S+ ){4}(?:you know|by the way|to be honest|for example|in fact)$")
_ALWAYS_OPEN = en.FILLERS | en.CONJUNCTIONS | en.DETERMINERS | en.DEGREE | en.HALF_PHRASES
_NOUN_OPENERS = en.DETERMINERS | en.PRONOUN_DETERMINERS
_CLAUSE_OPENERS = words("but because although if when unless that how why where think guess")
_RELATIVES = en.SUBJECTS | words("you who that which where")
_OBJECT_TAKERS = en.VERBS | en.PREPOSITIONS | words("all what's who's how's why's than")
_BEFORE_A_VERB = en.PRONOUNS - {"it"} | en.AUXILIARIES | _ALWAYS_OPEN | en.ADVERBS | {"to"}


def ending(text: str) -> Completeness:
    sentence = _SENTENCE_BREAK.split(text)[-1]
    said = _WORD.findall(sentence)
    start = next((i for i, word in enumerate(said) if word not in en.OPENERS), len(said))
    clause = said[start:]
    if not clause:
        return "unfinished" if said and said[-1] in _ALWAYS_OPEN | en.LEAD_INS else "finished"
    if _CLOSING_PHRASE.search(" ".join(clause)):
        return "finished"
    asked = sentence.endswith("?")
    if _OPENING_PHRASE.search(" ".join(clause)) or _last_word_dangles(said, clause, asked):
        return "unclear" if _may_stop_there(clause, asked) else "unfinished"
    if _lacks_main_clause(clause, sentence):  # "My older brother" can answer a question.
        return "unfinished" if _PROMISING.match(" ".join(clause)) else "unclear"
    if _ends_on_a_subject(clause):
        return "unclear" if _EMBEDDED_QUESTION.search(" ".join(clause)) else "unfinished"
    return "finished"


def _may_stop_there(clause: list[str], asked: bool) -> bool:
    """Whether what the last word calls for may have come before it, or be understood."""
    earlier, before, last = ["", "", *clause][-3:]
    text = " ".join(clause)
    if last in en.PREPOSITIONS:
        is_stranded = asked and clause[0] in ("who", "which") and before not in en.VERBS
        return is_stranded or any(rule.search(text) for rule in (_STRANDING, _EMBEDDED_QUESTION))
    if last in en.AUXILIARIES:
        return bool(_EMBEDDED_QUESTION.search(text)) or earlier in ("like", "as", "than")
    if last.endswith(("able", "ible", "ish")):  # as many nouns do
        return last not in en.ADJECTIVES
    return bool(_AFTERTHOUGHT.search(text)) or (asked and last.startswith("favo"))


def _last_word_dangles(said: list[str], clause: list[str], asked: bool) -> bool:
    earlier, before, last = ["", "", *clause][-3:]
    if last in _ALWAYS_OPEN or _CONTRACTION.fullmatch(last):
        return True
    if last in en.PRONOUNS:
        lacks_a_verb = clause[0] in en.QUESTION_WORDS and _verb_groups(clause) == 1
        if lacks_a_verb and before in en.AUXILIARIES - en.BE and last != "it":
            return True  # "How often should I"
        return _pronoun_dangles(earlier, before, last, asked)
    if last in ("me", "us"):
        return before in en.DITRANSITIVE | {"call", "calls"} and not _has_gap(clause)
    if last == "that":  # "I like that", but "a place that"
        return bool(before) and before not in _OBJECT_TAKERS
    if last in en.ADVERBS | en.LEAD_INS:
        return _adverb_dangles(before, last)
    if last in en.ADJECTIVES or (before in en.DETERMINERS and last.endswith(en.ADJECTIVE_ENDINGS)):
        return _adjective_dangles(clause)
    if before in en.DETERMINERS:  # a noun, whatever else it could be: "a call", "the can"
        return last in ("lot", "couple", "bunch") and earlier in en.BE | en.PREPOSITIONS
    if last in en.AUXILIARIES:
        is_short_answer = before in en.PRONOUNS and not en.ANSWERS.isdisjoint(said[-5:-2])
        can_strand = before in en.PRONOUNS | words("that this to") or last in ("do", "been")
        return not (is_short_answer or (can_strand and _has_gap(clause)))
    if last in en.PREPOSITIONS:
        return _preposition_dangles(clause)
    if last in en.TRANSITIVE:
        is_passive = before in en.BE and last.endswith("ed") and last not in ("called", "named")
        return not (is_passive or last in en.OPTIONALLY_TRANSITIVE or _has_gap(clause))
    return False


def _has_gap(clause: list[str]) -> bool:
    """Whether the object came first, as in "Where are you from?" or "That's what I need"."""
    if clause[:2] == ["what", "i"]:  # "What I want" has yet to say it
        return False
    return any(word.partition("'")[0] in en.FRONTED for word in clause[-9:-1])


def _pronoun_dangles(earlier: str, before: str, pronoun: str, asked: bool) -> bool:
    if before in en.BE:  # "How are they?" and "..., isn't it?", but not "Are you"
        return not (earlier or asked)
    if before in en.AUXILIARIES:  # "I did it", but not "Why do you"
        return pronoun != "it" and (earlier in en.QUESTION_WORDS | {""} or not asked)
    return pronoun in en.SUBJECTS or (before in _CLAUSE_OPENERS | {"and"} and not asked)


def _preposition_dangles(clause: list[str]) -> bool:
    earlier, before, last = ["", "", *clause][-3:]
    if last in en.PARTICLES and en.PHRASAL_VERBS.intersection((earlier, before)):
        return False
    if last == "to" and before not in en.BEFORE_STRANDED_TO:
        return True
    if last in ("like", "about", "from"):  # "What is the weather like?"
        return not _has_gap(clause)
    # "What is it for?", but not "What is a good recipe for"
    return not _has_gap(clause) or not en.DETERMINERS.isdisjoint(clause[-4:])


def _adverb_dangles(before: str, adverb: str) -> bool:
    if not before:
        return adverb in en.LEAD_INS
    if adverb in ("well", "then"):
        return False
    return before in _BEFORE_A_VERB or _CONTRACTION.fullmatch(before) is not None


def _adjective_dangles(clause: list[str]) -> bool:
    """True of "a really nice", which awaits its noun, and not of "it is really nice"."""
    if tuple(clause[-2:]) in en.ADJECTIVES_AS_NOUNS:
        return False
    modifiers = en.ADJECTIVES | en.DEGREE | en.ADVERBS
    head = next((word for word in reversed(clause[:-1]) if word not in modifiers), "")
    return head in en.DETERMINERS | words("some any another this these those his her of with")


def _lacks_main_clause(clause: list[str], sentence: str) -> bool:
    first = clause[0]
    if opening := _SUBORDINATE.match(" ".join(clause)):
        rest = clause[len(opening[0].split()) :]
        if en.AUXILIARIES.intersection(rest[:1]):  # "When is it?"
            return False
        subjects = en.SUBJECTS | words("you it let")
        has_second_subject = any(word.partition("'")[0] in subjects for word in rest[2:-1])
        return not has_second_subject and "," not in sentence.partition(first)[2]
    if clause[:2] in (["what", "i"], ["all", "i"]):
        return en.BE.isdisjoint(clause)
    is_subject = len(clause) > 1 and (first in _NOUN_OPENERS or clause[1] == "and")
    if is_subject or first in en.SCENE_SETTERS:
        return _verb_groups(clause) <= _has_relative_clause(clause)
    return False


def _has_relative_clause(clause: list[str]) -> bool:
    """Whether the first verb only describes the subject, as in "The man who called"."""
    subject = takewhile(lambda word: word not in en.VERBS, clause[2:])
    return clause[0] in en.DETERMINERS and not _RELATIVES.isdisjoint(subject)


def _ends_on_a_subject(clause: list[str]) -> bool:
    """True of "It was late, but my brother" and "Did you know that the moon"."""
    joints = [i for i, word in enumerate(clause) if word in _CLAUSE_OPENERS]
    rest = clause[joints[-1] + 1 :] if joints else []
    return bool(rest) and rest[0] in en.DETERMINERS and not _verb_groups(rest)


def _verb_groups(clause: list[str]) -> int:
    is_verb = (
        (word in en.VERBS or word.endswith("ed") or bool(_CONTRACTION.fullmatch(word)))
        and not word.endswith("ing")
        and before not in en.DETERMINERS | {"to"}
        for before, word in pairwise(["", *clause])
    )
    return sum(verb for verb, _ in groupby(is_verb))


def _squeeze(text: str) -> str:
    """Spelling evened out: "Mmm-hmm" and "mhm" come to the same."""
    return re.sub(r"(\w)\1+", r"\1", " ".join(re.findall(r"[\w']+", text))) + " "


# Hums and laughs run together, as in "hahaha". Words must stand apart.
_NOISES = frozenset(map(_squeeze, en.BACKCHANNELS)) | words("ha he hm mh")
# "Uh-uh" is a no, "Huh?" asks for a repeat, and "He" begins a sentence.
_OBJECTION = re.compile(r"\buh[- ]uh\b(?![- ]huh)|^(?:huh|eh)\?|^he\W*$")


def is_backchannel(text: str) -> bool:
    return not _OBJECTION.search(text) and is_made_of(_squeeze(text), _NOISES)
