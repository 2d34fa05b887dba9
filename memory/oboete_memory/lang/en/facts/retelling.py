"""Saying the user's own English back to them."""

import re
from datetime import date

from oboete_memory.lang.dates import MARK
from oboete_memory.lang.en.dates import CARDINAL, DATES, MONTHS, WEEKDAYS
from oboete_memory.lang.en.facts.nouns import COMPANION, either

_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?", re.IGNORECASE)
_TURNED = {
    **dict.fromkeys(("i", "me", "we", "us"), "you"),
    **dict.fromkeys(("my", "our"), "your"),
    **dict.fromkeys(("mine", "ours"), "yours"),
    **dict.fromkeys(("i'm", "im", "we're"), "you're"),
    **{f"{who}'{verb}": f"you'{verb}" for who in ("i", "we") for verb in ("ve", "ll", "d")},
    **{f"you'{verb}": f"I'{verb}" for verb in ("ve", "ll", "d")},
    **{"myself": "yourself", "ourselves": "yourselves", "yourself": "myself", "ive": "you've"},
    **{"your": "my", "yours": "mine", "you're": "I'm"},
}
_AGREEING = {
    "i": {"am": "are", "was": "were", "wasn't": "weren't"},
    "you": {"are": "am", "were": "was"},
}
_ADVERB = re.compile(
    either(r"\w{3,}ly not just also always never often sometimes still even only ever already too")
)
_CONJUNCTION = re.compile(
    either("and but or nor whether than cause if when whenever although because unless until")
)
_AUXILIARY = either(
    """am is are was were have has do does did can cannot could will would shall should may might
    must won't"""
)
_BEFORE_A_MINE = re.compile(either("an? the my your our their its every coal gold salt copper"))


def turned(text: str) -> str:
    """With I and you changed round."""
    subject = ""  # the last word, adverbs aside
    speaker = ""  # the last I or you, for "I teach and am learning"

    def turn(match: re.Match[str]) -> str:
        nonlocal subject, speaker
        word, before, rest = match[0], text[: match.start()], text[match.end() :]
        lower = word.lower().replace("’", "'")
        opens = not subject or bool(re.search(r"(?<!\.\w)[.!?] +$", before))
        is_name = word[0].isupper() and not opens  # the US, My Fair Lady
        if lower.partition("'")[0] == "i":
            is_name &= bool(re.match(" [A-Z][a-z]+ [A-Z]", rest) or before.endswith(" War "))
        if is_name or (lower == "mine" and _BEFORE_A_MINE.fullmatch(subject)):
            said = word
        elif lower == "you":
            leads = opens or _CONJUNCTION.fullmatch(subject) or re.match(rf" {_AUXILIARY}\b", rest)
            said = "I" if leads else "me"
        else:
            agreeing = _AGREEING.get(speaker if subject in ("and", "but") else subject, {})
            said = agreeing.get(lower) or _TURNED.get(lower, word)
        if subject and opens:
            said = said[0].upper() + said[1:]
        speaker = "i" if lower.partition("'")[0] == "i" else speaker
        subject = subject if subject and _ADVERB.fullmatch(lower) else lower
        return said

    return _WORD.sub(turn, text)


NAMING = re.compile(
    rf"(?i:my|our) (?P<who>(?:[\w-]+ ){{0,2}}?(?:\w+-)*(?i:{COMPANION})(?P<plural>s)?),? "
    rf"(?!(?:{COMPANION}|{_AUXILIARY}|left|won|ran|died|swims?|too|now)\b)"
    r"(?P<name>(?:[A-Z][\w-]*(?: [A-Z][\w-]*)?|\w+(?<!ed)(?<![^ui]s)(?<!ing))(?: and \w+)?)"
)
"""As in "my dog Biscuit". In lower case a name must not look like a verb: "my dog snores"."""

