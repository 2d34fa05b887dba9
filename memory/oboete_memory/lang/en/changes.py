"""Saying in English that something is over, or that a name was misheard."""

import re
from difflib import SequenceMatcher

from oboete_memory.lang.phrasebook import Changes, any_of, listed

_OPENING = (
    "(?:(?:um|uh|oh|well|so|but|and|because|no|yeah|actually|honestly|sadly|now|these days|you know"
    "|i think|i guess|to be honest|by the way) )*"
)
_ASIDE = "(?:(?:really|just|actually|even|totally|completely|kind of|finally|recently|all that) )*"
_LATELY = any_of(
    r"""now, lately, recently, these days, a bit, completely, for good, yesterday, today,
    (?:last|this) \w+, (?:\w+ ){1,3}ago"""
)
_ANY_MORE = "(?:(?:that |so |very )?much |at all )?any ?(?:more|longer)"
_DONT = f"i {_ASIDE}(?:dont|do not) {_ASIDE}"
_AM = f"(?:im|i am) {_ASIDE}"
_I_HAVE = f"(?:i|ive|i have|we|weve) {_ASIDE}"
_LIKE = "(?:like|love|enjoy|care (?:for|about)|listen to|watch|play|follow|do)"
_KEEN = "(?:that |so |very )?(?:into|keen on|fond of|interested in|a (?:big |huge )?fan of)"
_GAVE_UP = "(?:quit|(?:gave|given) up(?: on)?|stopped(?= \\w+ing))"
_HOLDS = "(?!(?:like|love|enjoy|want|talk|think|call|mind) )(?:own )?"  # a fact, not a feeling
_WHAT = "(?P<what>.+?)"
_CANCELLED = (
    f"{_I_HAVE}(?:cancell?ed|called off) {_WHAT}",
    "(?P<what>(?:my|our|the) .+?) (?:is|was|got|has been) (?:cancell?ed|called off)",
)
_BESIDE_A_YES = "(?:um|uh|er|oh|well|ok|okay|all ?right|right|fine|please|thanks|thank you)"
_YES = any_of(
    """yes, yeah, yea, yep, yup, sure, of course, certainly, absolutely, definitely, go ahead,
    do it, please do, (?:you can )?(?:forget(?: about)? that|(?:delete|erase|remove) (?:it|that)),
    (?<=.)(?:you can )?forget(?: about)? it"""  # Alone, that means "never mind".
)


def _clauses(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(f"{_OPENING}{each}(?: {_LATELY})*") for each in patterns)


_NO = "(?:(?:no|nope|sorry|oh|um|uh|actually|wait|close|almost|not quite|that's wrong)\\W+)"
_IT_IS = "(?:(?:it's|its|it is|that's|i said|i meant?|(?:my|the) name(?:'s| is)|call me) )"
_SPELT = "(?:(?:spel(?:t|led)|you spell it)\\W+)"
_NAME = r"(?!with|not\b)[^\W\d_][\w'-]+(?: (?!with|not\b)(?-i:[A-Z])[\w'-]+)?"
_LETTERS = r"(?P<letters>[a-z](?:[-., ]+[a-z]){1,19})\b"
_A_LETTER = r"(?P<how>with two|with a double|without an?|with no|with an?) (?P<letter>[a-z])'?s?\b"
_MENDING = re.compile(
    rf"(?P<no>{_NO}+)?(?:not (?P<wrong>{_NAME})\W+)?(?P<it_is>{_IT_IS})?{_SPELT}?"
    rf"(?:(?!spel)(?P<name>{_NAME})\W*\b)??{_SPELT}?(?:{_LETTERS}|{_A_LETTER})?"
    rf"(?:\W+(?:at|on) the (?:end|start|front))?(?:\W+not (?:with )?(?:an? )?(?P<other>\w+))?\W*",
    re.IGNORECASE,
)
_NO_NAMES = listed(
    """ok, okay, fine, not, wrong, me, monday, tuesday, wednesday, thursday, friday, saturday,
    sunday, christmas, english, japanese"""
)
# What each letter is heard as, in the order in which to look for it.
_HEARD_AS = {
    "k": "^ch?|ck?",
    "c": "^k|^s|c?k",
    "s": "^c|z",
    "z": "s",
    "j": "^g",
    "g": "^j",
    "f": "ph",
    "v": "ph",
    "y": "(?:ie|ee|i)$|(?<=.)i",
    "i": "(?:e?y|ee)$|y",
}


