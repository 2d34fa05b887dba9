"""English endings, read from the last few words and the shape of the last clause."""

import re

from agent.endings import english_words as en
from agent.endings.grammar import Grammar, is_made_of, words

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
        | ^i\ (?:see|guess|suppose|bet|do|did|will) | (?:let's|we'll)\ (?:see|go) | keep\ going
        | (?:don't|can't)\ (?:remember|say|tell) | you\ (?:like|want|wish) | let\ me\ know
    )$""",
    re.VERBOSE,
)
# Open, although their last word is usually a fine one to end on.
_OPENING_PHRASE = re.compile(
    r"""\b(?:
        (?<!do\ )(?<!did\ )(?<!as\ )you\ know | ^(?:do|did)\ you\ know | i\ mean
        | for\ (?:example|instance) | by\ the\ way | to\ be\ honest | in\ fact | even\ though
        | (?:is|was|think|thinking|thought|said|heard|read|feel|so|fact|realized|me)\ that
        | (?:think|feel)\ (?:of|about) | (?:what|how)\ about | how\ (?:many|much|long|often)
        | (?:and|but)\ (?:then|now|after\ that) | (?:your|my)\ favou?rite | you\ please
        | (?:wondering|wonder|me|about|and)\ (?:what|how|why|where|who)
        | (?:figure|find|found|turns|turned)\ out | (?:pick|picked|ended|set)\ up
        | (?:going|want|wanted|went|used|trying|need)\ (?:too|two|2)  # a misheard "to"
        | mr|mrs|dr | ^it | ^there
    )$""",
    re.VERBOSE,
)
_ALWAYS_OPEN = en.FILLERS | en.CONJUNCTIONS | en.DETERMINERS | en.DEGREE | words("which whose")
_NOUN_OPENERS = en.DETERMINERS | en.PRONOUN_DETERMINERS
_CLAUSE_OPENERS = words("but because although if when whenever unless think guess")


def _is_unfinished(text: str) -> bool:
    sentence = _SENTENCE_BREAK.split(text)[-1]
    said = _WORD.findall(sentence)
    start = next((i for i, word in enumerate(said) if word not in en.OPENERS), len(said))
    clause = said[start:]
    if not clause:
        return bool(said) and said[-1] in _ALWAYS_OPEN | en.LEAD_INS
    if _CLOSING_PHRASE.search(" ".join(clause)):
        return False
    asked = sentence.endswith("?")
    return (
        _OPENING_PHRASE.search(" ".join(clause)) is not None
        or _last_word_dangles(said, clause, asked)
        or (not asked and _lacks_main_clause(clause, sentence))
    )


def _last_word_dangles(said: list[str], clause: list[str], asked: bool) -> bool:
    earlier, before, last = ["", "", *clause][-3:]
    if last in _ALWAYS_OPEN or _CONTRACTION.fullmatch(last):
        return True
    if last in en.PRONOUNS:
        if before in en.AUXILIARIES:  # "How are they?" and "..., isn't it?", but not "Can you"
            return earlier in ("", "how", "why", "when", "where", "what") and (
                before not in en.BE and (earlier != "" or last != "it")
            )
        return last in en.SUBJECTS or (before in _CLAUSE_OPENERS and not asked)
    if last in ("me", "us"):
        return before in en.DITRANSITIVE and not _has_gap(clause)
    if last in en.ADVERBS or last in en.LEAD_INS:
        return _adverb_dangles(before, last)
    if last in en.ADJECTIVES:
        return _adjective_dangles(clause)
    if last in ("some", "any", "another", "each"):
        return True
    if before in en.DETERMINERS:  # a noun, whatever else it could be: "a call", "the can"
        return last in ("lot", "couple", "kind", "sort") and earlier in en.BE | en.PREPOSITIONS
    if last in en.AUXILIARIES:
        is_short_answer = before in en.PRONOUNS and (
            not en.ANSWERS.isdisjoint(said[-5:-2]) or last in ("do", "does", "did")
        )
        return not (is_short_answer or (_has_gap(clause) and _can_strand(before, last)))
    if last in en.PREPOSITIONS:
        is_particle = last in en.PARTICLES and before in en.PHRASAL_VERBS | words("it them me you")
        return not (is_particle or _has_gap(clause))
    if last in en.TRANSITIVE:
        is_passive = before in en.BE and last.endswith("ed") and last not in ("called", "named")
        return not (last in en.OPTIONALLY_TRANSITIVE or is_passive or _has_gap(clause))
    return False


def _has_gap(clause: list[str]) -> bool:
    """Whether the object came first, as in "Where are you from?" or "That's what I need"."""
    if clause[0] == "what" and clause[1:2] == ["i"]:  # "What I want is" has yet to say it
        return False
    recent = (word.partition("'")[0] for word in clause[-9:-1])
    return any(word in en.QUESTION_WORDS - {"when", "why", "which"} for word in recent)


def _can_strand(before: str, auxiliary: str) -> bool:
    """True of "where it is" and "what to do", not of "what is"."""
    return before in en.PRONOUNS | words("that this to") or auxiliary in ("do", "be", "been")


def _adverb_dangles(before: str, adverb: str) -> bool:
    if not before:
        return adverb in en.LEAD_INS or adverb in ("just", "especially")
    return (
        adverb in ("so", "just", "especially")
        or before in en.SUBJECTS | en.AUXILIARIES | en.CONJUNCTIONS | en.DETERMINERS | en.ADVERBS
        or before == "to"
        or _CONTRACTION.fullmatch(before) is not None
    ) and adverb not in ("well", "then")


def _adjective_dangles(clause: list[str]) -> bool:
    """True of "a really nice", which awaits its noun, and not of "it is really nice"."""
    modifiers = en.ADJECTIVES | en.DEGREE | en.ADVERBS
    head = next((word for word in reversed(clause) if word not in modifiers), "")
    if clause[-1] in en.STANDALONE_ADJECTIVES and head == clause[-2:][0]:
        return head in en.DETERMINERS and clause[-1] not in ("best", "worst", "same", "most", "own")
    return head in en.DETERMINERS | words("some any another this these of with")


def _lacks_main_clause(clause: list[str], sentence: str) -> bool:
    first = clause[0]
    if first in en.SUBORDINATORS and not en.AUXILIARIES.intersection(clause[1:2]):
        subjects = sum(word.partition("'")[0] in en.SUBJECTS | {"you", "it"} for word in clause[2:])
        return not subjects and "," not in sentence.partition(first)[2]
    if clause[:2] in (["what", "i"], ["all", "i"]):
        return en.BE.isdisjoint(clause)
    if first in _NOUN_OPENERS | en.SCENE_SETTERS and len(clause) > 1 and not _has_verb(clause):
        return True
    # "It was late, but my brother"
    joints = [i for i, word in enumerate(clause) if word in _CLAUSE_OPENERS]
    rest = clause[joints[-1] + 1 :] if joints else []
    return bool(rest) and rest[0] in en.DETERMINERS and not _has_verb(rest)


def _has_verb(clause: list[str]) -> bool:
    return any(
        (word in en.VERBS or word.endswith("ed") or _CONTRACTION.fullmatch(word))
        and not word.endswith("ing")
        and before not in en.DETERMINERS | {"to"}
        for before, word in zip(["", *clause], clause, strict=False)
    )


def _squeeze(text: str) -> str:
    """Spelling evened out: "Mmm-hmm" and "mhm" come to the same."""
    return re.sub(r"(\w)\1+", r"\1", " ".join(re.findall(r"[\w']+", text))) + " "


# Hums and laughs run together, as in "hahaha". Words must stand apart.
_NOISES = frozenset(map(_squeeze, en.BACKCHANNELS)) | words("ha he hm mh")
_REFUSAL = re.compile(r"\b(?:uh[- ]uh|mm-mm)\b|^(?:h?[ue]h|he)\W*$(?<=\?)|^he\W*$")


def _is_backchannel(text: str) -> bool:
    return not _REFUSAL.search(text) and is_made_of(_squeeze(text), _NOISES)


GRAMMAR = Grammar(_is_unfinished, _is_backchannel)
