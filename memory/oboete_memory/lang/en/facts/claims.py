"""What an English fact claims, however it is put."""

import re

from oboete_memory.lang.en.dates import CARDINAL, DATES, ORDINAL, number
from oboete_memory.lang.en.facts.nouns import JOB, ONLY_ONE, either
from oboete_memory.lang.en.facts.retelling import whole
from oboete_memory.lang.facts import HAS, SEVERAL, Claim, Room, aspects

_NOW = "now|nowadays|these days|instead|actually|any ?more|any longer"
_MOVED = "moved|changed|postponed|rescheduled|switched|renamed|delayed|pushed|put off|put back"
CHANGE = re.compile(rf"\b(?!now,)(?:{_NOW}|{_MOVED}|brought forward|i meant?)\b", re.IGNORECASE)

# These bring a clause to one spelling, with "not" for every way of denying it.
_SYNONYMS = {
    word: spelling
    for spelling, words in {
        "": "now nowadays instead actually anymore currently still really also too just originally",
        "i": "we",
        "i am": "i'm im we're",
        "i have": "i've we've",
        "my": "our",
        "not": "never don't doesn't",
        "not can": "can't cannot",
        "mother": "mum mom mummy mommy",
        "father": "dad daddy",
        "child": "kid",
        "childs": "kids children",
    }.items()
    for word in words.split()
}
# Each pattern opens with a letter or a space, which makes searching for it several times faster.
_PHRASES = [
    (re.compile(rf"{pattern}\b"), spelling)
    for pattern, spelling in (
        (" (?:these days|any more|any longer|as well)", ""),
        ("i are", "i am"),
        ("i own", "i have"),
        ("home town", "hometown"),
        ("n't", " not"),
        (" (?:no longer|used to|do not|does not)", " not"),
        (" (?:have no|(?:have )?sold my|not own)", " not have"),
        (" (have|has)( not)? got(?! to)", r" \1\2"),
        ("'s(?:(?<=name's)|(?<=birthday's)|(?= (?:called|named|an?) ))", " is"),
        (r" (?:have )?(?:quit|stopped|gave up|given up)(?= \w+ing\b)", " not"),
    )
]
_PLURAL = re.compile("(?<=..[^su])s$")
_DENIAL = re.compile(r" not\b")
_SUBJECT = re.compile(
    r"i (?P<mine>.+)|my (?P<who>.+?)(?:'s (?P<its>(?:name|birthday|job) .+)"
    r"| (?P<does>(?:is|are|was|has|works?|lives?|moved|goes|drives) .+))"
)
_OWN = re.compile(r"my (?=(?:name|birthday|job|hometown|home|car) is)")
_REVERSED = re.compile(r"^(?!my |i )(.+) is (my .+)")
_HAVING = re.compile(
    rf"i (?:have|keep) (?:(?P<count>an?|{CARDINAL}) |any )?(?!to |been )(?P<who>[\w' -]+?)"
    r"(?:,? (?:called|named) (?P<name>.+))?"
)

_BE = "(?:am|is|are|be|being|have been|became|have become)"
_PLACE = rf"(?!(?:home|night|weekends?|myself|a living|{CARDINAL})\b)(.+)"
_ASPECTS = aspects(
    (f"(?:{_BE} (?:called|named)|names? (?:is|are)|goes by) (.+)", "name", "one"),
    ("(?:birthday (?:is|falls)|was born on) (.+)", "birthday", "one"),
    (f"{_BE} ({CARDINAL})(?: years old)?", "age", "one"),
    (f"(?:{_BE}|went) (?:an? )?(vegan|vegetarian|pesc[ae]tarian)", "diet", "one"),
    (f"(?:{_BE}|got) (married|single|divorced|engaged|widowed)", "marriage", "one"),
    (f"{_BE} (left|right)[ -]handed", "hand", "one"),
    (f"(?:(?:{_BE}|comes?|hail) from|hometown is) (.+)", "origin", "one"),
    ("(?:grew up|was raised|was brought up) in (.+)", "origin", "many"),
    ("was born in (.+)", "birth", "few"),
    (f"(?:lives?|{_BE} living|(?:have )?moved) (?:in|on|to|into) an? (.+)", "dwelling", "one"),
    (
        f"(?:(?:lives?|{_BE} (?:living|based)|home is) in|(?:have )?moved to) (.+)",
        "home",
        "one",
    ),
    ("lives? (alone|with .+)", "household", "few"),
    (f"(?:(?:works?|working|{_BE} working|have a job) as|job is) (.+)", "role", "one"),
    (f"{_BE} (.+) by (?:trade|profession)", "role", "one"),
    (f"(?:works?|working|{_BE} working) (?:at|for|in(?= an? )) {_PLACE}", "employer", "one"),
    ("works? in (.+)", "field", "few"),
    ("(?:drives?|car is) (an? .+)", "car", "few"),
    (f"(?:study|major in|{_BE} (?:studying|majoring in)) (.+)", "studies", "few"),
    (f"(?:(?:can )?speak|{_BE} fluent in) (.+)", "language", "many"),
    (f"{_BE} (.+)", "role", "many"),
)
_EMPTY = re.compile(either("an? the i my on in at of and can do am is are"))
_NUMBER = re.compile(rf"\b(?:{ORDINAL}|{CARDINAL})\b")
# With one of these, a fact no longer says what it would without.
_HEDGE = re.compile(
    either(
        "not no was were had retired former ex wants? learning training trainee apprentice nearly"
    )
)
_LIGHT = re.compile(
    f"{_MOVED}|"
    + either(
        """have has had got get been be was will ll go going gonna to for with from until put off
        back forward brought it s"""
    )
)