def _mended(text: str, pending: str) -> str | None:
    said = _MENDING.fullmatch(text.replace("’", "'"))
    if not said:
        return None
    if said["letters"]:
        return "".join(filter(str.isalpha, said["letters"])).capitalize()
    name = said["name"]
    if said["letter"]:
        if name and not (_alike(name, pending) or name.istitle()):
            return None
        return _with_letter(name or pending, said["how"].lower(), said["letter"].lower())
    if not name or name.lower() in _NO_NAMES:
        return None
    # "No, it's raining" names nobody. A recogniser gives a name a capital, but a typist may not.
    denied = said["wrong"] or said["other"]
    corrects = _alike(denied, pending) if denied else said["no"]
    if name.istitle():
        is_a_name = said["it_is"] or denied or _alike(name, pending)
    else:
        initials = {name[0].lower(), pending[0].lower()}
        is_a_name = _alike(name, pending) and (len(initials) == 1 or initials == {"c", "k"})
    return name[0].upper() + name[1:] if corrects and is_a_name else None


def _with_letter(name: str, how: str, letter: str) -> str:
    name = name.lower()
    if how in ("with two", "with a double"):
        name = re.sub(f"(?<=.){letter}+", letter * 2, name, count=1)
    elif how.startswith(("without", "with no")):
        name = "".join(name.rsplit(letter, 1))
    elif letter in "eh" and not name.endswith(letter):
        name += letter if letter not in name else ""
    elif letter not in name and letter in _HEARD_AS:
        name = re.sub(_HEARD_AS[letter], letter, name, count=1)
    return name.title()


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio() >= 0.6


CHANGES = Changes(
    gone_off=_clauses(
        f"{_DONT}{_LIKE} {_WHAT} {_ANY_MORE}",
        f"{_DONT}(?:like|enjoy) {_WHAT} (?<!right )(?:now|these days)",
        f"i no longer {_LIKE} {_WHAT}",
        f"i used to {_LIKE} {_WHAT} but (?:not|i dont) {_ANY_MORE}",
        f"{_AM}not {_ASIDE}(?:{_KEEN}|an?) {_WHAT} {_ANY_MORE}",
        f"{_AM}(?:no longer (?:{_KEEN}|an?)|(?:so )?over|done with) {_WHAT}",
        f"{_I_HAVE}(?:(?:gone|went) (?:right )?off|lost (?:all |my )?interest in"
        f"|(?:grown|grew) out of|outgr(?:own|ew)|{_GAVE_UP}) {_WHAT}",
        f"{_WHAT} (?:isnt|is not|arent|are not) {_ASIDE}(?:my \\w+|for me) {_ANY_MORE}",
    ),
    ended=_clauses(
        f"(?:{_DONT}|we dont |{_AM}not ){_HOLDS}{_WHAT} {_ANY_MORE}",
        f"(?:i|we|im|i am) no longer {_HOLDS}{_WHAT}",
        f"{_I_HAVE}(?:{_GAVE_UP}|sold|rehomed|retired from|moved (?:out of|away from))"
        f" (?:my job (?:at|as|in) )?{_WHAT}",
        f"{_I_HAVE}(?:left|lost) my job (?:at|as|in) {_WHAT}",
        *_CANCELLED,
    ),
    called_off=_clauses(*_CANCELLED),
    unsure=re.compile(r"\b(?:if|maybe|perhaps|might|pretend|as though|kidding|joking)\b"),
    death=re.compile(
        r"\b(?:die[ds]|dying|dead|death|passed|killed|funeral|buried|widow\w*|euthani[sz]ed"
        r"|put (?:\w+ ){0,2}(?:down|to sleep)|(?:ran|run) over|lost (?:him|her)"
        r"|no longer with us)\b"
    ),
    assent=re.compile(f"(?:{_BESIDE_A_YES} )*{_YES}(?: (?:{_YES}|{_BESIDE_A_YES}))*"),
    mended=_mended,
)