_HABITS = either(
    """have had work live play speak study teach drive own keep run love like need eat drink grew
    used can can't cannot don't never will went moved gotta"""
)
_MENDS = [
    (re.compile(pattern, re.IGNORECASE), whole)
    for pattern, whole in (
        (r"[, ] ?(?-i:um+|uh+|erm?),?(?= )", ""),
        (r"^(my [\w ]+?|\w+|the \w+) and (?:i|me)\b", r"I and \1"),
        (rf"^(?:my|our) ({CARDINAL} \w+)$", r"I have \1"),
        (r"^(?:my|our) ([aeiou]\w+(?<!s))$", r"I have an \1"),
        (r"^(?:my|our) (\w+(?<!s))$", r"I have a \1"),
    )
]
# A clause that has lost its subject gets it back, by its first word.
_SUBJECTS = [
    (re.compile(rf"{start}\b(?!'|.*\b(?:is|are|was)\b|.*'s (?:my|an?)\b)", re.IGNORECASE), subject)
    for start, subject in (
        ("(?:got(?! married)|been)", "I've"),
        ("(?:born|raised|brought up)", "I was"),
        (r"(?:off|gonna|from|married|retired|originally|(?!wedding|\w*thing)\w{2,}ing \w+)", "I'm"),
        (f"(?:am|was|got|{_HABITS})", "I"),
    )
]
_COMMON_FIRST = re.compile(
    rf"{either('the an? his her their it there he she they this that both all in at on every')}\b",
    re.IGNORECASE,
)


def whole(clause: str) -> str:
    """As a sentence with a subject and a verb, still in the user's mouth."""
    clause = clause.strip(" .,!")
    for pattern, mended in _MENDS:
        clause = pattern.sub(mended, clause)
    if named := NAMING.fullmatch(clause):
        return f"my {named['who']} {'are' if named['plural'] else 'is'} called {named['name']}"
    subject = next((subject for start, subject in _SUBJECTS if start.match(clause)), None)
    if subject or _COMMON_FIRST.match(clause):
        clause = clause[0].lower() + clause[1:]
    return f"{subject} {clause}" if subject else clause


def fact(clause: str) -> str:
    return turned(whole(clause))


def topic(words: str) -> str:
    """A title has capitals throughout, but for its small words."""
    is_title = words[:1].isupper() and not re.search(
        r"(?<![\w'’])(?!(?:an?|the|of|and|in|on|to|for|with|by)\b)[a-z]", words
    )
    is_own = re.search(r"\b(?:my|our|myself|i)\b", words, re.IGNORECASE)  # not "among us"
    return turned(words) if is_own and not is_title else words


_PART_OF_DAY = "(?:morning|afternoon|evening|night|lunchtime|arvo)"
_WHEN = re.compile(
    rf",? ?(?P<lead>\b(?:(?P<link>by|from|until|till|to|for)|on|at|come|first thing) )?"
    rf"{MARK}(?:,? ?(?:on |of |to )?{MARK})*(?: (?P<part>{_PART_OF_DAY})\b)?"
    r"(?P<is>(?:'s| is)(?: when| the day(?: that)?| (?=my|our|the|an?\b))|(?P<of>'s))?,?",
    re.IGNORECASE,
)
_DANGLING = re.compile(
    r"(?:'s|(?<=\w) (?:is|are|will be|falls|was|has|been|got|due|now|instead"
    r"|moved|postponed|rescheduled|changed|pushed back))+$",
    re.IGNORECASE,
)


def plan(clause: str, day: date | None) -> str:
    """The date comes last, so that a read-out opens with the plan itself."""
    marked = DATES.marked(clause)
    mentions = [each for each in _WHEN.finditer(marked) if not each["of"]]
    cut = _WHEN.sub(lambda m: f" {m['lead'] or ''} the " if m["of"] else " ", marked)
    event = fact(" ".join(cut.split()))
    if day is None:
        return event if re.match(r"you\b", event) else _DANGLING.sub("", event)
    link = next((each["link"].lower() for each in mentions if each["link"]), "on")
    part = next((f" {each['part'].lower()}" for each in mentions if each["part"]), "")
    verb = " is" if any(each["is"] for each in mentions) and event.startswith("your ") else ""
    return (
        f"{event}{verb} {link} {WEEKDAYS[day.weekday()]}{part}, {MONTHS[day.month - 1]} {day.day}"
    )