def claim(fact: str) -> Claim:
    text, denials = _DENIAL.subn("", _spelled(whole(fact)), count=1)
    text = _OWN.sub("i ", _REVERSED.sub(r"\2 is \1", text))
    denied = bool(denials)
    if having := _HAVING.fullmatch(text):
        who, said = _subject(having["who"]), having["count"]
        if having["name"]:
            room: Room = "one" if re.fullmatch(ONLY_ONE, who[-1]) else "few"
            return Claim(who, "name", _names(having["name"]), room, denied=denied)
        count = number(said) if said else SEVERAL if _PLURAL.search(having["who"]) else None
        return Claim(who, HAS, frozenset(), count=None if denied else count, denied=denied)
    parts = _SUBJECT.fullmatch(text)
    who = _subject(parts["who"]) if parts and parts["who"] else ()
    aspect, words, room = _aspect(parts["mine"] or parts["its"] or parts["does"] if parts else text)
    if who and aspect == "role" and re.search(r"(?:is|'s) [A-Z]\w+(?: now)?\W*$| is my ", fact):
        aspect, room = "name", "one"  # my wife is Anna
    if who[:1] in (("favourite",), ("favorite",), ("first",)) or who[-1:] == ("anniversary",):
        room = "one"
    elif who and room == "one" and not re.fullmatch(ONLY_ONE, who[-1]):
        room = "few"  # There may be another sister.
    hedges = sorted(filter(_HEDGE.fullmatch, words)) if room != "one" or len(words) > 1 else []
    return Claim(who, " ".join([aspect, *hedges]), words, room, denied=denied)


def event(plan: str) -> frozenset[str]:
    words = _words(_spelled(DATES.marked(plan)))
    return frozenset(_stem(word) for word in words if not _LIGHT.fullmatch(word))


def _spelled(text: str) -> str:
    words = text.casefold().replace(",", " ,").replace("'s", " 's").split()
    text = " ".join(filter(None, map(_SYNONYMS.get, words, words)))
    text = text.replace(" ,", ",").replace(" 's", "'s")
    for pattern, spelling in _PHRASES:
        text = pattern.sub(spelling, text)
    return text.strip(" ,")


def _subject(phrase: str) -> tuple[str, ...]:
    """A sister's dog, an ex wife and a brother in law are no dog, wife or brother of one's own."""
    joined = re.sub(r"('s|\bex|\blate|\bhalf|\bof|\bfor|\bwith|\bin) ", r"\1-", phrase)
    return tuple(_PLURAL.sub("", joined.replace(" in-", "-in-")).split()) or (phrase,)


def _aspect(predicate: str) -> tuple[str, frozenset[str], Room]:
    for pattern, aspect, room in _ASPECTS:
        if found := pattern.fullmatch(predicate):
            noun = re.split(" (?:at|in|for) ", found[1])[0].rpartition(" ")[2]
            is_job = aspect == "role" and JOB.fullmatch(noun)
            words = _names if aspect in ("name", "home", "origin", "birth") else _words
            return aspect, words(found[1]), "one" if is_job else room
    verb, _, rest = predicate.removeprefix("can ").partition(" ")
    return "", _words(f"{_stem(verb)} {rest}"), "many"


def _words(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", _NUMBER.sub(lambda found: str(number(found[0])), text))
    return frozenset(word for word in words if not _EMPTY.fullmatch(word))


def _names(text: str) -> frozenset[str]:
    """Each whole, since York is not New York."""
    return frozenset(re.split(",? (?:and|in|near|with) |, ", text))


def _stem(word: str) -> str:
    return re.sub(r"(?<=..)(?:(?<=(.))\1)?ing$|(?<=..)e?s?$", "", word, count=1)
